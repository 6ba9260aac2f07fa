"""Splits CSV, TSV and plain text into rows of cells, and finds which separator the text uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import DiagnosticCollector, Fault, Span, counted, error, warning
from cardgen.spec.tables.header import SAMPLE, HeaderHints
from cardgen.spec.tables.row_types import RawRow, trim_rows

_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\0"


class _SeparatorFit(NamedTuple):
    """How well a separator fits the text. Fits compare as tuples, so the most important field comes first."""

    header_score: int
    is_tab: bool
    steadiness: float
    """The share of the rows that have the usual number of cells."""
    is_tight: bool
    """Whether it ever stands with no space after it, as it would not in a sentence."""
    width: int


def read_delimited(text: str, file: str, hints: HeaderHints, collector: DiagnosticCollector) -> list[RawRow]:
    """The lines that are not blank. The separator is found from the text, whatever the file is called."""
    if text.count("\n") > limits.TABLE_LINES:
        message = f"the file passes the limit of {limits.TABLE_LINES:,} lines"
        raise Fault(error("over-limit", message, "remove the blank lines, or split it", Span(file)))
    lines = text.split("\n")
    if _DECLARED.match(text):
        lines[0] = ""
    if not _top_lines(lines):
        return []
    separator = separator_of(text, file, hints) or _NO_SEPARATOR
    if separator == _NO_SEPARATOR and is_plain_text(file):
        return trim_rows((RawRow(number, [line]) for number, line in enumerate(lines, 1)), file)
    return trim_rows(_split_rows(lines, separator, file, collector), file)


def separator_of(text: str, file: str, hints: HeaderHints) -> str | None:
    """The separator that the text declares or uses. None if each line is one cell."""
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else _find_separator(_top_lines(text.split("\n")), file, hints)
    return None if separator == _NO_SEPARATOR else separator


def is_plain_text(file: str) -> bool:
    return file.lower().endswith(".txt")


def _top_lines(lines: list[str]) -> list[str]:
    return list(islice((line for line in lines if line.strip(_SEPARATORS + " ")), SAMPLE * 20))


def _find_separator(top: list[str], file: str, hints: HeaderHints) -> str:
    fits = {}
    fallback = _NO_SEPARATOR
    for separator in _SEPARATORS:
        sample: list[list[str]] = []
        if any(separator in line for line in top):
            with suppress(Fault):
                rows = (
                    line.cells for line in _split_rows(top, separator, file, DiagnosticCollector()) if any(line.cells)
                )
                sample.extend(islice(rows, SAMPLE))
            if not sample and not is_plain_text(file):
                fallback = separator  # The first line is broken, and reading it with this says how.
        is_tight = any(re.search(rf"{re.escape(separator)}[^ ]", line) for line in top[:SAMPLE])
        fit = _measure_fit(sample, separator, is_tight, hints)
        if fit and not (is_plain_text(file) and _is_prose(fit, hints)):
            fits[separator] = fit
    return max(fits, key=lambda separator: fits[separator], default=fallback)


def _is_prose(fit: _SeparatorFit, hints: HeaderHints) -> bool:
    """Whether the separators in a .txt file are just the punctuation of sentences, as they most often are."""
    if fit.is_tab or len(hints.header) > 1:
        return False
    return bool(hints.header) or not (fit.header_score >= 3 or (fit.is_tight and fit.steadiness > 0.5))


def _measure_fit(
    sample: Sequence[list[str]], separator: str, is_tight: bool, hints: HeaderHints
) -> _SeparatorFit | None:
    split = [cells for cells in sample if len(cells) > 1]
    if not split:
        return None
    score = max(map(hints.score, split))
    most = len(split) * 2 > len(sample)
    # Below a first line of one cell, separators that are rare or have spaces after them are just text.
    if len(sample[0]) == 1 and score < 2 + bool(hints.score(sample[0])) and not (most and is_tight):
        return None
    width, rows = Counter(map(len, split)).most_common(1)[0]
    return _SeparatorFit(score, separator == "\t" and most, rows / len(sample), is_tight, width)


def _split_rows(lines: list[str], separator: str, file: str, collector: DiagnosticCollector) -> Iterator[RawRow]:
    start = 0

    def feed(first: int) -> Iterator[str]:
        row_length = 0
        for place in range(first, len(lines)):
            row_length = len(lines[place]) + (row_length if place > start else 0)
            if row_length > limits.TABLE_ROW_BYTES:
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
                    _check_stray_quotes(lines[start:end], len(cells), separator, Span(file, start + 1), collector)
                yield RawRow(start + 1, cells, len(cells))
                start = end
        except csv.Error:
            yield RawRow(start + 1, list(_split_loosely(lines[start], separator, Span(file, start + 1))))
            start += 1


def _check_stray_quotes(lines: list[str], width: int, separator: str, at: Span, collector: DiagnosticCollector) -> None:
    """Warn if two stray quotes, such as ditto marks, make one valid cell of all the rows between them."""
    if width > 1 and all(line.count(separator) == width - 1 and f"{separator} " not in line for line in lines):
        message = (
            f"a quote here takes {counted(len(lines) - 1, 'more line')} into one cell, though each looks like a row"
        )
        hint = 'if they are rows, remove the stray quotes, or write a quote as "" inside a quoted cell'
        collector.add(warning("unclear-row", message, hint, at))


def _split_loosely(line: str, separator: str, at: Span) -> Iterator[str]:
    """The cells of a line that strict CSV refuses, such as one with the cell `"Run!" she said`."""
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
