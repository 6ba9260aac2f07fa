"""One part of a tuck box, drawn in its net's own coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardgen.export.home.colors import legible_on, mixed
from cardgen.export.home.pen import BLACK, DISPLAY, FOLD, GRAY, INK, PALE, WHITE, Pen, Type
from cardgen.export.home.showcase import draw_card, draw_fan
from cardgen.render.kit import Design
from cardgen.render.type.style import RGB
from cardgen.sheets.boxes import BOX_BLEED
from cardgen.sheets.net import Box, Panel, Part
from cardgen.sheets.plane import between, centered, fitted
from cardgen.units import MM_PER_POINT, Rect, Size

LINE_WIDTH = 0.2
_TURNS = {"left": 270, "right": 90, "lid": 180}
_PLACES = {"left": "left side", "right": "right side"}


@dataclass(frozen=True, slots=True)
class Look:
    """What is on one box. `name` tells it from the game's other boxes."""

    game: str
    name: str
    contents: str
    color: RGB
    designs: Sequence[Design]
    low_ink: bool

    @property
    def ground(self) -> RGB:
        return WHITE if self.low_ink else self.color

    @property
    def band(self) -> RGB:
        """A shade that stands out from the ground."""
        if self.low_ink:
            return mixed(self.color, WHITE, 0.6)
        return mixed(self.color, WHITE, 0.16) if max(self.color) < 70 else INK

    @property
    def outline(self) -> RGB:
        """Of the cards that are pictured. It is faint, or it would be taken for a line to cut."""
        return PALE if self.low_ink else mixed(self.color, legible_on(self.color), 0.2)


def draw_part(pen: Pen, part: Part, box: Box, look: Look) -> None:
    shown = [panel for panel in part.panels if panel.kind == "face" or panel.name == "tuck"]
    for panel in part.panels:
        if panel not in shown:
            _draw_hidden(pen, panel)
    pen.lines(part.cuts, BLACK, LINE_WIDTH)
    for panel in [] if look.low_ink else shown:
        pen.polygon(panel.outline, look.color, look.color, 2 * BOX_BLEED)
    for panel in shown:
        if panel.kind == "face":
            with pen.upright(panel.bounds, _TURNS.get(panel.name, 0)) as face:
                _draw_face(pen, panel.name, face, box, look)
    # These stay on the finished box, so they are no stronger than they need to be.
    pen.lines(part.folds, mixed(look.ground, legible_on(look.ground), 0.6), LINE_WIDTH, FOLD)
    edges = [cut for cut in part.cuts if any(set(cut) <= set(panel.outline) for panel in shown)]
    pen.lines(edges, legible_on(look.ground), LINE_WIDTH)


def _draw_face(pen: Pen, name: str, face: Rect, box: Box, look: Look) -> None:
    ink, edge = legible_on(look.ground), min(face.width, face.height) / 12
    inner = face.grown(-edge)
    if name not in ("front", "back"):
        _draw_spine(pen, inner, look, look.contents if name == "base" else look.name)
        return
    band = between(face.x, face.bottom - face.height * 0.16, face.right, face.bottom)
    pen.box(band, look.band)
    words = band.grown(-band.height / 6)._replace(x=inner.x, width=inner.width)
    line = look.name if name == "front" else look.contents
    pen.text(line, words, _filling(words.height * 0.75, legible_on(look.band))._replace(weight=700), "center")
    if name == "front":
        heading = Rect(inner.x, face.y + box.notch + 1, inner.width, face.height * 0.17)
        pen.text(look.game, heading, _filling(heading.height * 0.8, ink)._replace(family=DISPLAY), "center")
        art = between(face.x + edge / 2, heading.bottom, face.right - edge / 2, band.y - edge / 2)
        draw_fan(pen, [design.front for design in look.designs], art, look.outline)
    else:
        card = look.designs[0].back or look.designs[0].front
        draw_card(pen, card, fitted(card.size, between(inner.x, inner.y, inner.right, band.y - edge)), look.outline)


def _draw_spine(pen: Pen, box: Rect, look: Look, line: str) -> None:
    """The game and one more line, side by side if the box is too thin for one above the other."""
    ink = legible_on(look.ground)
    if box.height < 8:
        pen.text(f"{look.game} · {line}", box, _filling(box.height * 0.7, ink)._replace(weight=700), "center")
        return
    height = min(box.height, 24)
    top = Rect(box.x, box.y + (box.height - height) / 2, box.width, height * 0.6)
    pen.text(look.game, top, _filling(top.height * 0.75, ink)._replace(family=DISPLAY), "center", down=0.8)
    below = Rect(box.x, top.bottom, box.width, height * 0.4)
    pen.text(line, below, _filling(min(4.5, below.height * 0.7), ink)._replace(weight=600), "center", down=0.2)


def _draw_hidden(pen: Pen, panel: Panel) -> None:
    """A tab or a dust flap, which says what to do with it."""
    bounds = panel.bounds
    pen.polygon(panel.outline, PALE if panel.onto else WHITE)
    if panel.onto:
        long, short = f"**GLUE** inside the {_PLACES.get(panel.onto, panel.onto)}", "**GLUE**"
    else:
        long, short = f"{panel.parent} side, no\N{NO-BREAK SPACE}glue", "no glue"
    type = Type(7, color=GRAY, smallest=4, leading=1.05, markup=True)
    with pen.upright(bounds, 270 if bounds.height > 1.3 * bounds.width else 0) as box:
        room = centered(Size(box.width * 0.78, max(box.height / 2, box.height - 2 * BOX_BLEED)), box)
        pen.text(long if pen.measure(long, room.width, type).height <= room.height else short, room, type, "center")


def _filling(height: float, color: RGB) -> Type:
    """Letters `height` mm tall, or as near to that as fits."""
    size = height / MM_PER_POINT
    return Type(size, color=color, smallest=min(size, 5), leading=1.05)
