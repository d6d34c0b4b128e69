"""Why each choice is made, from the figures that made it, in sentences that a Storyteller can read aloud."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from planner import words
from planner.core.state import FIGHTING, NOBODY, WILLPOWER, Bits, MemberId, Names, has
from planner.direction.briefs import brief_of, may_harm, spare_willpower
from planner.rules.common.table.refusals import by_member
from planner.rules.mass import attacking, challenges, ground, legality, state, stats, wounds
from planner.rules.mass.state import Choice, Deed, Form, Preparation, Scene
from planner.rules.mass.table.views import maneuver_name
from policies.common.camps import THEM, US
from policies.common.stakes import why_bound, why_that_target
from policies.mass.fast import blood, reactions
from policies.mass.fast.reactions import Reaction
from policies.mass.objective import evaluation, options
from policies.mass.objective.appraisal import Appraisal, TurnForm, intake_of, output_of, rounds_of
from policies.mass.objective.conditions import FOR_GOOD
from policies.mass.objective.odds import chances
from policies.mass.objective.options import STOCK_HELP, Option, Scratch

_WHY_MANEUVER = {
    state.BLINDING: "{name} deals about {output:.1f} damage a turn, and must spend to attack while blind",
    state.DISARM: "{name} deals about {output:.1f} damage a turn, and would lose an action to pick the weapon up",
    state.FIGHTING_BLIND: "there is no attacking {name} blind without it",
    state.GRAPPLE: "{name} deals about {output:.1f} damage a turn, and cannot attack or step in while held",
    state.KNOCK_DOWN: "{name}, with {boxes} left, cannot step in for anyone from the floor",
    state.KNOCK_OUT: "one hit puts {name} out, though it has {boxes} left",
    state.PIERCE: "one hit puts {name} out, though it has {boxes} left",
    state.QUICK_DRAW: "the weapon is needed against {name} now",
}
_WHY_DEED = {
    state.STAND: "On the floor {name} can only crawl, and guards nobody.",
    state.CLEAR_EYES: "{name} needs its eyes to attack.",
    state.DRAW: "{name} needs {weapon} in hand to attack with it.",
    state.PICK_UP: "With {weapon}, {name} deals about {output:.1f} damage a turn, which is worth this round.",
    state.WITHDRAW: "{name} is leaving.",
    state.SMOTHER: "The fire would burn {name} again at the end of every turn.",
}
_MOST_NAMED = 3
_ON_ACTION = {
    legality.NO_ACTION_LEFT: "{name} has used its standard action",
    legality.IS_HELD: "{name} is held by {holder}, and cannot attack until it breaks free",
    legality.NOT_IN_CELERITY: "{name} cannot use {actions} in a Celerity round",
    legality.SPENT: "{name} has nothing left to pay for {actions}",
    legality.PAST_BLOOD_LIMIT: "{actions} would take {name} past its Blood limit for this turn",
    legality.NOT_IN_HAND: "{name} has dropped {actions}",
    legality.IN_FRENZY: "{name} cannot use {actions} in a frenzy",
}
# Of the things that keep its several actions from one enemy, the lowest is told.
_KEPT, _NOT_WORTH_IT, _BY_ORDER, _IMMUNE = -3, -2, -1, 100
_ON_TARGET = {
    legality.NO_SLOT: "no slot is free on {}",
    legality.IS_HIDDEN: "it cannot find {}",
    legality.IS_CHARMED_OR_AFRAID: "fear or charm keeps it from {}",
    legality.IS_AWED: "Majesty keeps it from {}",
    legality.HAS_FAILED: "its power has already failed on {}",
    legality.OUT_OF_REACH: "it cannot reach {} this round",
    legality.NEEDS_MANEUVER: "it cannot spare the Willpower for {maneuver} against {}",
    _KEPT: "its allies can do more with the slots on {}",
    _BY_ORDER: "its orders keep it from {}",
    _IMMUNE: "it has nothing that can hurt {}",
    _NOT_WORTH_IT: "attacking {} would gain too little",
}
_SAYS = {
    state.STAND: "stands up",
    state.CLEAR_EYES: "works to see again",
    state.DRAW: "readies a weapon",
    state.ESCAPE: "struggles against the hold",
    state.PICK_UP: "picks up its weapon",
    state.DEFEND: "defends",
    state.HOLD: "holds",
    state.WITHDRAW: "withdraws",
    state.SMOTHER: "smothers the flames",
}


class Reasons:
    def __init__(self, scene: Scene, names: Names, appraisal: Appraisal, reaction: Reaction) -> None:
        self.scene, self.all_names, self.names = scene, names, names.members
        self.appraisal, self.reaction, self.scratch = appraisal, reaction, Scratch()
        self.kept: set[int] = set()
        """The enemies whose slots the side's plan gives to its other members."""

    def of(self, choice: Choice, intent: Option) -> dict[tuple[str, int], str]:
        """The reasons for a choice, by their keys in an Advice. `intent` is the option that a deed serves."""
        scene, step, who = self.scene, self.scene.ask.step, self.scene.ask.member
        in_play = Option()
        if state.ASSIST_ATTACKER <= step <= state.PRESS:
            reactions.option_in_play(scene, in_play)
        offers = choice.offers[: choice.offer_count]
        match step:
            case state.PREPARE:
                prepared = by_member(scene, choice.preparations)
                said = {member: " ".join(self._preparation(member, each)) for member, each in prepared}
            case state.BURST:
                said = {choice.deed.member: "It tries to break free before its holder acts."}
            case state.ACT:
                said = {who: self.deed(choice.deed, intent)}
            case state.ASSIST_ATTACKER:
                said = {each.helper: self.help(replace(in_play, help=each.maneuver or STOCK_HELP)) for each in offers}
            case state.ASSIST_DEFENDER:
                said = {each.helper: self.guard(in_play, each.helper, each.ward) for each in offers}
            case state.PRESS if choice.abandon:
                said = {who: self._abandoning(in_play)}
            case state.PRESS:
                said = {who: self.maneuver(in_play, choice.maneuver)}
            case state.RAISE:
                said = {who: self._raising(who, choice.blood) if choice.blood else ""}
            case _:
                said = {who: self._retest(who, choice.retest) if choice.retest else ""}
        return {(state.STEP_NAMES[step], member): reason for member, reason in said.items()}

    def deed(self, deed: Deed, intent: Option) -> str:
        """Why a member does this now."""
        scene, who = self.scene, intent.member
        member, name = scene.members[who], self.names[who]
        if deed.do in (state.DEFEND, state.WITHDRAW) and (bound := why_bound(scene, self.appraisal.stakes, who)):
            return bound
        if deed.do == state.USE:
            return self.option(intent)
        if deed.do == state.DEFEND and intent.action != NOBODY:
            why = "its side wins by lasting" if self.appraisal.offense < 1 else "it is fighting warily"
            return f"{name} has {self._boxes(who)} left and {why}, so +2 Dodge counts for more than its attack."
        if deed.do in (state.DEFEND, state.HOLD):
            return _why_no_attack(scene, self.all_names, self.appraisal, who, self.kept)
        if deed.do in (state.MOVE, state.RUN):
            return self._move(deed, intent)
        if deed.do == state.ESCAPE:
            own, holders = map(stats.wrestling_pool, (member, scene.members[member.held_by]))
            return f"{name} is held by {self.names[member.held_by]}, and must win {own} against {holders} to attack."
        weapon = self.all_names.actions[who][deed.action] if deed.do in (state.DRAW, state.PICK_UP) else ""
        return _WHY_DEED[deed.do].format(name=name, weapon=weapon, output=self._damage_a_turn(who))

    def option(self, option: Option) -> str:
        """The odds of an attack or a power, and what a hit would do."""
        effect = self.scene.members[option.member].actions[option.action].effect
        if effect == state.HEAL:
            return f"{self.names[option.target]} is down to {self._boxes(option.target)}."
        if effect == state.HIDE:
            why = "its side wins by lasting" if self.appraisal.offense < 1 else "it can heal meanwhile"
            return f"No enemy can target {self.names[option.member]} until it strikes, and {why}."
        if option.target == NOBODY:
            return f"Each enemy must now win a challenge before it can attack {self.names[option.member]}."
        name, blow = self.names[option.target], self._blow(option, option.target)
        if legality.must_face_majesty(self.scene, self.scene.members[option.member], option.target):
            odds = f"{blow.hit:.0%} to get past Majesty and hit"
        else:
            odds = f"{self.scratch.strike.attack} against {self.scratch.strike.defense} is {blow.hit:.0%} to hit"
            odds += ", counting the Blood that could be added" * self._hangs_on_blood(option)
        if maneuvers := maneuver_name(max(option.help, 0) | option.own):
            odds = f"With {maneuvers}, {odds}"
        odds = why_that_target(self.scene, option.member, option.target, self.appraisal.camps[THEM].members) + odds
        if evaluation.boxes_after(blow, 1, wounds.boxes_left(self.scene.members[option.target])) <= 0:
            return f"{odds}, and a hit puts {name} out."
        if blow.damage:
            return f"{odds}, for {blow.damage} of the {self._boxes(option.target)} that {name} has left."
        if blow.lost_turns >= FOR_GOOD:
            return f"{odds}, and a hit leaves {name} with nobody that it dares to attack."
        if blow.lost_turns:
            turns = min(blow.lost_turns, self.appraisal.rated[option.target].life)
            return f"{odds}, and a hit costs {name} about {turns:.1f} turns."
        return f"{odds}, and only an exceptional hit will hurt {name}, for {blow.exceptional_damage}."

    def keeping_for(self, who: MemberId, helped: Option) -> str:
        """Why a member holds its action for an ally's attack."""
        return f"{self.names[who]} keeps its action to assist {self.names[helped.member]}. {self.help(helped)}"

    def help(self, option: Option) -> str:
        """What the help in an option adds to it."""
        if option.help != STOCK_HELP:
            return self.maneuver(option, option.help)
        target = self.names[option.target]
        before, after = (self._blow(replace(option, help=given), option.target) for given in (0, STOCK_HELP))
        if after.hit == before.hit:
            return f"The +1 makes an exceptional hit on {target} {after.exceptional:.0%} likely."
        return f"The +1 crosses a threshold: {before.hit:.0%} to hit {target} becomes {after.hit:.0%}."

    def guard(self, option: Option, helper: MemberId, ward: MemberId) -> str:
        """Why a member shields a ward from this attack."""
        scene, ward_name = self.scene, self.names[ward]
        if has(brief_of(scene, helper).wards, ward):
            return f"It is there to protect {ward_name}, who has {self._boxes(ward)} left."
        is_stock = scene.members[helper].stock > 0
        on_ward, before = self._harm(option, ward, 0)
        on_guard, after = self._harm(option, ward, attacking.STOCK_BONUS) if is_stock else self._harm(option, helper, 0)
        if is_stock and after.hit < before.hit:
            return f"The Dodge cuts the chance of a hit on {ward_name} from {before.hit:.0%} to {after.hit:.0%}."
        if is_stock:
            return f"The Dodge keeps a hit on {ward_name} from being exceptional."
        odds = f"The blow is {self._chance_to_hurt(before, ward)}, and {self._chance_to_hurt(after, helper)}."
        if on_guard >= on_ward:
            return f"{odds} Stepping in also uses up a slot that a later attack would need."
        looks_better = after.hit * after.damage / self.appraisal.stakes.left[helper] < (
            before.hit * before.damage / self.appraisal.stakes.left[ward]
        )
        return odds if looks_better else f"{odds} The side needs {ward_name} more."

    def maneuver(self, option: Option, maneuver: Bits) -> str:
        """Why an attack takes a maneuver, or "" if it takes none."""
        if not maneuver:
            return ""
        who = option.target
        figures = {"name": self.names[who], "output": self._damage_a_turn(who), "boxes": self._boxes(who)}
        return f"{maneuver_name(maneuver)}: {_WHY_MANEUVER[maneuver].format(**figures)}."

    def _move(self, deed: Deed, intent: Option) -> str:
        scene, foes = self.scene, self.appraisal.camps[THEM].members
        member, name = scene.members[intent.member], self.names[intent.member]
        gaps = {
            who: (ground.distance(member, foe), ground.steps_to(foe, deed.x, deed.y))
            for who in foes.members[: foes.count]
            if (foe := scene.members[who]).body.status == FIGHTING
        }
        nearest = min(gaps, key=lambda who: gaps[who])
        if intent.action != NOBODY and intent.target != NOBODY and gaps[intent.target][1] < gaps[intent.target][0]:
            return f"That brings {self.names[intent.target]} into {name}'s reach."
        left = [who for who, (before, after) in gaps.items() if after > before]
        if nearest in left or (left and gaps[nearest][0] <= self.appraisal.rated[intent.member].reach):
            other = min(left, key=lambda who: gaps[who])
            is_clear = gaps[other][1] > self.appraisal.rated[other].reach and wounds.has_wound_penalty(
                scene.members[other]
            )
            lame = ", who is too hurt to both follow and strike" * is_clear
            return f"That puts {words.counted(gaps[other][1], 'step')} between {name} and {self.names[other]}{lame}."
        quarry = min(gaps, key=lambda who: (gaps[who][1] >= gaps[who][0], gaps[who][1]))
        return f"{name} has no attack to make where it stands, and {self.names[quarry]} is {gaps[quarry][0]} steps off."

    def _abandoning(self, option: Option) -> str:
        if attacking.maneuvers_lacking(self.scene):
            return f"The attack on {self.names[option.target]} is not worth the maneuver that it needs."
        return f"A hit would do nothing to {self.names[option.target]}."

    def _preparation(self, who: MemberId, preparation: Preparation) -> Iterator[str]:
        member, name, now = self.scene.members[who], self.names[who], self.appraisal.rated[who].shape
        if preparation.heal:
            yield f"{name} is down to {self._boxes(who)}, and has {member.purse[state.BLOOD]} Blood."
        if preparation.celerity or preparation.physical or preparation.boosts:
            form = replace(now.form, physical=now.form.physical + preparation.physical)
            form.celerity, form.boosts = member.celerity * preparation.celerity, form.boosts | preparation.boosts
            rounds = 1 + stats.extra_rounds(form.celerity)
            may_strike = form.boosts != now.form.boosts or blood.contact(self.scene, self.appraisal, who, rounds)[0]
            changes = self._changes(who, form, may_strike or preparation.physical > 0)
            if changes:
                left = 0 if preparation.heal else member.purse[state.BLOOD]
                yield f"{name} then {', and '.join(changes)}." + f" It has {left} Blood to spend." * (left > 0)
            elif preparation.physical:
                physical = stats.attribute(member, form, state.PHYSICAL)
                yield f"Physical {physical} crosses no threshold yet, but it keeps {name} in the race for one."
            elif boxes := stats.health_of(member, form.boosts) - stats.health_of(member, now.form.boosts):
                yield f"That gives {name} {words.counted(boxes, 'more box', 'more boxes')}."
            else:
                yield f"That gains {name} only a little."

    def _changes(self, who: MemberId, form: Form, may_strike: bool) -> list[str]:
        """What a form does to the damage that a member deals and takes, to as many places as will show it."""
        now = self.appraisal.rated[who].shape
        figures = [*self._exchange(who, now), *self._exchange(who, TurnForm(form, now.spare))]
        for places in (1, 2):
            dealt, taken, deals, takes = (round(each, places) for each in figures)
            more = f"deals about {deals:.{places}f} damage a turn, not {dealt:.{places}f}"
            less = f"takes about {takes:.{places}f} from each enemy, not {taken:.{places}f}"
            if changes := [more] * (may_strike and deals > dealt) + [less] * (takes < taken):
                break
        return changes

    def _exchange(self, who: MemberId, shape: TurnForm) -> tuple[float, float]:
        """The damage in a turn that it deals, and that it takes from one enemy."""
        dealt = output_of(self.scene, self.appraisal, who, shape) * (1 + stats.extra_rounds(shape.form.celerity))
        foes = max(self.appraisal.camps[THEM].members.count, 1)
        return dealt, intake_of(self.scene, self.appraisal, who, shape) / foes

    def _raising(self, who: MemberId, blood: int) -> str:
        challenge, blows = self.scene.challenge, []
        attacks, other = who == challenge.attacker, self.names[challenge.attacker + challenge.defender - who]
        for spent in (0, blood):
            reactions.worth_raised(self.scene, self.appraisal, self.scratch, spent * attacks, spent * (not attacks))
            blows.append(replace(self.scratch.blow))
        (before, after), pools = blows, f"{self.scratch.strike.attack} against {self.scratch.strike.defense}"
        whose = f"its chance against {other}" if attacks else f"{other}'s chance"
        if after.hit != before.hit:
            return f"That makes it {pools}, and takes {whose} from {before.hit:.0%} to {after.hit:.0%}."
        if after.exceptional != before.exceptional:
            return f"That makes it {pools}, and takes {whose} of an exceptional hit to {after.exceptional:.0%}."
        if attacks and after.lost_turns == before.lost_turns:
            return f"That makes it {pools}, which is further than {other} can cheaply make up with Blood."
        return f"That makes it {pools}, and the higher Physical decides whether the maneuver works."

    def _retest(self, who: MemberId, retest: int) -> str:
        challenge, appraisal = self.scene.challenge, self.appraisal
        other = self.names[challenge.attacker + challenge.defender - who]
        other = "frenzy" if challenge.purpose == state.RESISTING_FRENZY else other
        if attacking.is_retest_paid(self.scene, who) and retest == state.BY_WILLPOWER:
            return "The Willpower that it has spent buys a retest against every target."
        if retest == state.OVERBID:
            own, theirs = sorted((challenge.strike.attack, challenge.strike.defense), reverse=True)
            return f"Its pool of {own} is at least double {other}'s {theirs}, so the retest is free."
        box = appraisal.camps[THEM if who == challenge.attacker else US].box_worth
        gain, price = self.reaction.gain / box, self.reaction.price / box
        left = self.scene.members[who].purse[WILLPOWER]
        if round(gain, 1) == round(price, 1):
            return f"A retest against {other} is only just worth {words.one_of(left, 'Willpower')}."
        return f"A retest against {other} is worth {gain:.1f} boxes; {words.one_of(left, 'Willpower')}, {price:.1f}."

    def _hangs_on_blood(self, option: Option) -> bool:
        own, theirs = (spare_willpower(self.scene, who) for who in (option.member, option.target))
        paid = options.willpower_for(self.scene.members[option.member], option.action, option.own)
        plain = chances(self.scratch.strike, own - paid, theirs)[0]
        return abs(plain - self.scratch.blow.hit) > 0.005

    def _blow(self, option: Option, target: MemberId) -> evaluation.Blow:
        options.weigh_blow(self.scene, self.appraisal, self.scratch, option, target)
        return replace(self.scratch.blow)

    def _harm(self, option: Option, who: MemberId, dodge_bonus: int) -> tuple[int, evaluation.Blow]:
        harm = reactions.harm_to(self.scene, self.appraisal, self.scratch, option, who, dodge_bonus)
        return harm, replace(self.scratch.blow)

    def _damage_a_turn(self, who: MemberId) -> float:
        return self.appraisal.rated[who].output * rounds_of(self.scene.members[who])

    def _boxes(self, who: MemberId) -> str:
        return words.counted(wounds.boxes_left(self.scene.members[who]), "box", "boxes")

    def _chance_to_hurt(self, blow: evaluation.Blow, who: MemberId) -> str:
        """Where only an exceptional hit hurts, that is the one to tell."""
        degree = 2 if blow.exceptional_damage and not (blow.damage or blow.fells) else 1
        chance, boxes = blow.exceptional if degree == 2 else blow.hit, wounds.boxes_left(self.scene.members[who])
        if (left := evaluation.boxes_after(blow, degree, boxes)) <= 0:
            return f"{chance:.0%} to put {self.names[who]} out"
        return f"{chance:.0%} to take {boxes - left} of {self.names[who]}'s {self._boxes(who)}"


def _why_no_attack(scene: Scene, names: Names, appraisal: Appraisal, who: MemberId, kept: Collection[int]) -> str:
    """A sentence that names each real constraint. `kept` are the enemies whose slots a plan gives to allies."""
    member, name = scene.members[who], names.members[who]
    barred = defaultdict(list)
    for index, action in enumerate(names.actions[who]):
        barred[legality.bar_on_action(scene, member, index)].append((index, action))
    usable = [index for index, _ in barred.pop(legality.ALLOWED, ()) if stats.is_hostile(member.actions[index])]
    barred.pop(legality.IS_ARMED, ())
    holder = names.members[member.held_by] if member.held_by != NOBODY else ""
    clauses = [
        _ON_ACTION[bar].format(name=name, holder=holder, actions=words.listed(action for _, action in each))
        for bar, each in barred.items()
    ]
    foes, targets = appraisal.camps[THEM].members, defaultdict(list)
    for foe in sorted(
        foes.members[: foes.count * bool(usable)], key=lambda f: ground.distance(member, scene.members[f])
    ):
        if scene.members[foe].body.status == FIGHTING:
            bar = min(_bar(scene, who, index, foe) for index in usable)
            targets[_KEPT if bar == _NOT_WORTH_IT and foe in kept else bar].append(names.members[foe])
    maneuver = "Fighting Blind" if member.blind else "Quick Draw"
    clauses += [_ON_TARGET[bar].format(_some(each), maneuver=maneuver) for bar, each in targets.items()]
    said = ", and ".join(clauses) or f"{name} has no attack to make"
    return f"{said}." if barred or not clauses else f"{name} makes no attack: {said}."


def _bar(scene: Scene, who: MemberId, index: int, target: MemberId) -> int:
    if bar := legality.bar_on_target(scene, who, index, target):
        return bar
    if not may_harm(scene, who, target):
        return _BY_ORDER
    if challenges.is_immune(scene.members[target], scene.members[who].actions[index]):
        return _IMMUNE
    needs = options.needs_of(scene, who, index, target)
    return legality.OUT_OF_REACH if needs == NOBODY else legality.NEEDS_MANEUVER if needs else _NOT_WORTH_IT


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return words.listed([*names[:_MOST_NAMED], f"{rest} more"] if rest > 1 else names, "or")


def step_in_words(deed: Deed) -> str:
    """A deed that is no attack, as the words after a member's name."""
    return _SAYS.get(deed.do, f"moves to ({deed.x}, {deed.y})")
