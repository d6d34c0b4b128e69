"""Files that are brought to the first page together, in any order, and what they become in the library."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from planner.errors import AntagonistError
from planner.files.importers.detection import recognise
from planner.files.importing import Import, Offered, import_files, is_scenario
from planner.files.members import upload_name
from planner.files.scenarios import read_scenario
from planner.files.tables import Place, is_yes, plain_keys
from planner.words import plain
from planner.workshop.drafts import Draft
from planner.workshop.edits import note_import, take_import
from planner.workshop.store import CHARACTER, ENCOUNTER, NIGHT, PARTY, Work


def drafts_from(files: Sequence[Offered], rules: str | None) -> list[Draft]:
    """Each scenario is an encounter, and files that none of them names join the first.

    With no scenario, one member is a character, players are a party, and anything else is an encounter.
    """
    files = sorted(files, key=lambda file: file.path.name)
    contents = [recognise(file.data, file.path) for file in files]
    documents = [(file, each) for file, each in zip(files, contents, strict=True) if isinstance(each, dict)]
    scenarios = [(file, each) for file, each in documents if is_scenario(each)]
    nights = [file for file, each in documents if "fights" in map(plain, each)]
    named = {name for _, each in documents for name in _files_named(each)}
    whole = [*nights, *(file for file, _ in scenarios)]
    loose = [file for file in files if file not in whole and upload_name(file.path.name) not in named]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file in files:
            if (folder / upload_name(file.path.name)).exists():
                raise AntagonistError(f"Two of these files are called {file.path.name}. Rename one.")
            (folder / upload_name(file.path.name)).write_bytes(file.data)
        drafts = [_encounter(file, document, folder) for file, document in scenarios]
        offered = [file._replace(folder=folder) for file in loose]
        brought = import_files(offered, drafts[0].rules if drafts else rules, folder) if loose else None
    if brought and drafts:
        take_import(drafts[0], brought, None)
    elif brought:
        drafts = [_from_members(brought, [each for file, each in documents if file in loose])]
    if not (drafts or nights):
        raise AntagonistError("These files only name each other. Add the scenario that they belong to.")
    return drafts + [Draft(Work(NIGHT, "", file.data, _file_of(file))) for file in nights]


def _encounter(file: Offered, document: dict[str, Any], folder: Path) -> Draft:
    place = Place(file.path.name, [], uploads=folder)
    scenario = place.checked(read_scenario(document, file.path.stem, folder, place, None, {}, is_finished=False))
    draft = Draft(Work(ENCOUNTER, "", file.data, _file_of(file)), folder, folder)
    draft.keys.setdefault("name", scenario.name)
    # The files that it names are about to go.
    return Draft(replace(draft.work, data=draft.text()))


def _from_members(brought: Import, documents: list[dict[str, Any]]) -> Draft:
    first, *others = brought.newcomers
    own = plain_keys(documents[0], Place("", [])) if len(documents) == len(brought.reports) == 1 else {}
    if not (others or first.count > 1 or first.side or "members" in own):
        draft = Draft.of(CHARACTER, brought.rules, first.sheet.given())
        note_import(draft, brought)
        return draft
    is_party = is_yes(own.get("players", "members" in own)) or all(each.is_pc for each in brought.newcomers)
    draft = Draft.blank(PARTY if is_party else ENCOUNTER, brought.rules)
    draft.keys["name"] = str(own.get("name") or (Path(first.report.file).stem if not is_party else draft.name))
    take_import(draft, brought, None)
    return draft


def _file_of(file: Offered) -> str:
    return f"upload{'.json' if file.data.lstrip().startswith(b'{') else '.toml'}"


def _files_named(value: Any) -> Iterator[str]:
    for key, each in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        yield from [upload_name(each)] if isinstance(each, str) and plain(str(key)) == "file" else _files_named(each)
