"""The names behind a scene's numbers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Names:
    sides: tuple[str, ...]
    members: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]
    boosts: tuple[tuple[str, ...], ...]
