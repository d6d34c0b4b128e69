"""A person's choices and dice, as a row of questions that offer only what is legal."""

from dataclasses import replace
from typing import ClassVar

from planner import words
from planner.core.questions import NO, YES, Option, first_likely
from planner.core.records import copied
from planner.core.state import NOBODY, MemberId
from planner.rules.collective import declaring, legality, state, stats
from planner.rules.collective.conditions import has_no_choice
from planner.rules.collective.effects import add_mishap, add_spend
from planner.rules.collective.legality import may_target
from planner.rules.collective.rolls import CHANCE_DIE_SCORES_FROM, DIE_SCORES_FROM, own_dice, side_roll
from planner.rules.collective.sheet import CollectiveSheet
from planner.rules.collective.state import Body, Choice, Declaration, Member, Scene, Throw
from planner.rules.collective.table.events import vitae_words, willpower_words
from planner.rules.collective.table.views import describe
from planner.rules.collective.wounds import empty_boxes
from planner.rules.common.table.interview import Interview, Standing

_MOST_SUCCESSES_A_DIE = 10


class CollectiveInterview(Interview[CollectiveSheet]):
    scene: Scene
    STANDING: ClassVar = {
        "declare": Standing("declarations", {"never": "Never spend or boost"}),
        "spend": Standing("spending successes"),
    }

    def about(self) -> tuple[str, str]:
        scene = self.scene
        if scene.ask.step == state.SPEND:
            return f"{self.side_name} rolled {words.successes(scene.sides[scene.ask.side].successes)}", ""
        if scene.ask.step == state.LAND and scene.ask.member != NOBODY:
            power = self.sheets[scene.contested_by].usable_actions[scene.contested_with].name
            return f"{self.names[scene.contested_by]} uses {power} on {self.names[scene.ask.member]}", ""
        return "", ""

    def choice(self) -> Choice:
        side, choice = self.scene.sides[self.scene.ask.side], Choice()
        if self.scene.ask.step == state.DECLARE:
            choice.declarations = [self._declaration(who) if who in self.own else Declaration() for who in self.roster]
        else:
            self._spends(choice, side)
            if self.own == self.roster:
                self._mishaps(choice, side)
        return choice

    def dice(self, throw: Throw) -> None:
        step, who = self.scene.ask.step, self.scene.ask.member
        if step == state.ROLL:
            self._side_dice(throw)
        elif step == state.KNOCK_OUT or (step == state.LAND and who != NOBODY):
            dice, what = own_dice(self.scene, self.scene.members[who]), "Stamina to stay up"
            if step == state.LAND:
                what = (
                    f"to resist {self.sheets[self.scene.contested_by].usable_actions[self.scene.contested_with].name}"
                )
            elif self.scene.members[who].provoked:
                what = "Resolve + Composure against frenzy"
            text = f"{self.names[who]} rolls {what}: {words.dice(dice)}. Successes"
            throw.successes = self.number("roll", who, text, 0, dice * _MOST_SUCCESSES_A_DIE)
        elif step == state.INITIATIVE:
            throw.face = self.number("roll", who, f"Initiative die for {self.names[who]}", 1, 10)

    def _side_dice(self, throw: Throw) -> None:
        dice, chance = side_roll(self.scene, self.scene.ask.side)
        to_roll = [f"{words.dice(dice)} ({DIE_SCORES_FROM}+)"] if dice else []
        if chance:
            to_roll.append(f"{words.counted(chance, 'chance die', 'chance dice')} ({CHANCE_DIE_SCORES_FROM} only)")
        text = f"Roll for {self.side_name}: {words.listed(to_roll)}, 10s again. Successes"
        throw.successes = self.number("roll", NOBODY, text, 0, (dice + chance) * _MOST_SUCCESSES_A_DIE)
        fewest = 0 if self.scene.only_ones else max(chance - throw.successes, 0)
        most = chance - (throw.successes > 0 and not dice)
        failed = "showed a 1" if self.scene.only_ones else "scored nothing"
        throw.failures = self.number("roll", NOBODY, f"Chance dice that {failed}", fewest, most)

    def _declaration(self, who: MemberId) -> Declaration:
        member, sheet = self.scene.members[who], self.sheets[who]
        declared = Declaration(state.IDLE if has_no_choice(member.body) else state.DODGE)
        for index, boost in enumerate(sheet.paid_boosts):
            options = {NO: declared, YES: replace(declared, boosts=declared.boosts | 1 << index)}
            declared = self._pick_legal("boost", who, f"switch on {boost.name} ({boost.described})?", options)
        if not has_no_choice(member.body):
            declared = self._pick_legal("action", who, "cap", self._caps(member, sheet, declared))
        for resource, uses, describe_use in (
            ("willpower", (state.ON_DICE, state.ON_DEFENSE), willpower_words),
            ("vitae", state.VITAE_USES, vitae_words),
        ):
            options = {Option(describe_use(state.USE_NAMES[use])): replace(declared, **{resource: use}) for use in uses}
            declared = self._pick_legal(resource, who, f"spend {resource.title()}?", {NO: declared} | options)
        while declared.vitae:
            options = {
                Option(vitae_words(state.USE_NAMES[use])): replace(
                    declared, further=declared.further + declaring.further_point(use)
                )
                for use in state.VITAE_USES
            }
            if (more := self._pick_legal("vitae", who, "spend more Vitae?", {NO: declared} | options)) is declared:
                break
            declared = more
        return declared

    def _caps(self, member: Member, sheet: CollectiveSheet, declared: Declaration) -> dict[Option, Declaration]:
        body, boosts = Body(), member.boosted | declared.boosts
        declaring.prepare(member, declared, body)
        pools = [stats.pool_of(member, boosts, body, action) for action in range(member.action_count)]
        options = {}
        for index in sorted(range(member.action_count), key=lambda action: -pools[action]):
            options[_action_option(member, sheet, index, f"cap {pools[index]}, ")] = replace(declared, action=index)
        dodge = Option("Dodge", f"(Defense {stats.dodging_defense(member, boosts)})")
        options[dodge] = replace(declared, action=state.DODGE)
        options[Option("Withdraw", "(dodge, then flee)", is_unlikely=True)] = replace(declared, action=state.WITHDRAW)
        return options

    def _pick_legal(self, topic: str, who: MemberId, text: str, options: dict[Option, Declaration]) -> Declaration:
        member = self.scene.members[who]
        legal = {
            option: each for option, each in options.items() if not legality.bar_on_declaration(member, each, Body())
        }
        return self.pick(topic, who, f"{self.names[who]}: {text}", legal, free=None if topic == "action" else 0)

    def _spends(self, choice: Choice, side: state.Side) -> None:
        waiting = [who for who in side.order[: side.count] if who in self.own and self.scene.members[who].open]
        left = side.successes
        while waiting and left:
            who = waiting[0]
            if self.scene.order == state.CHOSEN:
                caps = {
                    Option(self.names[each], f"(cap {self.scene.members[each].cap})", by=self.names[each]): each
                    for each in waiting
                }
                who = self.pick("order", NOBODY, f"{words.successes(left)} to spend. Who spends next?", caps)
            waiting.remove(who)
            left -= self._own_spends(choice, who, left)

    def _own_spends(self, choice: Choice, who: MemberId, left: int) -> int:
        payer, name = copied(self.scene.members[who]), self.names[who]
        room = most = min(left, payer.cap)
        made: set[tuple[int, int]] = set()
        while room and (self.scene.split or not made) and (uses := self._uses(payer, made)):
            actions = {_action_option(payer, self.sheets[who], action): action for action in uses}
            text = f"{name}: spend up to {words.successes(room)} on"
            if (action := self.pick("spend", who, text, actions | {Option("Pass"): NOBODY})) == NOBODY:
                break
            targets = {
                replace(self._target(each), is_unlikely=self._is_seen_to(choice, each)): each for each in uses[action]
            }
            target = self.pick("target", who, f"{name}: target", targets, first_likely(targets))
            wanted = room if payer.actions[action].resisted_by else min(payer.actions[action].needs or room, room)
            successes = self.number("successes", who, f"{name}: successes", 1, room, wanted)
            add_spend(choice, who, action, target, successes)
            declaring.pay_for_action(payer, action)
            made.add((action, target))
            room -= successes
        return most - room

    def _is_seen_to(self, choice: Choice, target: MemberId) -> bool:
        """Whether the side has already spent a success on an enemy for each of its empty boxes."""
        spent = sum(each.successes for each in choice.spends[: choice.spend_count] if each.target == target)
        return spent > 0 and target not in self.roster and spent >= empty_boxes(self.scene.members[target].body)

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

    def _target(self, who: MemberId) -> Option:
        if who == NOBODY:
            return Option("")
        body, name = self.scene.members[who].body, self.names[who]
        return Option(name, f"({words.boxes_left(empty_boxes(body), body.health)})", (name,), for_players="")

    def _mishaps(self, choice: Choice, side: state.Side) -> None:
        spared = list(self.roster)
        for still in range(side.mishaps, 0, -1):
            options = {
                replace(self._target(who), by=self.names[who]): who
                for who in (spared[:1] if still == len(spared) else spared)
            }
            who = self.pick("mishap", NOBODY, "Who suffers a dramatic failure?", options)
            spared.remove(who)
            add_mishap(choice, who)


def _action_option(member: Member, sheet: CollectiveSheet, index: int, cap: str = "") -> Option:
    action = sheet.usable_actions[index]
    return Option(action.name, f"({cap}{describe(action, member, index)})")
