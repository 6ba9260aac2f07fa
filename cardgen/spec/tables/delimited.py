"""CSV, TSV and plain text, to lines of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error
from cardgen.spec.tables.header import SAMPLE, Expected
from cardgen.spec.tables.shapes import Line, bounded, trimmed

_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_SEPARATORS = "\t;,|"


def read_delimited(text: str, file: str, suffix: str, expected: Expected) -> list[Line]:
    """The lines that are not blank. The separator is found from the text; the suffix only settles a doubt."""
    if text.count("\n") > limits.TABLE_CELLS:
        message = f"the file passes the limit of {limits.TABLE_CELLS:,} lines"
        raise Fault(error("over-limit", message, "remove the blank lines, or split it", Span(file)))
    lines = text.split("\n")
    if declared := _DECLARED.match(text):
        lines[0] = ""
    separator = declared[1] if declared else _separator(lines, file, suffix, expected)
    if separator is None:
        return bounded(_whole_lines(lines, file, suffix), file)
    return bounded(_split(lines, separator, file), file)


def _whole_lines(lines: list[str], file: str, suffix: str) -> Iterator[Line]:
    if suffix == ".txt":
        return (Line(number, [line.strip()]) for number, line in enumerate(lines, 1) if line.strip())
    return _split(lines, "\0", file)


def _separator(lines: list[str], file: str, suffix: str, expected: Expected) -> str | None:
    """None for a table of one column, whose commas are just text."""
    first = next((line for line in lines if line.strip()), "")
    scores = {}
    for separator in _SEPARATORS:
        sample: list[Line] = []
        with suppress(Fault):
            sample.extend(islice(_split(lines, separator, file, keep_width=True), SAMPLE))
        if score := _score(sample, separator, expected, lone=expected.hits([first.strip('" ')]) > 0):
            scores[separator] = score
    if not scores:
        return None
    best = max(scores, key=lambda separator: scores[separator])
    headed, _, steady, _ = scores[best]
    is_prose = suffix == ".txt" and best != "\t" and not headed and steady < 1
    return None if is_prose or (len(expected.header) == 1 and suffix == ".txt" and best != "\t") else best


def _score(
    sample: Sequence[Line], separator: str, expected: Expected, lone: bool
) -> tuple[int, bool, float, int] | None:
    """How well a separator fits: known headers, tabs, the share of rows of the usual width, and that width."""
    widths = Counter(len(line.cells) for line in sample if len(line.cells) > 1)
    if not widths:
        return None
    headed = max(expected.hits(line.cells) for line in sample if len(line.cells) > 1)
    if lone and headed < 2 and len(sample[0].cells) == 1:
        return None
    width, rows = widths.most_common(1)[0]
    split = widths.total() * 2 > len(sample)
    if not headed and not split and len(sample[0].cells) == 1:
        return None
    return headed, separator == "\t" and split, rows / len(sample), width


def _split(lines: list[str], separator: str, file: str, keep_width: bool = False) -> Iterator[Line]:
    start = 0
    while start < len(lines):
        first = start
        rest = (lines[number] + "\n" for number in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=separator != " ", strict=True)
        try:
            for cells in reader:
                if kept := trimmed(cells):
                    yield Line(start + 1, [cell.strip() for cell in cells] if keep_width else kept)
                start = first + reader.line_num
        except csv.Error:
            if kept := trimmed(_loosely(lines[start], separator, Span(file, start + 1))):
                yield Line(start + 1, kept)
            start += 1


def _loosely(line: str, separator: str, at: Span) -> Iterator[str]:
    """A line that strict CSV refuses, such as one with the cell `"Run!" she said`."""
    if len(line) > csv.field_size_limit():
        message = f"a cell passes the limit of {csv.field_size_limit():,} characters"
        raise Fault(error("over-limit", message, "shorten it", at))
    sign = re.escape(separator)
    cell = re.compile(rf' *"((?:[^"]|"")*)" *(?:{sign}|$)|([^{sign}]*)(?:{sign}|$)')
    for column, match in enumerate(cell.finditer(line), 1):
        text = match[2]
        if text and text.lstrip().startswith('"') and text.count('"') % 2:
            hint = 'end the cell with a quote, and write a quote inside it twice: "a ""big"" dog"'
            message = "a quote opens a cell here, and no quote ends it"
            raise Fault(error("bad-table", message, hint, Span(at.file, at.line, column)))
        yield match[1].replace('""', '"') if text is None else text
