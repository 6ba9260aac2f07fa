"""The guide's banner, and its pictures of what is in the kit."""

from cardgen.diagnostics import counted, listed
from cardgen.export.home.captions import headline
from cardgen.export.home.guide.flow import SMALL, Flow
from cardgen.export.home.pen import ACCENT, DISPLAY, GRAY, INK, PALE, RULE, WHITE, Pen, Type
from cardgen.export.home.showcase import draw_fan, draw_row, samples
from cardgen.export.job import Job
from cardgen.render.kit import DrawnBoard, DrawnDeck, Kit
from cardgen.sheets.plane import between
from cardgen.units import Rect

_BANNER_HEIGHT = 58.0
_PIECE_HEIGHT = 54.0
_GAP = 4.0
_GLOW = (255, 171, 64)


def draw_banner(flow: Flow, job: Job) -> None:
    pen, kit, light = flow.pen, job.kit, job.options.low_ink
    box = flow.take(_BANNER_HEIGHT)
    pen.box(box, None if light else INK, INK, 0.4, radius=3)
    decks = [drawn for drawn in kit.decks if drawn.designs]
    hand = [
        design.front
        for drawn in decks[:5]
        for design in samples(drawn.designs, max(1, 5 // len(decks) + (len(decks) == 3)))
    ]
    words = box.grown(-7)._replace(width=box.width * 0.48)
    if faces := hand or [drawn.face for drawn in kit.boards[:1]]:
        draw_fan(pen, faces, between(words.right + 3, box.y + 4, box.right - 5, box.bottom - 4))
    kicker = "DRAFT · PRINT GUIDE" if job.options.draft else "PRINT GUIDE"
    pen.text(kicker, words._replace(height=5), Type(9.5, 700, ACCENT if light else _GLOW, spacing=0.15))
    name = Type(38, color=INK if light else WHITE, family=DISPLAY, smallest=11, leading=1.1)
    pen.text(kit.game.name, between(words.x, words.y + 6, words.right, words.bottom - 6), name)
    pen.text(_summary(kit), words, Type(10.5, color=GRAY if light else RULE), down=1)


def draw_pieces(flow: Flow, job: Job) -> None:
    pieces: list[DrawnDeck | DrawnBoard] = [*(drawn for drawn in job.kit.decks if drawn.designs), *job.kit.boards]
    columns = 2 if len(pieces) == 4 else max(1, min(3, len(pieces)))
    width = (flow.width + _GAP) / columns - _GAP
    for start in range(0, len(pieces), columns):
        row = flow.take(_PIECE_HEIGHT, _GAP if start else 0, "" if start else "In the kit")
        for column, piece in enumerate(pieces[start : start + columns]):
            box = Rect(row.x + column * (width + _GAP), row.y, width, row.height)
            flow.pen.box(box, None if job.options.low_ink else PALE, RULE, 0.2, radius=2)
            _draw_piece(flow.pen, piece, box.grown(-3))


def _draw_piece(pen: Pen, piece: DrawnDeck | DrawnBoard, box: Rect) -> None:
    if isinstance(piece, DrawnBoard):
        faces, name, facts = [piece.face], piece.board.name, f"Board, {piece.board.size}"
    else:
        shown = samples(piece.designs, max(2, round(box.width / 28)))
        faces = [design.front for design in shown] + [design.back for design in shown[-1:] if design.back]
        name, facts = piece.deck.name, f"{counted(_cards(piece), 'card')}, {piece.deck.size}"
        if variants := [variant.name for variant in piece.deck.variants]:
            facts += f": {piece.deck.count:,} each of {listed(variants, most=6)}"
    draw_row(pen, faces, box._replace(height=box.height - 13))
    pen.text(headline(name), Rect(box.x, box.bottom - 11.5, box.width, 5), Type(11.5, 700, smallest=8), "center")
    pen.text(facts, Rect(box.x, box.bottom - 6.5, box.width, 7.5), SMALL._replace(smallest=7), "center", down=0)


def _cards(drawn: DrawnDeck) -> int:
    return sum(design.card.count for design in drawn.designs)


def _summary(kit: Kit) -> str:
    counts = (sum(map(_cards, kit.decks)), "card"), (len(kit.boards), "board")
    return "Print and play: " + listed([counted(*count) for count in counts if count[0]])
