"""PDF objects that are already written out, added to a ReportLab document."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

from reportlab.pdfbase.pdfdoc import BasicFonts, PDFObject

from cardgen.export.writer.worker import Objects, Parts


class _Written(PDFObject):
    def __init__(self, content: Callable[[], bytes]) -> None:
        self._content = content

    def format(self, document: Any) -> bytes:
        return self._content()


class ObjectTable:
    """An object's content is asked for only when the file is saved."""

    def __init__(self, document: Any, converted: Objects) -> None:
        self._document = document
        self._converted = converted
        self._references: dict[str, bytes] = {}

    def add(self, content: bytes | Callable[[], bytes], name: str | None = None) -> bytes:
        """Answers a reference to the object."""
        written = _Written(content if callable(content) else lambda: content)
        return self._numbered(self._document.Reference(written, name).name)

    def add_form(self, name: str, content: bytes | Callable[[], bytes]) -> bytes:
        """A form that the canvas can place by its name."""
        return self.add(content, self._document.getXObjectName(name))

    def add_fonts(self, fonts: Mapping[str, bytes]) -> bytes:
        """Put fonts, by their resource names, into the dictionary that ReportLab gives each page, and refer to it."""
        self._document.idToObject[BasicFonts].dict.update({name[1:]: self.add(font) for name, font in fonts.items()})
        return self._numbered(BasicFonts)

    def _numbered(self, name: str) -> bytes:
        return b"%d 0 R" % self._document.idToObjectNumberAndVersion[name][0]

    def resolved(self, parts: Parts) -> bytes:
        """Converted syntax, with the objects that it refers to brought into this file."""
        return b"".join([part if isinstance(part, bytes) else self._reference(part) for part in parts])

    def _reference(self, key: str) -> bytes:
        if key not in self._references:
            parts, data = self._converted[key]
            syntax = self.resolved(parts)
            self._references[key] = self.add(syntax if data is None else lambda: stream(syntax, data))
        return self._references[key]


def stream(entries: bytes, data: bytes) -> bytes:
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries, len(data), data)


def packed(entries: bytes, data: bytes) -> bytes:
    return stream(entries + b"/Filter/FlateDecode", zlib.compress(data))
