"""`serve`: listening, and telling the user where."""

import socket
import sys
import threading
import webbrowser
from contextlib import closing

import segno
import uvicorn

from planner.cli.output import say
from planner.errors import AntagonistError
from planner.table.odds import LiveOdds
from planner.web.access import Access, secret_links
from planner.web.app import create_app

USUAL_PORT = 8350
_MOST_CONNECTIONS = 100


def serve(port: int | None, opens_browser: bool, lan: bool, new_links: bool, has_odds: bool, studies: bool) -> None:
    """Run the page's server until Ctrl-C."""
    secrets = secret_links(new_links) if lan or new_links else None
    host = "0.0.0.0" if lan else "127.0.0.1"
    with closing(listen(host, port)) as listener, closing(LiveOdds(has_odds, studies)) as live_odds:
        access = (
            Access.on_the_network(listener.getsockname()[1], secrets)
            if secrets and lan
            else Access(listener.getsockname()[1])
        )
        say(f"Antagonist is at {access.own_address}", "bold")
        for who, address in access.phone_links().items():
            say(f"\n{who}: {address}")
            # The compact code needs block letters, which an old console lacks.
            segno.make(address).terminal(compact="utf" in sys.stdout.encoding.lower())
        if lan and not access.phone_links():
            say("No network was found, so phones cannot reach it.")
        print("Every step is saved. Press Ctrl-C to stop.", flush=True)
        live_odds.compile_ahead()
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[access.own_address], daemon=True).start()
        try:
            server_for(access, live_odds).run([listener])
        except KeyboardInterrupt:
            say("Stopped.")


def server_for(access: Access, live_odds: LiveOdds) -> uvicorn.Server:
    """The server for the page, not yet started."""
    # No access log: it would hold the secret links.
    config = uvicorn.Config(
        create_app(access, live_odds),
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def listen(host: str, port: int | None) -> socket.socket:
    """A socket on this port, or on any if none was asked for and the usual one is taken. Raises AntagonistError."""
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(host, 0)
        raise AntagonistError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
    # Or each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
