"""Why each choice is made, in sentences that a Storyteller can read aloud."""

from dataclasses import replace

from planner.rules import words
from planner.rules.briefs import brief_of, has
from planner.rules.legality import by_member
from planner.rules.machine import NOBODY
from planner.rules.mass import attacking, permits, state, stats
from planner.rules.mass.state import Choice, Deed, Preparation, Scene
from planner.rules.mass.views import maneuver_name
from planner.rules.names import Names
from policies.mass import objective, options
from policies.mass.appraisal import Appraisal
from policies.mass.options import STOCK_HELP, Option, Scales
from policies.mass.reactions import option_in_play
from policies.moods import why_bound

_WHY_MANEUVER = {
    state.BLINDING: "blinding {} does more than the damage given up",
    state.DISARM: "{} is little without the weapon",
    state.FIGHTING_BLIND: "there is no attacking {} blind without it",
    state.GRAPPLE: "holding {} does more than the damage given up",
    state.KNOCK_DOWN: "{} cannot step in for anyone from the floor",
    state.KNOCK_OUT: "one hit puts {} out",
    state.PIERCE: "one hit puts {} out",
    state.QUICK_DRAW: "the weapon is needed against {} now",
}
_WHY_DEED = {
    state.STAND: "On the floor it can only crawl, and guards nobody.",
    state.CLEAR_EYES: "It needs its eyes to attack.",
    state.DRAW: "The weapon is needed.",
    state.ESCAPE: "It can do little while held.",
    state.PICK_UP: "The weapon is worth a round.",
    state.DEFEND: "No enemy with a free slot is worth attacking from here.",
    state.HOLD: "No attack of its own is worth making, so it is ready to assist.",
}


class Reasons:
    def __init__(self, scene: Scene, names: Names, appraisal: Appraisal) -> None:
        self.scene, self.names, self.appraisal, self.scales = scene, names.members, appraisal, Scales()

    def of(self, choice: Choice, intent: Option) -> dict[tuple[str, int], str]:
        scene, step, who = self.scene, self.scene.ask.step, self.scene.ask.member
        in_play = Option()
        if state.ASSIST_ATTACKER <= step <= state.PRESS:
            option_in_play(scene, in_play)
        offers = choice.offers[: choice.offer_count]
        match step:
            case state.PREPARE:
                said = {member: _preparation(each) for member, each in by_member(scene, choice.preparations)}
            case state.BURST:
                said = {choice.deed.member: "It tries to break free before its holder acts."}
            case state.ACT:
                said = {who: self.deed(choice.deed, intent)}
            case state.ASSIST_ATTACKER:
                said = {each.helper: self.help(replace(in_play, help=each.maneuver or STOCK_HELP)) for each in offers}
            case state.ASSIST_DEFENDER:
                said = {each.helper: self.guard(in_play, each.helper, each.ward) for each in offers}
            case state.PRESS if choice.abandon:
                said = {who: "Going on would gain nothing."}
            case state.PRESS:
                said = {who: self.maneuver(choice.maneuver, in_play.target)}
            case _:
                said = {who: self._retest(choice.retest)}
        return {(state.STEP_NAMES[step], member): reason for member, reason in said.items()}

    def deed(self, deed: Deed, intent: Option) -> str:
        if deed.do >= state.DEFEND and (bound := why_bound(self.scene, self.appraisal.mood, intent.member)):
            return bound
        if deed.do == state.DEFEND and intent.action != NOBODY:
            return "It has more to lose than an attack would gain."
        if deed.do == state.USE:
            return self.option(intent)
        if deed.do in (state.MOVE, state.RUN):
            return (
                "Nobody is in reach yet."
                if intent.action == NOBODY
                else f"That brings {self.names[intent.target]} into reach."
            )
        return _WHY_DEED[deed.do]

    def option(self, option: Option) -> str:
        if option.target == NOBODY:
            return "Each enemy must now win a challenge before it can attack."
        name, target = self.names[option.target], self.scene.members[option.target]
        options.weigh_blow(self.scene, self.appraisal, self.scales, option, option.target)
        blow, boxes = self.scales.blow, stats.boxes_left(target)
        if permits.must_face_majesty(self.scene, self.scene.members[option.member], option.target):
            odds = f"{blow.hit:.0%} to get past Majesty and hit"
        else:
            odds = f"{self.scales.strike.attack} against {self.scales.strike.defense} is {blow.hit:.0%} to hit"
        if maneuvers := maneuver_name(max(option.help, 0) | option.own):
            odds = f"With {maneuvers}, {odds}"
        if objective.boxes_after(blow, 1, boxes) <= 0:
            return f"{odds}, and a hit puts {name} out."
        if blow.damage:
            return f"{odds}, for {blow.damage} of the {words.counted(boxes, 'box', 'boxes')} that {name} has left."
        return (
            f"{odds}, and a hit hampers {name}."
            if blow.lost_turns
            else f"{odds}, and only an exceptional hit will hurt."
        )

    def help(self, option: Option) -> str:
        if option.help != STOCK_HELP:
            return self.maneuver(option.help, option.target)
        before, after = (self._hit(replace(option, help=given), option.target) for given in (0, STOCK_HELP))
        if after == before:
            return "The +1 makes an exceptional success possible."
        return f"The +1 crosses a threshold: {before:.0%} to hit becomes {after:.0%}."

    def guard(self, option: Option, helper: int, ward: int) -> str:
        name, ward_name = self.names[helper], self.names[ward]
        if has(brief_of(self.scene, helper).wards, ward):
            return f"Its orders are to protect {ward_name}."
        if self.scene.members[helper].stock:
            return f"+{attacking.STOCK_BONUS} Dodge takes {ward_name} over a threshold."
        own, other = self._hit(option, helper), self._hit(option, ward)
        if own < other:
            return f"The blow is {own:.0%} to hit {name}, and {other:.0%} to hit {ward_name}."
        return f"The side can better afford the blow on {name}, and it uses a slot on both."

    def _hit(self, option: Option, target: int) -> float:
        options.weigh_blow(self.scene, self.appraisal, self.scales, option, target)
        return self.scales.blow.hit

    def maneuver(self, maneuver: int, target: int) -> str:
        return f"{maneuver_name(maneuver)}: {_WHY_MANEUVER[maneuver].format(self.names[target])}." if maneuver else ""

    @staticmethod
    def _retest(retest: int) -> str:
        return (
            "It is free." if retest == state.OVERBID else "More rides on this throw than the Willpower is worth later."
        )


def _preparation(preparation: Preparation) -> str:
    whys = {
        "Celerity gains the most this turn.": preparation.celerity,
        "More Physical crosses a threshold, now or with a point or two more.": preparation.physical,
        "Healing keeps it in the fight for longer.": preparation.heal,
        "The boost is worth its cost.": preparation.boosts,
    }
    return " ".join(why for why, applies in whys.items() if applies)
