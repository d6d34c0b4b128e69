"""What a member does when it has no say: it flees in a frenzy of fear, or attacks its allies under command."""

from planner.core.records import rare_rule, rule
from planner.core.state import NOBODY, MemberId
from planner.rules.mass import acting, attacking, legality, stats
from planner.rules.mass.state import AGGRAVATED, PHYSICAL, USE, WITHDRAW, Deed, Scene, State


@rule
def _find_attack_on_an_ally(scene: Scene, who: MemberId, deed: Deed) -> bool:
    """Its best free attack that needs no maneuver, on the first ally in reach."""
    member, best, victim = scene.members[who], NOBODY, NOBODY
    side = scene.sides[member.side]
    for index in range(member.action_count):
        action = member.actions[index]
        is_plain = action.effect <= AGGRAVATED and action.category == PHYSICAL and not action.has_cost
        for ally in side.roster[: side.count if is_plain and not legality.maneuvers_needed(member, action) else 0]:
            acting.set_deed(deed, USE, index, ally)
            if stats.has_higher_pool(member, index, best) and not legality.bar_on_deed(scene, who, deed):
                best, victim = index, ally
    acting.set_deed(deed, USE, best, victim)
    return best != NOBODY


@rule
def is_compelled(scene: Scene, who: MemberId) -> bool:
    """Whether the rules take a member's go for it."""
    return scene.members[who].fleeing > 0 or legality.is_commanded(scene, scene.members[who])


@rare_rule
def take_its_go(state: State, who: MemberId) -> None:
    """Nobody assists in such an attack, or steps in front of it."""
    scene, member = state.scene, state.scene.members[who]
    member.now.has_gone, state.resume = 1, scene.ask.step
    if member.fleeing:
        if member.now.standard and member.held_by == NOBODY:
            acting.spend_action_on(state, who, WITHDRAW, NOBODY, 0, 0)
    elif _find_attack_on_an_ally(scene, who, state.forced):
        attacking.declare(state, who, state.forced)
        attacking.next_blow(state)
    member.now.simple = member.now.standard = 0
