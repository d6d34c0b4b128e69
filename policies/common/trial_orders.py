"""Trial orders, by which `master` gets other plans out of the solver.

None overrides a Storyteller's order, or a weight that a temperament has set. A game plan gives way to them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any

from planner.core.machine import are_enemies
from planner.core.policy import Decision
from planner.core.state import ATTACKING, DEFENDING, FIGHTING, FREE, NOBODY, BaseScene, Bits, Brief, add_to
from planner.direction.briefs import brief_of, may_harm, rebriefed
from planner.direction.game_plans import is_free
from planner.direction.knobs import KNOBS
from planner.limits import MAX_POOL

BriefChanges = list[tuple[Sequence[int], dict[str, Any]]]
"""Members, each with new values for some fields of their briefs."""

TrialOrder = Callable[[BaseScene], Iterator[BriefChanges]]
"""Takes a scene with no game plan in it."""


def in_turn(decision: Decision[BaseScene], trials: Sequence[TrialOrder]) -> Iterator[BaseScene]:
    """A scene for each trial order of the asked side's, with one of each kind before a second of any."""
    found = zip_longest(*(trial(decision.unplanned or decision.scene) for trial in trials))
    return (_briefed(decision.scene, each) for each in chain.from_iterable(found) if each)


def _own(scene: BaseScene) -> list[int]:
    side = scene.sides[scene.ask.side]
    return [who for who in side.roster[: side.count] if scene.members[who].body.status == FIGHTING]


def _choosers(scene: BaseScene) -> list[int]:
    return _own(scene) if scene.ask.member == NOBODY else [scene.ask.member]


def _are_free(scene: BaseScene, *keys: str) -> bool:
    return all(is_free(brief_of(scene, who), *keys) for who in _own(scene))


def _is_open(scene: BaseScene, knob: str) -> bool:
    """A trial may set whatever the side's direction leaves to a game plan."""
    return _are_free(scene, *KNOBS[knob].fixed_by)


def _unlike(scene: BaseScene, members: Sequence[int]) -> list[int]:
    """One of each set of members that differ only in name."""
    kinds = [replace(scene.members[who], key=0) for who in members]
    return [who for place, who in enumerate(members) if kinds.index(kinds[place]) == place]


def _briefed(scene: BaseScene, changes: BriefChanges) -> BaseScene:
    for members, keys in changes:
        scene = rebriefed(scene, members, on_trial=1, **keys)
    return scene


def _targets(scene: BaseScene) -> list[int]:
    """The enemies, if the side is free to choose among them."""
    return [
        who
        for who, member in enumerate(scene.members if _is_open(scene, "first") else ())
        if member.body.status == FIGHTING and are_enemies(scene, scene.ask.side, member.side)
    ]


def each_target(scene: BaseScene) -> Iterator[BriefChanges]:
    """The side focuses on one enemy."""
    for target in _unlike(scene, enemies) if len(enemies := _targets(scene)) > 1 else ():
        if members := [who for who in _own(scene) if may_harm(scene, who, target)]:
            add_to(focus := Brief().focus, target)
            yield [(members, {"focus": focus, "wanted": focus})]


def each_left_alone(scene: BaseScene) -> Iterator[BriefChanges]:
    """The side harms any enemy but one."""
    enemies, nobody = _targets(scene) if _are_free(scene, "shunned") else [], Brief().focus
    for target in _unlike(scene, enemies) if len(enemies) > 2 else ():
        add_to(shunned := Brief().shunned, target)
        yield [(_own(scene), {"shunned": shunned, "focus": nobody, "wanted": nobody})]


def each_target_in_person(scene: BaseScene) -> Iterator[BriefChanges]:
    """The asked member makes an attack of its own, where it might have kept its action to assist."""
    for each in list(each_target(scene)) or [[]]:
        yield [*each, (_without_duty(scene), {"duty": ATTACKING})]


def _without_duty(scene: BaseScene) -> list[int]:
    has_say = _are_free(scene, "caution", "loyalty", "wards", "focus")
    return [who for who in _choosers(scene) if has_say and brief_of(scene, who).duty == FREE]


def each_defending(scene: BaseScene) -> Iterator[BriefChanges]:
    """One member defends."""
    for who in _unlike(scene, _without_duty(scene)):
        yield [([who], {"duty": DEFENDING})]


def each_attacking_alone(scene: BaseScene) -> Iterator[BriefChanges]:
    """All but one member defend."""
    free = _without_duty(scene)
    for who in _unlike(scene, free) if len(free) > 2 else ():
        yield [([other for other in free if other != who], {"duty": DEFENDING})]


def _actions(scene: BaseScene, members: Sequence[int]) -> Iterator[tuple[int, Bits]]:
    """Each action of each member who has a choice of them."""
    for who in _unlike(scene, members) if _is_open(scene, "action") else ():
        count = scene.members[who].action_count
        yield from ((who, 1 << action) for action in range(count) if count > 1)


def each_action(scene: BaseScene) -> Iterator[BriefChanges]:
    """One member uses one of its actions."""
    for who, action in _actions(scene, _without_duty(scene)):
        yield [([who], {"duty": ATTACKING, "banned": ~action})]


def each_action_unused(scene: BaseScene) -> Iterator[BriefChanges]:
    """One member leaves one of its actions unused."""
    for who, action in _actions(scene, _choosers(scene)):
        yield [([who], {"banned": action})]


def each_boost(scene: BaseScene) -> Iterator[BriefChanges]:
    """One member takes on a boost, and then goes without it."""
    for who in _unlike(scene, _choosers(scene)) if _is_open(scene, "boost") else ():
        for boost in (1 << index for index in range(scene.members[who].boost_count)):
            yield [([who], {"eager_boosts": boost, "kept_boosts": 0})]
            yield [([who], {"eager_boosts": 0, "kept_boosts": boost})]


def all_attacking(scene: BaseScene) -> Iterator[BriefChanges]:
    """Nobody defends."""
    if free := _without_duty(scene):
        yield [(free, {"duty": ATTACKING})]


def warier_and_bolder(scene: BaseScene) -> Iterator[BriefChanges]:
    """The side takes more care of itself, and then less."""
    # A member with no caution at all would not withdraw with its side.
    for caution in (3.0, 0.2) if _are_free(scene, "caution", "loyalty", "wards") else ():
        yield [(_own(scene), {"caution": caution})]


def spending_and_saving(scene: BaseScene) -> Iterator[BriefChanges]:
    """The side spends freely, and then saves all that it can."""
    has_stores = any(any(scene.members[who].purse) for who in _choosers(scene))
    if has_stores and _are_free(scene, "thrift"):
        yield [(_own(scene), {"thrift": 0.0})]
        yield [(_own(scene), {"thrift": 4.0, "reserve": MAX_POOL})]


def spreading(scene: BaseScene) -> Iterator[BriefChanges]:
    """The side spreads its harm around."""
    if _are_free(scene, "spread", "wanted"):
        yield [(_own(scene), {"spread": 1.0})]
