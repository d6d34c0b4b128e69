"""From the page's address to a draft: one of the user's own, or a new one that is saved when it is first changed."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from planner.errors import AntagonistError, find_name
from planner.files import library
from planner.files.documents import read_bytes
from planner.files.members import read_entries
from planner.files.writing import scenario_document
from planner.rules.registry import find_rule_set
from planner.table.aftermath import survivors
from planner.table.position import PERSON
from planner.table.shelf import Shelf
from planner.workshop import store
from planner.workshop.drafts import AI, USUAL_POLICY, Draft
from planner.workshop.store import CHARACTER, ENCOUNTER, KINDS, PARTY, Work


class Address(BaseModel):
    """The first of these that is given says what is meant."""

    own: str = ""
    encounter: str = ""
    survivors: str = ""
    block: str = ""
    party: str = ""
    new: str = ENCOUNTER
    rules: str = "collective"


def open_draft(address: Address, shelf: Shelf) -> Draft:
    """Raises AntagonistError if there is no such thing, or it cannot be shown as a form."""
    if address.own:
        if not (work := store.find(address.own)).data:
            raise AntagonistError("That has been deleted. You can restore it on the first page.")
        return _following(Draft(work), shelf)
    if address.encounter:
        return _bundled(ENCOUNTER, "", library.bundled_encounters(), address.encounter)
    if address.survivors:
        own = (each for each in store.everything() if each.data and each.settings.get("after") == address.survivors)
        return _following(Draft(kept), shelf) if (kept := next(own, None)) else _survivors(address.survivors, shelf)
    rules = find_rule_set(address.rules).name
    if address.block:
        return Draft.of(CHARACTER, rules, read_entries([{"use": address.block}], rules)[0].given())
    if address.party:
        return _bundled(PARTY, rules, library.bundled_parties(rules), address.party)
    return Draft.blank(find_name(address.new, KINDS, "kind of thing"), rules)


def _bundled(kind: str, rules: str, files: dict[str, Path], name: str) -> Draft:
    path = files[find_name(name, files, f"bundled {kind}")]
    return Draft(Work(kind, rules, read_bytes(path), path.name), path.parent)


def _survivors(fight: str, shelf: Shelf) -> Draft:
    """Everyone is run, and the dice are rolled, as they were."""
    with shelf.named(fight).looking() as play:
        keys, now = scenario_document(survivors(play)), play.position
    settings: dict[str, Any] = {"after": fight, "dice": now.dice, "sides": {}, "members": {}}
    for side in keys["sides"]:
        people = [each["name"] for each in side["members"] if each["name"] in now.people]
        is_persons = len(people) == len(side["members"])
        settings["sides"][side["name"]] = PERSON if is_persons else AI
        settings["members"] |= dict.fromkeys(() if is_persons else people, PERSON)
        side.pop("policy", None)
        if not is_persons and now.policies[side["name"]] != USUAL_POLICY:
            side["policy"] = now.policies[side["name"]]
    draft = Draft.of(ENCOUNTER, "", keys)
    return Draft(replace(draft.work, settings=settings | {"began_as": draft.keys}))


def _following(draft: Draft, shelf: Shelf) -> Draft:
    """The fight that an encounter follows may have been corrected since it was saved."""
    with suppress(AntagonistError):
        if (fight := draft.settings.get("after")) and (now := _survivors(fight, shelf).keys) != draft.settings[
            "began_as"
        ]:
            draft.keys, draft.settings["began_as"] = _merged(draft.settings["began_as"], draft.keys, now), now
    return draft


def _merged(was: Any, mine: Any, now: Any) -> Any:
    """The changes from `was` to `mine`, made to `now`. Sides and members are matched by name."""
    if was == now:
        return mine
    if was == mine or not all(isinstance(each, type(now)) for each in (was, mine)):
        return now
    if isinstance(now, dict):
        merged = {key: _merged(was.get(key), mine.get(key), now.get(key)) for key in now | mine}
        return {key: value for key, value in merged.items() if value is not None}
    if not (isinstance(now, list) and all(isinstance(each, dict) and "name" in each for each in (*was, *now))):
        return now
    olds, owns, news = ({each.get("name"): each for each in entries} for entries in (was, mine, now))
    kept = [
        _merged(olds.get(name), owns.get(name), each) for name, each in news.items() if name in owns or name not in olds
    ]
    return kept + [each for each in mine if each.get("name") not in olds | news]
