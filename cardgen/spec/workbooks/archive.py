"""The XML inside a workbook's ZIP file, read as a stream and within limits."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers import expat

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error
from cardgen.spec.tables.budget import Budget

_CHUNK = 64 * 1024
_DEPTH = 100
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def local(element: Element) -> str:
    """An element's name without its namespace, which differs between strict and ordinary XLSX."""
    return element.tag.rpartition("}")[2]


class Archive:
    """Its methods raise Fault."""

    def __init__(self, data: bytes, file: str, budget: Budget) -> None:
        self.file = file
        self._budget = budget
        self._unpacked = 0
        self._tags = 0
        if data.count(b"PK\x01\x02") > limits.WORKBOOK_PARTS:
            raise self._over(f"{limits.WORKBOOK_PARTS:,} parts")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise self.damaged() from None
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def damaged(self) -> Fault:
        hint = "open it in a spreadsheet program, and save it as XLSX or ODS with no password"
        return Fault(error("bad-table", "the file is damaged, or is no XLSX or ODS workbook", hint, Span(self.file)))

    def elements(self, name: str, wanted: Collection[str]) -> Iterator[tuple[Element, Sequence[Element]]]:
        """Each whole element of a wanted name, and its ancestors. Everything else is dropped as it goes by."""
        self._measure(name)
        try:
            yield from self._parse(name, wanted)
        except (ParseError, expat.ExpatError, LookupError, ValueError):
            raise self.damaged() from None

    def _measure(self, name: str) -> None:
        """Unpacking and counting is a hundred times faster than parsing, so a part past a limit is refused at once."""
        part = self._parts.get(name.lower())
        if part is None or part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damaged()
        self._unpacked += part.file_size
        if self._unpacked > limits.WORKBOOK_UNPACKED_BYTES:
            raise self._over(f"{limits.WORKBOOK_UNPACKED_BYTES // limits.MEGABYTE} MB, unpacked")
        self._budget.spend(Span(self.file), size=part.file_size)
        self._tags += sum(chunk.count(b"<") for chunk in self._chunks(name))
        if self._tags > limits.WORKBOOK_TAGS:
            raise self._over(f"{limits.WORKBOOK_TAGS:,} XML tags")

    def _chunks(self, name: str) -> Iterator[bytes]:
        try:
            with self._zip.open(self._parts[name.lower()]) as part:
                while chunk := part.read(_CHUNK):
                    yield chunk
        except _ZIP_ERRORS:
            raise self.damaged() from None

    def _parse(self, name: str, wanted: Collection[str]) -> Iterator[tuple[Element, Sequence[Element]]]:
        parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
        prolog = expat.ParserCreate()
        prolog.StartDoctypeDeclHandler = self._refuse_doctype
        ancestors: list[Element] = []
        kept_at = held = 0
        for chunk in self._chunks(name):
            if not ancestors:
                prolog.Parse(chunk)
            if (held := held + len(chunk)) > limits.TABLE_ROW_BYTES:
                raise self._over(f"{limits.TABLE_ROW_BYTES // limits.MEGABYTE} MB for one row")
            parser.feed(chunk)
            for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                if event == "start":
                    ancestors.append(element)
                    if len(ancestors) > _DEPTH:
                        raise self.damaged()
                    if not kept_at and local(element) in wanted:
                        kept_at = len(ancestors)
                    continue
                ancestors.pop()
                if len(ancestors) < kept_at:
                    kept_at = 0
                    yield element, ancestors
                if not kept_at and ancestors:
                    held = 0
                    del ancestors[-1][:]
        parser.close()

    def _refuse_doctype(self, *_: object) -> None:
        """No workbook has one, and entities could name other files or multiply."""
        raise self.damaged()

    def _over(self, limit: str) -> Fault:
        hint = "copy the table alone into a new workbook, or save it as CSV"
        return Fault(error("over-limit", f"the workbook passes the limit of {limit}", hint, Span(self.file)))
