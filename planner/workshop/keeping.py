"""What is done to a whole file of the library: renaming, copying, deleting, and saving part of one as another."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from planner.errors import AntagonistError
from planner.files.library import slug
from planner.files.members import read_entries
from planner.words import plain
from planner.workshop import store
from planner.workshop.drafts import Draft, Table
from planner.workshop.fields import Steps
from planner.workshop.store import CHARACTER, ENCOUNTER, NIGHT, PARTY, Work

# These say how a member meets one fight, and are no part of who it is.
_CIRCUMSTANCES = ("at", "arrives", "surprised", "cover", "count", "public")


class Listed(NamedTuple):
    work: Work
    title: str
    about: str


def listing() -> list[Listed]:
    """Every file of the library and each that was deleted, from the most recently changed."""
    return [_listed(work) for work in store.everything()]


def _listed(work: Work) -> Listed:
    try:
        draft = Draft(work if work.data else store.last_kept(work))
    except AntagonistError:
        return Listed(work, work.file, "It has a mistake that the page cannot show")
    names = [str(each.get("encounter")) for each in draft.keys["fights"]] if work.kind == NIGHT else []
    names += [draft.name_of(side) for _, side in draft.sides if work.kind == ENCOUNTER]
    names += [draft.name_of(entry) for _, entry in draft.members() if work.kind == PARTY]
    return Listed(work, draft.name, " · ".join(filter(None, (draft.rules.capitalize(), ", ".join(names[:6])))))


def follow_rename(before: Work, after: Work) -> None:
    """Have the user's nights name an encounter by its new file."""
    if before.key and after.data and before.kind == ENCOUNTER and before.file != after.file:
        for work in (each for each in store.everything() if each.kind == NIGHT and each.data):
            with suppress(AntagonistError):
                night = Draft(work)
                for fight in night.keys["fights"]:
                    if slug(str(fight.get("encounter"))) == slug(Path(before.file).stem):
                        fight["encounter"] = Path(after.file).stem
                night.saved()


def copy_of(work: Work) -> Draft:
    """Save a copy under another name."""
    draft = Draft(replace(work, key=""), work.path.parent)
    draft.keys["name"] = f"{draft.name[:70]} (copy)"
    for key in ("after", "began_as"):
        draft.settings.pop(key, None)
    return draft.saved()


def keep_part(draft: Draft, path: Steps) -> str:
    """Save a side as a party, or a member as a character, in place of any of the same name. Says what was done."""
    part = draft.at(path)
    if path in dict(draft.sides):
        if not part["members"]:
            raise AntagonistError(f"{draft.name_of(part)} has nobody yet.")
        read_entries(part["members"], draft.rules)
        kind, keys = PARTY, {"members": list(map(_out_of_the_fight, part["members"]))}
    elif path in dict(draft.members()):
        kind, keys = CHARACTER, _out_of_the_fight(draft.table_of(part))
        keys.pop("guards", None)
    else:
        raise AntagonistError("Only a side or a member can be saved by itself.")
    name = draft.name_of(part)
    alike = (each for each in listing() if each.work.data and (each.work.kind, each.work.rules) == (kind, draft.rules))
    same = next((each.work for each in alike if plain(each.title) == plain(name)), None)
    kept = Draft(same) if same else Draft.blank(kind, draft.rules)
    kept.keys = (kept.keys if kind == PARTY else {}) | {"name": name} | keys
    kept.saved()
    return f'The {kind} "{name}" is updated. Open it to undo that.' if same else f'"{name}" is now in your library.'


def _out_of_the_fight(entry: Table) -> Table:
    return {key: value for key, value in entry.items() if key not in _CIRCUMSTANCES or key == "count"}
