"""Who may ask for what. Every request passes through `Gate` first."""

import ipaddress
import os
import re
import secrets
from dataclasses import dataclass
from typing import NamedTuple

import ifaddr
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from planner.errors import AntagonistError
from planner.files.library import data_folder
from planner.limits import MAX_FILE_BYTES
from planner.table.claims import revoke_all

# An upload comes as base64.
MOST_BYTES = MAX_FILE_BYTES * 4 // 3 + 10_000
MOST_BYTES_IN_A_COMMAND = 20_000
_LOOPBACK = ("127.0.0.1", "localhost")
_FOR_PLAYERS = {"GET": r"/(watch|static)(/.*)?", "POST": r"/watch/(claim|seat/\w+/do)"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "strict-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Secrets(NamedTuple):
    storyteller: str
    players: str


@dataclass(frozen=True)
class Access:
    port: int
    secrets: Secrets | None = None
    """With these, every path must begin with one of them."""
    addresses: tuple[str, ...] = ()

    @classmethod
    def on_the_network(cls, port: int, secrets: Secrets) -> "Access":
        """Access for a server that other devices can reach, at this machine's own addresses."""
        own = [
            ipaddress.ip_address(ip.ip) for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str)
        ]
        # Home routers mostly give out 192.168, and virtual machines and containers mostly do not.
        usable = sorted(
            (ip for ip in own if not (ip.is_loopback or ip.is_link_local)), key=lambda ip: ip.packed[0] != 192
        )
        return cls(port, secrets, tuple(map(str, usable)))

    @property
    def own_address(self) -> str:
        return f"http://127.0.0.1:{self.port}/" + (f"{self.secrets.storyteller}/" if self.secrets else "")

    @property
    def players_base(self) -> str:
        return f"/{self.secrets.players}" if self.secrets else ""

    def phone_links(self) -> dict[str, str]:
        """The Storyteller's link and the players', or none if the server is only on this machine."""
        if not (self.secrets and self.addresses):
            return {}
        start = f"http://{self.addresses[0]}:{self.port}"
        return {"Storyteller": f"{start}/{self.secrets.storyteller}/", "Players": f"{start}{self.players_base}/watch"}

    def is_own_host(self, host: str) -> bool:
        """Whether a request's Host header names this server."""
        name, _, port = host.lower().partition(":")
        return name in (*_LOOPBACK, *self.addresses) and (port or "80") == str(self.port)


def secret_links(renew: bool) -> Secrets:
    """They are kept, so that phones find the table again after a restart."""
    path = data_folder() / "links.secret"
    try:
        kept = [] if renew or not path.exists() else path.read_text(errors="replace").split()
        if len(kept) != 2 or not all(re.fullmatch(r"[0-9a-f]{32}", each) for each in kept):
            kept = [secrets.token_hex(16), secrets.token_hex(16)]
            revoke_all()
            path.parent.mkdir(parents=True, exist_ok=True)
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
                file.write("\n".join(kept))
    except OSError as error:
        raise AntagonistError(f"The secret links cannot be kept in {path}: {error.strerror}.") from None
    return Secrets(*kept)


class Gate:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._foreign(scope) or self._unknown(scope) or self._unfit(scope)
        await (PlainTextResponse(*refusal) if refusal else self.app)(scope, receive, send_with_headers)

    def _foreign(self, scope: Scope) -> tuple[str, int] | None:
        """Another site can aim a browser here, by its own name for this address or by a request from its page."""
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self.access.is_own_host(host):
            return "Use the address that Antagonist printed.", 400
        is_a_visit = scope["method"] == "GET" and headers.get("sec-fetch-mode", "navigate") == "navigate"
        is_own = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        if headers.get("origin", f"http://{host}") != f"http://{host}" or not (is_a_visit or is_own):
            return "Only Antagonist's own pages may ask that.", 403
        return None

    def _unknown(self, scope: Scope) -> tuple[str, int] | None:
        """Takes the secret off the path."""
        scope["base"], scope["is_storyteller"] = "", True
        if self.access.secrets is None:
            return None
        given, _, rest = scope["path"][1:].partition("/")
        matches = [
            secrets.compare_digest(given.encode(errors="replace"), each.encode()) for each in self.access.secrets
        ]
        if not any(matches):
            return "This table needs its link. Ask the Storyteller for it.", 403
        scope.update(base=f"/{given}", path=f"/{rest}", raw_path=None, is_storyteller=matches[0])
        if not matches[0] and not rest:
            scope["path"] = "/watch"
        if not matches[0] and not re.fullmatch(_FOR_PLAYERS.get(scope["method"], ""), scope["path"]):
            return "The players' link can only watch, or play a character.", 403
        return None

    @staticmethod
    def _unfit(scope: Scope) -> tuple[str, int] | None:
        headers = Headers(scope=scope)
        if scope["method"] in ("GET", "HEAD"):
            return None
        if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return "A request must be JSON.", 415
        length = headers.get("content-length", "")
        if not (length.isascii() and length.isdecimal()) or "transfer-encoding" in headers:
            return "A request must give its length.", 411
        most = MOST_BYTES_IN_A_COMMAND if scope["path"].startswith(("/fights/", "/watch/")) else MOST_BYTES
        if len(length) > 9 or int(length) > most:
            return f"That is too large. The limit for a file is {MAX_FILE_BYTES // 1_000_000} MB.", 413
        return None
