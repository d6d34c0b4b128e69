"""`solver`: both actions of every member of a side at once, by CP-SAT. It reacts by the odds, as `fast` does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from planner.core.policy import (
    BEST_FOR_ESTIMATE,
    BEST_OF_SHORTLIST,
    NEARLY_BEST,
    OUT_OF_BUDGET,
    Advice,
    Decision,
    Policy,
)
from planner.core.state import NOBODY
from planner.rules.opposed.state import DECLARE, Choice, Scene
from policies.common import cp_sat
from policies.opposed.explain import Reasons
from policies.opposed.fast import declare
from policies.opposed.fast import policy as fast
from policies.opposed.objective.bundles import BlowKind, Bundle, BundleValues, parts_of
from policies.opposed.objective.evaluation import Option
from policies.opposed.objective.options import list_options
from policies.opposed.solver.turn_model import TurnModel

# The enemy's attacks are guesses, and plans that gained less than this share on paper did worse in play.
_CLEAR_GAIN = 0.15
_NOTHING = 1e-9


@dataclass(frozen=True)
class Budget:
    """In work, so that a seed repeats on any machine."""

    pairs: int = 80
    """Of a member and a target that it looks at."""
    bundles: int = 70
    """Of each size, over all targets."""
    width: int = 12
    """Of each size, for one target."""
    search: float = 0.05


class Solver:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.workspace = budget, fast.Workspace()

    def decide(self, decision: Decision[Scene]) -> Advice:
        """The best choice that the budget finds, with its reasons and how far it is proved."""
        scene, choice, appraisal = decision.scene, Choice(), self.workspace.appraisal
        if scene.ask.step != DECLARE:
            return fast.decide(decision, self.workspace)
        plan, status = self.plan_turn(scene, decision.random_key, _CLEAR_GAIN)
        side = scene.sides[scene.ask.side]
        declarations = {
            who: declare.start_declaration(scene, appraisal, choice, place)
            for place, who in enumerate(side.roster[: side.count])
        }
        for option in plan:
            declare.declare(declarations[option.member], option)
        for who, declaration in declarations.items():
            declare.drop_idle_boosts(scene, appraisal, who, declaration)
        return Advice(choice, status, Reasons(scene, decision.names, appraisal).of(choice) if decision.explain else {})

    def plan_turn(self, scene: Scene, random_key: int, margin: float = 0) -> tuple[list[Option], str]:
        """The quick plan stands unless the best is worth more by this share."""
        options, quick, has_every_target = self.list_options(scene, random_key)
        values = BundleValues(scene, self.workspace.appraisal)
        bundles, has_every_bundle = self._list_bundles(values, options, quick)
        model = TurnModel(values, options, bundles)
        model.start_from(quick)
        solved = cp_sat.solve(model.model, self.budget.search, cp_sat.PICKING_SETS)
        if solved is None:
            return quick, OUT_OF_BUDGET
        plan = max((quick, model.plan(solved.solver)), key=values.worth_of_plan)
        usual = values.worth_of_plan(quick)
        is_too_close = _NOTHING < values.worth_of_plan(plan) - usual < margin * abs(usual)
        if not solved.is_proved:
            return quick if is_too_close else plan, OUT_OF_BUDGET
        if is_too_close:
            return quick, NEARLY_BEST
        return plan, BEST_FOR_ESTIMATE if has_every_target and has_every_bundle else BEST_OF_SHORTLIST

    def list_options(self, scene: Scene, random_key: int) -> tuple[list[Option], list[Option], bool]:
        """Every member's options, those that the quick search takes, and whether each looked at every enemy."""
        appraisal, search, side = self.workspace.appraisal, self.workspace.search, scene.sides[scene.ask.side]
        declare.start_search(scene, appraisal, search, random_key)
        options, quick, breadth = [], [], max(self.budget.pairs // side.count, 3)
        declare.order_the_side(scene, appraisal, search)
        for who in (side.roster[place] for place in search.order[: side.count]):
            search.menu.options = [Option()]
            list_options(scene, appraisal, search.menu, search.volleys, who, breadth)
            declare.pick(scene, appraisal, search, False)
            options += search.menu.options[: search.menu.count]
            quick += [search.menu.options[place] for place in search.picked if place != NOBODY]
        search.menu.options = [Option()]
        return options, quick, breadth >= appraisal.them.count

    def _list_bundles(
        self, values: BundleValues, options: Sequence[Option], quick: Sequence[Option]
    ) -> tuple[dict[int, list[Bundle]], bool]:
        """A blow's price is what its action earns in the quick plan, less what its option is worth by itself."""
        whole, earnings = values.worth_of_plan(quick), defaultdict[tuple[int, int], float](float)
        for option in quick:
            earned = whole - values.worth_of_plan([other for other in quick if other is not option])
            for slot in _slots_of(option):
                earnings[option.member, slot] = earned / option.slots.bit_count()
        makers: dict[int, dict[BlowKind, set[int]]] = defaultdict(lambda: defaultdict(set))
        prices: dict[int, dict[BlowKind, float]] = defaultdict(dict)
        for option in options:
            price = sum(earnings[option.member, slot] for slot in _slots_of(option)) - option.own_worth
            for blow in option.blows[: option.blow_count]:
                like, each = values.kind_of(blow), price / option.blow_count
                makers[blow.target][like].add(blow.member)
                prices[blow.target][like] = min(prices[blow.target].get(like, each), each)
        bundles, is_all, taken = {}, True, values.blows_by_target(quick)
        width = min(max(self.budget.bundles // max(len(makers), 1), 3), self.budget.width)
        for target, kinds in makers.items():
            supply = {like: len(members) for like, members in kinds.items()}
            found, has_all = values.bundles(target, supply, prices[target], width)
            found += [Bundle(blows, values.worth(target, blows)) for blows in parts_of(taken.get(target, ())) if blows]
            bundles[target], is_all = list(dict.fromkeys(found)), is_all and has_all
        return bundles, is_all


def _slots_of(option: Option) -> list[int]:
    return [slot for slot in range(2) if option.slots >> slot & 1]


def policy() -> Policy:
    """The `solver` policy, with a workspace of its own."""
    return Policy(Solver(Budget()).decide, study_model=fast.STUDY_MODEL)
