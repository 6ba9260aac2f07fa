"""Takes the drawings out of a PDF file that typst wrote.

It reads typst's own plain PDF, and no other: a library that reads any takes longer to import than the conversion takes.
"""

import hashlib
import re
import zlib

Parts = tuple[bytes | str, ...]
"""PDF syntax, in which a `str` is the key of another object."""
Objects = dict[str, tuple[Parts, bytes | None]]
"""Each object's syntax and stream, by a digest of both, so that equal objects are one. A stand-in's key is its text."""
Converted = tuple[list[tuple[Parts, bytes]], Objects]
"""The entries and content of a form for each SVG, and the objects that they use."""

STAND_IN = "stand-in "
"""Starts the pixels of a picture, one row high, whose place another object will take."""

_REFERENCE = re.compile(rb"(\d+) 0 R")
_NOT_COPIED = re.compile(rb"/Length \d+|/ProcSet\[[^]]*]")


def read_forms(pdf: bytes) -> Converted:
    """Each page as a form."""
    reader, forms = _TypstPdf(pdf), []
    for page in reader.pages():
        entries, content = reader.read(int(_after(rb"/Contents (\d+)", page)))
        forms.append((reader.parts(_after(rb"(/Resources \d+ 0 R)", page) + entries), content or b""))
    return forms, reader.objects


class _TypstPdf:
    """Collects the `objects` that pages refer to. Streams stay packed."""

    def __init__(self, pdf: bytes) -> None:
        table = int(pdf[pdf.rindex(b"startxref") :].split()[1])
        starts = [int(it) for it in re.findall(rb"(\d{10}) 00000 n", pdf[table:])]
        ends = dict(zip(sorted(starts), [*sorted(starts)[1:], table], strict=True))
        self._bodies = [b"", *(pdf[pdf.index(b"obj", start) + 3 : ends[start]].strip()[:-6] for start in starts)]
        self._keys: dict[int, str] = {}
        self.objects: Objects = {}

    def pages(self) -> list[bytes]:
        tree = next(body for body in self._bodies if body.startswith(b"<</Type/Pages"))
        return [self._bodies[int(number)] for number in _REFERENCE.findall(tree)]

    def read(self, number: int) -> tuple[bytes, bytes | None]:
        """An object's syntax, or a stream's entries and data."""
        syntax, found, rest = self._bodies[number].partition(b">>\nstream\n")
        stream = rest[: int(_after(rb"/Length (\d+)", syntax))] if found else None
        return _NOT_COPIED.sub(b"", syntax[2:] if found else syntax).strip(), stream

    def parts(self, syntax: bytes) -> Parts:
        return tuple(self._key(int(it)) if at % 2 else it for at, it in enumerate(_REFERENCE.split(syntax)))

    def _key(self, number: int) -> str:
        if number not in self._keys:
            syntax, stream = self.read(number)
            parts = self.parts(_with_tiles_in_place(syntax) if b"/XStep" in syntax else syntax)
            key = hashlib.sha256(repr(parts).encode() + (stream or b"")).hexdigest()[:24]
            if stream and b"/Height 1/" in syntax and b"/FlateDecode" in syntax:
                text = zlib.decompress(stream).decode("latin-1")
                key = text if text.startswith(STAND_IN) else key
            self._keys[number], self.objects[key] = key, (parts, stream)
        return self._keys[number]


def _after(pattern: bytes, syntax: bytes) -> bytes:
    found: list[bytes] = re.findall(pattern, syntax)
    return found[0]


def _with_tiles_in_place(pattern: bytes) -> bytes:
    """Move the edge of a pattern's tile by a millionth.

    PDFium rounds the step of a pattern whose tiles meet exactly to whole pixels, and so they drift.
    """
    left, top, right, _ = _after(rb"/BBox\[([^]]*)", pattern).split()
    moved = float(left) + max((float(right) - float(left)) / 1e6, 1e-7)
    return pattern.replace(b"/BBox[%b %b" % (left, top), b"/BBox[%.9f %b" % (moved, top))
