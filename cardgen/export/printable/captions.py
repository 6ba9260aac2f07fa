"""The words that go with printed sheets: titles, how to print them, and the label and scale bar at their edges."""

from collections.abc import Iterator

from cardgen.export.job import Job
from cardgen.pdf.drawing import GRAY, INK, RULE, PageDrawer, TextStyle
from cardgen.render.problems import missing_glyphs
from cardgen.render.result import RenderedGame
from cardgen.render.text.style import StyledText
from cardgen.sheets.cut_marks import CaptionArea
from cardgen.sheets.geometry import between
from cardgen.sheets.printer import is_landscape
from cardgen.units import Rect, Size

_SMALL = TextStyle(7, color=GRAY, leading=1.1)
_NUMBER = TextStyle(7, 600, leading=1.1)
_BARS_MM = (100, 50, 20)
_WORDS_WIDTH = 40.0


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
    pieces = [*(drawn.deck for drawn in rendered.decks), *(drawn.board for drawn in rendered.boards)]
    variants = [variant for drawn in rendered.decks for variant in drawn.deck.variants]
    names = " ".join([rendered.game.name, *(piece.name for piece in pieces), *(variant.name for variant in variants)])
    names = " ".join([names, *rendered.game.translations.get(rendered.game.language, {}).values()])
    if missing := rendered.typesetter.block([StyledText(names)], 1).missing:
        found = missing_glyphs(names, missing).diagnostic
        yield f"{found.message}, so names have gaps on labels and covers: {found.hint}"


def draw_label(drawer: PageDrawer, area: CaptionArea | None, what: str, which: str) -> None:
    """Draw a page's label, if there is room for one: `what` at its left end, and `which` at its right."""
    draw_title(drawer, area, what, which)
    draw_number(drawer, area, which)


def draw_title(drawer: PageDrawer, area: CaptionArea | None, what: str, which: str) -> None:
    """Draw the label's left end. It is cut short to leave room for `which`."""
    room = area.length - drawer.measure(which, area.length, _NUMBER).width - 5 if area else 0
    if area and room > 10:
        with drawer.upright(area.box, area.turn) as box:
            drawer.text(what, box._replace(width=room), _SMALL)


def draw_number(drawer: PageDrawer, area: CaptionArea | None, which: str) -> None:
    """Draw the label's right end, which tells the page from the others in its file."""
    if area:
        with drawer.upright(area.box, area.turn) as box:
            drawer.text(which, box, _NUMBER, "right")


def draw_scale(drawer: PageDrawer, area: CaptionArea | None) -> None:
    """Draw a bar in blocks of 10 mm to check the printer's scale by, if there is room."""
    length = next((bar for bar in _BARS_MM if area and bar + _WORDS_WIDTH <= area.length), None)
    if area is None or length is None:
        return
    with drawer.upright(area.box, area.turn) as box:
        bar = Rect(box.x, box.y + 0.9, length, box.height - 1.8)
        drawer.box(bar, RULE)
        for start in range(0, length, 20):
            drawer.box(bar._replace(x=bar.x + start, width=10), INK)
        words = between(bar.right + 2, box.y, box.right, box.bottom)
        drawer.text(f"{length} mm when printed at 100%", words, _SMALL)
