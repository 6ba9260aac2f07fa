"""Says how a card differs from its last printed version, like `cost 2 to 4`."""

import re
from collections.abc import Mapping
from itertools import takewhile

from cardgen.diagnostics import quoted, shortened
from cardgen.pipeline.print_record import PrintedDesign
from cardgen.render.face import words_in
from cardgen.render.rendered import Design

ONLY_THE_LOOK = "only its look changed"
_WORD = re.compile(r"\w+")
_MOST_CELLS = 4
_PRINTED_SHARE = 0.6


def what_changed(
    old: PrintedDesign, new: PrintedDesign, design: Design, headers: Mapping[str, str], redrawn: bool
) -> str:
    """How `design`, whose record is `new`, differs from `old`. If it is not `redrawn`, only its count can."""
    count = [f"count {old.copies:,} to {new.copies:,}"] * (old.copies != new.copies)
    if not redrawn:
        return "".join(count)
    if old.cells is None or new.cells is None:
        return "; ".join(["changed since an earlier cardgen recorded it", *count])
    printed = "".join(word for face in (design.front, design.back) if face for word in words_in(face.layers))
    cells = [
        _cell_change(headers.get(key, key), before, after, printed.replace("\xad", "").casefold())
        for key in {**new.cells, **old.cells}
        if (before := old.cells.get(key, "")) != (after := new.cells.get(key, ""))
    ]
    cells[_MOST_CELLS:] = ["and more"] * (len(cells) > _MOST_CELLS)
    return "; ".join([*(cells or ["its look changed" if count else ONLY_THE_LOOK]), *count])


def _cell_change(header: str, before: str, after: str, printed: str) -> str:
    """One cell's change. Of a long text, that is the words that differ, with one more on each side."""
    header, old, new = " ".join(header.split()), before.split(), after.split()
    if len(old) < 2 and len(new) < 2:
        return f"{header} {shortened(before, 40) or 'blank'} to {shortened(after, 40) or 'blank'}"
    # A text that is not on the card may be the designer's private note, and this goes on sheets that testers get.
    words = _WORD.findall(after.replace("\xad", "").casefold())
    if old == new or sum(word in printed for word in words) <= len(words) * _PRINTED_SHARE:
        return f"{header} changed"
    start = _same_words(old, new)
    end = _same_words(old[start:][::-1], new[start:][::-1])
    parts = (
        quoted(" ".join(text[max(start - 1, 0) : len(text) - end + 1])) if text else "blank" for text in (old, new)
    )
    return f"{header} {' to '.join(parts)}"


def _same_words(old: list[str], new: list[str]) -> int:
    """How many words both start with."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))
