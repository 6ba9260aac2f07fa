"""`--to box`: draws a tuck box for each deck and variant. `sheets.tuck_box` says where everything goes."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cardgen.diagnostics import counted, listed, quoted
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job, Written
from cardgen.export.printable.draw_cut_marks import draw_label, draw_scale
from cardgen.export.printable.page_parts import (
    draw_card,
    draw_fan,
    headline,
    how_to_print,
    notes_on_names,
    open_pdf,
    samples,
    title,
)
from cardgen.model.game import Deck, Game
from cardgen.pdf.drawing import BLACK, DISPLAY_FAMILY, FOLD_DASH, GRAY, INK, PALE, WHITE, PageDrawer, TextStyle
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.render.face import Face
from cardgen.render.rendered import Bleeds, Design, RenderedDeck
from cardgen.sheets.cut_marks import CAPTION_HEIGHT, CaptionArea
from cardgen.sheets.geometry import between, centered, fitted, segment
from cardgen.sheets.tuck_box import BOX_BLEED, BoxPart, BoxPlan, BoxSize, Panel, plan_boxes
from cardgen.svg.values import RGB, parse_color
from cardgen.units import MM_PER_POINT, Rect, Size

_DEFAULT_COLOR: RGB = (55, 71, 92)
_SAMPLE_DPI = 24
_PALEST = 225

_LINE_WIDTH = 0.2
_TURNS = {"left": 270, "right": 90, "lid": 180}
_FACE_NAMES = {"left": "left side", "right": "right side"}

_KEY = (("cut", (), 8), ("score and fold", FOLD_DASH, 20))
_KEY_LINE = 8.0


class _BoxDesign(NamedTuple):
    """What is on one box. `name` tells it from the game's other boxes, if there are any."""

    game: str
    name: str
    contents: str
    color: RGB
    cards: Sequence[Design]
    low_ink: bool
    front: Face | None

    @property
    def background(self) -> RGB:
        return WHITE if self.low_ink else self.color

    @property
    def band(self) -> RGB:
        """The color of the band at the foot of the front and back, which stands out from the background."""
        if self.low_ink:
            return _mix(self.color, WHITE, 0.6)
        return _mix(self.color, WHITE, 0.16) if max(self.color) < 70 else INK

    @property
    def outline(self) -> RGB:
        """The color around the pictured cards. It is faint, or it would be taken for a line to cut."""
        return PALE if self.low_ink else _mix(self.color, _legible_on(self.color), 0.2)


def bleeds(options: Options) -> Bleeds:
    # Only trimmed cards are shown, so any bleed will do.
    return Bleeds(0, 0, 0)


def export(job: Job) -> Exported:
    boxes = plan_deck_boxes(job)
    designs = (design for drawn, _ in boxes for shown in _sample_cards(drawn) for design in shown)
    job.converter.prepare(face for design in designs for face in (design.front, design.back))
    for drawn, plan in boxes:
        _write(job, drawn, plan)
    notes = [
        f"the {drawn.deck.piece}s of {drawn.deck.name} make too long a stack for one box, "
        f"so they share {plan.per_stack:,} boxes"
        for drawn, plan in boxes
        if plan.per_stack > 1
    ]
    game = job.rendered.game
    words = {word for drawn, plan in boxes for word in (f"{drawn.deck.piece}s", *("box", "of") * (plan.per_stack > 1))}
    words |= {drawn.deck.name for drawn, _ in boxes if _needs_name(drawn.deck, game)}
    if game.is_translated and (lacking := [quoted(word) for word in sorted(words) if not game.translation(word)]):
        notes.append(f"the boxes say {listed(lacking)}: list their {game.language} words under `translations`")
    if not boxes:
        notes.append("--to box writes nothing here: no deck has a box")
    return Exported(tuple(box_file(*each) for each in boxes), notes=(*notes, *notes_on_names(job.rendered)))


def plan_deck_boxes(job: Job) -> list[tuple[RenderedDeck, BoxPlan]]:
    """Plan the boxes of each deck. A box is for a whole deck, even if --only chose a part of it."""
    printer, chosen = job.options.printer, {drawn.deck.name for drawn in job.rendered.decks}
    boxes = []
    for drawn in (job.whole or job.rendered).decks:
        deck, stacks = drawn.deck, len(_sample_cards(drawn))
        if stacks and deck.name in chosen and deck.box != "none":
            boxes.append((drawn, plan_boxes(deck.size, deck.count, deck.thickness, stacks, printer, quoted(deck.name))))
    return boxes


def box_file(drawn: RenderedDeck, plan: BoxPlan) -> Written:
    """The summary of the file that holds a deck's boxes."""
    boxes = plan.sheets[-1][-1].box + 1
    contents = counted(boxes, "box", "boxes") + f" in {len(plan.parts)} parts" * (len(plan.parts) > 1)
    return Written(
        f"{drawn.deck.name}-box.pdf", contents, len(plan.sheets), how_to_print(plan.page, then="on card stock")
    )


def _write(job: Job, drawn: RenderedDeck, plan: BoxPlan) -> None:
    name, box_designs = box_file(drawn, plan).name, _box_designs(job, drawn, plan)
    what = title(job, drawn.deck.name, "box")
    with open_pdf(job, name, what) as doc:
        drawer = PageDrawer(doc)
        for number, sheet in enumerate(plan.sheets, 1):
            job.progress(f"Writing {name}", number - 1, len(plan.sheets))
            doc.page(plan.page)
            for placed in sheet:
                part = plan.parts[placed.part]
                with drawer.upright(placed.at, placed.turn) as at, drawer.mapped(part.bounds, at):
                    _draw_part(drawer, part, plan.box, box_designs[placed.box])
            _draw_key(drawer, plan.key)
            label = CaptionArea(Rect(plan.key.x, plan.key.bottom - CAPTION_HEIGHT, plan.key.width, CAPTION_HEIGHT), 0)
            inside = " x ".join(f"{round(length, 1):g}" for length in plan.box)
            fit = f"{inside} mm inside, for {drawn.deck.piece}s {drawn.deck.thickness:g} mm thick"
            draw_label(drawer, label, f"{what} · {fit}", f"sheet {number} of {len(plan.sheets)}")


def _sample_cards(drawn: RenderedDeck) -> list[list[Design]]:
    """For each variant, the cards that its box shows."""
    return [samples(list(designs), 3) for _, designs in groupby(drawn.designs, key=lambda design: design.variant)]


def _box_designs(job: Job, drawn: RenderedDeck, plan: BoxPlan) -> list[_BoxDesign]:
    deck, game, box_designs = drawn.deck, job.rendered.game, []
    each = math.ceil(deck.count / plan.per_stack)
    for designs in _sample_cards(drawn):
        variant = designs[0].variant
        front = job.rendered.box_fronts.get((deck.name, variant.id if variant else ""))
        color = _box_color(designs[0], front, job.converter)
        names = [game.translate(deck.name)] * _needs_name(deck, game) + ([variant.name] if variant else [])
        name = " · ".join(map(headline, names))
        for index in range(plan.per_stack):
            piece, pieces, box, of = map(game.translate, (deck.piece, f"{deck.piece}s", "box", "of"))
            contents = counted(min(each, deck.count - index * each), piece, pieces)
            contents += f" · {box} {index + 1} {of} {plan.per_stack}" * (plan.per_stack > 1)
            box_designs.append(
                _BoxDesign(game.name, name or contents, contents, color, designs, job.options.low_ink, front)
            )
    return box_designs


def _needs_name(deck: Deck, game: Game) -> bool:
    """Whether the deck's name says more on its box than the game's name and "60 cards" do."""
    return sum(other.box != "none" for other in game.decks) > 1 and deck.name.lower() != f"{deck.piece}s"


def _draw_part(drawer: PageDrawer, part: BoxPart, box: BoxSize, design: _BoxDesign) -> None:
    shown = [panel for panel in part.panels if panel.kind == "face" or panel.name == "tuck"]
    for panel in part.panels:
        if panel not in shown:
            _draw_tab(drawer, panel)
    drawer.lines(part.cuts, BLACK, _LINE_WIDTH)
    for panel in [] if design.low_ink else shown:
        drawer.polygon(panel.outline, design.color, design.color, 2 * BOX_BLEED)
    for panel in shown:
        if panel.name == "front" and design.front:
            with drawer.clipped_to_polygon(panel.outline):
                _place_front(drawer, design.front, panel.bounds)
        elif panel.kind == "face":
            with drawer.upright(panel.bounds, _TURNS.get(panel.name, 0)) as face:
                _draw_face(drawer, panel.name, face, box, design)
    # These stay on the finished box, so they are no stronger than they need to be.
    drawer.lines(part.folds, _mix(design.background, _legible_on(design.background), 0.6), _LINE_WIDTH, FOLD_DASH)
    edges = [cut for cut in part.cuts if any(set(cut) <= set(panel.outline) for panel in shown)]
    drawer.lines(edges, _legible_on(design.background), _LINE_WIDTH)


def _place_front(drawer: PageDrawer, front: Face, panel: Rect) -> None:
    """The panel is a little larger than a card, and the art's bleed fills the rest, unless a long stack widens it."""
    at = fitted(front.size, panel)
    drawer.doc.place(front, at, clip=at.grown(front.bleed))


def _draw_face(drawer: PageDrawer, name: str, face: Rect, box: BoxSize, design: _BoxDesign) -> None:
    ink, edge = _legible_on(design.background), min(face.width, face.height) / 12
    inner = face.grown(-edge)
    if name not in ("front", "back"):
        _draw_spine(drawer, inner, design, design.contents if name == "base" else design.name)
        return
    band = between(face.x, face.bottom - face.height * 0.16, face.right, face.bottom)
    drawer.box(band, design.band)
    words = band.grown(-band.height / 6)._replace(x=inner.x, width=inner.width)
    line = design.name if name == "front" else design.contents
    drawer.text(
        line, words, _style_of_height(words.height * 0.75, _legible_on(design.band))._replace(weight=700), "center"
    )
    if name == "front":
        heading = Rect(inner.x, face.y + box.notch + 1, inner.width, face.height * 0.17)
        drawer.text(
            design.game, heading, _style_of_height(heading.height * 0.8, ink)._replace(family=DISPLAY_FAMILY), "center"
        )
        art = between(face.x + edge / 2, heading.bottom, face.right - edge / 2, band.y - edge / 2)
        draw_fan(drawer, [card.front for card in design.cards], art, design.outline)
    else:
        card = design.cards[0].back or design.cards[0].front
        draw_card(
            drawer, card, fitted(card.size, between(inner.x, inner.y, inner.right, band.y - edge)), design.outline
        )


def _draw_spine(drawer: PageDrawer, box: Rect, design: _BoxDesign, line: str) -> None:
    """Draw the game's name and one more line, side by side if the box is too thin for one above the other."""
    ink = _legible_on(design.background)
    if box.height < 8:
        drawer.text(
            f"{design.game} · {line}", box, _style_of_height(box.height * 0.7, ink)._replace(weight=700), "center"
        )
        return
    height = min(box.height, 24)
    top = Rect(box.x, box.y + (box.height - height) / 2, box.width, height * 0.6)
    drawer.text(
        design.game, top, _style_of_height(top.height * 0.75, ink)._replace(family=DISPLAY_FAMILY), "center", down=0.8
    )
    below = Rect(box.x, top.bottom, box.width, height * 0.4)
    drawer.text(
        line, below, _style_of_height(min(4.5, below.height * 0.7), ink)._replace(weight=600), "center", down=0.2
    )


def _draw_tab(drawer: PageDrawer, panel: Panel) -> None:
    """Draw a tab or a dust flap, which says what to do with it."""
    bounds = panel.bounds
    drawer.polygon(panel.outline, PALE if panel.onto else WHITE)
    if panel.onto:
        long, short = f"**GLUE** inside the {_FACE_NAMES.get(panel.onto, panel.onto)}", "**GLUE**"
    else:
        long, short = f"{panel.parent} side, no\N{NO-BREAK SPACE}glue", "no glue"
    style = TextStyle(7, color=GRAY, smallest=4, leading=1.05, markup=True)
    with drawer.upright(bounds, 270 if bounds.height > 1.3 * bounds.width else 0) as box:
        room = centered(Size(box.width * 0.78, max(box.height / 2, box.height - 2 * BOX_BLEED)), box)
        drawer.text(
            long if drawer.measure(long, room.width, style).height <= room.height else short, room, style, "center"
        )


def _draw_key(drawer: PageDrawer, key: Rect) -> None:
    x, y = key.x, key.bottom - 2 * CAPTION_HEIGHT - 1
    for words, dash, width in _KEY:
        if x + _KEY_LINE + width < key.right:
            drawer.lines(
                [segment(x, y + CAPTION_HEIGHT / 2, x + _KEY_LINE, y + CAPTION_HEIGHT / 2)], BLACK, _LINE_WIDTH, dash
            )
            drawer.text(
                words, Rect(x + _KEY_LINE + 1.5, y, width, CAPTION_HEIGHT), TextStyle(7, color=GRAY, leading=1.1)
            )
        x += _KEY_LINE + width + 2
    draw_scale(drawer, CaptionArea(Rect(x, y, key.right - x, CAPTION_HEIGHT), 0))


def _style_of_height(height: float, color: RGB) -> TextStyle:
    """A style for letters `height` mm tall, or as near to that as fits."""
    size = height / MM_PER_POINT
    return TextStyle(size, color=color, smallest=min(size, 5), leading=1.05)


def _box_color(design: Design, front: Face | None, converter: SvgConverter) -> RGB:
    """The variant's `color`, or else the main color of the box's `front`, or of the card's back or front."""
    from cardgen.pdf.rasterize import picture

    fields = design.variant.fields if design.variant else {}
    named = parse_color(fields.get("color") or fields.get("colour") or "")
    if named and named[1]:
        return named[0]
    image = (
        picture(front or design.back or design.front, dpi=_SAMPLE_DPI, converter=converter).quantize(6).convert("RGB")
    )
    colors = [(count, color) for count, color in image.getcolors() or () if isinstance(color, tuple)]
    _, (red, green, blue) = max((each for each in colors if min(each[1]) < _PALEST), default=(0, _DEFAULT_COLOR))
    return red, green, blue


def _mix(color: RGB, other: RGB, share: float) -> RGB:
    """`color` with `share` of `other` in it."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


def _legible_on(background: RGB) -> RGB:
    red, green, blue = background
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else WHITE
