"""The HTTP server, on loopback only. It serves the page's assets and what PreviewState draws, and no user's file."""

import errno
import os
import re
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import NamedTuple
from urllib.parse import parse_qsl

from cardgen.diagnostics import CardgenError
from cardgen.model.edition import LANGUAGE
from cardgen.preview.images import PictureChanged
from cardgen.preview.reload import as_cardgen_error
from cardgen.preview.state import PreviewState

USUAL_PORT = 8460
_LOOPBACK = "127.0.0.1"
_PORTS_TO_TRY = 20
# Any port will do, as a tunnel or a container may have mapped ours to another.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE | re.ASCII)


def listen(port: int | None) -> socket.socket:
    """A socket that listens on the loopback. Raises CardgenError.

    With no `port` it takes the usual one if that is free, so that an open page finds a restarted preview.
    """
    for candidate in (*range(USUAL_PORT, USUAL_PORT + _PORTS_TO_TRY), 0) if port is None else (port,):
        try:
            return socket.create_server((_LOOPBACK, candidate))
        except OSError as problem:
            reason = "another program is using it" if problem.errno == errno.EADDRINUSE else _describe_error(problem)
    raise CardgenError(f"cannot serve on port {candidate}: {reason}", "name another --port, or 0 for any free one")


def url_of(listener: socket.socket) -> str:
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"


def _is_own_host(host: str) -> bool:
    """Whether a Host header names this machine. A web site can point its own name at 127.0.0.1 to get in."""
    return _OWN_HOST.fullmatch(host) is not None


def open_browser(address: str) -> None:
    """Opens the page in the user's browser, if there is a screen, and does not wait for it."""
    import webbrowser

    # With no screen, webbrowser would hand the terminal to a text browser.
    if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _describe_error(problem: OSError) -> str:
    return os.strerror(problem.errno).lower() if problem.errno else str(problem)


_STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
# A drawing that is opened by itself, and not as a picture on the page, may still run and fetch nothing.
_OTHER_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"
_PICTURE = re.compile(r"/(face|large|sheet)/([0-9a-f]+)")
_EDITION = re.compile(rf"/lang/(?P<language>{LANGUAGE.pattern})(?P<rest>/.*)")
"""Another language has the whole page under a folder of its own."""
_LONGEST_WAIT = 20


class _Response(NamedTuple):
    """What to send. `suffix` chooses the content type."""

    body: bytes
    suffix: str = ".txt"
    status: HTTPStatus = HTTPStatus.OK
    cacheable: bool = False


@contextmanager
def serving(listener: socket.socket) -> Iterator[PreviewState]:
    """Serves on other threads while the block lasts, and gives the state on which to publish snapshots."""
    with _Server(listener) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield server.state
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    """Serves on a socket that is already listening."""

    daemon_threads = True

    def __init__(self, listener: socket.socket) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.state = PreviewState()
        files = (file for file in _STATIC.iterdir() if file.suffix in _TYPES)
        self.assets = {f"/{file.name}": _Response(file.read_bytes(), file.suffix) for file in files}
        self.assets["/"] = self.assets["/index.html"]


class _Handler(BaseHTTPRequestHandler):
    """Answers the requests of one connection."""

    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120

    def handle(self) -> None:
        # Browsers hang up whenever they lose interest.
        with suppress(OSError):
            super().handle()

    def do_GET(self) -> None:
        response = self._respond()
        self.send_response(response.status)
        self.send_header("Content-Type", _TYPES[response.suffix])
        self.send_header("Content-Length", str(len(response.body)))
        self.send_header("Cache-Control", "private, max-age=86400, immutable" if response.cacheable else "no-store")
        self.send_header("Content-Security-Policy", _PAGE_POLICY if response.suffix == ".html" else _OTHER_POLICY)
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(response.body)

    def do_HEAD(self) -> None:
        self.do_GET()

    def version_string(self) -> str:
        return "cardgen"

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing, since the terminal is for the game's problems."""

    def _respond(self) -> _Response:
        if not self._is_for_us():
            return _Response(b"The preview answers only to 127.0.0.1 and localhost.\n", status=HTTPStatus.FORBIDDEN)
        path, _, query = self.path.partition("?")
        state = self.server.state
        if edition := _EDITION.fullmatch(path):
            state, path = state.edition(edition["language"]), edition["rest"]
        try:
            found = self.server.assets.get(path) or _route(state, path, dict(parse_qsl(query)))
        except PictureChanged:
            found = None
        except Exception as problem:
            return _Response(
                str(as_cardgen_error(problem)).encode(errors="replace"), status=HTTPStatus.INTERNAL_SERVER_ERROR
            )
        return found or _Response(b"There is nothing here.\n", status=HTTPStatus.NOT_FOUND)

    def _is_for_us(self) -> bool:
        """Whether it names only our own host. A request can name one in its target and its Origin too."""
        hosts = self.headers.get_all("Host", [])
        origins = [origin.removeprefix("http://") for origin in self.headers.get_all("Origin", [])]
        return len(hosts) == 1 and self.path.startswith("/") and all(map(_is_own_host, [*hosts, *origins]))


def _route(state: PreviewState, path: str, query: Mapping[str, str]) -> _Response | None:
    if path == "/game":
        data = state.game(query.get("seen", ""), _LONGEST_WAIT)
        return _Response(data, ".json") if data else _Response(b"", status=HTTPStatus.NO_CONTENT)
    views: dict[str, Callable[[], bytes | None]] = {
        "/joins": lambda: state.joins(query.get("deck", ""), query.get("card", "")),
        "/sheets": state.sheet_list,
        "/proofs": state.proofs,
        "/play": lambda: state.play(query),
    }
    if path in views:
        return _Response(data, ".json") if (data := views[path]()) else None
    if match := _PICTURE.fullmatch(path):
        kind, key = match.groups()
        picture = state.sheet(key) if kind == "sheet" else state.face(key, large=kind == "large")
        return _Response(picture, ".png" if kind == "sheet" else ".svg", cacheable=True) if picture else None
    return None
