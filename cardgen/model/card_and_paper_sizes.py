"""The sizes that have names, such as poker and A4."""

from collections.abc import Mapping

from cardgen.units import Size, inches

CARD_SIZES: Mapping[str, Size] = {
    "poker": inches(2.5, 3.5),
    "tcg": Size(63, 88),
    "bridge": inches(2.25, 3.5),
    "tarot": inches(2.75, 4.75),
    "mini": inches(1.75, 2.5),
    "square": inches(3.5, 3.5),
    "small-square": inches(2.5, 2.5),
}
PAPERS: Mapping[str, Size] = {
    "a4": Size(210, 297),
    "letter": inches(8.5, 11),
    "a3": Size(297, 420),
    "legal": inches(8.5, 14),
    "tabloid": inches(11, 17),
}
BOARD_SIZES: Mapping[str, Size] = {**CARD_SIZES, **PAPERS, "a5": Size(148, 210), "a6": Size(105, 148)}
"""Those that a board or a page may have."""


def size_name(size: Size, named: Mapping[str, Size]) -> str | None:
    """The name of a size in either orientation, if it has one."""
    for name, known in named.items():
        if all(abs(a - b) < 0.05 for a, b in zip(sorted(size), sorted(known), strict=True)):
            return name
    return None
