"""Collective combat as an `ExactGame`. The engine makes every change of state, on a spare scene."""

from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from math import prod
from typing import Generic, TypeVar

from planner.core import machine
from planner.core.dice import RollChances
from planner.core.policy import Advice, Decide, Decision, Mixed
from planner.core.records import copied
from planner.core.state import CLAWS, DOWN, FIGHTING, GOING_ON, WITHDRAWING, Log, MemberId, SideId
from planner.direction.briefs import brief_of
from planner.errors import AntagonistError
from planner.rules.collective import declaring, legality, state, stats, turn
from planner.rules.collective.conditions import PASSING
from planner.rules.collective.odds import rolls_of
from planner.rules.collective.rolls import chance_of_no_success, dice_and_chance_dice, pool_left
from planner.rules.collective.state import Body, Choice, Declaration, Member, Scene, Spend, State
from planner.rules.collective.table.refusals import check_choice
from planner.rules.collective.turn import land_results
from planner.rules.collective.wounds import must_roll_to_stay_up
from planner.sim.exact.game import Pair, SealedChoice, SpendResult
from policies.collective import orders
from policies.collective.perfect.spends import Result, Spender
from policies.collective.perfect.states import (
    OUT,
    SideState,
    effects_on,
    estimate_states,
    is_fighting,
    last_different_turn,
    read_member,
    write_member,
)

Value = TypeVar("Value", bound=Hashable)


class _Numbering(Generic[Value]):
    def __init__(self) -> None:
        self.values: list[Value] = []
        self._numbers: dict[Value, int] = {}

    def __call__(self, value: Value) -> int:
        if value not in self._numbers:
            self._numbers[value] = len(self.values)
            self.values.append(value)
        return self._numbers[value]


class CollectiveGame:
    """It keeps to the `ExactGame` protocol. Nobody withdraws, since a dodge does as much and keeps the member there."""

    def __init__(self, decision: Decision[Scene], watched: Container[SideId] = ()) -> None:
        """Only the decision's scene and names are used, and it need not have begun.

        The states of the `watched` sides also tell who has stopped spending.
        """
        _expect_solvable(decision.scene)
        self._decision, self._scene, self._watched = decision, copied(decision.scene), watched
        self._state = State(scene=self._scene, sealed=[Choice(), Choice()], log=Log(kept=0))
        self._state.landing[1], self._last_turn = 1, last_different_turn(self._scene)
        self._members = [[who for who, each in enumerate(self._scene.members) if each.side == side] for side in (0, 1)]
        self._side_states = (_Numbering[SideState](), _Numbering[SideState]())
        self._owns = (_Numbering[Hashable](), _Numbering[Hashable]())
        self._own_choices: dict[tuple[int, int], Choice] = {}
        self._moves: dict[Hashable, list[SpendResult]] = {}
        self.size, self.start = estimate_states(self._scene), self.states_in(self._scene)
        self.can_go_back = any(map(self._can_recover, self._scene.members))
        self.turn_starts, self.standing, self.after = (
            cache(self._turn_starts),
            cache(self._standing),
            cache(self._after),
        )
        self._all_stances, self._outcome = cache(self._list_stances), cache(self._judge)

    def states_in(self, scene: Scene) -> Pair:
        is_revealed = scene.ask.step > state.DECLARE
        return self._read(scene, 0, is_revealed), self._read(scene, 1, is_revealed)

    def roll_in(self, scene: Scene, side: SideId) -> tuple[int, int] | None:
        return (scene.sides[side].mishaps, scene.sides[side].successes) if scene.ask.step == state.SPEND else None

    def verdict(self, states: Pair) -> float | None:
        both = (self._side_states[side].values[states[side]] for side in (0, 1))
        return self._outcome(
            *((any(each is not OUT for each in side_state.members), side_state.has_met_aim) for side_state in both)
        )

    def wear(self, side: SideId, state: int) -> int:
        side_state = self._side_states[side].values[state]
        return 1000 * side_state.turn + 2 * side_state.progress - self.standing(side, state)

    def stances(self, side: SideId, states: Pair, decide: Decide | None) -> Sequence[SealedChoice]:
        if decide is None or not any(map(is_fighting, self._side_states[side].values[states[side]].members)):
            return self._all_stances(side, states[side])
        advice = self._ask(side, states, state.DECLARE, decide)
        mix = advice.mix or [Mixed(1.0, advice.choice)]
        return [SealedChoice(self._reveal(side, states[side], choice), choice, chance) for chance, choice in mix]

    def rolls(self, side: SideId, revealed: Pair) -> Sequence[RollChances]:
        own, other = (
            self._side_states[side].values[revealed[side]],
            self._side_states[1 - side].values[revealed[1 - side]],
        )
        caps, count = sum(each.cap for each in own.members), sum(map(is_fighting, own.members))
        if not caps:
            return (RollChances(0, (1.0,)),)
        return rolls_of(
            self._scene, *dice_and_chance_dice(pool_left(caps + own.bonus, count, other.defense), count), caps
        )

    def moves(self, side: SideId, revealed: Pair, failures: int) -> Sequence[SpendResult]:
        own, other = (
            self._side_states[side].values[revealed[side]],
            self._side_states[1 - side].values[revealed[1 - side]],
        )
        # Its own wounds matter only through its caps.
        means = tuple((each.body[0], each.cap, each.open, each.boosts) for each in own.members)
        stores = tuple((each.purse, each.uses) for each in own.members) if self._scene.directed else ()
        key = (side, means, stores, _undeclared(other), failures)
        if key not in self._moves:
            self._write_both(revealed)
            self._scene.ask.side = side
            fighting = [who for who in self._members[side] if self._scene.members[who].body.status == FIGHTING]
            found = Spender(self._scene, self._members[1 - side]).cheapest(fighting)
            moves = [
                self._move(side, other, result, cost, _choice(spends, mishaps))
                for result, (cost, spends) in found.items()
                for mishaps in self._mishaps(fighting, failures)
            ]
            self._moves[key] = sorted(moves, key=lambda move: move.cost)
        return self._moves[key]

    def _mishaps(self, fighting: list[int], count: int) -> list[tuple[int, ...]]:
        ways = {way: sum(orders.is_protected(self._scene, who) for who in way) for way in combinations(fighting, count)}
        return [way for way, wards in ways.items() if wards == min(ways.values())]

    def move_of(self, side: SideId, revealed: Pair, failures: int, successes: int, decide: Decide) -> SpendResult:
        self._scene.sides[side].successes, self._scene.sides[side].mishaps = successes, failures
        choice = self._ask(side, revealed, state.SPEND, decide if successes + failures else None).choice
        result = Spender(self._scene, self._members[1 - side]).result_of(choice.spends[: choice.spend_count])
        return self._move(side, self._side_states[1 - side].values[revealed[1 - side]], result, successes, choice)

    def _move(self, side: SideId, other: SideState, result: Result, cost: int, choice: Choice) -> SpendResult:
        pairs = zip(_undeclared(other).members, result.bodies, strict=True)
        members = tuple(OUT if body == OUT.body else each._replace(body=body) for each, body in pairs)
        own = self._owns[side]((result.own, tuple(sorted(choice.mishaps[: choice.mishap_count]))))
        self._own_choices.setdefault((side, own), choice)
        return SpendResult(cost, self._side_states[1 - side](_undeclared(other)._replace(members=members)), own, choice)

    def _after(self, side: SideId, harmed: int, own: int) -> int:
        side_state, scene = self._side_states[side].values[harmed], self._scene
        self._write(side, side_state)
        self._state.sealed = [Choice(), Choice()]
        self._state.sealed[side] = self._own_choices[side, own]
        land_results(self._state)
        for who in self._members[side]:
            machine.track_stores(scene.members[who])
        is_left = any(machine.is_in_the_fight(scene.members[who].body.status) for who in self._members[side])
        has_met_aim = machine.has_met_aim(scene, scene.sides[side], int(is_left))
        scene.turn += 1
        return self._read(scene, side, False, has_met_aim)

    def _turn_starts(self, side: SideId, number: int) -> Sequence[tuple[float, int]]:
        self._write(side, self._side_states[side].values[number])
        turn.admit_arrivals(self._state)
        arrived, members = self._side_states[side].values[self._read(self._scene, side, False)], self._scene.members
        falls = {
            who: chance_of_no_success(stats.stamina_of(members[who]))
            for who in self._members[side]
            if members[who].body.status == FIGHTING and must_roll_to_stay_up(members[who], members[who].body)
        }
        found = []
        for fallen in (each for count in range(len(falls) + 1) for each in combinations(falls, count)):
            self._write(side, arrived)
            for who in fallen:
                machine.leave(self._state, who, DOWN)
            turn.regenerate(self._state)
            chance = prod(fall if who in fallen else 1 - fall for who, fall in falls.items())
            found.append((chance, self._read(self._scene, side, False)))
        return found

    def _standing(self, side: SideId, number: int) -> int:
        side_state = self._side_states[side].values[number]
        bodies = [
            (Body(*each.body), sum(each.purse) + sum(each.uses)) for each in side_state.members if each is not OUT
        ]
        boxes = sum(3 * (body.health - body.aggravated) - body.bashing - 2 * body.lethal + 1 for body, _ in bodies)
        return boxes + sum(max(stores, 0) for _, stores in bodies) + side_state.progress

    def _list_stances(self, side: SideId, number: int) -> list[SealedChoice]:
        self._write(side, self._side_states[side].values[number])
        own, self._scene.ask.side = self._scene.sides[side], side
        declarations = [list(_declarations(self._scene, who)) for who in own.roster[: own.count]]
        choices = (Choice(declarations=list(each)) for each in product(*declarations))
        return [
            SealedChoice(*each) for each in {self._reveal(side, number, choice): choice for choice in choices}.items()
        ]

    def _reveal(self, side: SideId, number: int, choice: Choice) -> int:
        self._write(side, self._side_states[side].values[number])
        self._state.sealed[side] = choice
        declaring.reveal(self._state, side)
        return self._read(self._scene, side, True)

    def _ask(self, side: SideId, states: Pair, step: int, decide: Decide | None) -> Advice:
        self._write_both(states)
        self._scene.ask.step, self._scene.ask.side = step, side
        if decide is None:
            return Advice(Choice())
        advice = decide(replace(self._decision, scene=self._scene, explain=False))
        check_choice(self._scene, self._decision.names, advice.choice)
        return advice

    def _judge(self, *sides: tuple[bool, bool]) -> float | None:
        """From whether each side is left, and whether it has met its aim."""
        members = [Member(side=n, body=Body(FIGHTING if left else DOWN)) for n, (left, _) in enumerate(sides)]
        aims = [state.Side(team=n, goal=1, progress=int(met)) for n, (_, met) in enumerate(sides)]
        scene = Scene(max_turns=1, side_count=2, member_count=2, sides=aims, members=members)
        machine.check_ending(State(scene=scene), True)
        return None if scene.outcome == GOING_ON else {0: 1.0, 1: 0.0}.get(scene.winner, 0.5)

    def _read(self, scene: Scene, side: SideId, is_revealed: bool, has_met_aim: bool = False) -> int:
        own, now = scene.sides[side], max(scene.turn, 1)
        members = tuple(
            read_member(scene.members[who], now, is_revealed, side in self._watched) for who in self._members[side]
        )
        declared = (own.bonus, scene.defenses[side]) if is_revealed else (0, 0)
        return self._side_states[side](
            SideState(members, min(now, self._last_turn), min(own.progress, own.goal), has_met_aim, *declared)
        )

    def _write(self, side: SideId, side_state: SideState) -> None:
        scene, own = self._scene, self._scene.sides[side]
        for who, member_state in zip(self._members[side], side_state.members, strict=True):
            write_member(scene.members[who], member_state, side_state.turn)
        scene.turn, own.progress = side_state.turn, side_state.progress
        own.bonus, scene.defenses[side] = side_state.bonus, side_state.defense
        own.caps = sum(each.cap for each in side_state.members)
        machine.list_fighters(scene)
        own.order[: own.count] = own.roster[: own.count]

    def _write_both(self, states: Pair) -> None:
        for side in (0, 1):
            self._write(side, self._side_states[side].values[states[side]])

    def _can_recover(self, member: Member) -> bool:
        passing = {state.HEAL, *PASSING} & effects_on(self._scene, member).keys()
        return bool(passing or member.regenerate or self._scene.mishap == state.EXPOSING)


def _has_only_plain_powers(member: Member) -> bool:
    costs = [each.cost[state.VITAE] for each in member.actions] + [each.cost[state.VITAE] for each in member.boosts]
    is_plain = all(each.effect <= state.PROGRESS and not (each.resisted_by or each.drain) for each in member.actions)
    is_slow = max(member.vitae_a_turn, *costs) <= 1 or not member.purse[state.VITAE]
    return is_plain and is_slow and not any(boost.once or boost.adds[CLAWS] for boost in member.boosts)


def _expect_solvable(scene: Scene) -> None:
    if scene.side_count != 2:
        raise AntagonistError("Only a fight between two sides has an exact solution.")
    if any(side.has_morale for side in scene.sides) or any(brief.duty == WITHDRAWING for brief in scene.briefs):
        raise AntagonistError("A fight with morale, or an order to withdraw, cannot be solved exactly. Take that out.")
    if any(member.frenzy_dice for member in scene.members):
        raise AntagonistError("A fight with frenzy cannot be solved exactly. Set the frenzy option to false.")
    if not all(map(_has_only_plain_powers, scene.members)):
        raise AntagonistError(
            "A fight cannot be solved exactly if a power is resisted, drains, holds, charms, commands, hides or "
            "works once, or if anyone can spend over 1 Vitae in a turn. Give powers = [], and take the rest out."
        )
    if scene.split:
        raise AntagonistError("A fight with split spends cannot be solved exactly. Set the split option to false.")
    if scene.order != state.CHOSEN and scene.member_count > 2:
        raise AntagonistError('A fight with a rolled order cannot be solved exactly. Set the order option to "chosen".')


@cache
def _undeclared(side_state: SideState) -> SideState:
    members = tuple(each if each is OUT else each._replace(cap=0, open=0) for each in side_state.members)
    return side_state._replace(members=members, bonus=0, defense=0)


def _declarations(scene: Scene, who: MemberId) -> Iterator[Declaration]:
    member, duty = scene.members[who], brief_of(scene, who).duty
    willpower = (state.KEPT, state.ON_DICE, state.ON_DEFENSE)
    vitae = (state.KEPT, state.ON_DICE, state.ON_BASHING, state.ON_LETHAL)
    actions = (*range(member.action_count), state.DODGE, state.IDLE)
    every = (Declaration(*each) for each in product(actions, willpower, vitae, range(1 << member.boost_count)))
    legal = (each for each in every if not legality.bar_on_declaration(member, each, Body()))
    return (each for each in legal if orders.may_declare(scene, who, duty, each, Declaration()))


def _choice(spends: Sequence[Spend], mishaps: Sequence[int]) -> Choice:
    return Choice(len(spends), len(mishaps), list(mishaps), spends=list(spends))
