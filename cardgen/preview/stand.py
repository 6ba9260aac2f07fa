"""Holds the newest edition, and answers for it to any thread."""

import json
import threading
from typing import TYPE_CHECKING

from cardgen.export.home.settings import printer_of
from cardgen.export.press import Press
from cardgen.preview.as_json import game_json, joins_json
from cardgen.preview.edition import Edition
from cardgen.preview.faces import LARGE_DPI, SMALL_DPI, Faces
from cardgen.render.face import Face

if TYPE_CHECKING:
    from cardgen.preview.sheets import Sheets

_KEPT_ART_BYTES = 48_000_000


class Stand:
    """Each answer is None if there is no such thing."""

    def __init__(self) -> None:
        self._news = threading.Condition()
        self._edition: Edition | None = None
        self._json = b""
        self._by_key: dict[str, Face] = {}
        self._drawing, self._faces = threading.Lock(), Faces()
        self._printing, self._press = threading.Lock(), Press(SMALL_DPI)
        self._sheets: tuple[str, Sheets] | None = None

    def publish(self, edition: Edition) -> None:
        data = _encoded(game_json(edition))
        with self._news:
            self._edition, self._json = edition, data
            self._by_key = {key: face for face, key in edition.keys.items()}
            self._news.notify_all()

    def game(self, seen: str, seconds: float) -> bytes | None:
        """Waits that long for another version than `seen`."""
        with self._news:
            is_new = self._news.wait_for(lambda: self._edition and self._edition.version != seen, seconds)
            return self._json if is_new else None

    def face(self, key: str, large: bool) -> bytes | None:
        with self._drawing:
            if (face := self._by_key.get(key)) is None or self._edition is None:
                return None
            return self._faces.svg(face, printer_of(self._edition.options).bleed, LARGE_DPI if large else SMALL_DPI)

    def joins(self, deck: str, card: str) -> bytes | None:
        found = joins_json(self._edition, deck, card) if self._edition else None
        return None if found is None else _encoded(found)

    def sheet_list(self) -> bytes | None:
        with self._printing:
            sheets = self._planned()
            return _encoded(sheets.files) if sheets else None

    def sheet(self, key: str) -> bytes | None:
        with self._printing:
            sheets = self._planned()
            return sheets.png(key) if sheets else None

    def _planned(self) -> "Sheets | None":
        from cardgen.preview.sheets import Sheets

        edition = self._edition
        if edition and (self._sheets is None or self._sheets[0] != edition.version):
            # Converted art serves later editions too, until too much of it has gathered.
            if _weight(self._press) > _KEPT_ART_BYTES:
                self._press = Press(SMALL_DPI)
            self._sheets = edition.version, Sheets(edition, self._press)
        return self._sheets[1] if self._sheets else None


def _weight(press: Press) -> int:
    stored = (*press.forms.values(), *press.objects.values())
    return sum(len(art.body) for art in press.forms) + sum(len(stream or b"") for _, stream in stored)


def _encoded(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()
