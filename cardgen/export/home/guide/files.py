"""The guide's table of files, its printer settings and its ruler."""

from collections.abc import Sequence

from cardgen.diagnostics import counted
from cardgen.export.home.guide.flow import BODY, SMALL, Flow
from cardgen.export.home.pen import GRAY, INK, RULE, Pen, Type
from cardgen.export.job import Written
from cardgen.sheets.plane import between, segment
from cardgen.sheets.printer import Printer
from cardgen.units import MM_PER_INCH, Rect

_COLUMNS = (("FILE", 0.27), ("WHAT", 0.24), ("SHEETS", 0.11), ("HOW", 0.38))
_CELL = Type(9.5)
_HEAD = Type(7.5, 700, GRAY, spacing=0.08)
_PADDING = 1.3
_RULER_MM = 100
_RULER_INCHES = 4


def draw_files(flow: Flow, printer: Printer, files: Sequence[Written], extra: Sequence[Written]) -> None:
    """`extra` files stand in for others, so their sheets are no part of the total."""
    flow.paragraph(
        f"Print on **{printer.paper_name}** at **100%** (“Actual size”, never “Fit to page”). Card stock of 200 to "
        "300 g/m² makes the best cards; plain paper will do if you sleeve them.",
        0,
        "Print",
    )
    _draw_row(flow, [heading for heading, _ in _COLUMNS], [_HEAD] * 4, gap=2)
    bold = _CELL._replace(weight=600)
    for file in *files, *extra:
        sheets = "" if file.sheets is None else f"{file.sheets:,}" if file in files else f"({file.sheets:,})"
        _draw_row(flow, [file.name, file.contents, sheets, file.how], [bold, _CELL, bold, _CELL])
    total = sum(file.sheets or 0 for file in files)
    flow.paragraph(f"In all, **{counted(total, 'sheet')}**. {_remarks(printer)}", 2)
    box = flow.take(17, 6)
    ruler = box._replace(width=_RULER_INCHES * MM_PER_INCH)
    _draw_ruler(flow.pen, ruler)
    check = (
        f"**Check the scale first.** Print this page and measure: the ruler must be {_RULER_MM} mm along the top and "
        f"{_RULER_INCHES} in along the foot."
    )
    flow.pen.text(check, between(ruler.right + 8, box.y, box.right, box.bottom), BODY._replace(size=10, smallest=6))


def _remarks(printer: Printer) -> str:
    remarks = f"Your printer must reach to {printer.margin:g} mm from the paper's edge."
    if printer.moves_backs:
        right, down = printer.back_offset
        moves = [f"{abs(right):g} mm {'right' if right > 0 else 'left'}"] * bool(right)
        moves += [f"{abs(down):g} mm {'down' if down > 0 else 'up'}"] * bool(down)
        remarks += f" The backs are moved **{' and '.join(moves)}** to suit one printer."
    return remarks


def _draw_row(flow: Flow, cells: Sequence[str], types: Sequence[Type], gap: float = 0) -> None:
    pen, widths = flow.pen, [share * flow.width for _, share in _COLUMNS]
    blocks = [pen.measure(cell, width - 3, type) for cell, width, type in zip(cells, widths, types, strict=True)]
    box = flow.take(max(block.height for block in blocks) + 2 * _PADDING, gap)
    for index, block in enumerate(blocks):
        pen.put(block, box.x + sum(widths[:index]), box.y + _PADDING, widths[index])
    pen.lines([segment(box.x, box.bottom, box.right, box.bottom)], INK if gap else RULE)


def _draw_ruler(pen: Pen, box: Rect) -> None:
    ticks = [segment(box.x, box.y, box.x + _RULER_MM, box.y), segment(box.x, box.bottom, box.right, box.bottom)]
    for mm in range(_RULER_MM + 1):
        ticks.append(segment(box.x + mm, box.y, box.x + mm, box.y + (1.6 if mm % 5 else 2.6 if mm % 10 else 4)))
    for eighth in range(_RULER_INCHES * 8 + 1):
        x, length = box.x + eighth * MM_PER_INCH / 8, 1.6 if eighth % 4 else 2.6 if eighth % 8 else 4
        ticks.append(segment(x, box.bottom, x, box.bottom - length))
    pen.lines(ticks, INK, 0.15)
    scales = (
        (range(0, _RULER_MM + 1, 10), 1.0, "mm", box.y + 4.3),
        (range(_RULER_INCHES + 1), MM_PER_INCH, "in", box.bottom - 8),
    )
    for numbers, step, unit, y in scales:
        for number in numbers:
            words = f"{number} {unit}" if number == numbers[-1] else str(number)
            pen.text(words, Rect(box.x + number * step - 6, y, 12, 3.7), SMALL._replace(size=7), "center")
