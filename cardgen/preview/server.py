"""The preview's HTTP server. It serves the page's assets and the newest snapshot, but no file, and takes edits.

Every path starts with a secret, and the page's own addresses are relative. A cookie would not do: browsers send it to
every port of this machine, and with requests that other pages make.
"""

import hmac
import json
import re
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from cardgen import limits
from cardgen.diagnostics import CardgenError
from cardgen.model.edition import LANGUAGE
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.preview.connector_edits import add_chain, add_kinds
from cardgen.preview.edit_history import Edit, EditHistory
from cardgen.preview.images import LARGE_DPI, SMALL_DPI, FaceSvgs, PictureChanged, SheetImages
from cardgen.preview.jobs import BackgroundJob, run_build, run_playtest
from cardgen.preview.json_views import Json, game_json, joins_json
from cardgen.preview.layout_edits import draw_side, edit_layout, fits_json, layout_json
from cardgen.preview.look_edits import choose_look, draw_look, looks_json
from cardgen.preview.odds_view import odds_json
from cardgen.preview.play import PlayView
from cardgen.preview.proof_views import proofs_json
from cardgen.preview.reload import as_cardgen_error
from cardgen.preview.snapshot import Snapshot
from cardgen.preview.table_edits import edit_table, set_total, table_json
from cardgen.render.face import Face
from cardgen.spec.editing.editor import GameEditor

_STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".pdf": "application/pdf",
}
_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "frame-src 'self'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
# A drawing that is opened by itself, and not as a picture on the page, may still run and fetch nothing.
_OTHER_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"
# The page shows a playtest's report in a frame.
_JOB_FILE_POLICY = _OTHER_POLICY.replace("ancestors 'none'", "ancestors 'self'")
_JOB = re.compile(r"/job/(?P<kind>playtest|print)(/(?P<file>.+))?")
_PICTURE = re.compile(r"/(face|large|sheet)/([0-9a-f]+)")
_EDITION = re.compile(rf"/lang/(?P<language>{LANGUAGE.pattern})(?P<rest>/.*)")
"""Another language has the whole page under a folder of its own."""
# Any port will do, as a tunnel or a container may have mapped ours to another.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE | re.ASCII)
_PRIVATE = b"""This preview is private.

Open the whole address that `cardgen preview` printed in its terminal, on the first line.
"""
_LONGEST_WAIT = 20
_KEPT_ART_BYTES = 48_000_000
_LARGEST_POST = limits.BINARY_FILE_BYTES * 3 // 2
"""Room for the largest picture, in base 64."""
_EDITS: Mapping[str, Callable[[GameEditor, Json, Snapshot], Edit]] = {
    "/edit/table": edit_table,
    "/edit/total": set_total,
    "/edit/chain": add_chain,
    "/edit/kinds": add_kinds,
    "/edit/layout": edit_layout,
    "/edit/look": choose_look,
}
"""What makes each kind of edit from the JSON that the page posts. `EditHistory` checks and writes it."""


class _Response(NamedTuple):
    """What to send. `suffix` chooses the content type."""

    body: bytes
    suffix: str = ".txt"
    status: HTTPStatus = HTTPStatus.OK
    cacheable: bool = False
    policy: str = ""
    """Its content security policy, if not the usual one for its type."""


class PreviewState:
    """The newest snapshot, as JSON and pictures. Each method gives None if there is no such thing."""

    def __init__(self) -> None:
        self._published = threading.Condition()
        self._snapshot: Snapshot | None = None
        self._json = b""
        self._by_key: dict[str, Face] = {}
        self._faces_lock, self._faces = threading.Lock(), FaceSvgs()
        self._sheets_lock, self._converter = threading.Lock(), SvgConverter(SMALL_DPI)
        self._play_lock = threading.Lock()
        self._play: PlayView | None = None
        self._sheets: tuple[str, SheetImages] | None = None
        self._editions: dict[str, PreviewState] = {}

    def edition(self, language: str) -> "PreviewState":
        """The state of another language, or this one if the game has no such edition."""
        return self._editions.get(language, self)

    def publish(self, snapshot: Snapshot) -> None:
        """Makes this the newest snapshot, and wakes the requests that wait for one."""
        # A page that waits on a language that is gone gets the first.
        for language in {*self._editions, *snapshot.editions}:
            own = snapshot.editions.get(language) or replace(snapshot, editions={})
            self._editions.setdefault(language, PreviewState()).publish(own)
        data = _encode(game_json(snapshot))
        with self._published:
            self._snapshot, self._json = snapshot, data
            self._by_key = {key: face for face, key in snapshot.keys.items()}
            self._published.notify_all()

    def game(self, seen: str, seconds: float) -> bytes | None:
        """The game's JSON, once its version is not `seen`. None if that takes more than `seconds`."""
        with self._published:
            is_new = self._published.wait_for(lambda: self._snapshot and self._snapshot.version != seen, seconds)
            return self._json if is_new else None

    def newest(self) -> Snapshot:
        """Waits for the first, if need be."""
        with self._published:
            snapshot = self._published.wait_for(lambda: self._snapshot)
        assert snapshot
        return snapshot

    def face(self, key: str, large: bool) -> bytes | None:
        with self._faces_lock:
            if (face := self._by_key.get(key)) is None or self._snapshot is None:
                return None
            return self._faces.svg(face, self._snapshot.options.printer.bleed, LARGE_DPI if large else SMALL_DPI)

    def edited_face(self, query: Mapping[str, str]) -> bytes | None:
        """A card as its template is saved now, or in the `look` that the query names."""
        snapshot = self.newest()
        face = draw_look(snapshot, dict(query))[0] if "look" in query else draw_side(snapshot, dict(query))
        with self._faces_lock:
            return self._faces.svg(face, snapshot.options.printer.bleed, LARGE_DPI) if face else None

    def joins(self, deck: str, card: str) -> bytes | None:
        found = joins_json(self._snapshot, deck, card) if self._snapshot else None
        return None if found is None else _encode(found)

    def play(self, query: Mapping[str, str]) -> bytes | None:
        with self._play_lock:
            if (snapshot := self._snapshot) and (self._play is None or self._play.snapshot is not snapshot):
                self._play = PlayView(snapshot)
            return _encode(self._play.answer(query)) if self._play else None

    def sheet_list(self) -> bytes | None:
        with self._sheets_lock:
            sheets = self._current_sheets()
            return _encode(sheets.files) if sheets else None

    def sheet(self, key: str) -> bytes | None:
        with self._sheets_lock:
            sheets = self._current_sheets()
            return sheets.png(key) if sheets else None

    def _current_sheets(self) -> SheetImages | None:
        snapshot = self._snapshot
        if snapshot and (self._sheets is None or self._sheets[0] != snapshot.version):
            # Converted art serves later snapshots too, until too much of it has gathered.
            if _stored_bytes(self._converter) > _KEPT_ART_BYTES:
                self._converter = SvgConverter(SMALL_DPI)
            self._sheets = snapshot.version, SheetImages(snapshot, self._converter)
        return self._sheets[1] if self._sheets else None


@contextmanager
def serving(listener: socket.socket, secret: str, history: EditHistory) -> Iterator[PreviewState]:
    """Serves on other threads while the block lasts, and gives the state on which to publish snapshots."""
    with _Server(listener, secret, history) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield server.state
        finally:
            server.shutdown()
            for job in server.jobs.values():
                job.stop()


class _Server(ThreadingTCPServer):
    """Serves on a socket that is already listening."""

    daemon_threads = True

    def __init__(self, listener: socket.socket, secret: str, history: EditHistory) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.secret = secret
        self.history = history
        self.state = PreviewState()
        self.jobs = {"playtest": BackgroundJob(run_playtest), "print": BackgroundJob(run_build)}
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
        usual_policy = _PAGE_POLICY if response.suffix == ".html" else _OTHER_POLICY
        self.send_header("Content-Security-Policy", response.policy or usual_policy)
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("X-Content-Type-Options", "nosniff")
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(response.body)

    def do_HEAD(self) -> None:
        self.do_GET()

    def do_POST(self) -> None:
        # The body of a refused request is left unread, and must not pass for the next request.
        self.close_connection = True
        self.do_GET()

    def version_string(self) -> str:
        return "cardgen"

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing, since the terminal is for the game's problems."""

    def _respond(self) -> _Response:
        """The answer to a request of any method. Nothing may be shown or changed ahead of these two checks."""
        if not self._is_for_us():
            return _Response(b"The preview answers only its own page, on this machine.\n", status=HTTPStatus.FORBIDDEN)
        secret, slash, rest = self.path[1:].partition("/")
        if not (slash and hmac.compare_digest(secret.encode(), self.server.secret.encode())):
            return _Response(_PRIVATE, status=HTTPStatus.FORBIDDEN)
        path, _, query = f"/{rest}".partition("?")
        state = self.server.state
        if edition := _EDITION.fullmatch(path):
            state, path = state.edition(edition["language"]), edition["rest"]
        try:
            if job := _JOB.fullmatch(path):
                found = self._serve_job(self.server.jobs[job["kind"]], job["file"], state)
            elif self.command == "POST":
                found = self._take_edit(path, state)
            elif path in ("/table", "/layout", "/fits", "/looks", "/history"):
                found = self._show_editable(path, dict(parse_qsl(query)), state)
            else:
                found = self.server.assets.get(path) or _route(state, path, dict(parse_qsl(query)))
        except PictureChanged:
            found = None
        except Exception as problem:
            message = str(as_cardgen_error(problem)).encode(errors="replace")
            return _Response(message, status=HTTPStatus.INTERNAL_SERVER_ERROR)
        return found or _Response(b"There is nothing here.\n", status=HTTPStatus.NOT_FOUND)

    def _show_editable(self, path: str, query: Mapping[str, str], state: PreviewState) -> _Response:
        history = self.server.history
        if path == "/history":
            return _Response(_encode(history.labels() | _problem(history.refusal)), ".json")
        try:
            if path != "/table":
                view = {"/layout": layout_json, "/fits": fits_json, "/looks": looks_json}[path]
                return _Response(_encode(view(state.newest(), dict(query))), ".json")
            return _Response(_encode(table_json(history.editor(), query.get("deck", ""), state.newest())), ".json")
        except CardgenError as problem:
            return _Response(_encode(_problem(problem)), ".json")

    def _serve_job(self, job: BackgroundJob, name: str | None, state: PreviewState) -> _Response | None:
        """A file that the job made, or else its status, after a POST has started or stopped it."""
        if self.command == "POST":
            if isinstance(body := self._read_body(), _Response):
                return body
            if "stop" in (form := json.loads(body)):
                job.stop()
            else:
                job.start(state.newest(), form)
        elif name:
            data = job.files.get(unquote(name))
            return _Response(data, Path(name).suffix, policy=_JOB_FILE_POLICY) if data else None
        return _Response(_encode(job.status), ".json")

    def _read_body(self) -> bytes | _Response:
        """The JSON that was posted, or else the refusal."""
        length = self.headers.get("Content-Length", "")
        # No form can send JSON, and another site's script may only if we allow it when the browser asks.
        if self.headers.get_content_type() != "application/json" or not re.fullmatch("[0-9]{1,18}", length):
            return _Response(b"A post is JSON of a stated length.\n", status=HTTPStatus.BAD_REQUEST)
        if int(length) > _LARGEST_POST:
            return _Response(b"This is too large.\n", status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return self.rfile.read(int(length))

    def _take_edit(self, path: str, state: PreviewState) -> _Response | None:
        """Answers with the edit's `reply` and what can now be undone, or else with the `problem`."""
        history = self.server.history
        if path not in (*_EDITS, "/edit/undo", "/edit/redo"):
            return None
        if isinstance(body := self._read_body(), _Response):
            return body
        try:
            if path in _EDITS:
                request, snapshot = json.loads(body), state.newest()
                edit = history.save(lambda editor: _EDITS[path](editor, request, snapshot))
            else:
                edit = history.undo() if path == "/edit/undo" else history.redo()
        except CardgenError as problem:
            return _Response(_encode(_problem(problem)), ".json", HTTPStatus.CONFLICT)
        return _Response(_encode({"reply": edit.reply, **history.labels()}), ".json")

    def _is_for_us(self) -> bool:
        """Whether the request names only this machine, and comes from no page of another site or port.

        A web site can point its own name at 127.0.0.1 to get in. Browsers send an Origin with every write.
        """
        hosts = self.headers.get_all("Host", [])
        if len(hosts) != 1 or not _OWN_HOST.fullmatch(hosts[0]) or not self.path.startswith("/"):
            return False
        return all(origin == f"http://{hosts[0]}" for origin in self.headers.get_all("Origin", []))


def _route(state: PreviewState, path: str, query: Mapping[str, str]) -> _Response | None:
    if path == "/game":
        data = state.game(query.get("seen", ""), _LONGEST_WAIT)
        return _Response(data, ".json") if data else _Response(b"", status=HTTPStatus.NO_CONTENT)
    views: dict[str, Callable[[], bytes | None]] = {
        "/joins": lambda: state.joins(query.get("deck", ""), query.get("card", "")),
        "/sheets": state.sheet_list,
        "/proofs": lambda: _encode(proofs_json(state.newest(), query)),
        "/odds": lambda: _encode(odds_json(state.newest(), query)),
        "/play": lambda: state.play(query),
    }
    if path in views:
        return _Response(data, ".json") if (data := views[path]()) else None
    if path == "/edited-face":
        return _Response(data, ".svg", cacheable=True) if (data := state.edited_face(query)) else None
    if match := _PICTURE.fullmatch(path):
        kind, key = match.groups()
        picture = state.sheet(key) if kind == "sheet" else state.face(key, large=kind == "large")
        return _Response(picture, ".png" if kind == "sheet" else ".svg", cacheable=True) if picture else None
    return None


def _problem(problem: CardgenError | None) -> Json:
    return {"problem": problem and {"message": problem.message, "hint": problem.hint}}


def _stored_bytes(converter: SvgConverter) -> int:
    stored = (*converter.forms.values(), *converter.objects.values())
    arts = sum(len(art.body) for art in converter.forms) + sum(len(stream or b"") for _, stream in stored)
    return arts + converter.pictures.bytes_in_memory


def _encode(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()
