"""Writes outlines as SVG and DXF, for a cutting machine or a die maker."""

import math
from collections.abc import Iterator, Sequence

from cardgen.model.outline import Outline
from cardgen.render.matrix import number
from cardgen.sheets.geometry import quarter_arcs
from cardgen.sheets.printer import SLACK
from cardgen.units import Size

_SIGNATURE = "Made by cardgen"
_HAIRLINE = 0.025
"""In mm. Laser drivers cut only lines of about a thousandth of an inch, and engrave wider ones."""
_QUARTER_BULGE = math.tan(math.pi / 8)
"""How DXF says that a polyline's side is a quarter of a circle."""


def cut_files(page: Size, outlines: Sequence[Outline]) -> dict[str, bytes]:
    """The files for one page, by their extension."""
    return {"svg": _svg(page, outlines).encode(), "dxf": _dxf(page, outlines).encode()}


def _svg(page: Size, outlines: Sequence[Outline]) -> str:
    import svgwrite

    width, height = (number(side, 4) for side in page)
    drawing = svgwrite.Drawing(size=(f"{width}mm", f"{height}mm"), viewBox=f"0 0 {width} {height}", debug=False)
    for outline in outlines:
        drawing.add(drawing.path(outline.path, fill="none", stroke="#ff0000", stroke_width=_HAIRLINE))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {_SIGNATURE} -->\n{drawing.tostring()}\n'


def _dxf(page: Size, outlines: Sequence[Outline]) -> str:
    """Release 12, which every cutter's software reads. It is in mm, from the paper's bottom left with y upward."""
    tags: list[tuple[int, str | float]] = [(999, _SIGNATURE), (0, "SECTION"), (2, "HEADER")]
    tags += [(9, "$ACADVER"), (1, "AC1009"), (9, "$INSUNITS"), (70, 4), (9, "$MEASUREMENT"), (70, 1)]
    tags += [(9, "$LIMMIN"), (10, 0), (20, 0), (9, "$LIMMAX"), (10, page.width), (20, page.height)]
    tags += [(0, "ENDSEC"), (0, "SECTION"), (2, "ENTITIES")]
    for outline in outlines:
        tags += [(0, "POLYLINE"), (8, "0"), (62, 1), (66, 1), (10, 0), (20, 0), (30, 0), (70, 1)]
        for x, y, bulge in _vertices(outline):
            tags += [(0, "VERTEX"), (8, "0"), (10, x), (20, page.height - y), *[(42, bulge)] * bool(bulge)]
        tags += [(0, "SEQEND"), (8, "0")]
    tags += [(0, "ENDSEC"), (0, "EOF")]
    return "".join(f"{code}\n{value if isinstance(value, str) else number(value, 6)}\n" for code, value in tags)


def _vertices(outline: Outline) -> Iterator[tuple[float, float, float]]:
    """An outline's corners on the page, each with the bulge of the side that it starts."""
    if not outline.radius:
        yield from ((x, y, 0) for x, y in outline.polygon)
        return
    arcs = quarter_arcs(outline.box, outline.radius)
    for (start, _, end), following in zip(arcs, (*arcs[1:], arcs[0]), strict=True):
        yield *start, -_QUARTER_BULGE
        if math.dist(end, following[0]) > SLACK:
            yield *end, 0
