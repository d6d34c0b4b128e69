"""`fast`: the objective, searched by rules that compile."""

from collections.abc import Iterator

from planner.core.policy import BY_THE_ODDS, QUICK_SEARCH, Advice, Decision, Kernel, Policy, StudyModel
from planner.core.records import part, record, rule
from planner.core.state import NOBODY, MemberId
from planner.rules.mass import state
from planner.rules.mass.challenges import weapon_in_hand
from planner.rules.mass.legality import is_disarmed
from planner.rules.mass.state import Choice, Scene
from policies.common.stakes import common_knobs, has_allies
from policies.mass.basic_moves import pass_on_everything
from policies.mass.explain import Reasons
from policies.mass.fast import attacks, blood, next_deed, reactions
from policies.mass.objective.appraisal import Appraisal, appraise
from policies.mass.objective.options import Scratch


@record
class Workspace:
    scratch: Scratch = part(Scratch)
    shapes: blood.FormTrial = part(blood.FormTrial)
    search: attacks.Search = part(attacks.Search)
    reaction: reactions.Reaction = part(reactions.Reaction)
    appraisal: Appraisal = part(Appraisal)


@rule
def _choose(scene: Scene, choice: Choice, workspace: Workspace, random_key: int) -> None:
    """The kernel: fill in `choice` for the pending ask."""
    side, step, appraisal = scene.sides[scene.ask.side], scene.ask.step, workspace.appraisal
    pass_on_everything(scene, choice)
    appraise(scene, appraisal, step == state.PREPARE)
    if step == state.PREPARE:
        for place in range(side.count):
            blood.prepare(scene, appraisal, side.roster[place], workspace.shapes, choice.preparations[place])
    elif step == state.BURST:
        next_deed.burst(scene, choice.deed)
    elif step == state.ACT:
        attacks.find_best_option(scene, appraisal, workspace.scratch, workspace.search, scene.ask.member)
        next_deed.carry_out(scene, appraisal, workspace.scratch, workspace.search.best, choice.deed, True)
    elif step == state.ASSIST_ATTACKER:
        attacks.find_helper(scene, appraisal, workspace.scratch, workspace.search, choice)
    elif step == state.ASSIST_DEFENDER:
        reactions.step_in(scene, appraisal, workspace.scratch, workspace.reaction, choice)
    elif step == state.PRESS:
        reactions.press(scene, appraisal, workspace.scratch, workspace.reaction, choice)
    elif step == state.RAISE:
        reactions.raise_physical(scene, appraisal, workspace.scratch, workspace.reaction, choice)
    else:
        reactions.retest(scene, appraisal, workspace.scratch, workspace.reaction, choice)


def decide(decision: Decision[Scene], workspace: Workspace) -> Advice:
    """Run the quick search in plain Python, and give its choice with its reasons."""
    scene, choice = decision.scene, Choice()
    _choose(scene, choice, workspace, decision.random_key)
    if decision.explain and scene.ask.step == state.ACT:
        attacks.add_its_maneuver(scene, workspace.appraisal, workspace.scratch, workspace.search.best)
    status = QUICK_SEARCH if scene.ask.step in (state.ACT, state.ASSIST_ATTACKER) else BY_THE_ODDS
    why = Reasons(scene, decision.names, workspace.appraisal, workspace.reaction)
    return Advice(choice, status, why.of(choice, workspace.search.best) if decision.explain else {})


def _knobs(scene: Scene, who: MemberId) -> Iterator[str]:
    yield from common_knobs(scene, who)
    member = scene.members[who]
    applies = {
        **dict.fromkeys(("spread", "opponent"), True),
        "distance": scene.mapped,
        **dict.fromkeys(("assisting", "ward", "loyalty"), has_allies(scene, who)),
        "shielding": has_allies(scene, who) and not member.stock,
        "maneuvers": not member.stock,
        "patience": weapon_in_hand(member) != NOBODY or is_disarmed(member),
        "holding": any(member.purse),
        "healing": member.purse[state.BLOOD],
        "raising": member.purse[state.BLOOD],
        "celerity": member.purse[state.BLOOD] and member.celerity,
    }
    yield from (knob for knob, does in applies.items() if does)


STUDY_MODEL = StudyModel(
    Kernel(_choose, Workspace, searches=True), _knobs, work=1_850_000, audited=3_000_000, haste=0.4
)


def policy() -> Policy:
    """The `fast` policy, with a workspace of its own."""
    workspace = Workspace()
    return Policy(lambda decision: decide(decision, workspace), STUDY_MODEL.kernel, STUDY_MODEL)
