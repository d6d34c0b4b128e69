"""`typical`: the declarations and spends of `fast`, with lapses into those of `weakest`."""

from planner.core.policy import Decision, Kernel, Policy
from planner.core.records import assign, part, record, rule
from planner.core.state import MemberId
from planner.direction.briefs import has_orders
from planner.rules.collective import declaring, state
from planner.rules.collective.state import Choice, Scene
from policies.collective import baselines
from policies.collective.fast import policy as fast
from policies.collective.fast.spend import SpendSearch, put_in_order
from policies.common.typical import Parts, lapses, typical_policy


@record
class Workspace:
    habits: baselines.WeakestWorkspace = part(baselines.WeakestWorkspace)
    spending: SpendSearch = part(SpendSearch)


@rule
def _has_spent(choice: Choice, who: MemberId) -> bool:
    for spend in choice.spends[: choice.spend_count]:
        if spend.member == who:
            return True
    return False


@rule
def _lapse_in_spending(scene: Scene, choice: Choice, workspace: Workspace, random_key: int) -> None:
    """The successes that a lapse frees go on the weakest enemy, whatever the others are spending on."""
    side, kept, planned = scene.sides[scene.ask.side], 0, choice.spend_count
    left = side.successes
    for spend in choice.spends[:planned]:
        has_a_habit = baselines.open_attack(scene.members[spend.member], workspace.habits.nothing) >= 0
        if not (has_a_habit and lapses(scene, spend.member, random_key)):
            assign(choice.spends[kept], spend)
            kept, left = kept + 1, left - spend.successes
    if kept == planned:
        return
    choice.spend_count = kept
    baselines.size_up(scene, workspace.habits, random_key)
    for who in side.order[: side.count]:
        if left and not (_has_spent(choice, who) or has_orders(scene, who)):
            left -= baselines.hit_the_weakest(scene, choice, workspace.habits, who, left)
    put_in_order(scene, workspace.spending, choice)


@rule
def _lapse(scene: Scene, choice: Choice, workspace: Workspace, random_key: int) -> None:
    side = scene.sides[scene.ask.side]
    if scene.ask.step != state.DECLARE:
        _lapse_in_spending(scene, choice, workspace, random_key)
        return
    for place in range(side.count):
        who = side.roster[place]
        if choice.declarations[place].action != state.WITHDRAW and lapses(scene, who, random_key):
            declaring.declare(choice, place, baselines.cap_action(scene.members[who], workspace.habits.nothing))


def _parts_of(decision: Decision[Scene], choice: Choice, who: MemberId) -> Parts:
    """A spend depends on what the others have left it, so only declarations are judged."""
    scene = decision.scene
    if scene.ask.step != state.DECLARE:
        return ()
    each = choice.declarations[scene.sides[scene.ask.side].roster.index(who)]
    return each.action, each.boosts, each.willpower, each.vitae


def policy() -> Policy:
    """The `typical` policy."""
    return typical_policy(fast.policy(), Kernel(_lapse, Workspace), _parts_of)
