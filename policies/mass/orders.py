"""What a Storyteller's orders allow in mass combat."""

from planner.core.records import rule
from planner.core.state import DEFENDING, FIGHTING, FREE, NOBODY, Bits, MemberId, has
from planner.direction.briefs import brief_of, may_harm
from planner.rules.mass import ground, legality
from planner.rules.mass.state import PIERCE, VAMPIRE, Scene
from policies.common.camps import THEM
from policies.common.stakes import duty_of
from policies.mass.objective.appraisal import Appraisal


@rule
def may_fight(scene: Scene, appraisal: Appraisal, who: MemberId) -> bool:
    """Whether a member's duty lets it attack."""
    return duty_of(scene, appraisal.stakes, who) < DEFENDING


@rule
def may_help(scene: Scene, appraisal: Appraisal, who: MemberId, target: MemberId) -> bool:
    """Whether its duty, its game plan and its orders let a member assist an attack on this target."""
    return (
        duty_of(scene, appraisal.stakes, who) == FREE
        and brief_of(scene, who).assists > 0
        and may_harm(scene, who, target)
    )


@rule
def would_kill(scene: Scene, target: MemberId, maneuvers: Bits) -> bool:
    """Whether these maneuvers kill a target outright."""
    return maneuvers & PIERCE != 0 and scene.members[target].kind != VAMPIRE


@rule
def may_strike(scene: Scene, who: MemberId, target: MemberId, maneuvers: Bits) -> bool:
    """Whether its orders let a member attack this target with these maneuvers."""
    is_spared = has(brief_of(scene, who).spared, target)
    return may_harm(scene, who, target) and not (is_spared and would_kill(scene, target, maneuvers))


@rule
def quarry_of(scene: Scene, appraisal: Appraisal, who: MemberId) -> int:
    """The nearest enemy that it is to focus on, or else that it may harm."""
    member, foes, found, least = scene.members[who], appraisal.camps[THEM].members, NOBODY, 0
    for foe in foes.members[: foes.count]:
        gap = ground.distance(member, scene.members[foe]) - (has(brief_of(scene, who).focus, foe) << 40)
        if (
            (found == NOBODY or gap < least)
            and scene.members[foe].body.status == FIGHTING
            and may_harm(scene, who, foe)
            and not legality.bar_on_harming(scene, member, foe)
        ):
            found, least = foe, gap
    return found
