"""What printed files share: titles, print settings in words, a banner, a footer, and pictures of cards."""

import math
from collections.abc import Iterator, Sequence

from cardgen.export.job import Job
from cardgen.pdf.document import Document
from cardgen.pdf.drawing import ACCENT, DISPLAY_FAMILY, GRAY, INK, RULE, WHITE, PageDrawer, TextStyle
from cardgen.render.face import Face
from cardgen.render.problems import missing_glyphs
from cardgen.render.rendered import Design, RenderedGame
from cardgen.render.text.style import StyledText
from cardgen.sheets.geometry import between, fitted, segment
from cardgen.sheets.printer import Flip, is_landscape
from cardgen.svg.matrix import rotation, translation
from cardgen.svg.values import RGB
from cardgen.units import Point, Rect, Size

BANNER_HEIGHT = 58.0

_FAN_DEGREES = 12.0
_ROW_GAP = 2.0
_GOLDEN_SECTION = 0.382
_LIGHT_ORANGE = (255, 171, 64)
_FOOTER = TextStyle(8, color=GRAY)
_BANNER_CARDS = 5


def open_pdf(job: Job, name: str, title: str, duplex: Flip | None = None) -> Document:
    """The document that will be the job's file `name`."""
    return Document(job.create(name), job.converter, title, job.rendered.typesetter, duplex)


def title(job: Job, *words: str) -> str:
    """A file's title: the game's name, and then `words`, which say what the file holds."""
    line = " · ".join(["DRAFT"] * job.options.draft + [job.rendered.game.name, *words])
    return " ".join(line.split())


def headline(name: str) -> str:
    """A deck's or a variant's name as a heading."""
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:] if words.islower() else words


def how_to_print(page: Size, flip: str | None = None, then: str = "") -> str:
    """The print settings in a few words. With a `flip` it is two-sided. `then` is what to do afterwards."""
    sides = f"two-sided, flip on the {flip} edge" if flip else "one-sided"
    return f"{sides}{', landscape' if is_landscape(page) else ''}{f'; {then}' if then else ''}"


def notes_on_names(rendered: RenderedGame) -> Iterator[str]:
    """A note if no font has a letter of a name. Labels, guide and boxes print names that no template checked."""
    pieces = [*(drawn.deck for drawn in rendered.decks), *(drawn.board for drawn in rendered.boards_and_pages)]
    variants = [variant for drawn in rendered.decks for variant in drawn.deck.variants]
    names = " ".join([rendered.game.name, *(piece.name for piece in pieces), *(variant.name for variant in variants)])
    names = " ".join([names, *rendered.game.translations.get(rendered.game.language, {}).values()])
    if missing := rendered.typesetter.block([StyledText(names)], 1).missing:
        found = missing_glyphs(names, missing).diagnostic
        yield f"{found.message}, so names have gaps on labels and covers: {found.hint}"


def samples(designs: Sequence[Design], most: int) -> list[Design]:
    """Pick up to `most` designs from all through a deck, unevenly, so that each variant shows a different card."""
    count = min(most, len(designs))
    stride = len(designs) / max(count, 1)
    return [designs[math.floor(stride * (index + index * _GOLDEN_SECTION % 1))] for index in range(count)]


def draw_card(drawer: PageDrawer, face: Face, at: Rect, edge: RGB = RULE) -> None:
    """Draw a picture of a cut piece, with a line around it. A plain card gets rounded corners."""
    if face.shape:
        outline = face.shape.scaled(at.width / face.size.width).moved(at.x, at.y)
        drawer.fill(outline, WHITE)
        drawer.doc.place(face, at, reach=0)
        drawer.trace(outline, 0, 0, edge, 0.2)
        return
    radius = min(at.width, at.height) / 20
    drawer.box(at, WHITE, radius=radius)
    with drawer.clipped(at, radius):
        drawer.doc.place(face, at)
    drawer.box(at, edge=edge, width=0.2, radius=radius)


def draw_row(drawer: PageDrawer, faces: Sequence[Face], box: Rect) -> None:
    """Draw cards of one size side by side, as large as fits."""
    share = (box.width + _ROW_GAP) / len(faces) - _ROW_GAP
    at = fitted(faces[0].size, box._replace(width=share))
    step = at.width + _ROW_GAP
    left = box.center[0] - (step * len(faces) - _ROW_GAP) / 2
    for index, face in enumerate(faces):
        draw_card(drawer, face, at._replace(x=left + index * step))


def draw_fan(drawer: PageDrawer, faces: Sequence[Face], box: Rect, edge: RGB = RULE) -> None:
    """Draw cards spread like a hand, as large as fits `box`. They keep their sizes relative to each other."""
    tallest = max(max(face.size) for face in faces)
    pivot, placed = (0, 1.3 * tallest), []
    reach: list[Point] = []
    for index, face in enumerate(faces):
        degrees = (index - (len(faces) - 1) / 2) * _FAN_DEGREES
        at = Rect(-face.size.width / 2, -face.size.height / 2, *face.size)
        turning = translation(*pivot) @ rotation(degrees) @ translation(0, -pivot[1])
        reach += turning.bounds(at).corners
        placed.append((face, at, degrees))
    hand = Rect.around(reach)
    with drawer.mapped(hand, fitted(Size(hand.width, hand.height), box)):
        for face, at, degrees in placed:
            with drawer.turned(pivot, degrees):
                draw_card(drawer, face, at, edge)


def draw_banner(drawer: PageDrawer, box: Rect, job: Job, above: str, name: str, below: str) -> None:
    """Draw `name` large, with a line `above` and a line `below` it, beside a fan of the game's cards."""
    light = job.options.low_ink
    drawer.box(box, None if light else INK, INK, 0.4, radius=3)
    words = box.grown(-7)._replace(width=box.width * 0.48)
    if hand := _banner_faces(job.rendered):
        draw_fan(drawer, hand, between(words.right + 3, box.y + 4, box.right - 5, box.bottom - 4))
    above = f"DRAFT · {above}" if job.options.draft else above
    drawer.text(above, words._replace(height=5), TextStyle(9.5, 700, ACCENT if light else _LIGHT_ORANGE, spacing=0.15))
    large = TextStyle(38, color=INK if light else WHITE, family=DISPLAY_FAMILY, smallest=9, leading=1.1)
    drawer.text(name, between(words.x, words.y + 6, words.right, words.bottom - 10), large)
    small = TextStyle(10.5, color=GRAY if light else RULE, smallest=6)
    drawer.text(below, between(words.x, words.bottom - 10, words.right, words.bottom), small, down=1)


def draw_footer(drawer: PageDrawer, area: Rect, words: str, number: int) -> None:
    """Draw `words` and the page's number at the foot of `area`."""
    foot = between(area.x, area.bottom - 4.5, area.right, area.bottom)
    drawer.lines([segment(foot.x, foot.y, foot.right, foot.y)], RULE)
    drawer.text(words, foot._replace(width=foot.width - 15), _FOOTER, down=1)
    drawer.text(str(number), foot, _FOOTER._replace(weight=700), "right", down=1)


def _banner_faces(rendered: RenderedGame) -> list[Face]:
    decks = rendered.filled_decks[:_BANNER_CARDS]
    fronts = [design.front for drawn in decks for design in samples(drawn.designs, round(_BANNER_CARDS / len(decks)))]
    return fronts or [drawn.face for drawn in rendered.boards[:1]]
