"""Writes a PDF file: its pages, and the faces and text on them. Lengths are mm from a page's top left."""

from collections.abc import Iterable
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from types import TracebackType
from typing import Any, BinaryIO, Self

from cardgen.pdf.forms import Forms
from cardgen.pdf.objects import ObjectTable, PdfCanvas
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.render.face import Face
from cardgen.render.matrix import Matrix, number, rotation, scaling, translation
from cardgen.render.text.fonts import FontSet
from cardgen.render.text.wrap import Run, Typesetter
from cardgen.sheets.printer import Flip
from cardgen.units import MM_PER_POINT, Rect, Size

_REDUCED = 0.8
"""A face that is shown at less than this scale has its pictures stored at the size that they are shown."""

# A form inherits the page's colors and line style, and converted art expects PDF's defaults.
_DEFAULT_STATE = "0 g 0 G 1 w 0 J 0 j []0 d"


class Document:
    """A PDF file that is being written.

    It is saved when the `with` block ends without an error. `canvas` is for lines and shapes, and never for text.
    """

    def __init__(
        self,
        target: Path | BinaryIO,
        converter: SvgConverter,
        title: str = "",
        typesetter: Typesetter | None = None,
        duplex: Flip | None = None,
    ) -> None:
        self._target = target
        self.typesetter = typesetter or Typesetter(FontSet())
        self.canvas: Any = PdfCanvas()
        self.canvas.setTitle(title)
        self.canvas.setCreator("cardgen")
        self.canvas.setAuthor("")
        self.canvas.setSubject("")
        self.canvas.setViewerPreference("PrintScaling", "None")
        edge = {"long": "DuplexFlipLongEdge", "short": "DuplexFlipShortEdge", None: "Simplex"}[duplex]
        self.canvas.setViewerPreference("Duplex", edge)
        self._forms = Forms(ObjectTable(self.canvas, converter.objects), converter)
        self.pages, self.size = 0, Size(0, 0)
        self.detail = 1.0
        """The share of their resolution that pictures need, when a face is placed at its true size."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None) -> None:
        if kind is None:
            self._forms.finish()
            with self._target.open("wb") if isinstance(self._target, Path) else nullcontext(self._target) as file:
                self.canvas.write_to(file)

    def page(self, size: Size, trim: Rect | None = None, bleed: Rect | None = None) -> None:
        """Start a new page. `trim` and `bleed` become its TrimBox and BleedBox."""
        if self.pages:
            self.canvas.showPage()
        self.pages, self.size = self.pages + 1, size
        self.canvas.setPageSize((size.width / MM_PER_POINT, size.height / MM_PER_POINT))
        for name, box in (("trim", trim), ("bleed", bleed)):
            corners = box and (box.x, size.height - box.bottom, box.right, size.height - box.y)
            self.canvas.setCropBox(corners and tuple(round(it / MM_PER_POINT, 4) for it in corners), name)
        scale = number(1 / MM_PER_POINT, 8)
        self.canvas.addLiteral(f"{scale} 0 0 -{scale} 0 {number(size.height / MM_PER_POINT, 6)} cm")

    def place(
        self,
        face: Face,
        trim: Rect,
        turn: float = 0,
        clip: Rect | None = None,
        reach: float | None = None,
        once: bool = False,
    ) -> None:
        """Draw a face, turned clockwise by `turn` degrees.

        `trim` is where it lies after turning, and scales it if it has another size. Only what is within `clip` shows,
        and of a face that is no plain rectangle, given `reach`, only what is within that many mm of its outline.
        A face that is placed only `once` goes on the page itself, which is quicker and smaller than a form of its own.
        """
        operators, scale = _placing(face.size, trim, turn, clip or trim)
        self.canvas.addLiteral(operators)
        detail = round(self.detail * scale, 3)
        drawing = face, reach if face.shape else None, detail if detail < _REDUCED else 1
        if once:
            self.canvas.add_operators(*self._forms.face_content(*drawing))
        else:
            self.canvas.doForm(self._forms.face(*drawing))
        self.canvas.addLiteral("Q")

    def write(self, runs: Iterable[Run]) -> None:
        """Draw text that has been typeset for this page."""
        if runs := list(runs):
            self.canvas.addLiteral(f"q {_DEFAULT_STATE} {self._forms.text(runs)} Q")


@lru_cache(maxsize=1024)
def _placing(size: Size, trim: Rect, turn: float, clip: Rect) -> tuple[str, float]:
    """The operators that lead up to a face, and its scale. Page after page has the same places."""
    width, height = size
    across, down = (trim.height, trim.width) if turn % 180 == 90 else (trim.width, trim.height)
    matrix = Matrix(across / width, 0, 0, down / height, trim.x, trim.y)
    if turn % 360:
        middle = translation(trim.x + trim.width / 2, trim.y + trim.height / 2) @ rotation(turn)
        matrix = middle @ scaling(across / width, down / height) @ translation(-width / 2, -height / 2)
    clipping = "{:.4f} {:.4f} {:.4f} {:.4f} re W n".format(*clip)
    return f"q {clipping} {matrix} cm {_DEFAULT_STATE}", across / width
