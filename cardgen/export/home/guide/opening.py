"""The guide's banner, and its pictures of what is in the kit."""

from cardgen.diagnostics import counted, listed
from cardgen.export.home.captions import headline
from cardgen.export.home.furniture import draw_banner
from cardgen.export.home.guide.flow import SMALL, Flow
from cardgen.export.home.pen import PALE, RULE, Pen, Type
from cardgen.export.home.showcase import draw_row, samples
from cardgen.export.job import Job
from cardgen.render.kit import DrawnBoard, DrawnDeck, Kit
from cardgen.sheets.plane import fitted
from cardgen.units import Rect

_BANNER_HEIGHT = 48.0
"""Lower than a rulebook's, so that the ruler is on the first page of Letter too."""
_PIECE_HEIGHT = 48.0
_GAP = 4.0


def draw_opening(flow: Flow, job: Job) -> None:
    draw_banner(flow.pen, flow.take(_BANNER_HEIGHT), job, "PRINT GUIDE", job.kit.game.name, _summary(job.kit))
    pieces: list[DrawnDeck | DrawnBoard] = [*job.kit.filled_decks, *job.kit.boards]
    columns = 2 if len(pieces) == 4 else max(1, min(3, len(pieces)))
    width = (flow.width + _GAP) / columns - _GAP
    for start in range(0, len(pieces), columns):
        row = flow.take(_PIECE_HEIGHT, _GAP if start else 0, "" if start else "In the kit")
        for column, piece in enumerate(pieces[start : start + columns]):
            box = Rect(row.x + column * (width + _GAP), row.y, width, row.height)
            flow.pen.box(box, None if job.options.low_ink else PALE, RULE, 0.2, radius=2)
            _draw_piece(flow.pen, piece, box.grown(-3))


def _draw_piece(pen: Pen, piece: DrawnDeck | DrawnBoard, box: Rect) -> None:
    picture = box._replace(height=box.height - 13)
    if isinstance(piece, DrawnBoard):
        faces, name, facts = [piece.face], piece.board.name, f"Board, {piece.board.size}"
    else:
        backs = [design.back for design in piece.designs[-1:] if design.back]
        across = round(box.width / fitted(piece.deck.size, picture).width + 0.3)
        faces = [design.front for design in samples(piece.designs, max(2, min(6, across)) - len(backs))] + backs
        name, facts = piece.deck.name, f"{counted(piece.count, 'card')}, {piece.deck.size}"
        if variants := [variant.name for variant in piece.deck.variants]:
            facts += f": {piece.deck.count:,} each of {listed(variants, most=6)}"
    draw_row(pen, faces, picture)
    pen.text(headline(name), Rect(box.x, box.bottom - 11.5, box.width, 5), Type(11.5, 700, smallest=8), "center")
    pen.text(facts, Rect(box.x, box.bottom - 6.5, box.width, 7.5), SMALL._replace(smallest=7), "center", down=0)


def _summary(kit: Kit) -> str:
    counts = (sum(drawn.count for drawn in kit.decks), "card"), (len(kit.boards), "board")
    return "Print and play: " + listed([counted(*count) for count in counts if count[0]])
