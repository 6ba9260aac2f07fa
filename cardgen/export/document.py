"""A PDF file of pages, on which faces are placed. Lengths are mm from a page's top left."""

from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Any, BinaryIO, Literal, Self

from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas

from cardgen.export.press import Press
from cardgen.export.writer.forms import Forms
from cardgen.export.writer.objects import ObjectTable
from cardgen.render.face import Face
from cardgen.render.matrix import Matrix, number, rotation, scaling, translation
from cardgen.render.type.fontbook import DEFAULT_FAMILY, FontBook
from cardgen.render.type.lines import Run, Typesetter
from cardgen.render.type.shaping import Shaper
from cardgen.render.type.style import RGB, Paint, Piece, Style
from cardgen.sheets.printer import Flip
from cardgen.units import MM_PER_POINT, Rect, Size

# A form inherits the page's pen, and converted art expects a fresh one.
_FRESH_PEN = "0 g 0 G 1 w 0 J 0 j []0 d"


class _Canvas(Canvas):
    def _make_preamble(self) -> None:
        """ReportLab would name Helvetica on each page, and not embed it."""
        self._preamble = ""


def _canvas() -> Any:
    rl_config.useA85 = 0
    return _Canvas("", invariant=1, pageCompression=1, pdfVersion=(1, 7))


class Document:
    """The file is written when the `with` block ends well. `canvas` is for lines and shapes, and never for text."""

    def __init__(
        self,
        target: Path | BinaryIO,
        press: Press,
        title: str = "",
        typesetter: Typesetter | None = None,
        duplex: Flip | None = None,
    ) -> None:
        self._target = target
        self.typesetter = typesetter or Typesetter(Shaper(FontBook()))
        self.canvas = _canvas()
        self.canvas.setTitle(title)
        self.canvas.setCreator("cardgen")
        self.canvas.setAuthor("")
        self.canvas.setSubject("")
        self.canvas.setViewerPreference("PrintScaling", "None")
        edge = {"long": "DuplexFlipLongEdge", "short": "DuplexFlipShortEdge", None: "Simplex"}[duplex]
        self.canvas.setViewerPreference("Duplex", edge)
        self._forms = Forms(ObjectTable(self.canvas._doc, press.objects), press)
        self.pages = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None) -> None:
        if kind is None:
            self._forms.finish()
            data = self.canvas.getpdfdata()
            self._target.write_bytes(data) if isinstance(self._target, Path) else self._target.write(data)

    def page(self, size: Size, trim: Rect | None = None, bleed: Rect | None = None) -> None:
        if self.pages:
            self.canvas.showPage()
        self.pages += 1
        self.canvas.setPageSize((size.width / MM_PER_POINT, size.height / MM_PER_POINT))
        for name, box in (("trim", trim), ("bleed", bleed)):
            corners = box and (box.x, size.height - box.bottom, box.right, size.height - box.y)
            self.canvas.setCropBox(corners and tuple(round(it / MM_PER_POINT, 4) for it in corners), name)
        scale = number(1 / MM_PER_POINT, 8)
        self.canvas.addLiteral(f"{scale} 0 0 -{scale} 0 {number(size.height / MM_PER_POINT, 6)} cm")

    def place(self, face: Face, trim: Rect, turn: float = 0, clip: Rect | None = None) -> None:
        """`trim` is where the face lies after turning clockwise; another size scales it. It shows within `clip`."""
        width, height = face.size
        across, down = (trim.height, trim.width) if turn % 180 == 90 else (trim.width, trim.height)
        matrix = Matrix(across / width, 0, 0, down / height, trim.x, trim.y)
        if turn % 360:
            middle = translation(trim.x + trim.width / 2, trim.y + trim.height / 2) @ rotation(turn)
            matrix = middle @ scaling(across / width, down / height) @ translation(-width / 2, -height / 2)
        window = "{:.4f} {:.4f} {:.4f} {:.4f} re W n".format(*(clip or trim))
        self.canvas.addLiteral(f"q {window} {matrix} cm {_FRESH_PEN}")
        self.canvas.doForm(self._forms.face(face))
        self.canvas.addLiteral("Q")

    def write(self, runs: Iterable[Run]) -> None:
        if runs := list(runs):
            self.canvas.addLiteral(f"q {_FRESH_PEN} {self._forms.text(runs)} Q")

    def label(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 8,
        align: Literal["left", "center", "right"] = "left",
        weight: int = 400,
        color: RGB = (0, 0, 0),
        turn: float = 0,
        family: str = DEFAULT_FAMILY,
    ) -> None:
        """One line of `size` points, on the baseline through (x, y), and turned clockwise about that point."""
        style = Style(family, weight, paint=Paint.solid(color))
        block = self.typesetter.block([Piece(" ".join(text.split()), style)], size * MM_PER_POINT)
        runs, _ = block.place(0, -block.lines[0].baseline * block.size, 0, align)
        if runs:
            self.canvas.addLiteral(f"q {translation(x, y) @ rotation(turn)} cm")
            self.write(runs)
            self.canvas.addLiteral("Q")
