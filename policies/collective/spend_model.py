"""The spend as a CP-SAT model: who spends how much on what, in what order, and who takes each mishap."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from planner.rules.collective import effects, state, stats
from planner.rules.collective.state import Body, Choice, Member, Scene, Spend
from planner.rules.collective.wounds import status_of
from planner.rules.machine import FIGHTING, NOBODY
from policies.collective import objective
from policies.collective.appraisal import THEM, Appraisal
from policies.collective.fates import MISHAP, Fate, Fates, Reach, Sequel, Supply, supply_of


@dataclass(frozen=True)
class Use:
    """Members of one squad using one action on one target."""

    squad: tuple[int, ...]
    action: int
    target: int
    supply: Supply
    fewest: int
    most: int
    """Successes in one spend."""
    edge: int
    spends: IntVar
    successes: Any
    supplied: Any


class SpendModel:
    def __init__(self, scene: Scene, appraisal: Appraisal, most_fates: int) -> None:
        self.scene, self.appraisal, self.side = scene, appraisal, scene.sides[scene.ask.side]
        self.any_order = scene.order == state.CHOSEN and not scene.split
        self.tables = Fates(scene, appraisal, most_fates)
        self.model = CpModel()
        self.model.name = "spend"
        self.worth: list[Any] = []
        self.uses: list[Use] = []
        self.mishaps: dict[int, IntVar] = {}
        self.places: dict[int, Any] = {}
        self.fates: dict[int, list[tuple[Fate, IntVar]]] = {}
        self.sequels: dict[int, list[tuple[Sequel, IntVar]]] = {}

        for squad in self._squads():
            self._keep_within_caps(squad, self._add_uses(squad))
        self._keep_within_successes()
        self._share_out_mishaps()
        self._add_spending_order()
        by_target: dict[int, list[Use]] = defaultdict(list)
        for use in self.uses:
            by_target[use.target].append(use)
        for who in dict.fromkeys([*by_target, *self.mishaps]):
            if who != NOBODY:
                self._give_one_fate(who, by_target[who])
        self._reward_victory(self._add_progress(by_target[NOBODY]))
        self.objective = LinearExpr.sum(self.worth)
        self.model.maximize(self.objective)

    def choice(self, solver: CpSolver) -> Choice:
        choice, taken = Choice(), defaultdict[tuple[int, ...], int](int)
        for use in self.uses:
            left = solver.value(use.successes)
            for after in reversed(range(solver.value(use.spends))):
                successes = min(use.most, left - after * use.fewest)
                member = use.squad[taken[use.squad] % len(use.squad)]
                effects.add_spend(choice, member, use.action, use.target, successes)
                taken[use.squad] += 1
                left -= successes
        choice.spends[: choice.spend_count] = sorted(
            choice.spends[: choice.spend_count], key=lambda spend: self._turn_of(solver, spend)
        )
        for who, suffers in self.mishaps.items():
            if solver.value(suffers):
                effects.add_mishap(choice, who)
        return choice

    def predicted(self, solver: CpSolver) -> dict[int, Body]:
        """How the model expects each member that it could touch to end the turn."""
        bodies = {
            who: replace(fate.body) for who, fates in self.fates.items() for fate, is_it in fates if solver.value(is_it)
        }
        for who, sequels in self.sequels.items():
            for sequel, is_it in sequels:
                if solver.value(is_it):
                    effects.suffer(bodies[who], sequel.supply[0], sequel.supply[1] or sequel.amount)
        return bodies

    def _turn_of(self, solver: CpSolver, spend: Spend) -> tuple[int, int, int]:
        effect = effects.bought(self.scene, spend)[0]
        place = solver.value(self.places[spend.member]) if self.places else 0
        return place, -effect if effects.is_damage(effect) else 0, spend.member

    def _squads(self) -> list[tuple[int, ...]]:
        """Members that could swap places are counted together, which spares the solver their symmetry."""
        squads: dict[object, list[int]] = defaultdict(list)
        for who in self.side.roster[: self.side.count]:
            member = self.scene.members[who]
            actions = [(index, member.actions[index].likeness, self._price(who, index)) for index in _open(member)]
            likeness = (member.cap, stats.stat(member, member.boosted, state.DAMAGE), *actions)
            squads[likeness if self.any_order else who].append(who)
        return [tuple(squad) for squad in squads.values()]

    def _price(self, who: int, action: int) -> int:
        member = self.scene.members[who]
        return objective.price_of_use(self.appraisal, self.appraisal.marks[who], member, member.actions[action])

    def _add_uses(self, squad: tuple[int, ...]) -> list[Use]:
        member, foes = self.scene.members[squad[0]], self.appraisal.camps[THEM].members
        targets = [NOBODY, *foes.members[: foes.count], *self.side.roster[: self.side.count]]
        uses = [
            use
            for action in _open(member)
            for target in targets
            if effects.may_target(self.scene, member, member.actions[action], target)
            and (use := self._use(squad, action, target))
        ]
        self.uses += uses
        return uses

    def _use(self, squad: tuple[int, ...], action: int, target: int) -> Use | None:
        member = self.scene.members[squad[0]]
        most = min(member.cap, self.side.successes)
        effect, top = effects.bought(self.scene, Spend(squad[0], action, target, most))
        if effect == state.NOTHING or top == 0 or most == 0:
            return None
        supply, needs = supply_of(effect, top)[0], member.actions[action].needs
        spends = self.model.new_int_var(0, 1 if needs else len(squad), "")
        if needs:
            use = Use(squad, action, target, supply, needs, needs, 0, spends, needs * spends, spends)
        else:
            edge, successes = (
                top - most,
                self.model.new_int_var(0, min(most * len(squad), self.side.successes), ""),
            )
            use = Use(
                squad,
                action,
                target,
                supply,
                max(1 - edge, 1),
                most,
                edge,
                spends,
                successes,
                successes + edge * spends,
            )
            self.model.add(successes <= use.most * spends)
            self.model.add(successes >= use.fewest * spends)
        self.worth += [-self._price(squad[0], action) * spends, -objective.SUCCESS_PRICE * use.successes]
        return use

    def _keep_within_caps(self, squad: tuple[int, ...], uses: list[Use]) -> None:
        member = self.scene.members[squad[0]]
        if not self.scene.split:
            self.model.add(LinearExpr.sum([use.spends for use in uses]) <= len(squad))
            return
        self.model.add(LinearExpr.sum([use.successes for use in uses]) <= member.cap)
        for action in _open(member):
            if member.actions[action].uses != state.UNLIMITED:
                spends = LinearExpr.sum([use.spends for use in uses if use.action == action])
                self.model.add(spends <= member.actions[action].uses)
        for resource, left in enumerate(member.purse):
            if costs := [cost * use.spends for use in uses if (cost := member.actions[use.action].cost[resource])]:
                self.model.add(LinearExpr.sum(costs) <= left)

    def _keep_within_successes(self) -> None:
        self.model.add(LinearExpr.sum([use.successes for use in self.uses]) <= self.side.successes)

    def _share_out_mishaps(self) -> None:
        if self.side.mishaps:
            self.mishaps = {who: self.model.new_bool_var("") for who in self.side.roster[: self.side.count]}
            self.model.add(LinearExpr.sum(list(self.mishaps.values())) == self.side.mishaps)

    def _add_spending_order(self) -> None:
        """With one target each and a free order, the worst damage can always go first, and no places are needed."""
        order = self.side.order[: self.side.count]
        if self.scene.order != state.CHOSEN:
            self.places = {who: place for place, who in enumerate(order)}
        elif self.scene.split:
            self.places = {who: self.model.new_int_var(0, len(order) - 1, "") for who in order}
            self.model.add_all_different(self.places.values())

    def _reach(self, who: int, uses: list[Use]) -> Reach:
        most: dict[Supply, int] = defaultdict(int)
        damage = [use for use in uses if effects.is_damage(use.supply[0])]
        bonus = sum(max(use.edge, 0) * len(use.squad) for use in damage)
        for use in uses:
            is_counted = use.supply[0] not in (state.STUN, state.ROUT)
            total = most[use.supply] + (use.most + use.edge) * len(use.squad)
            most[use.supply] = min(total, self.side.successes + bonus) if is_counted else 1
        if who in self.mishaps:
            most[MISHAP] = 1
        overkill = max([0, *(use.edge for use in damage)])
        return Reach(dict(most), self.side.successes + bonus, overkill, self.any_order)

    def _give_one_fate(self, who: int, uses: list[Use]) -> None:
        """A target ends the turn in exactly one way, and must be dealt exactly what that takes."""
        reach = self._reach(who, uses)
        fates = self.fates[who] = [(fate, self.model.new_bool_var("")) for fate in self.tables.of(who, reach)]
        self.model.add_exactly_one(is_it for _, is_it in fates)
        balance: dict[Supply, list[Any]] = defaultdict(list)
        for use in uses:
            balance[use.supply].append(use.supplied)
        if who in self.mishaps:
            balance[MISHAP].append(self.mishaps[who])
        for fate, is_it in fates:
            self.worth.append(fate.worth * is_it)
            for supply, amount in fate.takes.items():
                balance[supply].append(-amount * is_it)
        for sequel, is_it in self._add_sequels(who, reach):
            self.worth.append(sequel.worth * is_it)
            balance[sequel.supply].append(-sequel.amount * is_it)
        for terms in balance.values():
            self.model.add(LinearExpr.sum(terms) == 0)
        if any(fate.first for fate, _ in fates):
            self._fill_empty_boxes_first(fates, [use for use in uses if effects.is_damage(use.supply[0])])

    def _add_sequels(self, who: int, reach: Reach) -> list[tuple[Sequel, IntVar]]:
        """Fates on which every sequel is worth the same share their variables."""
        alike: dict[tuple[Sequel, ...], list[IntVar]] = defaultdict(list)
        for fate, is_it in self.fates[who]:
            alike[self.tables.sequels(who, fate, reach)].append(is_it)
        self.sequels[who] = []
        for sequels, fates in alike.items():
            if added := [(sequel, self.model.new_bool_var("")) for sequel in sequels]:
                self.model.add(LinearExpr.sum([is_it for _, is_it in added]) <= LinearExpr.sum(fates))
                self.sequels[who] += added
        return self.sequels[who]

    def _fill_empty_boxes_first(self, fates: list[tuple[Fate, IntVar]], uses: list[Use]) -> None:
        """Those before some place in the order land all their points in empty boxes, and those after it none."""
        matters = self.model.new_bool_var("")
        self.model.add(matters == LinearExpr.sum([is_it for fate, is_it in fates if fate.first]))
        turning_point = self.model.new_int_var(0, self.side.count - 1, "")
        balance: dict[Supply, list[Any]] = defaultdict(list)
        for use in uses:
            early = self.model.new_int_var(0, use.most + use.edge, "")
            may_be_early, may_be_late = self.model.new_bool_var(""), self.model.new_bool_var("")
            self.model.add(early <= use.supplied)
            self.model.add(early == 0).only_enforce_if(~may_be_early)
            self.model.add(early == use.supplied).only_enforce_if([~may_be_late, matters])
            self.model.add(turning_point >= self.places[use.squad[0]]).only_enforce_if(may_be_early)
            self.model.add(turning_point <= self.places[use.squad[0]]).only_enforce_if(may_be_late)
            balance[use.supply].append(early)
        for supply, terms in balance.items():
            self.model.add(LinearExpr.sum(terms + [-fate.first.get(supply, 0) * is_it for fate, is_it in fates]) == 0)

    def _add_progress(self, uses: list[Use]) -> Any:
        """Returns whether the goal is met."""
        wanted = max(self.side.goal - self.side.progress, 0)
        most = min(wanted, self.side.successes) if uses else 0
        amounts = [self.model.new_bool_var("") for _ in range(most + 1)]
        self.model.add_exactly_one(amounts)
        self.model.add(
            LinearExpr.sum([use.supplied for use in uses]) == LinearExpr.weighted_sum(amounts, range(most + 1))
        )
        for made, is_it in enumerate(amounts):
            self.worth.append(objective.progress_worth(self.scene, self.appraisal, self.scene.ask.side, made) * is_it)
        return amounts[-1] if self.side.goal and most == wanted else 0

    def _reward_victory(self, goal_met: Any) -> None:
        foes = self.appraisal.camps[THEM].members
        falls = [
            [is_it for fate, is_it in self.fates.get(who, ()) if status_of(fate.body) != FIGHTING]
            for who in foes.members[: foes.count]
        ]
        victory = self.model.new_bool_var("")
        if objective.enemies_to_come(self.scene) or not all(falls) or len(falls) > self.side.successes:
            falls = [[]]
        for fall in falls:
            self.model.add(victory <= LinearExpr.sum(fall) + goal_met)
        self.worth.append(objective.VICTORY * victory)


def _open(member: Member) -> list[int]:
    return [action for action in range(member.action_count) if member.open >> action & 1]
