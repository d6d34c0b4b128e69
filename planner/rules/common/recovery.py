"""What a member takes from one fight into the next, and what it gets back between them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from functools import reduce
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple

from planner.core.dice import splitmix
from planner.core.state import DEAD, FIGHTING, PURSE_SIZE, WAITING, WILLPOWER, AnyMember, MemberId
from planner.words import title

if TYPE_CHECKING:
    from planner.rules.common.fight import AnyFight

FieldPath = tuple[str | int, ...]
"""The way from a member's record to one of its numbers, such as ("purse", 0)."""
Wear = tuple[int, ...]
"""The numbers at a member's `Recovery.paths`."""

REST, MEND, FEED, HEAL = RELIEFS = ("rest", "mend", "feed", "heal")
BLOOD = 1
"""Its place in a purse, in a rule set that has blood."""


class Relief(NamedTuple):
    """One thing that the party does between two fights."""

    kind: str
    amount: int


class Recovery(Generic[AnyMember]):
    """For one member. It works on the record in a fight that is laid out for the purpose."""

    MENDS: ClassVar[Mapping[str, int]] = {}
    """From the worst, the wounds that blood can mend, each with how many a point does."""
    LASTING: ClassVar[tuple[str, ...]] = ()
    """The fields of a body that outlast a fight, besides its wounds."""

    def __init__(self, fight: "AnyFight", who: MemberId) -> None:
        self.fight, self.who, self.sheet = fight, who, fight.sheets[who]
        self.member: AnyMember = fight.state.scene.members[who]  # type: ignore[assignment]
        self.paths: list[FieldPath] = [
            *(("body", each.name) for each in fields(self.member.body)),
            *(("purse", place) for place in range(PURSE_SIZE)),
            # A power's uses are for each fight.
            *(("actions", place, "uses") for place in range(len(self.sheet.actions))),
            *self._more_paths(),
        ]
        self.fresh_body, self.fresh_purse = replace(self.member.body), list(self.member.purse)
        self.fresh = self.read()
        self.wounds: dict[str, int] = {}

    def after(self, ended: Wear, reliefs: Sequence[Relief], key: int) -> Wear:
        """How it starts the next fight, having ended one like this. `key` is for any dice."""
        self.write(ended)
        body = self.member.body
        self.wounds = self.fight.lasting_wounds(self.who, self.fresh_body.health)
        self.member.body = replace(self.fresh_body, **{name: getattr(body, name) for name in self.LASTING})
        self._settle()
        for number, relief in enumerate(reliefs if body.status != DEAD else ()):
            self._take(relief, splitmix(key, number))
            self._settle()
        status = DEAD if body.status == DEAD else self.fight.status_by_wounds(self.who)
        self.member.body.status = WAITING if status == FIGHTING else status
        return self.read()

    def write(self, wear: Wear) -> None:
        """Put these numbers in the member's record."""
        for (*way, last), number in zip(self.paths, wear, strict=True):
            holder: Any = reduce(_step, way, self.member)
            if isinstance(last, int):
                holder[last] = number
            else:
                setattr(holder, last, number)

    def stores(self) -> dict[str, int]:
        """Its empty boxes, and each reserve that it began with. The dead have nothing."""
        member, reserves = self.member, enumerate(self.sheet.RESERVES)
        left = {"Health": member.body.health - self.fight.MACHINE.wear(member)[0]}
        left |= {title(name): member.purse[place] for place, name in reserves if self.fresh_purse[place]}
        return {store: amount * (member.body.status != DEAD) for store, amount in left.items()}

    def rolls_dice(self, reliefs: Iterable[Relief]) -> bool:
        """Whether `after` uses its key."""
        return False

    def read(self) -> Wear:
        """The numbers that the member's record has now."""
        return tuple(reduce(_step, path, self.member) for path in self.paths)  # type: ignore[misc]

    def _more_paths(self) -> list[FieldPath]:
        return []

    def _settle(self) -> None:
        self.fight.mark(self.who, self.wounds)

    def _take(self, relief: Relief, key: int) -> None:
        purse, kinds = self.member.purse, list(self.fight.MARKS)
        if relief.kind == REST:
            purse[WILLPOWER] = max(min(purse[WILLPOWER] + relief.amount, self.fresh_purse[WILLPOWER]), purse[WILLPOWER])
            self._heal(kinds[: getattr(self.sheet, "kind", None) != "vampire"], relief.amount)
        elif relief.kind == HEAL:
            self._heal(kinds, relief.amount)
        elif self.fight.status_by_wounds(self.who) != FIGHTING:
            return
        elif relief.kind == FEED:
            self._feed(relief.amount)
        else:
            self._mend(relief.amount, key)

    def _heal(self, kinds: Iterable[str], boxes: int) -> None:
        for kind in kinds:
            healed = min(boxes, self.wounds[kind])
            self.wounds[kind], boxes = self.wounds[kind] - healed, boxes - healed

    def _mend(self, most: int, key: int) -> None:
        """It keeps its last point of blood, since a vampire with none may frenzy."""
        for kind, boxes in self.MENDS.items():
            while most and self.wounds[kind] and self.member.purse[BLOOD] > 1:
                self._heal([kind], boxes)
                self.member.purse[BLOOD], most = self.member.purse[BLOOD] - 1, most - 1

    def _feed(self, points: int) -> None:
        purse = self.member.purse
        purse[BLOOD] = max(min(purse[BLOOD] + points, self._most_blood()), purse[BLOOD])

    def _most_blood(self) -> int:
        return 0


def _step(holder: Any, step: str | int) -> Any:
    return holder[step] if isinstance(step, int) else getattr(holder, step)
