"""Each face, and each piece of art, as one form that a file can place many times."""

from collections.abc import Iterable
from functools import lru_cache

from cardgen.export.press import Press
from cardgen.export.writer.objects import ObjectTable, packed, stream
from cardgen.export.writer.text import TextWriter
from cardgen.render.face import Art, Face, Lettering
from cardgen.render.matrix import IDENTITY, Matrix, number
from cardgen.render.type.lines import Run
from cardgen.units import MM_PER_POINT, Rect

_FORM = b"/Type/XObject/Subtype/Form"


class Forms:
    """Forms are in mm, with y downward. They are named at once, and written by `finish`."""

    def __init__(self, table: ObjectTable, press: Press) -> None:
        self._table, self._press = table, press
        self._text = TextWriter()
        self._faces: dict[Face, str] = {}
        self._arts: dict[Art, str] = {}
        self._contents: list[tuple[str, Rect, str, frozenset[str]]] = []

    def face(self, face: Face) -> str:
        if face not in self._faces:
            operators, arts = [], set()
            for layer in face.layers:
                if isinstance(layer, Lettering):
                    drawn = self._text.operators(layer.runs, layer.visible)
                else:
                    arts.add(name := self._arts.setdefault(layer.art, f"/A{len(self._arts)}"))
                    drawn = f"{name} Do"
                operators.append(drawn if layer.matrix == IDENTITY else f"q {layer.matrix} cm {drawn} Q")
            self._faces[face] = f"{len(self._faces):x}"
            box = Rect(0, 0, *face.size).grown(face.bleed + 1)
            self._contents.append((self._faces[face], box, "\n".join(operators), frozenset(arts)))
        return self._faces[face]

    def text(self, runs: Iterable[Run]) -> str:
        """Operators for a page's own text."""
        return self._text.operators(runs)

    def finish(self) -> None:
        table = self._table
        self._press.convert(self._arts)
        arts = {name: table.add(self._art(art)) for art, name in self._arts.items()}
        fonts = table.add_fonts({font.name: font.dictionary(table) for font in self._text.fonts.values()})
        resources: dict[frozenset[str], bytes] = {}
        for name, box, operators, own in self._contents:
            if own not in resources:
                listed = b"".join(b"%b %b" % (art.encode(), arts[art]) for art in sorted(own))
                resources[own] = table.add(b"<</Font %b/XObject<<%b>>>>" % (fonts, listed))
            content = operators.encode()
            table.add_form(name, packed(b"%b%b/Resources %b" % (_FORM, _bounds(box), resources[own]), content))

    def _art(self, art: Art) -> bytes:
        entries, content = self._press.forms[art]
        page = Rect(0, 0, art.box.width / MM_PER_POINT, art.box.height / MM_PER_POINT)
        upright = Matrix(MM_PER_POINT, 0, 0, -MM_PER_POINT, art.box.x, art.box.bottom)
        placing = b"%b%b/Matrix[%b]" % (_FORM, _bounds(page), str(upright).encode())
        return stream(placing + self._table.resolved(entries), content)


@lru_cache(maxsize=64)
def _bounds(box: Rect) -> bytes:
    return f"/BBox[{' '.join(number(value) for value in (box.x, box.y, box.right, box.bottom))}]".encode()
