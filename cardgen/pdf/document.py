"""Writes a PDF file: its pages, and the faces and text on them. Lengths are mm from a page's top left."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from types import TracebackType
from typing import Any, BinaryIO, Self

from cardgen.model.outline import Outline
from cardgen.pdf.objects import ObjectTable, PdfCanvas, compressed_stream, stream
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.pdf.text import TextWriter
from cardgen.render.face import Art, Face, TextLayer
from cardgen.render.matrix import IDENTITY, Matrix, number, rotation, scaling, translation
from cardgen.render.text.fonts import FontSet
from cardgen.render.text.wrap import Run, Typesetter
from cardgen.sheets.geometry import quarter_arcs
from cardgen.sheets.printer import Flip
from cardgen.units import MM_PER_POINT, Rect, Size

_FORM = b"/Type/XObject/Subtype/Form"
_ARC_HANDLE = 0.5519
"""The length of the handles of the Bézier curve that is nearest to a quarter of a unit circle."""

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
        self._forms = _Forms(ObjectTable(self.canvas, converter.objects), converter)
        self.pages = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None) -> None:
        if kind is None:
            self._forms.finish()
            data = self.canvas.getpdfdata()
            self._target.write_bytes(data) if isinstance(self._target, Path) else self._target.write(data)

    def page(self, size: Size, trim: Rect | None = None, bleed: Rect | None = None) -> None:
        """Start a new page. `trim` and `bleed` become its TrimBox and BleedBox."""
        if self.pages:
            self.canvas.showPage()
        self.pages += 1
        self.canvas.setPageSize((size.width / MM_PER_POINT, size.height / MM_PER_POINT))
        for name, box in (("trim", trim), ("bleed", bleed)):
            corners = box and (box.x, size.height - box.bottom, box.right, size.height - box.y)
            self.canvas.setCropBox(corners and tuple(round(it / MM_PER_POINT, 4) for it in corners), name)
        scale = number(1 / MM_PER_POINT, 8)
        self.canvas.addLiteral(f"{scale} 0 0 -{scale} 0 {number(size.height / MM_PER_POINT, 6)} cm")

    def place(
        self, face: Face, trim: Rect, turn: float = 0, clip: Rect | None = None, reach: float | None = None
    ) -> None:
        """Draw a face, turned clockwise by `turn` degrees.

        `trim` is where it lies after turning, and scales it if it has another size. Only what is within `clip` shows,
        and of a face that is no plain rectangle, given `reach`, only what is within that many mm of its outline.
        """
        width, height = face.size
        across, down = (trim.height, trim.width) if turn % 180 == 90 else (trim.width, trim.height)
        matrix = Matrix(across / width, 0, 0, down / height, trim.x, trim.y)
        if turn % 360:
            middle = translation(trim.x + trim.width / 2, trim.y + trim.height / 2) @ rotation(turn)
            matrix = middle @ scaling(across / width, down / height) @ translation(-width / 2, -height / 2)
        clipping = "{:.4f} {:.4f} {:.4f} {:.4f} re W n".format(*(clip or trim))
        self.canvas.addLiteral(f"q {clipping} {matrix} cm {_DEFAULT_STATE}")
        self.canvas.doForm(self._forms.face(face, reach if face.shape else None))
        self.canvas.addLiteral("Q")

    def write(self, runs: Iterable[Run]) -> None:
        """Draw text that has been typeset for this page."""
        if runs := list(runs):
            self.canvas.addLiteral(f"q {_DEFAULT_STATE} {self._forms.text(runs)} Q")


class _Forms:
    """Stores each face and each piece of art once, as a PDF form that any page can place.

    Forms are in mm, with y downward. They get their names at once, and are written by `finish`.
    """

    def __init__(self, table: ObjectTable, converter: SvgConverter) -> None:
        self._table, self._converter = table, converter
        self._text = TextWriter()
        self._faces: dict[tuple[Face, float | None], str] = {}
        self._arts: dict[Art, str] = {}
        self._contents: list[tuple[str, Rect, str, frozenset[str]]] = []

    def face(self, face: Face, reach: float | None) -> str:
        """The name of the form that draws a face, as far as `reach` past its outline if that is given."""
        if (key := (face, reach)) not in self._faces:
            operators, arts = [] if reach is None else [f"{outline_path(face.outline.grown(reach))} W n"], set()
            for layer in face.layers:
                if isinstance(layer, TextLayer):
                    drawn = self._text.operators(layer.runs, layer.visible)
                else:
                    arts.add(name := self._arts.setdefault(layer.art, f"/A{len(self._arts)}"))
                    drawn = f"{name} Do"
                operators.append(drawn if layer.matrix == IDENTITY else f"q {layer.matrix} cm {drawn} Q")
            self._faces[key] = f"{len(self._faces):x}"
            box = Rect(0, 0, *face.size).grown(face.bleed + 1)
            self._contents.append((self._faces[key], box, "\n".join(operators), frozenset(arts)))
        return self._faces[key]

    def text(self, runs: Iterable[Run]) -> str:
        """Operators for a page's own text."""
        return self._text.operators(runs)

    def finish(self) -> None:
        """Convert all the art, and add the forms and their fonts to the file."""
        table = self._table
        self._converter.convert(self._arts)
        arts = {name: table.add(self._art(art)) for art, name in self._arts.items()}
        fonts = table.add_fonts({font.name: font.dictionary(table) for font in self._text.fonts.values()})
        resources: dict[frozenset[str], bytes] = {}
        for name, box, operators, used in self._contents:
            if used not in resources:
                listed = b"".join(b"%b %b" % (art.encode(), arts[art]) for art in sorted(used))
                resources[used] = table.add(b"<</Font %b/XObject<<%b>>>>" % (fonts, listed))
            content = operators.encode()
            table.add_form(
                name, compressed_stream(b"%b%b/Resources %b" % (_FORM, _bbox(box), resources[used]), content)
            )

    def _art(self, art: Art) -> bytes:
        entries, content = self._converter.forms[art]
        page = Rect(0, 0, art.box.width / MM_PER_POINT, art.box.height / MM_PER_POINT)
        upright = Matrix(MM_PER_POINT, 0, 0, -MM_PER_POINT, art.box.x, art.box.bottom)
        placing = b"%b%b/Matrix[%b]" % (_FORM, _bbox(page), str(upright).encode())
        return stream(placing + self._table.copy_converted(entries), content)


@lru_cache(maxsize=64)
def outline_path(outline: Outline) -> str:
    """The operators that make an outline the current path."""

    def at(*points: tuple[float, float]) -> str:
        return " ".join(number(value, 4) for point in points for value in point)

    if not outline.radius:
        return " ".join(f"{at(ring[0])} m {' '.join(f'{at(it)} l' for it in ring[1:])} h" for ring in outline.polygons)
    steps: list[str] = []
    for start, corner, end in quarter_arcs(outline.box, outline.radius):
        handles = ((x + (corner.x - x) * _ARC_HANDLE, y + (corner.y - y) * _ARC_HANDLE) for x, y in (start, end))
        steps.append(f"{at(start)} {'l' if steps else 'm'} {at(*handles, end)} c")
    return f"{' '.join(steps)} h"


@lru_cache(maxsize=64)
def _bbox(box: Rect) -> bytes:
    return f"/BBox[{' '.join(number(value) for value in (box.x, box.y, box.right, box.bottom))}]".encode()
