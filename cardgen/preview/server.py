"""The HTTP server. No address names a file: it serves the page's own assets, and what the stand draws."""

import re
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import NamedTuple
from urllib.parse import parse_qsl

from cardgen.preview.address import is_own_host
from cardgen.preview.faces import Outdated
from cardgen.preview.following import explained
from cardgen.preview.stand import Stand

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
_LONGEST_WAIT = 20


class _Answer(NamedTuple):
    body: bytes
    suffix: str = ".txt"
    status: HTTPStatus = HTTPStatus.OK
    lasting: bool = False


class _Server(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, listener: socket.socket) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.stand = Stand()
        files = (file for file in _STATIC.iterdir() if file.suffix in _TYPES)
        self.assets = {f"/{file.name}": _Answer(file.read_bytes(), file.suffix) for file in files}
        self.assets["/"] = self.assets["/index.html"]


@contextmanager
def serving(listener: socket.socket) -> Iterator[Stand]:
    """Serves, on other threads, whatever is published on the stand."""
    with _Server(listener) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield server.stand
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120

    def handle(self) -> None:
        # Browsers hang up whenever they lose interest.
        with suppress(OSError):
            super().handle()

    def do_GET(self) -> None:
        answer = self._answer()
        self.send_response(answer.status)
        self.send_header("Content-Type", _TYPES[answer.suffix])
        self.send_header("Content-Length", str(len(answer.body)))
        self.send_header("Cache-Control", "private, max-age=86400, immutable" if answer.lasting else "no-store")
        self.send_header("Content-Security-Policy", _PAGE_POLICY if answer.suffix == ".html" else _OTHER_POLICY)
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(answer.body)

    def do_HEAD(self) -> None:
        self.do_GET()

    def version_string(self) -> str:
        return "cardgen"

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for the game's news."""

    def _answer(self) -> _Answer:
        if not self._is_for_us():
            return _Answer(b"The preview answers only to 127.0.0.1 and localhost.\n", status=HTTPStatus.FORBIDDEN)
        path, _, query = self.path.partition("?")
        try:
            found = self.server.assets.get(path) or _route(self.server.stand, path, dict(parse_qsl(query)))
        except Outdated:
            found = None
        except Exception as problem:
            return _Answer(str(explained(problem)).encode(errors="replace"), status=HTTPStatus.INTERNAL_SERVER_ERROR)
        return found or _Answer(b"There is nothing here.\n", status=HTTPStatus.NOT_FOUND)

    def _is_for_us(self) -> bool:
        """A request can name a host in its target and its Origin too."""
        hosts = self.headers.get_all("Host", [])
        origins = [origin.removeprefix("http://") for origin in self.headers.get_all("Origin", [])]
        return len(hosts) == 1 and self.path.startswith("/") and all(map(is_own_host, [*hosts, *origins]))


def _route(stand: Stand, path: str, query: Mapping[str, str]) -> _Answer | None:
    if path == "/game":
        news = stand.game(query.get("seen", ""), _LONGEST_WAIT)
        return _Answer(news, ".json") if news else _Answer(b"", status=HTTPStatus.NO_CONTENT)
    if path in ("/joins", "/sheets"):
        data = stand.joins(query.get("deck", ""), query.get("card", "")) if path == "/joins" else stand.sheet_list()
        return _Answer(data, ".json") if data else None
    if match := _PICTURE.fullmatch(path):
        kind, key = match.groups()
        picture = stand.sheet(key) if kind == "sheet" else stand.face(key, large=kind == "large")
        return _Answer(picture, ".png" if kind == "sheet" else ".svg", lasting=True) if picture else None
    return None
