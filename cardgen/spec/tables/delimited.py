"""CSV, TSV and plain text, to lines of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import Fault, Span, counted, error, warning
from cardgen.spec.report import Report
from cardgen.spec.tables.header import SAMPLE, Expected
from cardgen.spec.tables.shapes import Line, bounded

_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\0"


class _Fit(NamedTuple):
    """How well a separator fits, the weightiest sign first."""

    header_hits: int
    is_tab: bool
    steadiness: float
    is_tight: bool
    """Whether it ever stands with no space after it, as it would not in a sentence."""
    width: int


def read_delimited(text: str, file: str, expected: Expected, report: Report) -> list[Line]:
    """The lines that are not blank. The separator is found from the text, whatever the file is called."""
    if text.count("\n") > limits.TABLE_LINES:
        message = f"the file passes the limit of {limits.TABLE_LINES:,} lines"
        raise Fault(error("over-limit", message, "remove the blank lines, or split it", Span(file)))
    lines = text.split("\n")
    if declared := _DECLARED.match(text):
        lines[0] = ""
    top = list(islice((line for line in lines if line.strip(_SEPARATORS + " ")), SAMPLE * 20))
    if not top:
        return []
    separator = declared[1] if declared else _separator(top, file, expected)
    if separator == _NO_SEPARATOR and is_plain_text(file):
        return bounded((Line(number, [line]) for number, line in enumerate(lines, 1)), file)
    return bounded(_split(lines, separator, file, report), file)


def is_plain_text(file: str) -> bool:
    return file.lower().endswith(".txt")


def _separator(top: list[str], file: str, expected: Expected) -> str:
    fits = {}
    fallback = _NO_SEPARATOR
    for separator in _SEPARATORS:
        sample: list[list[str]] = []
        if any(separator in line for line in top):
            with suppress(Fault):
                rows = (line.cells for line in _split(top, separator, file, Report()) if any(line.cells))
                sample.extend(islice(rows, SAMPLE))
            if not sample and not is_plain_text(file):
                fallback = separator  # The first line is broken, and reading it with this says how.
        is_tight = any(re.search(rf"{re.escape(separator)}[^ ]", line) for line in top[:SAMPLE])
        fit = _fit(sample, separator, is_tight, expected)
        if fit and not (is_plain_text(file) and _is_prose(fit, expected)):
            fits[separator] = fit
    return max(fits, key=lambda separator: fits[separator], default=fallback)


def _is_prose(fit: _Fit, expected: Expected) -> bool:
    """In a .txt file, commas are most often those of sentences."""
    if fit.is_tab or len(expected.header) > 1:
        return False
    return bool(expected.header) or not (fit.header_hits >= 3 or (fit.is_tight and fit.steadiness > 0.5))


def _fit(sample: Sequence[list[str]], separator: str, is_tight: bool, expected: Expected) -> _Fit | None:
    split = [cells for cells in sample if len(cells) > 1]
    if not split:
        return None
    hits = max(map(expected.hits, split))
    most = len(split) * 2 > len(sample)
    # Below a first line of one cell, separators that are rare or have spaces after them are just text.
    if len(sample[0]) == 1 and hits < 2 + bool(expected.hits(sample[0])) and not (most and is_tight):
        return None
    width, rows = Counter(map(len, split)).most_common(1)[0]
    return _Fit(hits, separator == "\t" and most, rows / len(sample), is_tight, width)


def _split(lines: list[str], separator: str, file: str, report: Report) -> Iterator[Line]:
    start = 0

    def feed(first: int) -> Iterator[str]:
        held = 0
        for place in range(first, len(lines)):
            held = len(lines[place]) + (held if place > start else 0)
            if held > limits.TABLE_ROW_BYTES:
                message = f"this row passes the limit of {limits.TABLE_ROW_BYTES // limits.MEGABYTE} MB"
                raise Fault(error("over-limit", message, "shorten it", Span(file, start + 1)))
            yield lines[place] + "\n"

    while start < len(lines):
        first = start
        reader = csv.reader(feed(first), delimiter=separator, skipinitialspace=separator != " ", strict=True)
        try:
            for cells in reader:
                end = first + reader.line_num
                if end > start + 1:
                    _check_swallowed(lines[start:end], len(cells), separator, Span(file, start + 1), report)
                yield Line(start + 1, cells)
                start = end
        except csv.Error:
            yield Line(start + 1, list(_loosely(lines[start], separator, Span(file, start + 1))))
            start += 1


def _check_swallowed(lines: list[str], width: int, separator: str, at: Span, report: Report) -> None:
    """Two stray quotes, such as ditto marks, make one valid cell of all the rows between them."""
    if width > 1 and all(line.count(separator) == width - 1 and f"{separator} " not in line for line in lines):
        message = (
            f"a quote here takes {counted(len(lines) - 1, 'more line')} into one cell, though each looks like a row"
        )
        hint = 'if they are rows, remove the stray quotes, or write a quote as "" inside a quoted cell'
        report.add(warning("unclear-row", message, hint, at))


def _loosely(line: str, separator: str, at: Span) -> Iterator[str]:
    """A line that strict CSV refuses, such as one with the cell `"Run!" she said`."""
    if len(line) > csv.field_size_limit():
        message = f"a cell passes the limit of {csv.field_size_limit():,} characters"
        raise Fault(error("over-limit", message, "shorten it", at))
    sign = re.escape(separator)
    cell = re.compile(rf'{sign}(?: *"((?:[^"]|"")*)" *(?={sign}|$)|([^{sign}]*))')
    for column, match in enumerate(cell.finditer(separator + line), 1):
        text = match[2]
        if text and text.lstrip().startswith('"') and text.count('"') % 2:
            hint = 'end the cell with a quote, and write a quote inside it twice: "a ""big"" dog"'
            message = "a quote opens a cell here, and no quote ends it"
            raise Fault(error("bad-table", message, hint, Span(at.file, at.line, column)))
        yield match[1].replace('""', '"') if text is None else text
