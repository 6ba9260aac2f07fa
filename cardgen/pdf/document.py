"""Writes a PDF file: its pages, and the faces and text on them. Lengths are mm from a page's top left.

Each face, piece of art and picture is stored once, as a form or image that any page can place.
"""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

from cardgen.model.outline import Outline
from cardgen.pdf.objects import ObjectTable, PdfCanvas, compressed_stream, form_name, stream
from cardgen.pdf.pictures import SizedPicture, image_stream
from cardgen.pdf.svg_converter import PLACEHOLDER, SvgConverter
from cardgen.pdf.text import TextWriter
from cardgen.render.face import CONTENT, Art, ArtLayer, Face, GroupLayer, Layer, TextLayer, arts_in
from cardgen.render.text.fonts import FontSet
from cardgen.render.text.line_breaking import Run, Typesetter
from cardgen.sheets.geometry import quarter_arcs
from cardgen.sheets.printer import Flip
from cardgen.svg.matrix import IDENTITY, Matrix, number, rotation, scaling, translation
from cardgen.units import MM_PER_POINT, Point, Rect, Size

_FORM = b"/Type/XObject/Subtype/Form"
_ARC_HANDLE = 0.5519
"""The length of the handles of the Bézier curve that is nearest to a quarter of a unit circle."""
_REDUCED = 0.8
"""A face that is shown at less than this scale has its pictures stored at the size that they are shown."""
# A form inherits the page's colors and line style, and converted art expects PDF's defaults.
_DEFAULT_STATE = "0 g 0 G 1 w 0 J 0 j []0 d"


class FormContent(NamedTuple):
    """Operators that draw some layers, and the names of the art that they place."""

    operators: str
    arts: frozenset[str]


class _ArtUse(NamedTuple):
    """Art, with the share of their resolution that its pictures keep, and a group's content."""

    art: Art
    detail: float
    content: FormContent | None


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

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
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
            self.canvas.setCropBox(corners and tuple(round(edge / MM_PER_POINT, 4) for edge in corners), name)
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
        width, height = face.size
        across, down = (trim.height, trim.width) if turn % 180 == 90 else (trim.width, trim.height)
        matrix = Matrix(across / width, 0, 0, down / height, trim.x, trim.y)
        if turn % 360:
            turned = translation(*trim.center) @ rotation(turn)
            matrix = turned @ scaling(across / width, down / height) @ translation(-width / 2, -height / 2)
        clipping = "{:.4f} {:.4f} {:.4f} {:.4f} re W n".format(*(clip or trim))
        self.canvas.addLiteral(f"q {clipping} {matrix} cm {_DEFAULT_STATE}")
        detail = round(self.detail * (across / width), 3)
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


class Forms:
    """The forms of one file. They are in mm, with y downward, get their names at once, and are written by `finish`."""

    def __init__(self, table: ObjectTable, converter: SvgConverter) -> None:
        self._table, self._converter = table, converter
        self._text = TextWriter()
        self._faces: dict[tuple[Face, float | None, float], str] = {}
        self._arts: dict[_ArtUse, str] = {}
        self._layers: dict[tuple[Layer, float], tuple[str, str]] = {}
        self._contents: list[tuple[str, Rect, FormContent]] = []
        self._references: dict[str | SizedPicture | frozenset[str], bytes] = {}
        """By an art's name, a picture, or the names in a form's resources."""
        self._fonts = b""

    def face(self, face: Face, reach: float | None, detail: float) -> str:
        """The name of the form that draws a face, as far as `reach` past its outline if that is given."""
        detail = detail if detail < 1 and any(art.rasters for art in arts_in(face.layers)) else 1
        if (key := (face, reach, detail)) not in self._faces:
            self._faces[key] = f"{len(self._faces):x}"
            box = Rect(0, 0, *face.size).grown(face.bleed + 1)
            self._contents.append((self._faces[key], box, self.face_content(face, reach, detail)))
        return self._faces[key]

    def face_content(self, face: Face, reach: float | None, detail: float) -> FormContent:
        """What that form holds. A page can hold it just as well."""
        content = self._content(face.layers, detail)
        if reach is None:
            return content
        return FormContent(f"{outline_path(face.outline.grown(reach))} W n\n{content.operators}", content.arts)

    def text(self, runs: Iterable[Run]) -> str:
        """Operators for a page's own text."""
        return self._text.operators(runs)

    def finish(self) -> None:
        """Convert all the art, and add the forms and their fonts and pictures to the file."""
        table = self._table
        self._converter.convert(use.art for use in self._arts)
        self._converter.pictures.prepare(
            picture for art, detail, _ in self._arts for picture in self._converter.sized(art, detail)
        )
        self._fonts = table.add_fonts({font.name: font.dictionary(table) for font in self._text.fonts.values()})
        # What a group holds was named before the group.
        for use, name in self._arts.items():
            self._references[name] = table.add_form(name, self._art(use))
        for name, box, content in self._contents:
            table.add_form(name, self._form(_bbox(box), content))

    def _content(self, layers: Sequence[Layer], detail: float) -> FormContent:
        operators, arts = [], set()
        for layer in layers:
            if isinstance(layer, TextLayer):
                operators.append(_moved(self._text.operators(layer.runs, layer.visible), layer.matrix))
            else:
                key = layer, detail
                name, drawn = self._layers.get(key) or self._layers.setdefault(key, self._art_layer(*key))
                arts.add(name)
                operators.append(drawn)
        return FormContent("\n".join(operators), frozenset(arts))

    def _art_layer(self, layer: ArtLayer | GroupLayer, detail: float) -> tuple[str, str]:
        """The name of its art, and the operators that place that."""
        inside = self._content(layer.layers, detail) if isinstance(layer, GroupLayer) else None
        use = _ArtUse(layer.art, detail if layer.art.rasters else 1, inside)
        name = self._arts.setdefault(use, f"A{len(self._arts)}")
        return name, _moved(f"{form_name(name)} Do", layer.matrix)

    def _form(self, placing: bytes, content: FormContent) -> bytes:
        if content.arts not in self._references:
            listed = b"".join(
                b"%b %b" % (form_name(name).encode(), self._references[name]) for name in sorted(content.arts)
            )
            self._references[content.arts] = self._table.add(b"<</Font %b/XObject<<%b>>>>" % (self._fonts, listed))
        entries = b"%b%b/Resources %b" % (_FORM, placing, self._references[content.arts])
        return compressed_stream(entries, content.operators.encode())

    def _art(self, use: _ArtUse) -> bytes:
        box, (entries, content) = use.art.box, self._converter.forms[use.art]
        placeholders = {
            PLACEHOLDER + picture.raster.digest: self._image(picture)
            for picture in self._converter.sized(use.art, use.detail)
        }
        if use.content:
            # An image fills a square of one unit, with y upward.
            square = Matrix(box.width, 0, 0, -box.height, box.x, box.bottom).inverse()
            placing = b"%b/Matrix[%b]" % (_bbox(box), square.exact.encode())
            placeholders[PLACEHOLDER + CONTENT] = self._table.add(self._form(placing, use.content))
        page = Rect(0, 0, box.width / MM_PER_POINT, box.height / MM_PER_POINT)
        upright = Matrix(MM_PER_POINT, 0, 0, -MM_PER_POINT, box.x, box.bottom)
        placing = b"%b%b/Matrix[%b]" % (_FORM, _bbox(page), str(upright).encode())
        return stream(placing + self._table.copy_converted(entries, placeholders), content)

    def _image(self, picture: SizedPicture) -> bytes:
        """A reference to a picture, which is read only when it is written."""
        if picture not in self._references:
            store, table = self._converter.pictures, self._table
            mask, smooth = b"", b"/Interpolate true" if picture.smoothed else b""

            def image(file: bytes, more: bytes = b"") -> bytes:
                entries, data = image_stream(file)
                return stream(entries + smooth + more, data)

            if not store.is_opaque(picture):
                mask = b"/SMask " + table.add(lambda: image(store.files(picture).opacity))
            self._references[picture] = table.add(lambda: image(store.files(picture).colors, mask))
        return self._references[picture]


@lru_cache(maxsize=64)
def outline_path(outline: Outline) -> str:
    """The operators that make an outline the current path."""

    def at(*points: Point) -> str:
        return " ".join(number(value, 4) for point in points for value in point)

    if not outline.radius:
        return " ".join(
            f"{at(ring[0])} m {' '.join(f'{at(point)} l' for point in ring[1:])} h" for ring in outline.polygons
        )
    steps: list[str] = []
    for start, (to_x, to_y), end in quarter_arcs(outline.box, outline.radius):
        handles = ((x + (to_x - x) * _ARC_HANDLE, y + (to_y - y) * _ARC_HANDLE) for x, y in (start, end))
        steps.append(f"{at(start)} {'l' if steps else 'm'} {at(*handles, end)} c")
    return f"{' '.join(steps)} h"


def _moved(operators: str, matrix: Matrix) -> str:
    return operators if matrix == IDENTITY else f"q {matrix} cm {operators} Q"


def _bbox(box: Rect) -> bytes:
    return f"/BBox[{' '.join(number(value) for value in (box.x, box.y, box.right, box.bottom))}]".encode()
