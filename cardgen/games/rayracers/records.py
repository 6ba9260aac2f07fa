"""A game in the public record format."""

from collections.abc import Mapping, Sequence

from cardgen.games.rayracers.arena import HEADINGS
from cardgen.games.rayracers.pieces import Piece
from cardgen.games.rayracers.setup import Setup
from cardgen.games.rayracers.track import DISCARD, Move
from cardgen.rules.simulation import Record

Round = tuple[Mapping[int, Sequence[Piece]], list[dict[int, Move | None]]]
"""What each seat drew, and then each act's moves."""


def record_of(setup: Setup, players: int, rounds: Sequence[Round], winner: int | None) -> Record:
    arena, colors = setup.arena, [seat.color for seat in setup.seats]

    def written(move: Move | None) -> Record:
        if move is None:
            return {"action": "crash"}
        if move.action == DISCARD:
            return {"action": move.action, "card": move.piece.id}
        return {
            "action": move.action,
            "card": move.piece.id,
            "cell": list(arena.place(move.cell)),
            "heading": HEADINGS[move.heading],
            "breakthrus": [list(arena.place(cell)) for cell in move.crossed],
        }

    return {
        "grid": [arena.columns, arena.rows],
        "arrows": {
            seat.color: [list(arena.place(cell)) for cell in seat.first_cells(arena)] for seat in setup.seats[:players]
        },
        "winner": None if winner is None else colors[winner],
        "rounds": [
            {
                "draws": {colors[seat]: [piece.id for piece in pieces] for seat, pieces in draws.items()},
                "acts": [{colors[seat]: written(move) for seat, move in act.items()} for act in acts],
            }
            for draws, acts in rounds
        ],
    }
