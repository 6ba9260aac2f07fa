"""One parsed SVG as layers, for any marks in its slots."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, NoReturn

from cardgen import limits
from cardgen.diagnostics import Span, error
from cardgen.render.face import Art, ArtCount, Layer, Lettering, Stamp
from cardgen.render.figure import Figure
from cardgen.render.figures import Figures
from cardgen.render.matrix import IDENTITY, Matrix, number
from cardgen.render.problem import Refusal
from cardgen.render.raster import Raster
from cardgen.render.svg.attributes import REFERENCE
from cardgen.render.svg.parsing import Tree, refuse_size
from cardgen.render.svg.setting import Setting
from cardgen.render.svg.viewport import Viewport
from cardgen.render.svg.vocabulary import SLOT
from cardgen.render.svg.walk import HOLE, Site, Walk
from cardgen.render.template.marks import Mark
from cardgen.render.type.lines import Run
from cardgen.render.type.outlines import outlined
from cardgen.units import Rect, Size

_REMEMBERED_FIGURES = 2_000


class Placed(NamedTuple):
    """A figure at its site. `mark` is the number of the mark that it came from, if it did."""

    figure: Figure
    site: Site
    mark: int | None


class _Load:
    """What one face has drawn so far."""

    def __init__(self) -> None:
        self._letters = 0
        self._art = ArtCount()

    def add(self, figure: Figure) -> None:
        self._letters += len(figure.text)
        if self._letters > limits.FACE_TEXT_CHARACTERS:
            _refuse(f"{limits.FACE_TEXT_CHARACTERS:,} characters of text")
        self._art.add(figure.stamps)
        if self._art.characters > limits.TEMPLATE_OUTPUT_CHARACTERS:
            _refuse(f"{limits.TEMPLATE_OUTPUT_CHARACTERS:,} characters of SVG")


class Layering:
    """`matrix` goes from the SVG's units to mm, and `box` is all that will show. Raises Refusal past a limit."""

    def __init__(
        self, tree: Tree, viewport: Viewport, matrix: Matrix, box: Rect, split: bool, figures: Figures, source: Path
    ) -> None:
        self.walk = Walk(tree, Setting(Size(*viewport.view[2:]), viewport.per_mm, matrix), split)
        self.viewport = viewport
        self._matrix, self._box, self._figures = matrix, box, figures
        self._base, self._origin = source.parent, Span(source.name)
        self._constant: dict[str, Stamp] = {}
        self._known: dict[tuple[int, Mark | None], Figure] = {}
        self._load = _Load()

    def layers(self, marks: Sequence[Mark]) -> tuple[list[Layer], list[Placed]]:
        layers: list[Layer] = []
        placed: list[Placed] = []
        self._load = _Load()
        for step in self.walk.steps:
            if isinstance(step, int):
                placed.append(self._place(step, marks))
                self._add_apart(placed[-1], layers)
            elif step in self._constant:
                layers.append(self._constant[step])
            else:
                inside: list[Placed] = []
                layers.append(stamp := self._stamp(step, marks, inside))
                self._load.add(Figure(stamps=(stamp,)))
                if not inside:
                    self._constant[step] = stamp
                shown = (it for it in inside if it.site.shown and it.figure.runs)
                layers += [Lettering(it.figure.runs, it.site.setting.matrix, False) for it in shown]
                placed += inside
        return layers, placed

    def _place(self, index: int, marks: Sequence[Mark]) -> Placed:
        site = self.walk.sites[index]
        slot = site.element.get("n", "") if site.element.tag == SLOT else ""
        number = int(slot) if slot.isdecimal() and len(slot) < 9 and int(slot) < len(marks) else None
        key = (index, None if number is None else marks[number])
        if (figure := self._known.get(key)) is None:
            if len(self._known) > _REMEMBERED_FIGURES:
                self._known.clear()
            if number is not None:
                figure = self._figures.marked(marks[number], site.setting, self._matrix.scale)
            else:
                figure = self._figures.written(site, self.walk, self._base)
            self._known[key] = figure
        self._load.add(figure)
        return Placed(figure, site, number)

    def _add_apart(self, placed: Placed, layers: list[Layer]) -> None:
        figure, matrix = placed.figure, placed.site.setting.matrix
        layers += [Stamp(art, matrix @ place) for art, place in figure.stamps]
        for plain, group in groupby(figure.runs, lambda run: _is_plain(run) and not figure.shapes):
            runs = tuple(group)
            if not plain:
                shapes = figure.shapes or "".join(map(outlined, runs))
                body = self._whole(f'<g transform="matrix({matrix})">{shapes}</g>', (), [])
                layers.append(Stamp(Art(body, self._box, (), self._origin), IDENTITY))
            layers.append(Lettering(runs, matrix, plain))

    def _stamp(self, stretch: str, marks: Sequence[Mark], inside: list[Placed]) -> Stamp:
        body = self._whole(stretch, marks, inside)
        if "%" in body:
            # Percentages are of the template's own page, and not of the art's box.
            x, y, width, height = (number(value, 5) for value in self.viewport.view)
            page = f'x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}"'
            body = f'<svg {page} overflow="visible">{body}</svg>'
        widths: dict[Raster, float] = {}
        for raster, width_mm in (it for placed in inside for art, _ in placed.figure.stamps for it in art.rasters):
            widths[raster] = max(width_mm, widths.get(raster, 0))
        body = body if self._matrix == IDENTITY else f'<g transform="matrix({self._matrix})">{body}</g>'
        return Stamp(Art(body, self._box, tuple(widths.items()), self._origin), IDENTITY)

    def _whole(self, stretch: str, marks: Sequence[Mark], inside: list[Placed]) -> str:
        """A stretch with its holes filled, and with all that it refers to."""
        size = 0

        def filling(index: int) -> str:
            nonlocal size
            inside.append(self._place(index, marks))
            figure = inside[-1].figure
            pictures = "".join(f'<g transform="matrix({place})">{art.body}</g>' for art, place in figure.stamps)
            markup = pictures + (figure.shapes or "".join(map(outlined, figure.runs)))
            size += len(markup)
            if size > limits.TEMPLATE_OUTPUT_CHARACTERS:
                refuse_size(None)
            return markup

        pieces, wanted = [stretch], set()
        for at, piece in enumerate(pieces):
            pieces[at] = HOLE.sub(lambda hole: filling(int(hole[1])), piece)
            for token in REFERENCE.findall(pieces[at]):
                if token not in wanted:
                    wanted.add(token)
                    pieces.append(self.walk.definition(token)[0])
        return f"<defs>{''.join(pieces[1:])}</defs>{pieces[0]}" if wanted else pieces[0]


def _refuse(limit: str) -> NoReturn:
    raise Refusal(error("over-limit", f"one face has more than the limit of {limit}", "draw less on it", None))


def _is_plain(run: Run) -> bool:
    """Whether a PDF can draw it as text."""
    return run.paint.color is not None and not run.font.in_color
