"""Stores each face, piece of art and picture of one PDF file once, as a form or image that any page can place."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cardgen.model.outline import Outline
from cardgen.pdf.objects import ObjectTable, compressed_stream, form_name, stream
from cardgen.pdf.pictures import SizedPicture, image_stream
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.pdf.text import TextWriter
from cardgen.pdf.typst_pdf import STAND_IN
from cardgen.render.face import CONTENT, Art, ArtLayer, Face, GroupLayer, Layer, TextLayer, arts_in
from cardgen.render.matrix import IDENTITY, Matrix, number
from cardgen.render.text.wrap import Run
from cardgen.sheets.geometry import quarter_arcs
from cardgen.units import MM_PER_POINT, Rect

_FORM = b"/Type/XObject/Subtype/Form"
_ARC_HANDLE = 0.5519
"""The length of the handles of the Bézier curve that is nearest to a quarter of a unit circle."""


class FormContent(NamedTuple):
    """Operators that draw some layers, and the names of the art that they place."""

    operators: str
    arts: frozenset[str]


class _ArtUse(NamedTuple):
    """Art, with the share of their resolution that its pictures keep, and a group's content."""

    art: Art
    detail: float
    content: FormContent | None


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
            it for art, detail, _ in self._arts for it in self._converter.sized(art, detail)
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
        stand_ins = {STAND_IN + it.raster.digest: self._image(it) for it in self._converter.sized(use.art, use.detail)}
        if use.content:
            # An image fills a square of one unit, with y upward.
            square = Matrix(box.width, 0, 0, -box.height, box.x, box.bottom).inverse()
            placing = b"%b/Matrix[%b]" % (_bbox(box), square.exact.encode())
            stand_ins[STAND_IN + CONTENT] = self._table.add(self._form(placing, use.content))
        page = Rect(0, 0, box.width / MM_PER_POINT, box.height / MM_PER_POINT)
        upright = Matrix(MM_PER_POINT, 0, 0, -MM_PER_POINT, box.x, box.bottom)
        placing = b"%b%b/Matrix[%b]" % (_FORM, _bbox(page), str(upright).encode())
        return stream(placing + self._table.copy_converted(entries, stand_ins), content)

    def _image(self, picture: SizedPicture) -> bytes:
        """A reference to a picture, which is read only when it is written."""
        if picture not in self._references:
            store, table = self._converter.pictures, self._table
            mask = b""
            if not store.is_opaque(picture):
                mask = b"/SMask " + table.add(lambda: stream(*image_stream(store.files(picture).opacity)))

            def colors() -> bytes:
                entries, data = image_stream(store.files(picture).colors)
                return stream(entries + mask, data)

            self._references[picture] = table.add(colors)
        return self._references[picture]


def _moved(operators: str, matrix: Matrix) -> str:
    return operators if matrix == IDENTITY else f"q {matrix} cm {operators} Q"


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
