"""Lines, shapes and fitted words on a document's page, in mm. Type sizes are points."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from cardgen.export.document import Document
from cardgen.render.type.fontbook import DEFAULT_FAMILY
from cardgen.render.type.lines import Align, Block
from cardgen.render.type.markup import parse_markup
from cardgen.render.type.style import RGB, Paint, Piece, Style
from cardgen.sheets.plane import Point, Segment, center, centered
from cardgen.units import MM_PER_POINT, Rect, Size

if TYPE_CHECKING:
    from reportlab.pdfgen.pathobject import PDFPathObject

BLACK: RGB = (0, 0, 0)
WHITE: RGB = (255, 255, 255)
INK: RGB = (24, 27, 38)
GRAY: RGB = (92, 98, 112)
RULE: RGB = (205, 209, 218)
PALE: RGB = (242, 243, 247)
ACCENT: RGB = (216, 67, 21)
DISPLAY = "Bungee"

FOLD = (2.0, 1.5)
_MARK_WIDTH = 0.18
_HALO_WIDTH = 0.7
_SHRINK_STEPS = 8


class Type(NamedTuple):
    """Text shrinks as far as `smallest` to fit its box. With `markup`, `**` marks bold."""

    size: float
    weight: int = 400
    color: RGB = INK
    family: str = DEFAULT_FAMILY
    smallest: float | None = None
    leading: float = 1.25
    spacing: float = 0.0
    markup: bool = False

    def pieces(self, text: str) -> list[Piece]:
        style = Style(self.family, self.weight, paint=Paint.solid(self.color), spacing=self.spacing)
        return parse_markup(text, style) if self.markup else [Piece(text, style)]


class Pen:
    def __init__(self, doc: Document) -> None:
        self.doc = doc

    @contextmanager
    def saved(self) -> Iterator[None]:
        self.doc.canvas.saveState()
        yield
        self.doc.canvas.restoreState()

    @contextmanager
    def turned(self, about: Point, degrees: float) -> Iterator[None]:
        """Draw turned clockwise."""
        canvas = self.doc.canvas
        with self.saved():
            canvas.translate(*about)
            canvas.rotate(degrees)
            canvas.translate(-about.x, -about.y)
            yield

    @contextmanager
    def upright(self, box: Rect, turn: int) -> Iterator[Rect]:
        """Draw into the rectangle that this gives, and it lands on `box`, turned by a multiple of 90 degrees."""
        with self.turned(center(box), turn) if turn else nullcontext():
            yield centered(Size(box.height, box.width), box) if turn % 180 else box

    @contextmanager
    def mapped(self, source: Rect, target: Rect) -> Iterator[float]:
        """Draw on `source`, and it lands on `target`, which has its proportions. This gives the scale."""
        canvas, scale = self.doc.canvas, target.width / source.width
        with self.saved():
            canvas.transform(scale, 0, 0, scale, target.x - source.x * scale, target.y - source.y * scale)
            yield scale

    @contextmanager
    def clipped(self, box: Rect, radius: float = 0) -> Iterator[None]:
        with self.saved():
            self.doc.canvas.clipPath(self._rounded(box, radius), stroke=0, fill=0)
            yield

    def lines(
        self, segments: Iterable[Segment], color: RGB = BLACK, width: float = 0.2, dash: Sequence[float] = ()
    ) -> None:
        canvas = self.doc.canvas
        with self.saved():
            canvas.setStrokeColorRGB(*_shares(color))
            canvas.setLineWidth(width)
            if dash:
                canvas.setDash(list(dash))
            canvas.lines([(*start, *end) for start, end in segments])

    def marks(self, segments: Sequence[Segment], dash: Sequence[float] = ()) -> None:
        """Black on a white halo, which shows on any art."""
        if segments:
            self.lines(segments, WHITE, _HALO_WIDTH, dash)
            self.lines(segments, BLACK, _MARK_WIDTH, dash)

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

    def measure(self, text: str, width: float, type: Type) -> Block:
        """Text at its full size, in as many lines as it takes."""
        return self.doc.typesetter.block(type.pieces(text), type.size * MM_PER_POINT, width, type.leading)

    def put(self, block: Block, x: float, y: float, width: float, align: Align = "left") -> None:
        self.doc.write(block.place(x, y, width, align)[0])

    def text(self, text: str, box: Rect, type: Type, align: Align = "left", down: float = 0.5) -> None:
        """Text that stays in its box: it shrinks, and then ends in an ellipsis. `down` is its share of the spare
        height that lies above it."""
        smallest = type.smallest or type.size
        steps = _SHRINK_STEPS if type.smallest else 0
        sizes = [type.size * (smallest / type.size) ** (step / _SHRINK_STEPS) for step in range(steps + 1)]
        block = self.doc.typesetter.fit(
            type.pieces(text), [size * MM_PER_POINT for size in sizes], box.width, box.height, type.leading
        )
        if not block.fits(box.width, box.height):
            broken = self.measure(text, box.width, type._replace(size=smallest))
            block, _ = self.doc.typesetter.cut(broken, box.width, box.height)
        self.put(block, box.x, box.y + (box.height - block.height) * down, box.width, align)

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
                canvas.setFillColorRGB(*_shares(fill))
            if edge:
                canvas.setStrokeColorRGB(*_shares(edge))
                canvas.setLineWidth(width)
                canvas.setLineJoin(1)
            canvas.drawPath(path, stroke=int(bool(edge)), fill=int(bool(fill)))


def _shares(color: RGB) -> tuple[float, float, float]:
    return color[0] / 255, color[1] / 255, color[2] / 255
