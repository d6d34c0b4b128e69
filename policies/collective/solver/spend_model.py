"""The spend as a CP-SAT model: who spends how much on what, in what order, and who takes each mishap."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from planner.core.state import FIGHTING, NOBODY, UNLIMITED, WILLPOWER
from planner.direction.briefs import brief_of
from planner.rules.collective import effects, state
from planner.rules.collective.state import Choice, Scene, Spend
from planner.rules.collective.wounds import status_of
from policies.collective import orders
from policies.collective.objective import evaluation
from policies.collective.objective.appraisal import Appraisal
from policies.collective.solver import end_states
from policies.collective.solver.end_states import AfterEffect, EndState, ReachableEnds, Supply, Use
from policies.collective.solver.pruning import Item, Pruned, item, prune
from policies.common.camps import THEM


class SpendTables:
    """All that the model is built from: the uses, and the end states that they can bring about."""

    def __init__(self, scene: Scene, appraisal: Appraisal, most_ends: int) -> None:
        """Raises TooManyEndsError rather than list more than `most_ends`."""
        self.scene, self.appraisal, self.side = scene, appraisal, scene.sides[scene.ask.side]
        self.uses = list(end_states.list_uses(scene, appraisal))
        by_target: dict[int, list[Use]] = defaultdict(list)
        for use in self.uses:
            by_target[use.target].append(use)
        most_progress = min(max(self.side.goal - self.side.progress, 0), self.side.successes)
        amounts = range(most_progress + 1 if by_target.pop(NOBODY, None) else 1)
        self.progress = [evaluation.progress_worth(scene, appraisal, scene.ask.side, made) for made in amounts]
        """The worth of each amount."""
        self.reachable: dict[int, ReachableEnds] = {}
        for who in dict.fromkeys([*by_target, *self.side.roster[: self.side.count if self.side.mishaps else 0]]):
            self.reachable[who] = ReachableEnds(scene, appraisal, who, by_target[who], most_ends)
            most_ends -= len(self.reachable[who].ends)

    @property
    def can_meet_goal(self) -> bool:
        return 0 < self.side.goal <= self.side.progress + len(self.progress) - 1

    @property
    def foes(self) -> list[int]:
        members = self.appraisal.camps[THEM].members
        return members.members[: members.count]

    def might_fell_everyone(self) -> bool:
        """Whether the side's successes could be enough to end the fight."""
        needed = 0
        for who in self.foes:
            foe = self.reachable.get(who)
            falls = [item(foe, 0, f.takes).successes for f in foe.ends if status_of(f.body) != FIGHTING] if foe else []
            needed += min(falls, default=self.side.successes + 1)
        return needed <= self.side.successes and not evaluation.enemies_to_come(self.scene)

    def prune(self, floor: int, most_ends: int) -> Pruned:
        """Keep only what a plan worth `floor` or more could use."""
        foes = [self.reachable[who] for who in self.foes if who in self.reachable]
        others = [self._own_items(each) for each in self.reachable.values() if each not in foes]
        others.append(
            [Item(worth - evaluation.SUCCESS_PRICE * made, made, {}) for made, worth in enumerate(self.progress)]
        )
        others.append([Item(evaluation.VICTORY * (self.can_meet_goal or self.might_fell_everyone()), 0, {})])
        pruned = prune(foes, min(self.side.successes, self.side.caps), others, floor, most_ends)
        wanted = {(foe.who, supply) for foe in foes for end in foe.ends for supply in end.takes}
        self.uses = [use for use in self.uses if (use.target, use.supply) in wanted or not use.supply.makes_an_end]
        return pruned

    @staticmethod
    def _own_items(own: ReachableEnds) -> list[Item]:
        healed = [item(own, f.worth + s.worth, {s.supply: s.amount}) for f in own.ends for s in own.after_effects(f)]
        return [*(Item(end.worth, 0, {}) for end in own.ends), *healed]


class Made(NamedTuple):
    """How much is made of a use."""

    use: Use
    spends: IntVar
    successes: IntVar

    @property
    def supplied(self) -> Any:
        return self.successes + self.use.edge * self.spends if self.use.edge else self.successes


class SpendModel:
    def __init__(self, tables: SpendTables) -> None:
        self.tables, self.scene, self.side = tables, tables.scene, tables.side
        self.model = CpModel()
        self.model.name = "spend"
        self.worth: list[Any] = []
        self.ends: dict[int, list[tuple[EndState, IntVar]]] = {}
        self.after_effects: dict[int, list[tuple[AfterEffect, IntVar]]] = {}
        self.made = [self._add_use(use) for use in tables.uses]
        by_squad: dict[tuple[int, ...], list[Made]] = defaultdict(list)
        by_target: dict[int, list[Made]] = defaultdict(list)
        for made in self.made:
            by_squad[made.use.squad].append(made)
            by_target[made.use.target].append(made)

        self._keep_within_successes()
        for squad, own in by_squad.items():
            self._keep_within_caps(squad, own)
        self.mishaps = self._share_out_mishaps()
        self.places = self._add_spending_order()
        for who, reachable in tables.reachable.items():
            self._give_one_end(reachable, by_target[who])
        for squad, own in by_squad.items():
            self._fell_the_focus_first(squad, own)
        self._reward_victory(self._add_progress(by_target[NOBODY]))
        self.objective = LinearExpr.sum(self.worth)
        self.model.maximize(self.objective)

    def start_from(self, choice: Choice) -> None:
        """Give CP-SAT this spend as a hint."""
        spends, successes = Counter[tuple[int, int, int]](), Counter[tuple[int, int, int]]()
        for spend in choice.spends[: choice.spend_count]:
            spends[spend.member, spend.action, spend.target] += 1
            successes[spend.member, spend.action, spend.target] += spend.successes
        for made in self.made:
            keys = [(who, made.use.action, made.use.target) for who in made.use.squad]
            count, total = (sum(each[key] for key in keys) for each in (spends, successes))
            is_this_one = not made.use.supply.is_contested or total == made.use.most
            self.model.add_hint(made.spends, count * is_this_one)
            self.model.add_hint(made.successes, total * is_this_one)

    def choice(self, solver: CpSolver) -> Choice:
        """The side's choice in a solution."""
        spends, taken = [], Counter[tuple[int, ...]]()
        for use, count, successes in self.made:
            left = solver.value(successes)
            for later in reversed(range(solver.value(count))):
                own = min(use.most, left - later * use.fewest)
                spends.append(Spend(use.squad[taken[use.squad] % len(use.squad)], use.action, use.target, own))
                taken[use.squad] += 1
                left -= own
        choice = Choice()
        for spend in sorted(spends, key=lambda spend: self._turn_of(solver, spend)):
            effects.add_spend(choice, spend.member, spend.action, spend.target, spend.successes)
        for who, suffers in self.mishaps.items():
            if solver.value(suffers):
                effects.add_mishap(choice, who)
        return choice

    def _turn_of(self, solver: CpSolver, spend: Spend) -> tuple[int, int, int]:
        effect = effects.bought(self.scene, spend)[0]
        place = solver.value(self.places[spend.member]) if self.places else 0
        return place, -effect if effects.is_damage(effect) else 0, spend.member

    def _add_use(self, use: Use) -> Made:
        spends = self.model.new_int_var(0, use.most_spends, "")
        successes = self.model.new_int_var(0, min(use.most * use.most_spends, self.side.successes), "")
        self.model.add(successes <= use.most * spends)
        self.model.add(successes >= use.fewest * spends)
        self.worth += [-use.price * spends, -evaluation.SUCCESS_PRICE * successes]
        return Made(use, spends, successes)

    def _keep_within_successes(self) -> None:
        self.model.add(LinearExpr.sum([made.successes for made in self.made]) <= self.side.successes)

    def _keep_within_caps(self, squad: tuple[int, ...], own: list[Made]) -> None:
        member = self.scene.members[squad[0]]
        if not self.scene.split:
            self.model.add(LinearExpr.sum([made.spends for made in own]) <= len(squad))
            return
        self.model.add(LinearExpr.sum([made.successes for made in own]) <= member.cap)
        for action in end_states.open_actions(self.scene, squad[0]):
            if member.actions[action].uses != UNLIMITED:
                spends = LinearExpr.sum([made.spends for made in own if made.use.action == action])
                self.model.add(spends <= member.actions[action].uses)
        for resource, left in enumerate(member.purse):
            if costs := [
                cost * made.spends for made in own if (cost := member.actions[made.use.action].cost[resource])
            ]:
                kept = brief_of(self.scene, squad[0]).reserve * (resource == WILLPOWER)
                limit = max(member.vitae_a_turn - member.vitae_spent, 0) if resource == state.VITAE else left
                self.model.add(LinearExpr.sum(costs) <= min(left - kept, limit))

    def _fell_the_focus_first(self, squad: tuple[int, ...], own: list[Made]) -> None:
        for foe in end_states.bound_to(self.scene, squad[0]):
            falls = [is_it for end, is_it in self.ends.get(foe, ()) if status_of(end.body) != FIGHTING]
            for made in (made for made in own if orders.is_a_detour(self.scene, squad[0], made.use.target)):
                self.model.add(made.spends <= made.use.most_spends * LinearExpr.sum(falls))

    def _share_out_mishaps(self) -> dict[int, IntVar]:
        if not self.side.mishaps:
            return {}
        suffers = {who: self.model.new_bool_var("") for who in self.side.roster[: self.side.count]}
        self.model.add(LinearExpr.sum(list(suffers.values())) == self.side.mishaps)
        wards = [is_it for who, is_it in suffers.items() if orders.is_protected(self.scene, who)]
        self.model.add(LinearExpr.sum(wards) <= max(self.side.mishaps - len(suffers) + len(wards), 0))
        return suffers

    def _add_spending_order(self) -> dict[int, Any]:
        """Each member's place. A free order needs none, since the worst damage then simply goes first."""
        order = self.side.order[: self.side.count]
        if self.scene.order != state.CHOSEN:
            return {who: place for place, who in enumerate(order)}
        if not self.scene.split:
            return {}
        places = {who: self.model.new_int_var(0, len(order) - 1, "") for who in order}
        self.model.add_all_different(places.values())
        return places

    def _give_one_end(self, reachable: ReachableEnds, aimed: list[Made]) -> None:
        """A member ends the turn in exactly one way, and must be dealt exactly what that takes."""
        ends = self.ends[reachable.who] = [(end, self.model.new_bool_var("")) for end in reachable.ends]
        self.model.add_exactly_one(is_it for _, is_it in ends)
        balance: dict[Supply, list[Any]] = defaultdict(list)
        for made in aimed:
            balance[made.use.supply].append(made.supplied)
        if reachable.who in self.mishaps:
            balance[end_states.MISHAP].append(self.mishaps[reachable.who])
        for end, is_it in ends:
            self.worth.append(end.worth * is_it)
            for supply, amount in end.takes.items():
                balance[supply].append(-amount * is_it)
        for after_effect, is_it in self._add_after_effects(reachable):
            self.worth.append(after_effect.worth * is_it)
            balance[after_effect.supply].append(-after_effect.amount * is_it)
        for terms in balance.values():
            self.model.add(LinearExpr.sum(terms) == 0)
        if any(end.first for end, _ in ends):
            self._fill_empty_boxes_first(ends, [made for made in aimed if made.use.supply.is_sure_damage])

    def _add_after_effects(self, reachable: ReachableEnds) -> list[tuple[AfterEffect, IntVar]]:
        """End states on which every after-effect is worth the same share their variables."""
        alike: dict[tuple[AfterEffect, ...], list[IntVar]] = defaultdict(list)
        for end, is_it in self.ends[reachable.who]:
            alike[reachable.after_effects(end)].append(is_it)
        self.after_effects[reachable.who] = []
        for after_effects, ends in alike.items():
            if added := [(after_effect, self.model.new_bool_var("")) for after_effect in after_effects]:
                self.model.add(LinearExpr.sum([is_it for _, is_it in added]) <= LinearExpr.sum(ends))
                self.after_effects[reachable.who] += added
        return self.after_effects[reachable.who]

    def _fill_empty_boxes_first(self, ends: list[tuple[EndState, IntVar]], hits: list[Made]) -> None:
        """Those before some place in the order land all their points in empty boxes, and those after it none."""
        matters = self.model.new_bool_var("")
        self.model.add(matters == LinearExpr.sum([is_it for end, is_it in ends if end.first]))
        turning_point = self.model.new_int_var(0, self.side.count - 1, "")
        balance: dict[Supply, list[Any]] = defaultdict(list)
        for hit in hits:
            early, place = self.model.new_int_var(0, hit.use.most + hit.use.edge, ""), self.places[hit.use.squad[0]]
            may_be_early, may_be_late = self.model.new_bool_var(""), self.model.new_bool_var("")
            self.model.add(early <= hit.supplied)
            self.model.add(early == 0).only_enforce_if(~may_be_early)
            self.model.add(early == hit.supplied).only_enforce_if([~may_be_late, matters])
            self.model.add(turning_point >= place).only_enforce_if(may_be_early)
            self.model.add(turning_point <= place).only_enforce_if(may_be_late)
            balance[hit.use.supply].append(early)
        for supply, terms in balance.items():
            self.model.add(LinearExpr.sum(terms + [-end.first.get(supply, 0) * is_it for end, is_it in ends]) == 0)

    def _add_progress(self, aimed: list[Made]) -> Any:
        """Returns whether the goal is met."""
        amounts = [self.model.new_bool_var("") for _ in self.tables.progress]
        self.model.add_exactly_one(amounts)
        made = LinearExpr.sum([each.supplied for each in aimed])
        self.model.add(made == LinearExpr.weighted_sum(amounts, range(len(amounts))))
        self.worth.append(LinearExpr.weighted_sum(amounts, self.tables.progress))
        return amounts[-1] if self.tables.can_meet_goal else 0

    def _reward_victory(self, goal_met: Any) -> None:
        if not self.tables.might_fell_everyone():
            self.worth.append(evaluation.VICTORY * goal_met)
            return
        victory = self.model.new_bool_var("")
        for who in self.tables.foes:
            falls = [is_it for end, is_it in self.ends[who] if status_of(end.body) != FIGHTING]
            self.model.add(victory <= LinearExpr.sum(falls) + goal_met)
        self.worth.append(evaluation.VICTORY * victory)
