"""Adds PDF objects that are already written out to a ReportLab document.

ReportLab has no public way to do that. Every use of its internals is in this module.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, BinaryIO

from reportlab.pdfbase.pdfdoc import (
    BasicFonts,
    PDFIndirectObject,
    PDFObject,
    PDFPage,
    PDFTrailer,
    PDFZCompress,
    xObjectName,
)
from reportlab.pdfgen.canvas import Canvas
from zlib_ng import zlib_ng

from cardgen.pdf.svg_converter import Objects, Parts


class PdfCanvas(Canvas):
    """A ReportLab canvas whose bytes depend only on what is drawn, and which names no font of its own."""

    _doc: Any
    _code: list[str]
    _formsinuse: list[str]

    def __init__(self) -> None:
        super().__init__("", invariant=1, pageCompression=0, pdfVersion=(1, 7))
        # `pageCompression` would add ASCII85 too, unless a setting is changed that the whole process shares.
        self._doc.defaultStreamFilters = [PDFZCompress]
        self._blends = True

    def write_to(self, file: BinaryIO) -> None:
        """Write the file object by object. ReportLab's own `save` would hold all its pictures in memory at once."""
        if self._code:
            self.showPage()
        doc, offsets = self._doc, list[int]()
        doc.Catalog.Outlines = None
        doc.info.digest(doc.signature)
        trailer = {"Root": doc.Reference(doc.Catalog), "Info": doc.Reference(doc.info), "ID": doc.ID()}
        written = file.write(b"%%PDF-%d.%d\n%%\xe2\xe3\xcf\xd3\n" % doc._pdfVersion)
        # Writing one object may add others.
        while name := doc.numberToId.get(len(offsets) + 1):
            offsets.append(written)
            written += file.write(PDFIndirectObject(name, doc.idToObject[name]).format(doc))
        file.write(b"xref\n0 %d\n0000000000 65535 f \n" % (len(offsets) + 1))
        file.writelines(b"%010d 00000 n \n" % offset for offset in offsets)
        file.write(PDFTrailer(startxref=written, Size=len(offsets) + 1, **trailer).format(doc))

    def mark_as_pdfx(self, condition: str, profile: bytes) -> None:
        """Make it a PDF/X-1a:2003 file for the printing `condition`. `profile` refers to that one's ICC profile."""
        doc, info = self._doc, self._doc.info.format
        # That is PDF 1.4 with no transparency, and has none of the later settings for the print dialog.
        doc._pdfVersion, self._blends, doc.Catalog.ViewerPreferences = (1, 4), False, None
        doc.info.format = lambda document: info(document).replace(b"<<", b"<</GTS_PDFXVersion(PDF/X-1a:2003)", 1)
        name = b"<FEFF%b>" % condition.encode("utf-16-be").hex().encode()
        names = b"/OutputConditionIdentifier(Custom)/OutputCondition%b/Info%b" % (name, name)
        intent = b"%b/DestOutputProfile %b" % (names, profile)
        doc.Catalog.__NoDefault__ = [*doc.Catalog.__NoDefault__, "OutputIntents"]
        doc.Catalog.OutputIntents = _RawObject(lambda: b"[<</Type/OutputIntent/S/GTS_PDFX%b>>]" % intent)

    def showPage(self) -> None:
        """End the page, and have its transparency blended in RGB. A press would otherwise blend in its own inks."""
        super().showPage()
        if self._blends:
            page = self._doc.Pages.pages[-1]
            page.__NoDefault__ = [*PDFPage.__NoDefault__, "Group"]
            page.Group = _RawObject(lambda: b"<</Type/Group/S/Transparency/CS/DeviceRGB>>")

    def add_operators(self, operators: str, forms: Iterable[str]) -> None:
        """Add operators that place these forms."""
        self.addLiteral(operators)
        self._formsinuse += sorted(forms)

    def endForm(self, **more: Any) -> None:
        """ReportLab would fill an empty form with its own test page."""
        self.addLiteral(" ")
        super().endForm(**more)

    def _make_preamble(self) -> None:
        """ReportLab would name Helvetica on each page, and not embed it."""
        self._preamble = ""


class _RawObject(PDFObject):
    """An object whose bytes ReportLab writes as they are."""

    def __init__(self, content: Callable[[], bytes]) -> None:
        self._content = content

    def format(self, document: Any) -> bytes:
        return self._content()


class ObjectTable:
    """The numbered objects of one PDF file.

    Content that is given as a function is asked for only when the file is saved.
    """

    def __init__(self, canvas: PdfCanvas, converted: Objects) -> None:
        self._document = canvas._doc
        self._converted = converted
        self._references: dict[tuple[str, bytes], bytes] = {}

    def add(self, content: bytes | Callable[[], bytes], name: str | None = None) -> bytes:
        """Add an object, and return a reference to it."""
        written = _RawObject(content if callable(content) else lambda: content)
        return self._reference_to(self._document.Reference(written, name).name)

    def add_form(self, name: str, content: bytes | Callable[[], bytes]) -> bytes:
        """Add a form that the canvas can place by its name."""
        return self.add(content, self._document.getXObjectName(name))

    def add_fonts(self, fonts: Mapping[str, bytes]) -> bytes:
        """Put fonts, by their resource names, into the dictionary that ReportLab gives each page, and refer to it."""
        self._document.idToObject[BasicFonts].dict.update({name[1:]: self.add(font) for name, font in fonts.items()})
        return self._reference_to(BasicFonts)

    def _reference_to(self, name: str) -> bytes:
        return b"%d 0 R" % self._document.idToObjectNumberAndVersion[name][0]

    def copy_converted(self, parts: Parts, known: dict[str, bytes]) -> bytes:
        """Join syntax from the SVG converter, copying the objects that it refers to into this file.

        `known` has the references that take the place of placeholders, by key. Those of the copies are added.
        """
        return b"".join([part if isinstance(part, bytes) else self._copy(part, known) for part in parts])

    def _copy(self, key: str, known: dict[str, bytes]) -> bytes:
        if key not in known:
            parts, data = self._converted[key]
            syntax = self.copy_converted(parts, known)
            if (key, syntax) not in self._references:
                self._references[key, syntax] = self.add(syntax if data is None else lambda: stream(syntax, data))
            known[key] = self._references[key, syntax]
        return known[key]


def form_name(name: str) -> str:
    """What operators call the form that was added as `name`."""
    return f"/{xObjectName(name)}"


def stream(entries: bytes, data: bytes) -> bytes:
    """A stream object that holds `data` as it is, with `entries` in its dictionary."""
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries, len(data), data)


def compressed_stream(entries: bytes, data: bytes) -> bytes:
    """A stream object that holds `data` deflated."""
    return stream(entries + b"/Filter/FlateDecode", zlib_ng.compress(data))
