"""Drawing one small deck from a template, and reading its faces."""

import csv
import io
from functools import cached_property
from xml.etree import ElementTree

from PIL import Image

from cardgen.pdf.document import Document
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.render.face import TextLayer
from cardgen.render.render_game import render_game
from cardgen.render.text.outlines import ink_box
from cardgen.svg.tree import SvgNode
from cardgen.units import MM_PER_POINT, Rect
from tests.support.games import read, write_game
from tests.support.pdf import Pdf

APPLE = {"name": "Apple"}


def svg(body, attributes='viewBox="0 0 60 90"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>'


def nodes_of(markup):
    """SVG elements as nodes, exactly as they are written."""

    def node(element):
        return SvgNode(
            element.tag, {name.removeprefix("{x}"): value for name, value in element.items()}, nodes(element)
        )

    def nodes(parent):
        return tuple(map(node, parent))

    return nodes(ElementTree.fromstring(f'<g xmlns:xlink="x">{markup}</g>'))


def picture_bytes(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def flat_picture(color, size=(400, 400), kind="PNG"):
    return picture_bytes(Image.new("RGB", size, color), kind)


class Drawn:
    """A deck of 60 x 90 mm cards. `template` is a whole file if it has an `<svg`, and else an SVG's content."""

    def __init__(self, folder, template, rows=(APPLE,), files=None, deck="", top="", root=None, **options):
        table = io.StringIO()
        writer = csv.DictWriter(table, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        front = "" if "front:" in deck else "front: card.svg, "
        game = f"name: Test\ndecks:\n  main: {{cards: cards.csv, size: 60 x 90 mm, {front}{deck}}}\n{top}\n"
        content = (
            template if isinstance(template, bytes) else (template if "<svg " in template else svg(template)).encode()
        )
        own = {"game.yaml": game, "cards.csv": table.getvalue().encode(), "card.svg": content}
        game_read = read(write_game(folder, own | (files or {})), root)
        assert not game_read.diagnostics
        self.result = render_game(game_read.game, None, **options)
        self.diagnostics = self.result.diagnostics
        self.codes = [diagnostic.code for diagnostic in self.diagnostics]
        self.designs = self.result.rendered.decks[0].designs

    @property
    def face(self):
        return self.designs[0].front

    @property
    def only(self):
        """The one diagnostic. It fails if there are more, or none."""
        (diagnostic,) = self.diagnostics
        return diagnostic

    @property
    def runs(self):
        return [run for layer in self.face.layers if isinstance(layer, TextLayer) for run in layer.runs]

    @property
    def lines(self):
        """The first face's text, a baseline at a time."""
        by_baseline = {}
        for run in self.runs:
            by_baseline[round(run.y, 3)] = by_baseline.get(round(run.y, 3), "") + run.text
        return [line.strip() for line in by_baseline.values()]

    @property
    def ink(self):
        """The box around the first face's letters, in mm."""
        (layer,) = (layer for layer in self.face.layers if isinstance(layer, TextLayer))
        return layer.matrix.bounds(ink_box(layer.runs))

    @property
    def points(self):
        """The size of the first run of text."""
        return round(self.runs[0].size / MM_PER_POINT, 2)

    @cached_property
    def pdf(self):
        """A page for each front, with its trim's corner at (0, 0)."""
        return printed([design.front for design in self.designs])

    @property
    def page(self):
        """The first page of `pdf`. It fails if there is any diagnostic."""
        assert not self.diagnostics
        return self.pdf.pages[0]


def printed(faces, bleed=0, dpi=300):
    """A PDF with a page for each face, read back."""
    file = io.BytesIO()
    with Document(file, SvgConverter(dpi)) as document:
        for face in faces:
            document.page(page := face.size.grown(bleed))
            document.place(face, Rect(bleed, bleed, *face.size), clip=Rect(0, 0, *page))
    return Pdf(file.getvalue())


def near(color, wanted, tolerance=12):
    """Whether two colors differ by no more than `tolerance` in any channel."""
    return all(abs(a - b) <= tolerance for a, b in zip(color, wanted, strict=True))
