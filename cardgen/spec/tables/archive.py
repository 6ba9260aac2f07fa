"""Reads the XML files inside a workbook's ZIP archive, a piece at a time and within the size limits."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers import expat

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error
from cardgen.spec.tables.row_types import TableBudget

_CHUNK = 64 * 1024
_DEPTH = 100
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class Archive:
    """The ZIP archive of an XLSX or ODS file. Its methods raise Fault if it is damaged or passes a limit."""

    def __init__(self, data: bytes, file: str, budget: TableBudget) -> None:
        self.file = file
        self._budget = budget
        self._unpacked = 0
        self._tags = 0
        if data.count(b"PK\x01\x02") > limits.WORKBOOK_PARTS:
            raise self._over_limit(f"{limits.WORKBOOK_PARTS:,} parts")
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
        self._check_size(name)
        try:
            yield from self._parse(name, wanted)
        except (ParseError, expat.ExpatError, LookupError, ValueError):
            raise self.damaged() from None

    def _check_size(self, name: str) -> None:
        """Refuse a part that passes a limit. Unpacking and counting is a hundred times faster than parsing it."""
        part = self._parts.get(name.lower())
        if part is None or part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damaged()
        self._unpacked += part.file_size
        if self._unpacked > limits.WORKBOOK_UNPACKED_BYTES:
            raise self._over_limit(f"{limits.WORKBOOK_UNPACKED_BYTES // limits.MEGABYTE} MB, unpacked")
        self._budget.spend(Span(self.file), size=part.file_size)
        self._tags += sum(chunk.count(b"<") for chunk in self._chunks(name))
        if self._tags > limits.WORKBOOK_TAGS:
            raise self._over_limit(f"{limits.WORKBOOK_TAGS:,} XML tags")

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
        wanted_depth = row_bytes = 0
        for chunk in self._chunks(name):
            if not ancestors:
                prolog.Parse(chunk)
            if (row_bytes := row_bytes + len(chunk)) > limits.TABLE_ROW_BYTES:
                raise self._over_limit(f"{limits.TABLE_ROW_BYTES // limits.MEGABYTE} MB for one row")
            parser.feed(chunk)
            for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                if event == "start":
                    ancestors.append(element)
                    if len(ancestors) > _DEPTH:
                        raise self.damaged()
                    if not wanted_depth and local_name(element) in wanted:
                        wanted_depth = len(ancestors)
                    continue
                ancestors.pop()
                if len(ancestors) < wanted_depth:
                    wanted_depth = 0
                    yield element, ancestors
                if not wanted_depth and ancestors:
                    row_bytes = 0
                    del ancestors[-1][:]
        parser.close()

    def _refuse_doctype(self, *_: object) -> None:
        """Refuse a DOCTYPE: no workbook has one, and its entities could name other files or multiply."""
        raise self.damaged()

    def _over_limit(self, limit: str) -> Fault:
        hint = "copy the table alone into a new workbook, or save it as CSV"
        return Fault(error("over-limit", f"the workbook passes the limit of {limit}", hint, Span(self.file)))


def local_name(element: Element) -> str:
    """An element's name without its namespace, which differs between strict and ordinary XLSX."""
    return element.tag.rpartition("}")[2]
