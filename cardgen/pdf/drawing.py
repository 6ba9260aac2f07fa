"""Draws lines, shapes and fitted text on a document's page. Lengths are in mm, and font sizes in points."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from cardgen.model.outline import Outline
from cardgen.pdf.document import Document, outline_path
from cardgen.render.text.fonts import DEFAULT_FAMILY
from cardgen.render.text.line_breaking import Align, ParagraphStyle, TextBlock
from cardgen.render.text.markup import MarkupReader
from cardgen.render.text.style import Paint, Style, StyledText
from cardgen.sheets.geometry import Segment, centered
from cardgen.svg.matrix import translation
from cardgen.svg.values import RGB
from cardgen.units import MM_PER_POINT, Point, Rect, Size

if TYPE_CHECKING:
    from reportlab.pdfgen.pathobject import PDFPathObject

BLACK: RGB = (0, 0, 0)
WHITE: RGB = (255, 255, 255)
INK: RGB = (24, 27, 38)
GRAY: RGB = (92, 98, 112)
RULE: RGB = (205, 209, 218)
PALE: RGB = (242, 243, 247)
ACCENT: RGB = (216, 67, 21)
DISPLAY_FAMILY = "Bungee"

FOLD_DASH = (2.0, 1.5)
_SHRINK_STEPS = 8


class TextStyle(NamedTuple):
    """How a page's own text looks.

    With `smallest`, it may shrink to that size to fit its box. With `markup`, `**` marks bold.
    """

    size: float
    weight: int = 400
    color: RGB = INK
    family: str = DEFAULT_FAMILY
    smallest: float | None = None
    leading: float = 1.25
    spacing: float = 0.0
    markup: bool = False

    @property
    def paragraphs(self) -> ParagraphStyle:
        return ParagraphStyle(self.leading)

    def styled(self, text: str) -> list[StyledText]:
        base = Style(self.family, self.weight, paint=Paint.solid(self.color), spacing=self.spacing)
        return MarkupReader().read(text, base) if self.markup else [StyledText(text, base)]


class PageDrawer:
    """Draws on the current page of `doc`."""

    def __init__(self, doc: Document) -> None:
        self.doc = doc

    @contextmanager
    def saved(self) -> Iterator[None]:
        """Undo the block's changes to colors, clipping and transforms when it ends."""
        self.doc.canvas.saveState()
        yield
        self.doc.canvas.restoreState()

    @contextmanager
    def turned(self, about: Point, degrees: float) -> Iterator[None]:
        """Turn what the block draws clockwise about a point."""
        canvas = self.doc.canvas
        with self.saved():
            canvas.translate(*about)
            canvas.rotate(degrees)
            canvas.translate(-about[0], -about[1])
            yield

    @contextmanager
    def upright(self, box: Rect, turn: int) -> Iterator[Rect]:
        """Yield an upright rectangle to draw in, which lands on `box` when turned by `turn`, a multiple of 90."""
        with self.turned(box.center, turn) if turn else nullcontext():
            yield centered(Size(box.height, box.width), box) if turn % 180 else box

    @contextmanager
    def mapped(self, source: Rect, target: Rect, detail: float | None = None) -> Iterator[float]:
        """Scale what the block draws on `source` onto `target`, which has its proportions. Yields the scale.

        Pictures keep that share of their resolution, or else `detail`.
        """
        canvas, scale, before = self.doc.canvas, target.width / source.width, self.doc.detail
        with self.saved():
            canvas.transform(scale, 0, 0, scale, target.x - source.x * scale, target.y - source.y * scale)
            self.doc.detail *= detail or scale
            yield scale
            self.doc.detail = before

    @contextmanager
    def clipped(self, box: Rect, radius: float = 0) -> Iterator[None]:
        with self.saved():
            self.doc.canvas.clipPath(self._rounded(box, radius), stroke=0, fill=0)
            yield

    @contextmanager
    def clipped_to_polygon(self, points: Sequence[Point]) -> Iterator[None]:
        first, *rest = (f"{x:.3f} {y:.3f}" for x, y in points)
        self.doc.canvas.addLiteral(f"q {first} m {' l '.join(rest)} l W n")
        yield
        self.doc.canvas.addLiteral("Q")

    def fill(self, outline: Outline, color: RGB) -> None:
        paint = "{:.4g} {:.4g} {:.4g} rg".format(*_fractions(color))
        self.doc.canvas.addLiteral(f"q {paint} {outline_path(outline)} f Q")

    def trace(self, outline: Outline, right: float, down: float, color: RGB, width: float) -> None:
        """Draw a line along an outline that is moved `right` and `down`."""
        pen = "{:.4g} {:.4g} {:.4g} RG {:.4g} w 1 j".format(*_fractions(color), width)
        self.doc.canvas.addLiteral(f"q {translation(right, down)} cm {pen} {outline_path(outline)} S Q")

    def lines(
        self, segments: Iterable[Segment], color: RGB = BLACK, width: float = 0.2, dash: Sequence[float] = ()
    ) -> None:
        canvas = self.doc.canvas
        with self.saved():
            canvas.setStrokeColorRGB(*_fractions(color))
            canvas.setLineWidth(width)
            if dash:
                canvas.setDash(list(dash))
            canvas.lines([(*start, *end) for start, end in segments])

    def box(
        self, box: Rect, fill: RGB | None = None, edge: RGB | None = None, width: float = 0.25, radius: float = 0
    ) -> None:
        self._paint(self._rounded(box, radius), fill, edge, width)

    def polygon(self, points: Sequence[Point], fill: RGB | None, edge: RGB | None = None, width: float = 0.25) -> None:
        path = self.doc.canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        path.close()
        self._paint(path, fill, edge, width)

    def measure(self, text: str, width: float, style: TextStyle) -> TextBlock:
        """Wrap text to `width` at its full size, without drawing it."""
        return self.doc.typesetter.block(style.styled(text), style.size * MM_PER_POINT, width, style.paragraphs)

    def put(self, block: TextBlock, x: float, y: float, width: float, align: Align = "left") -> None:
        """Draw text that `measure` wrapped, from its top-left corner."""
        self.doc.write(block.place(x, y, width, align)[0])

    def text(self, text: str, box: Rect, style: TextStyle, align: Align = "left", down: float = 0.5) -> None:
        """Draw text that stays in its box: it shrinks, and then ends in an ellipsis.

        `down` is the share of the spare height that lies above it.
        """
        smallest = style.smallest or style.size
        steps = _SHRINK_STEPS if style.smallest else 0
        sizes = [style.size * (smallest / style.size) ** (step / _SHRINK_STEPS) for step in range(steps + 1)]
        block = self.doc.typesetter.fit(
            style.styled(text), [size * MM_PER_POINT for size in sizes], box.width, box.height, style.paragraphs
        )
        if not block.fits(box.width, box.height):
            broken = self.measure(text, box.width, style._replace(size=smallest))
            block, _ = self.doc.typesetter.cut(broken, box.width, box.height)
        self.put(block, box.x, box.y + (box.height - block.height) * down, box.width, align)

    def centered_line(self, text: str, baseline: Point, style: TextStyle) -> None:
        """Draw one line of any length, with the middle of its baseline at that point."""
        block = self.doc.typesetter.block(style.styled(" ".join(text.split())), style.size * MM_PER_POINT)
        runs, _ = block.place(0, -block.lines[0].baseline * block.size, 0, "center")
        if runs:
            self.doc.canvas.addLiteral(f"q {translation(*baseline)} cm")
            self.doc.write(runs)
            self.doc.canvas.addLiteral("Q")

    def _rounded(self, box: Rect, radius: float) -> "PDFPathObject":
        path: PDFPathObject = self.doc.canvas.beginPath()
        if radius:
            path.roundRect(*box, radius)
        else:
            path.rect(*box)
        return path

    def _paint(self, path: "PDFPathObject", fill: RGB | None, edge: RGB | None, width: float) -> None:
        canvas = self.doc.canvas
        with self.saved():
            if fill:
                canvas.setFillColorRGB(*_fractions(fill))
            if edge:
                canvas.setStrokeColorRGB(*_fractions(edge))
                canvas.setLineWidth(width)
                canvas.setLineJoin(1)
            canvas.drawPath(path, stroke=int(bool(edge)), fill=int(bool(fill)))


def _fractions(color: RGB) -> tuple[float, float, float]:
    return color[0] / 255, color[1] / 255, color[2] / 255
