"""Where things go on the map and in the tactics graph. The templates draw them as SVG."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import cos, dist, sin
from typing import NamedTuple

from planner.core.bounds import Corners
from planner.core.questions import Defaults
from planner.table import asking
from planner.table.answering import Part
from planner.table.play import Play
from planner.table.prompts import Prompt
from planner.table.views import SideView, on_the_map

WIDTH = 360
_MARGIN, _MOST_HEIGHT, _MARKER = 18, 340, 24
_LEAST_ACROSS, _LEAST_MARKER = 8, 16
_ROW, _LEFT, _RIGHT, _LONGEST_NAME = 26, 126, 234, 17


Spot = tuple[float, float]


class Token(NamedTuple):
    name: str
    badge: str
    side: int
    at: Spot


class Actor(NamedTuple):
    """A member for whom a tap on the map would answer."""

    name: str
    reach: float
    stride: float
    aims: list[str]
    """Those on whom it could act."""
    targets: list[str]
    places: list[Spot]
    """These two are what its answers so far, or its drafts, come to."""


class Map(NamedTuple):
    height: int
    scale: float
    size: float
    """Of a token."""
    origin: Spot
    """Where the ground's (0, 0) is drawn."""
    markers: dict[str, tuple[Token, Spot]]
    """Each token, with where it is drawn. That is beside its true place if another is in the way."""

    def spot(self, at: Spot) -> Spot:
        """Where a place on the ground is drawn."""
        return round(self.origin[0] + at[0] * self.scale, 1), round(self.origin[1] - at[1] * self.scale, 1)

    def arrow(self, member: str, target: str) -> str:
        """A path between the edges of two tokens, or nothing if they are not both on the map."""
        if member == target or not {member, target} <= self.markers.keys():
            return ""
        start, end = self.markers[member][1], self.markers[target][1]
        share = min(self.size / 2 / max(dist(start, end), 1), 0.35)
        x, y, to_x, to_y = (a + (b - a) * t for t in (share, 1 - share) for a, b in zip(start, end, strict=True))
        return f"M{x:.1f} {y:.1f}L{to_x:.1f} {to_y:.1f}"


class Node(NamedTuple):
    label: str
    is_left: bool
    x: int
    y: int


class Edge(NamedTuple):
    path: str
    kind: str
    is_planned: bool
    says: str


class Graph(NamedTuple):
    height: int
    nodes: list[Node]
    edges: list[Edge]


def tokens_of(sides: Sequence[SideView]) -> list[Token]:
    """Those who are fighting, in a fight that has positions."""
    return [Token(seat.name, seat.badge, side, at) for seat, side, at in on_the_map(sides)]


def actors_in(play: Play, prompt: Prompt | None, on_phones: Collection[str] = ()) -> list[Actor]:
    """From a prompt alone, so that a player's map has only that player's character."""
    if prompt is None or not play.fight.is_mapped or prompt.offers or prompt.question.default is None:
        return []
    if prompt.parts or not prompt.question.member:
        parts = (part for part in prompt.parts if part.member not in on_phones)
        return [_actor(play, part) for part in parts if any(each.question.topic == "action" for each in part.asked)]
    trail = asking.replayed(play.fight, play.position, fill=Defaults().ask).trail
    actor = _actor(play, Part(prompt.question.member, trail))._replace(targets=[], places=[])
    options = prompt.question.options
    is_about_the_map = prompt.question.topic == "point" or any(e.aims or e.at or e.takes_a_place for e in options)
    return [actor._replace(aims=[name for each in options for name in each.aims])] if is_about_the_map else []


def _actor(play: Play, part: Part) -> Actor:
    listed = [each for each in part.asked if each.question.options]
    chosen = [(each.question.topic, each.question.options[each.answer]) for each in listed]
    axes = [each.answer for each in part.asked if each.question.topic == "point"]
    return Actor(
        part.member,
        next((option.reach for _, option in chosen if option.reach), 0),
        play.fight.stride(play.fight.member_index(part.member)),
        [name for each in listed for option in each.question.options if option.reach for name in option.aims],
        [option.aims[0] for topic, option in chosen if topic != "action" and option.aims],
        list(zip(axes[::2], axes[1::2], strict=False)),
    )


def map_of(tokens: Sequence[Token], bounds: Corners | None, room: float) -> Map:
    """It takes in every token, and `room` beyond them where the bounds allow."""
    edges = []
    for axis in (0, 1):
        least, most = min(each.at[axis] for each in tokens), max(each.at[axis] for each in tokens)
        low, high = (bounds[0][axis], bounds[1][axis]) if bounds else (least - room, most + room)
        edges.append((min(max(least - room, low), least), max(min(most + room, high), most)))
    (left, right), (bottom, top) = edges
    scale = min(
        (WIDTH - 2 * _MARGIN) / max(right - left, _LEAST_ACROSS), (_MOST_HEIGHT - 2 * _MARGIN) / max(top - bottom, 1)
    )
    height = round(max((top - bottom) * scale + 2 * _MARGIN, _MARKER * (2 + len(tokens) ** 0.5)))
    origin = (WIDTH / 2 - (left + right) / 2 * scale, height / 2 + (top + bottom) / 2 * scale)
    # Where they would just fit, neighbours keep to their own squares.
    drawn = Map(height, scale, int(min(scale, _MARKER)) if scale >= _LEAST_MARKER else _MARKER, origin, {})
    for token in tokens:
        drawn.markers[token.name] = token, _free_spot(*drawn.spot(token.at), drawn)
    return drawn


def _free_spot(x: float, y: float, drawn: Map) -> Spot:
    """Markers that would overlap fan out in a spiral."""
    taken, height = [spot for _, spot in drawn.markers.values()], drawn.height
    for turn in range(400):
        radius = _MARKER * 0.35 * turn**0.5
        spot = (round(x + radius * cos(2.4 * turn), 1), round(y + radius * sin(2.4 * turn), 1))
        is_inside = _MARKER / 2 <= spot[0] <= WIDTH - _MARKER / 2 and _MARKER / 2 <= spot[1] <= height - _MARKER / 2
        if is_inside and all(max(abs(spot[0] - each[0]), abs(spot[1] - each[1])) >= drawn.size - 0.5 for each in taken):
            return spot
    return x, y


def graph_of(sides: Sequence[SideView], links: Sequence[list[str]], plan: Sequence[list[str]] = ()) -> Graph | None:
    """The first side is on the left, and the rest on the right."""
    left, rows, nodes = {seat.name for seat in sides[0].seats} if sides else set(), Counter[bool](), {}
    every = [*((link, False) for link in reversed(links)), *((link, True) for link in plan)]
    for name in dict.fromkeys(name for link, _ in every for name in link[:2]):
        is_left, label = name in left, name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        nodes[name] = Node(label, is_left, _LEFT if is_left else _RIGHT, _ROW * rows[is_left] + _ROW // 2)
        rows[is_left] += 1
    edges = [
        Edge(_path(nodes[member], nodes[target]), kind, is_planned, f"{member}: {kind} {target}")
        for (member, target, kind), is_planned in every
        if member != target
    ]
    return Graph(_ROW * max(rows.values()), list(nodes.values()), edges) if edges else None


def _path(start: Node, end: Node) -> str:
    if start.is_left != end.is_left:
        return f"M{start.x} {start.y}L{end.x} {end.y}"
    bulge = min(16 + abs(end.y - start.y) // 5, 50) * (1 if start.is_left else -1)
    return f"M{start.x} {start.y}C{start.x + bulge} {start.y} {end.x + bulge} {end.y} {end.x} {end.y}"
