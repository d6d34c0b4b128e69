"""How a Storyteller directs a side, as written: its temperament, its morale and its orders."""

from collections.abc import Iterator, Mapping

from planner.errors import suggestion
from planner.rules.sheets import Problem, Table, Tag


class Temperament(Table):
    like: Tag = "ruthless"


TEMPERAMENTS = dict.fromkeys(("ruthless", "cautious", "berserk", "protective", "dramatic"), Temperament())


class Direction(Table):
    """The keys of a side that direct it."""

    temperament: Tag | None = None

    def alone(self) -> "Direction":
        """Apart from the other keys of a side."""
        return Direction(**{key: getattr(self, key) for key in self.model_fields_set & set(Direction.model_fields)})

    def problems_with(self, temperaments: Mapping[str, Temperament]) -> Iterator[Problem]:
        known = [*TEMPERAMENTS, *temperaments]
        if self.temperament and self.temperament not in known:
            fix = suggestion(self.temperament, known)
            yield Problem(("temperament",), f'"{self.temperament}" is not a temperament. {fix}')
