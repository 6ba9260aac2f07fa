"""`cardgen preview`."""

import errno
import hmac
import os
import socket
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click
from click.exceptions import Exit

from cardgen.cli.console import Console, problem_count
from cardgen.cli.shared_options import game_argument
from cardgen.diagnostics import CardgenError
from cardgen.pipeline.atomic_write import replacing

USUAL_PORT = 8460
_LOOPBACK = "127.0.0.1"
_PORTS_TO_TRY = 20
_KEY_BYTES = 32


@click.command("preview")
@game_argument
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"The port to serve on; 0 takes any free one.  [default: {USUAL_PORT}, or the next that is free]",
)
@click.option("--no-open", is_flag=True, help="Print the address, and start no browser.")
@click.option("--read-only", is_flag=True, help="Let the page change no file.")
@click.pass_obj
def command(console: Console, game: str, port: int | None, no_open: bool, read_only: bool) -> None:
    """Show every card, board and print sheet on a local page that follows each save, and edit the cards there.

    GAME is a folder, a game.yaml, a table, or a bundled game's name. The default is the current folder.
    """
    from cardgen.cli.defaults import SETTINGS, read_saved, with_saved
    from cardgen.pipeline.options import make_options
    from cardgen.spec.find_game import locate

    source = locate(game)
    read_saved()  # Damaged defaults stop the command before it gives out an address.
    try:
        with listen(port) as listener, ExitStack() as stack:
            port, key = listener.getsockname()[1], os.urandom(_KEY_BYTES)
            notes = []
            try:
                key = _kept_key(key)
            except CardgenError as problem:
                notes.append(f"this address lasts only until the preview stops: {problem.message}")
            # Each port has its own, so an old bookmark gives nothing else away to a program that now has its port.
            secret = hmac.new(key, str(port).encode(), "sha256").hexdigest()[:32]
            address = f"http://{_LOOPBACK}:{port}/{secret}/"
            console.say(address)
            console.notes(notes)
            options = make_options((), **with_saved(console, **dict.fromkeys(SETTINGS)))
            console.tell("Save a file to see it there. Ctrl-C stops the preview.")
            if not no_open:
                # The browser's request waits at the socket while the renderer is imported.
                stack.enter_context(_opened_in_browser(address))
            from cardgen.preview.edit_history import EditHistory
            from cardgen.preview.reload import snapshots
            from cardgen.preview.server import serving

            with serving(listener, secret, EditHistory(source.path, console.root, read_only)) as state:
                said = None
                for snapshot in snapshots(source, console.root, options, console.trust):
                    state.publish(snapshot)
                    report = snapshot.report
                    # The page has the details, and a line for every save would only bury the address.
                    if said != (said := f"{report.name}: {snapshot.failure or problem_count(report.diagnostics)}"):
                        console.tell(said)
    except KeyboardInterrupt:
        raise Exit(130) from None


def listen(port: int | None) -> socket.socket:
    """A socket that listens on the loopback. Raises CardgenError.

    With no `port` it takes the usual one if that is free, so that an open page finds a restarted preview.
    """
    for candidate in (*range(USUAL_PORT, USUAL_PORT + _PORTS_TO_TRY), 0) if port is None else (port,):
        try:
            return socket.create_server((_LOOPBACK, candidate))
        except OSError as problem:
            reason = os.strerror(problem.errno).lower() if problem.errno else str(problem)
            reason = "another program is using it" if problem.errno == errno.EADDRINUSE else reason
    raise CardgenError(f"cannot serve on port {candidate}: {reason}", "name another --port, or 0 for any free one")


def _kept_key(fresh: bytes) -> bytes:
    """The user's key, from which secrets are made. `fresh` replaces one that is missing, damaged or open to others.

    It is not with the saved defaults, since people publish their settings. Raises CardgenError if it cannot be kept.
    """
    from platformdirs import user_state_path

    path = user_state_path("cardgen", appauthor=False) / "preview-key"
    with suppress(OSError):
        # Windows has no such modes: there the user's folder is private.
        is_private = sys.platform == "win32" or not path.stat().st_mode & 0o077
        if is_private and len(key := path.read_bytes()) == _KEY_BYTES:
            return key
    with replacing(path) as part:
        part.touch(0o600)
        part.write_bytes(fresh)
    return fresh


@contextmanager
def _opened_in_browser(address: str) -> Iterator[None]:
    """Opens the page in the user's browser, if there is a screen, and does not wait for it.

    Other accounts can read a command line, so the browser is given a private file that leads on to the address.
    """
    import webbrowser

    with tempfile.TemporaryDirectory(prefix="cardgen-") as folder:
        page = Path(folder, "preview.html")
        page.touch(0o600)
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">', encoding="utf-8")
        # With no screen, webbrowser would hand the terminal to a text browser.
        if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
            threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
