"""Plain steps that every policy needs: passing, closing in, and getting back into fighting shape."""

from planner.core.boosts import can_afford
from planner.core.records import rule
from planner.core.state import NOBODY, ActionId, MemberId
from planner.direction.briefs import is_banned
from planner.rules.mass import acting, ground, legality, state, stats
from planner.rules.mass.state import Choice, Deed, Member, Scene


@rule
def pass_on_everything(scene: Scene, choice: Choice) -> None:
    """Empty a choice, so that it holds, offers nothing and spends nothing."""
    choice.offer_count, choice.abandon, choice.maneuver, choice.blood, choice.retest = 0, 0, 0, 0, state.NO_RETEST
    acting.set_deed(choice.deed, state.HOLD, 0, NOBODY)
    for place in range(scene.sides[scene.ask.side].count if scene.ask.step == state.PREPARE else 0):
        acting.blank_preparation(choice, place)


@rule
def tries(scene: Scene, who: MemberId, deed: Deed, do: int, action: ActionId, target: MemberId) -> bool:
    """Write this deed if it is legal, and a hold if it is not."""
    acting.set_deed(deed, do, action, target)
    if legality.bar_on_deed(scene, who, deed):
        acting.set_deed(deed, state.HOLD, 0, NOBODY)
    return deed.do != state.HOLD


@rule
def recovers(scene: Scene, who: MemberId, deed: Deed, action: ActionId) -> bool:
    """Undo whatever keeps the member from using this action."""
    member = scene.members[who]
    if member.held_by != NOBODY:
        return tries(scene, who, deed, state.ESCAPE, 0, NOBODY)
    if member.blind:
        return tries(scene, who, deed, state.CLEAR_EYES, 0, NOBODY)
    if action != NOBODY and member.actions[action].readiness == state.SHEATHED:
        return tries(scene, who, deed, state.DRAW, action, NOBODY)
    if action != NOBODY and member.actions[action].readiness == state.DROPPED:
        return tries(scene, who, deed, state.PICK_UP, action, NOBODY)
    return member.prone > 0 and tries(scene, who, deed, state.STAND, 0, NOBODY)


@rule
def goes_there(scene: Scene, who: MemberId, deed: Deed) -> bool:
    """Move to the deed's square, with the simple action if there is one."""
    return tries(scene, who, deed, state.MOVE, 0, NOBODY) or tries(scene, who, deed, state.RUN, 0, NOBODY)


@rule
def closes_in(scene: Scene, who: MemberId, deed: Deed, target: MemberId, reach: int) -> bool:
    """Move until the target is within `reach`."""
    member = scene.members[who]
    steps = (
        0
        if target == NOBODY
        else min(ground.stride(scene, member), ground.distance(member, scene.members[target]) - reach)
    )
    if steps <= 0:
        return False
    deed.x, deed.y = ground.toward(member, scene.members[target], steps)
    return goes_there(scene, who, deed)


@rule
def _is_preferred(member: Member, index: int, other: int) -> bool:
    wounds, other_wounds = (
        member.actions[index].effect <= state.AGGRAVATED,
        member.actions[other].effect <= state.AGGRAVATED,
    )
    return stats.has_higher_pool(member, index, other) if wounds == other_wounds else wounds


@rule
def main_action(scene: Scene, who: MemberId) -> int:
    """Its usable attack with the highest pool, or else its highest power that deals no damage."""
    member, best = scene.members[who], NOBODY
    for index in range(stats.weapon_count(member)):
        action = member.actions[index]
        is_open = stats.is_hostile(action) and not is_banned(scene, who, index)
        if is_open and can_afford(member, action) and (best == NOBODY or _is_preferred(member, index, best)):
            best = index
    return best
