"""A person's choices and dice, as a row of questions that offer only what is legal."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from planner.rules import words
from planner.rules.boosts import pay_for
from planner.rules.collective import declaring, state, stats
from planner.rules.collective.effects import add_mishap, add_spend, may_target
from planner.rules.collective.events import vitae_words, willpower_words
from planner.rules.collective.rolling import CHANCE_DIE_SCORES_FROM, DIE_SCORES_FROM, side_roll
from planner.rules.collective.sheet import CollectiveSheet
from planner.rules.collective.state import Body, Choice, Declaration, Member, Scene, Throw
from planner.rules.collective.views import describe, track_of
from planner.rules.fight import Asker
from planner.rules.machine import NOBODY
from planner.rules.policy import Names

_MOST_SUCCESSES_A_DIE = 10


class Interview:
    def __init__(self, scene: Scene, names: Names, sheets: Sequence[CollectiveSheet], asker: Asker) -> None:
        self.scene, self.names, self.sheets, self.asker = scene, names, sheets, asker

    def choice(self) -> Choice:
        side, choice = self.scene.sides[self.scene.ask.side], Choice()
        if self.scene.ask.step == state.DECLARE:
            choice.declarations = [self._declaration(who) for who in side.roster[: side.count]]
        else:
            self._spends(choice, side)
            self._mishaps(choice, side)
        return choice

    def dice(self, throw: Throw) -> None:
        ask = self.scene.ask
        if ask.step == state.ROLL:
            self._side_dice(throw)
        elif ask.step == state.KNOCK_OUT:
            dice = stats.stamina_of(self.scene.members[ask.member])
            self.asker.tell(f"{self.names.members[ask.member]} rolls Stamina to stay up: {words.dice(dice)}.")
            throw.successes = self.asker.number("Successes", 0, dice * _MOST_SUCCESSES_A_DIE, None)
        elif ask.step == state.INITIATIVE:
            throw.face = self.asker.number(f"Initiative die for {self.names.members[ask.member]}", 1, 10, None)

    def _side_dice(self, throw: Throw) -> None:
        dice, chance = side_roll(self.scene, self.scene.ask.side)
        to_roll = [f"{words.dice(dice)} ({DIE_SCORES_FROM}+)"] if dice else []
        if chance:
            to_roll.append(f"{words.counted(chance, 'chance die', 'chance dice')} ({CHANCE_DIE_SCORES_FROM} only)")
        self.asker.tell(f"Roll for {self.names.sides[self.scene.ask.side]}: {words.listed(to_roll)}, 10s again.")
        throw.successes = self.asker.number("Successes", 0, (dice + chance) * _MOST_SUCCESSES_A_DIE, None)
        fewest = 0 if self.scene.only_ones else max(chance - throw.successes, 0)
        most = chance - (throw.successes > 0 and not dice)
        failed = "showed a 1" if self.scene.only_ones else "scored nothing"
        throw.failures = (
            self.asker.number(f"Chance dice that {failed}", fewest, most, None) if fewest < most else fewest
        )

    def _declaration(self, who: int) -> Declaration:
        member, sheet = self.scene.members[who], self.sheets[who]
        declared = Declaration(state.IDLE if member.body.stunned else state.DODGE)
        for index, boost in enumerate(sheet.paid_boosts):
            boosted = replace(declared, boosts=declared.boosts | 1 << index)
            question = f"{sheet.name}: switch on {boost.name} ({boost.described})?"
            declared = self._pick_legal(member, question, {"No": declared, "Yes": boosted})
        if not member.body.stunned:
            declared = self._pick_legal(member, f"{sheet.name}: cap", self._caps(member, sheet, declared))
        for resource, uses, describe_use in (
            ("willpower", (state.ON_DICE, state.ON_DEFENSE), willpower_words),
            ("vitae", (state.ON_DICE, state.ON_BASHING, state.ON_LETHAL), vitae_words),
        ):
            options = {describe_use(state.USE_NAMES[use]): replace(declared, **{resource: use}) for use in uses}
            declared = self._pick_legal(member, f"{sheet.name}: spend {resource.title()}?", {"No": declared, **options})
        return declared

    def _caps(self, member: Member, sheet: CollectiveSheet, declared: Declaration) -> dict[str, Declaration]:
        body, boosts = Body(), member.boosted | declared.boosts
        declaring.prepare(member, declared, body)
        pools = [stats.pool_of(member, boosts, body, action) for action in range(member.action_count)]
        options = {}
        for index in sorted(range(member.action_count), key=lambda action: -pools[action]):
            options[f"Cap {pools[index]}: {_action_label(member, sheet, index)}"] = replace(declared, action=index)
        options[f"Dodge (Defense {stats.dodging_defense(member, boosts)})"] = replace(declared, action=state.DODGE)
        options["Withdraw (dodge, then flee)"] = replace(declared, action=state.WITHDRAW)
        return options

    def _pick_legal(self, member: Member, question: str, options: dict[str, Declaration]) -> Declaration:
        legal = [label for label, option in options.items() if not declaring.fault_in(member, option, Body())]
        return options[legal[self._pick(question, legal)]]

    def _pick(self, question: str, labels: Sequence[str]) -> int:
        return self.asker.pick(question, labels, 0) if len(labels) > 1 else 0

    def _spends(self, choice: Choice, side: state.Side) -> None:
        waiting = [who for who in side.order[: side.count] if self.scene.members[who].open]
        left = side.successes
        while waiting and left:
            self.asker.tell(f"{words.successes(left)} to spend.")
            place = 0
            if self.scene.order == state.CHOSEN:
                labels = [f"{self.names.members[who]} (cap {self.scene.members[who].cap})" for who in waiting]
                place = self._pick("Who spends next?", labels)
            left -= self._own_spends(choice, waiting.pop(place), left)

    def _own_spends(self, choice: Choice, who: int, left: int) -> int:
        payer, name = deepcopy(self.scene.members[who]), self.names.members[who]
        room = most = min(left, payer.cap)
        made: set[tuple[int, int]] = set()
        while room and (self.scene.split or not made) and (options := self._uses(payer, made)):
            actions = list(options)
            labels = [_action_label(payer, self.sheets[who], action) for action in actions]
            picked = self.asker.pick(f"{name}: action", [*labels, "Pass"], 0)
            if picked == len(actions):
                break
            action, targets = actions[picked], options[actions[picked]]
            target = targets[self._pick(f"{name}: target", [self._target_label(each) for each in targets])]
            wanted = min(payer.actions[action].needs or room, room)
            successes = self.asker.number(f"{name}: successes", 1, room, wanted) if room > 1 else 1
            add_spend(choice, who, action, target, successes)
            pay_for(payer, action)
            made.add((action, target))
            room -= successes
        return most - room

    def _uses(self, member: Member, made: set[tuple[int, int]]) -> dict[int, list[int]]:
        """Each action that the member can still spend on, with its targets."""
        uses = {
            action: [
                target
                for target in range(NOBODY, self.scene.member_count)
                if may_target(self.scene, member, member.actions[action], target) and (action, target) not in made
            ]
            for action in range(member.action_count)
            if member.open >> action & 1 and declaring.can_use(member, Declaration(), action)
        }
        return {action: targets for action, targets in uses.items() if targets}

    def _target_label(self, target: int) -> str:
        return "" if target == NOBODY else f"{self.names.members[target]} {track_of(self.scene.members[target].body)}"

    def _mishaps(self, choice: Choice, side: state.Side) -> None:
        spared = side.roster[: side.count]
        for still in range(side.mishaps, 0, -1):
            labels = [self._target_label(who) for who in spared]
            place = 0 if still == len(spared) else self._pick("Who suffers a dramatic failure?", labels)
            add_mishap(choice, spared.pop(place))


def _action_label(member: Member, sheet: CollectiveSheet, index: int) -> str:
    action = sheet.usable_actions[index]
    return f"{action.name} ({describe(action, member.actions[index].uses)})"
