"""Diagnostics and tables, as text for the terminal and as JSON."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace

from cardgen.diagnostics import Diagnostic, counted, listed

# Control characters, and the marks that reorder a line, let a stranger's card name rewrite the screen.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ALIKE_IN_FULL = 10


def printable(text: str) -> str:
    """Text with each character that a terminal would obey written out, like `\\x1b`."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def diagnostics_json(diagnostics: Iterable[Diagnostic]) -> dict[str, object]:
    return {"format": 1, "diagnostics": [asdict(found) for found in diagnostics]}


def diagnostic_lines(diagnostics: Iterable[Diagnostic]) -> Iterator[str]:
    """Each problem in order. Past the first few of one kind in one file, the rest share a line."""
    everything = list(diagnostics)
    alike = defaultdict(list)
    for found in everything:
        alike[found.code, found.file].append(found)
    seen: Counter[tuple[str, str | None]] = Counter()
    for found in everything:
        kind = found.code, found.file
        seen[kind] += 1
        # A line that stood for just one more problem would save nothing.
        if seen[kind] <= _ALIKE_IN_FULL or len(alike[kind]) == _ALIKE_IN_FULL + 1:
            yield str(_on_one_line(found))
        elif seen[kind] == _ALIKE_IN_FULL + 1:
            yield _summary_line(alike[kind][_ALIKE_IN_FULL:])


def problem_count(diagnostics: Iterable[Diagnostic]) -> str:
    """How many problems there are, like `2 errors and 1 warning`."""
    counts = Counter(found.severity for found in diagnostics)
    return listed([counted(number, severity) for severity, number in sorted(counts.items())]) or "no problems"


def table(rows: Sequence[Sequence[str]], indent: str = "  ") -> str:
    """Rows with their columns lined up. A column that is empty throughout is left out."""
    cells = [[printable(" ".join(cell.split("\n"))) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    padded = (
        [cell + " " * (most - _width(cell)) for cell, most in zip(row, widths, strict=True) if most] for row in cells
    )
    return "\n".join((indent + "  ".join(row)).rstrip() for row in padded)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char))


def _on_one_line(found: Diagnostic) -> Diagnostic:
    """Without line breaks, so that a user's text cannot pass for the start of another diagnostic."""
    file = found.file and found.file.replace("\n", "\\n")
    return replace(found, message=found.message.replace("\n", " "), hint=found.hint.replace("\n", " "), file=file)


def _summary_line(rest: Sequence[Diagnostic]) -> str:
    first = _on_one_line(rest[0])
    lines = [str(line) for line in sorted({found.line for found in rest if found.line})]
    where = f", on {'line' if len(lines) == 1 else 'lines'} {listed(lines, most=20)}" if lines else ""
    message = f"{len(rest):,} more like this{where}"
    return str(replace(first, line=None, message=message, hint="cardgen validate --json lists every one"))
