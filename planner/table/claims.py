"""Which phone plays which character. A claim lasts from fight to fight, until the Storyteller revokes it."""

import hashlib
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from planner.errors import AntagonistError
from planner.files.disk import make_folder, write_whole
from planner.files.library import data_folder
from planner.table import answering, commands
from planner.table.play import Play

_MOST_WAITING = 30
_lock = threading.Lock()


@dataclass(frozen=True)
class Claim:
    digest: str
    """Of the secret in its link, which only the phone keeps."""
    character: str
    is_approved: bool = False

    @property
    def code(self) -> str:
        """Both screens show it, so that the Storyteller can tell whose phone is asking."""
        return f"{int(self.digest, 16) % 10_000:04}"


_CLAIMS = TypeAdapter(list[Claim])


def claims() -> list[Claim]:
    """All of them, approved or waiting. If the file cannot be read, there are none."""
    with suppress(OSError, ValidationError):
        return _CLAIMS.validate_json(_path().read_bytes())
    return []


def claim(character: str) -> str:
    """Ask to play a character, and get the secret for the link."""
    secret = secrets.token_hex(16)
    with _lock:
        every = claims()
        dropped = [each for each in every if not each.is_approved][: 1 - _MOST_WAITING]
        _keep([*(each for each in every if each not in dropped), Claim(_digest(secret), character)])
    return secret


def claim_of(secret: str) -> Claim | None:
    """None if it was refused or revoked."""
    return next((each for each in claims() if each.digest == _digest(secret)), None)


def decide(digest: str, is_approved: bool) -> None:
    """Approve a claim, which revokes any other on the same character, or else refuse or revoke it."""
    with _lock:
        every = claims()
        if (own := next((each for each in every if each.digest == digest), None)) is None:
            raise AntagonistError("That phone is no longer asking.")
        others = [each for each in every if each != own and not (is_approved and each.character == own.character)]
        _keep(others + [replace(own, is_approved=True)] * is_approved)


def revoke_all() -> None:
    """End every player's link."""
    with _lock:
        _keep([])


def characters_in(play: Play) -> list[str]:
    """Those that can be played from a phone: people run them, and their sheets are open to players."""
    return [name for name in play.position.people if name in play.position.shown]


def on_phones(play: Play) -> list[str]:
    """The characters in a fight whose claims have been approved."""
    approved = {each.character for each in claims() if each.is_approved}
    return [name for name in characters_in(play) if name in approved]


def expect_allowed(play: Play, command: commands.Command, character: str) -> None:
    """Raise AnswerError unless a character's player may give this command."""
    match command:
        case commands.Usual():
            is_own = command.members == [character]
        case commands.Answer():
            is_own = command.member == character and not command.expects
        case commands.Draft():
            # A spend on the form would open the others' again.
            is_own = command.member == character and play.is_declaring
        case commands.Point():
            is_own = [command.member, *command.others] == [character]
            is_own &= play.is_declaring or not answering.has_a_form(play)
        case commands.Pass() | commands.Standing():
            is_own = command.member == character
        case commands.Next():
            is_own = command.automatic and not (play.position.pauses or play.history.can_redo)
        case _:
            is_own = False
    if not (is_own and character in characters_in(play)):
        raise answering.AnswerError(f"This link can only answer for {character}.")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _path() -> Path:
    return data_folder() / "players.json"


def _keep(every: list[Claim]) -> None:
    make_folder(data_folder())
    write_whole(_path(), _CLAIMS.dump_json(every))
