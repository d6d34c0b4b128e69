"""`typical`: the moves of `fast`, with lapses into those of `weakest`."""

from dataclasses import astuple

from planner.core.policy import Decision, Kernel, Policy
from planner.core.records import assign, rule
from planner.core.state import NOBODY, MemberId
from planner.rules.mass import acting, attacking, state
from planner.rules.mass.state import Choice, Scene
from policies.common.typical import Parts, lapses, likeness_of, typical_policy
from policies.mass import baselines
from policies.mass.baselines import WeakestWorkspace
from policies.mass.basic_moves import pass_on_everything
from policies.mass.fast import policy as fast


@rule
def _lapse_in_helping(scene: Scene, choice: Choice, random_key: int) -> None:
    """An assist takes two people who have thought of it."""
    kept = 0
    for offer in choice.offers[: choice.offer_count]:
        if not (lapses(scene, offer.helper, random_key) or lapses(scene, offer.helper, random_key + 1)):
            assign(choice.offers[kept], offer)
            kept += 1
    choice.offer_count = kept


@rule
def _has_a_habit(scene: Scene, choice: Choice) -> bool:
    """`weakest` has none for running away, for fighting by powers alone, or for an attack that needs a maneuver."""
    if scene.ask.step == state.ACT:
        member = scene.members[scene.ask.member]
        return choice.deed.do != state.WITHDRAW and baselines.best_attack(scene, member) != NOBODY
    return scene.ask.step != state.PRESS or not attacking.maneuvers_lacking(scene)


@rule
def _lapse(scene: Scene, choice: Choice, workspace: WeakestWorkspace, random_key: int) -> None:
    side, step = scene.sides[scene.ask.side], scene.ask.step
    if step == state.PREPARE:
        for place in range(side.count):
            if lapses(scene, side.roster[place], random_key):
                acting.blank_preparation(choice, place)
                baselines.prepare(scene.members[side.roster[place]], choice.preparations[place])
    elif step == state.ASSIST_ATTACKER or step == state.ASSIST_DEFENDER:
        _lapse_in_helping(scene, choice, random_key)
    elif step == state.BURST:
        if choice.deed.do != state.HOLD and lapses(scene, choice.deed.member, random_key):
            pass_on_everything(scene, choice)
    elif _has_a_habit(scene, choice) and lapses(scene, scene.ask.member, random_key):
        baselines.choose_the_weakest(scene, choice, workspace, random_key)


def _parts_of(decision: Decision[Scene], choice: Choice, who: MemberId) -> Parts:
    """Assists and Bursts of Speed are shared among a side's members, so they are not judged."""
    scene, deed = decision.scene, choice.deed
    if scene.ask.step == state.PREPARE:
        return astuple(choice.preparations[scene.sides[scene.ask.side].roster.index(who)])
    if scene.ask.step == state.ACT:
        is_a_use = deed.do == state.USE
        target = deed.targets[0] if is_a_use and deed.count else NOBODY
        return deed.do, deed.action if is_a_use else None, likeness_of(decision, target)
    if scene.ask.step in (state.PRESS, state.RAISE, state.RETEST):
        return choice.abandon, choice.maneuver, choice.blood > 0, choice.retest
    return ()


def policy() -> Policy:
    """The `typical` policy."""
    return typical_policy(fast.policy(), Kernel(_lapse, WeakestWorkspace), _parts_of)
