"""What the players may watch: the fight that is on show or, once that is split, the skirmish that they follow."""

from typing import NamedTuple

from planner.errors import AntagonistError
from planner.table.folder import on_show, path_of
from planner.table.shelf import Shelf
from planner.table.views import PlayersView, players_view


class Show(NamedTuple):
    view: PlayersView | None = None
    """None while there is nothing to watch, or while a player has yet to say whom to follow."""
    characters: tuple[str, ...] = ()
    """Those that can be followed, while the fight is split."""
    following: str | None = None


def show_for(shelf: Shelf, follow: str | None) -> Show:
    """A fight that cannot be opened is not shown, since the reason could name files."""
    name, show, opened = on_show(), Show(), list[str]()
    while name and name not in opened:
        try:
            with shelf.at(path_of(name)).looking() as play:
                view, position = players_view(play), play.position
        except AntagonistError:
            break
        if opened and position.whole != opened[-1]:
            break
        opened.append(name)
        if not position.skirmishes:
            return show._replace(view=view)
        in_sight = [seat.name for side in view.sides for seat in side.seats]
        characters = show.characters or tuple(position.shown or in_sight)
        show = Show(None, characters, follow if follow in characters else None)
        homes = (each for each in position.skirmishes if any(show.following in own for own in each["sides"].values()))
        name = next((each["name"] for each in homes), None)
    return show
