"""Holds the newest snapshot, and answers the server's threads from it."""

import json
import threading
from collections.abc import Mapping
from dataclasses import replace

from cardgen.pdf.svg_converter import SvgConverter
from cardgen.preview.images import LARGE_DPI, SMALL_DPI, FaceSvgs, SheetImages
from cardgen.preview.json_views import game_json, joins_json
from cardgen.preview.play import PlayView
from cardgen.preview.proofs import proofs_view
from cardgen.preview.snapshot import Snapshot
from cardgen.render.face import Face

_KEPT_ART_BYTES = 48_000_000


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

    def face(self, key: str, large: bool) -> bytes | None:
        with self._faces_lock:
            if (face := self._by_key.get(key)) is None or self._snapshot is None:
                return None
            return self._faces.svg(face, self._snapshot.options.printer.bleed, LARGE_DPI if large else SMALL_DPI)

    def joins(self, deck: str, card: str) -> bytes | None:
        found = joins_json(self._snapshot, deck, card) if self._snapshot else None
        return None if found is None else _encode(found)

    def proofs(self) -> bytes | None:
        return _encode(proofs_view(self._snapshot)) if self._snapshot else None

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


def _stored_bytes(converter: SvgConverter) -> int:
    stored = (*converter.forms.values(), *converter.objects.values())
    arts = sum(len(art.body) for art in converter.forms) + sum(len(stream or b"") for _, stream in stored)
    return arts + converter.pictures.bytes_in_memory


def _encode(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()
