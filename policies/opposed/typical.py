"""`typical`: the declarations and reactions of `fast`, with lapses into those of `weakest`."""

from planner.core.policy import Decision, Kernel, Policy
from planner.core.records import rule
from planner.core.state import NOBODY, MemberId
from planner.rules.opposed import intents, state
from planner.rules.opposed.state import Choice, Deed, Scene
from policies.common.camps import list_enemies
from policies.common.typical import Parts, lapses, likeness_of, typical_policy
from policies.opposed import baselines
from policies.opposed.baselines import WeakestWorkspace
from policies.opposed.fast import policy as fast


@rule
def _lapse(scene: Scene, choice: Choice, workspace: WeakestWorkspace, random_key: int) -> None:
    side = scene.sides[scene.ask.side]
    if scene.ask.step != state.DECLARE:
        if lapses(scene, scene.ask.member, random_key):
            baselines.choose_the_weakest(scene, choice, workspace, random_key)
        return
    list_enemies(scene, workspace.enemies, random_key)
    for place in range(side.count):
        who = side.roster[place]
        if choice.declarations[place].first.do != state.WITHDRAW and lapses(scene, who, random_key):
            baselines.declare(scene, scene.members[who], intents.blank_declaration(choice, place), workspace.enemies)


def _parts_of(decision: Decision[Scene], choice: Choice, who: MemberId) -> Parts:
    def of_deed(deed: Deed) -> Parts:
        is_aimed = intents.is_attack(deed.do) or deed.do == state.POWER
        return (deed.do, deed.action * is_aimed), likeness_of(decision, deed.target if is_aimed else NOBODY)

    scene = decision.scene
    if scene.ask.step != state.DECLARE:
        return of_deed(choice.reaction) if scene.ask.step == state.REACT else (choice.willpower,)
    each = choice.declarations[scene.sides[scene.ask.side].roster.index(who)]
    return *of_deed(each.first), *of_deed(each.first if intents.takes_both(each.first.do) else each.second), each.boosts


def policy() -> Policy:
    """The `typical` policy."""
    return typical_policy(fast.policy(), Kernel(_lapse, WeakestWorkspace), _parts_of)
