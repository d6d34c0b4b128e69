"""`fast`: the objective, searched by rules that compile."""

from collections.abc import Iterator

from planner.core.machine import are_enemies
from planner.core.policy import QUICK_SEARCH, Advice, Decision, Kernel, Mixed, Policy, StudyModel
from planner.core.records import part, record, rule
from planner.core.state import MemberId
from planner.rules.collective.state import DECLARE, Choice, Scene
from policies.collective.explain import DeclareReasons, SpendReasons
from policies.collective.fast.declare import DoubleOracle, declare_strategy, search_declarations
from policies.collective.fast.spend import SpendSearch, search_spend
from policies.collective.fast.transpositions import cache_spends, draw_from_cached_mix, key_of_position
from policies.collective.objective.appraisal import Appraisal
from policies.collective.objective.estimate import Estimate
from policies.collective.objective.evaluation import appraise
from policies.collective.objective.greedy import Greedy, forget_gains
from policies.common.camps import US, MemberList
from policies.common.stakes import common_knobs
from policies.common.transpositions import TranspositionTable, is_cached


@record
class Workspace:
    """Only the tables of chances and the transposition table carry over from one decision to the next."""

    oracle: DoubleOracle = part(DoubleOracle)
    appraisal: Appraisal = part(Appraisal)
    spending: SpendSearch = part(SpendSearch)
    greedy: Greedy = part(Greedy)
    estimate: Estimate = part(Estimate)
    sides: MemberList = part(MemberList)
    cache: TranspositionTable = part(TranspositionTable)


@rule
def _search(scene: Scene, choice: Choice, workspace: Workspace, random_key: int) -> None:
    appraise(scene, workspace.appraisal, random_key)
    forget_gains(scene, workspace.appraisal, workspace.greedy)
    if scene.ask.step == DECLARE:
        search_declarations(scene, workspace.appraisal, workspace.greedy, workspace.estimate, workspace.oracle)
    else:
        search_spend(scene, workspace.appraisal, workspace.greedy, workspace.spending, choice)


@rule
def choose(scene: Scene, choice: Choice, workspace: Workspace, random_key: int) -> None:
    """The kernel: fill in `choice` for the pending ask."""
    if not is_cached(workspace.cache, key_of_position(scene, workspace.sides, random_key)):
        _search(scene, choice, workspace, random_key)
    if scene.ask.step == DECLARE:
        draw_from_cached_mix(scene, workspace.cache, workspace.estimate, random_key, choice)
    else:
        cache_spends(workspace.cache, choice)


def advice(decision: Decision[Scene], workspace: Workspace, choice: Choice, status: str) -> Advice:
    """A choice with its reasons and, for declarations, the whole mix that it was drawn from."""
    scene, names, reasons = decision.scene, decision.names, {}
    if scene.ask.step != DECLARE:
        return Advice(
            choice, status, SpendReasons(scene, names, workspace.appraisal, choice).all() if decision.explain else {}
        )
    if decision.explain:
        reasons = DeclareReasons(scene, names, workspace.appraisal, workspace.estimate).all()
    mixture = workspace.estimate.mixtures[US]
    mix = {
        place: Mixed(chance, Choice()) for place, chance in enumerate(mixture.chances[: mixture.count]) if chance > 0
    }
    for place, mixed in mix.items():
        declare_strategy(scene, workspace.estimate, place, mixed.choice)
    return Advice(choice, status, reasons, mix=tuple(mix.values()))


def _is_plain(scene: Scene) -> bool:
    """Whether it has no stores, boosts, healing, late arrival or deadline."""
    changes = (any(each.purse) or each.boost_count or each.regenerate or each.arrives > 1 for each in scene.members)
    return not any(changes) and not any(side.survive for side in scene.sides)


def _knobs(scene: Scene, who: MemberId) -> Iterator[str]:
    yield from common_knobs(scene, who)
    yield "all_out"
    # In a plain fight, a wait can gain only by a quirk of the practice enemy, and a better one would punish it.
    if not _is_plain(scene):
        yield from ("attrition", "waiting")
    if any(scene.members[who].purse):
        yield "holding"
    if any(any(each.purse) for each in scene.members if are_enemies(scene, each.side, scene.members[who].side)):
        yield "outlasting"


# A large side rolls so many dice that its turns are slow to weigh.
STUDY_MODEL = StudyModel(
    Kernel(choose, Workspace, searches=True, is_shared=True),
    _knobs,
    work=1_300_000,
    audited=1_300_000,
    largest=16,
    is_plain=_is_plain,
)


def policy() -> Policy:
    """The `fast` policy, with a workspace of its own."""
    workspace = Workspace()

    def decide(decision: Decision[Scene]) -> Advice:
        choice = Choice()
        choose(decision.scene, choice, workspace, decision.random_key)
        return advice(decision, workspace, choice, QUICK_SEARCH)

    return Policy(decide, STUDY_MODEL.kernel, STUDY_MODEL)
