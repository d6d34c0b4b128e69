"""`fast`: the objective, searched by rules that compile."""

from collections.abc import Iterator

from planner.core.policy import BY_THE_ODDS, QUICK_SEARCH, Advice, Decision, Kernel, Policy, StudyModel
from planner.core.records import part, record, rule
from planner.core.state import NOBODY, MemberId
from planner.rules.opposed.state import DECLARE, REACT, Choice, Scene
from policies.common.camps import MemberList
from policies.common.stakes import common_knobs, has_allies
from policies.common.transpositions import TranspositionTable, is_cached
from policies.opposed.explain import Reasons
from policies.opposed.fast import declare, reactions
from policies.opposed.fast.declare import Search
from policies.opposed.fast.transpositions import cache_declarations, key_of_position
from policies.opposed.fast.willpower import Rerolls, spends_willpower
from policies.opposed.objective.appraisal import Appraisal
from policies.opposed.objective.options import list_options

_BREADTH = 5


@record
class Workspace:
    search: Search = part(Search)
    appraisal: Appraisal = part(Appraisal)
    rerolls: Rerolls = part(Rerolls)
    sides: MemberList = part(MemberList)
    cache: TranspositionTable = part(TranspositionTable)


@rule
def _declare(scene: Scene, choice: Choice, appraisal: Appraisal, search: Search) -> None:
    side = scene.sides[scene.ask.side]
    declare.order_the_side(scene, appraisal, search)
    for place in search.order[: side.count]:
        declaration = declare.start_declaration(scene, appraisal, choice, place)
        list_options(scene, appraisal, search.menu, search.volleys, side.roster[place], _BREADTH)
        declare.pick(scene, appraisal, search, place == search.order[side.count - 1])
        for slot in range(2):
            if search.picked[slot] != NOBODY:
                declare.declare(declaration, search.menu.options[search.picked[slot]])
        declare.drop_idle_boosts(scene, appraisal, side.roster[place], declaration)


@rule
def _choose(scene: Scene, choice: Choice, workspace: Workspace, random_key: int) -> None:
    """The kernel: fill in `choice` for the pending ask."""
    if scene.ask.step == DECLARE:
        if not is_cached(workspace.cache, key_of_position(scene, workspace.sides, random_key)):
            declare.start_search(scene, workspace.appraisal, workspace.search, random_key)
            _declare(scene, choice, workspace.appraisal, workspace.search)
        cache_declarations(scene, workspace.cache, choice)
    elif scene.ask.step == REACT:
        declare.start_search(scene, workspace.appraisal, workspace.search, random_key)
        reactions.react(scene, workspace.appraisal, workspace.search, choice.reaction)
    else:
        choice.willpower = int(spends_willpower(scene, workspace.appraisal, workspace.rerolls))


def decide(decision: Decision[Scene], workspace: Workspace) -> Advice:
    """Run the quick search in plain Python, and give its choice with its reasons."""
    scene, choice = decision.scene, Choice()
    _choose(scene, choice, workspace, decision.random_key)
    reasons = Reasons(scene, decision.names, workspace.appraisal).of(choice) if decision.explain else {}
    return Advice(choice, QUICK_SEARCH if scene.ask.step == DECLARE else BY_THE_ODDS, reasons)


def _knobs(scene: Scene, who: MemberId) -> Iterator[str]:
    yield from common_knobs(scene, who)
    yield from ("opponent", "spread", "patience")
    if has_allies(scene, who):
        yield from ("ward", "loyalty")
    if scene.mapped:
        yield from ("distance", "retreats")


STUDY_MODEL = StudyModel(
    Kernel(_choose, Workspace, searches=True, is_shared=True), _knobs, work=1_750_000, audited=2_900_000
)


def policy() -> Policy:
    """The `fast` policy, with a workspace of its own."""
    workspace = Workspace()
    return Policy(lambda decision: decide(decision, workspace), STUDY_MODEL.kernel, STUDY_MODEL)
