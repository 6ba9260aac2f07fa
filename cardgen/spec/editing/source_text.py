"""A text file as it was saved, in which parts can be replaced while all other bytes stay."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cardgen.diagnostics import CardgenError, quoted
from cardgen.files import decode_text

LINE_END = re.compile(r"\r\n|\r|\n")
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252")
_FENCED = re.compile(r"(```\w* *)([\r\n].*[\r\n])(```\s*)", re.DOTALL)
_RESAVE = "save the file as UTF-8, and remove its `encoding` from game.yaml if it has one"


class FileChange(NamedTuple):
    """A file's bytes as they were read, and as they are to be. None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None


class Splice(NamedTuple):
    """New text for the characters from `start` up to `end`. Its `\\n` become the file's own line ends."""

    start: int
    end: int
    text: str


class SourceText:
    """A file's `text` with its own line ends, without a byte order mark or a Markdown fence. Raises CardgenError."""

    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        self._name = name
        self._encoding, whole = _decode_exactly(data, name, encoding)
        text = whole.lstrip("\ufeff").rstrip("\x1a")
        start = len(whole) - len(whole.lstrip("\ufeff"))
        if fenced := _FENCED.fullmatch(text):
            start, text = start + len(fenced[1]), fenced[2]
        self.text = text
        self._head, self._tail = whole[:start], whole[start + len(text) :]

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        """The file with these changes, which must not overlap. Those at one place keep their order."""
        ending = found[0] if (found := LINE_END.search(self.text)) else "\n"
        parts, place = [self._head], 0
        for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
            # Some code pages quietly write a look-alike, such as a backslash for a yen sign.
            for letter in dict.fromkeys(text):
                if letter.encode(self._encoding, "replace").decode(self._encoding) != letter:
                    shown = quoted(letter.encode(errors="backslashreplace").decode())
                    raise CardgenError(f"{self._name} is in {self._encoding}, which has no {shown}", _RESAVE)
            parts += [self.text[place:start], LINE_END.sub(ending, text)]
            place = max(place, end)
        return "".join([*parts, self.text[place:], self._tail]).encode(self._encoding)


def _decode_exactly(data: bytes, name: str, named: str | None) -> tuple[str, str]:
    """The encoding that gives the text as cardgen reads it, and from that the same bytes again; and that text."""
    found = decode_text(data)
    read = data.decode(named, "replace") if named else found.text if found else ""
    for encoding in (named, *_ENCODINGS) if named else _ENCODINGS:
        with suppress(UnicodeError):
            text = data.decode(encoding)
            if text.lstrip("\ufeff") == read.lstrip("\ufeff") and text.encode(encoding) == data:
                return encoding, text
    raise CardgenError(f"{name} cannot be saved in its encoding without changing other letters", _RESAVE)
