"""Tries every way to lay the rest of a hand, and takes the one that leaves a racer best off against its rivals."""

from collections.abc import Callable, Sequence

from cardgen.games.rayracers.arena import SOUTH
from cardgen.games.rayracers.outlook import Outlook, spread
from cardgen.games.rayracers.pieces import TURNS, Piece
from cardgen.games.rayracers.race import ACTS
from cardgen.games.rayracers.track import COVER, DISCARD, PLAY, Move, landing
from cardgen.games.rayracers.view import View

Plan = tuple[tuple[str, Piece], ...]
"""The plays and covers still to make in this round. The rest of the hand is discarded."""

# A position is worth from 0 (a crash next round) to 1 (open road). These weights were set by trial.
_CARD = 0.01
"""What laying a card costs: it uses up the deck and the board."""
_BREAKTHRU = 0.01
"""What one in the pile is worth, beyond the ways that it opens."""
_ATTACK = 0.6
"""How much the rivals' loss counts against one's own."""
_EXPOSED = (0.35, 0.8, 0.93)
"""What is left of a position if a rival can take its next cell with one, two or three cards."""
_CLASH_IN_FIRST_ACT = 0.1
_CLASH_LATER = 0.5
"""What is left of a play on a rival's next cell. In a round's first act the rival must move; later it may not."""
_CLASH_NEAR = 0.9
"""The same for the cells after that one."""
_WHIM = 0.005
"""The noise that breaks ties, so that no direction or arrow is favored."""


class Planner:
    """Made for one decision. It supposes that rivals stand still, and marks down the cells that they could take."""

    def __init__(self, view: View, outlook: Outlook, theirs: Outlook, whim: Callable[[], float]) -> None:
        track = view.track
        self._view, self._whim = view, whim
        self._judge, self._judge_rival = outlook.judge, theirs.judge
        self._steps, self._crossable = track.arena.steps, track.crossable
        free, stride = track.free, self._steps[SOUTH]
        self._rivals = []
        next_cells = 0
        rivals = view.rivals
        for seat in rivals:
            heads, pile = track.heads[seat], view.breakthrus(seat)
            for head in heads:
                worth, target = theirs.judge(free, track.crossable, *head, pile)
                next_cells |= 1 << target & free
                if target and len(heads) == 1:
                    self._rivals.append((head, pile, worth, spread(1 << target, free, stride, 1)))
        self._next = next_cells
        self._second = spread(next_cells, free, stride, 1)
        self._third = spread(self._second, free, stride, 1)
        self._attack = _ATTACK / len(rivals)
        self._first = view.acts_left == ACTS
        # Two racers who face one cell collide if both rush for it, and next round if both wait. So each tosses a coin.
        self._nerve = _CLASH_LATER if not self._first and whim() * (view.acts_left + 1) < 1 else _CLASH_IN_FIRST_ACT

    def rival_beside(self, cells: int) -> bool:
        """Whether a rival's next card could land on or beside the next one from `cells`."""
        return bool(spread(cells, self._second, self._steps[SOUTH], 1) & self._second)

    def choose(self, legal: Sequence[Move]) -> tuple[Move, Plan]:
        """The move to make now, and the plan for the acts after it."""
        view = self._view
        free, pile = view.track.free, view.breakthrus(view.seat)
        top = -1.0 if self._first else self._stopping(free, *view.track.heads[view.seat][0], pile)
        choice: tuple[Move, Plan] = legal[-1], ()
        tried = set()
        for move in legal:
            action, piece, cell, heading, crossed, _ = move
            if action == DISCARD or (key := (action, piece.move, piece.reverse, cell)) in tried:
                continue
            tried.add(key)
            exit, rest = (heading + TURNS[piece.move]) % 4, [other for other in view.hand if other is not piece]
            worth, plan = self._best(
                free & ~(1 << cell), cell, heading, exit, action == PLAY, pile - len(crossed), rest
            )
            if self._next >> cell & 1:
                worth *= self._nerve
            if worth - _CARD > top:
                top, choice = worth - _CARD, (move, plan)
        return choice

    def _best(
        self, free: int, cell: int, heading: int, exit: int, coverable: bool, pile: int, hand: list[Piece]
    ) -> tuple[float, Plan]:
        """The best way on from a leading card. It is given field by field, since making a Head here is slow."""
        top = self._stopping(free, cell, heading, exit, coverable, pile)
        best: Plan = ()
        if not hand:
            return top, best
        step = self._steps[exit]
        target = landing(free, self._crossable[exit & 1], cell, step, pile)
        beyond, left = free & ~(1 << target), pile - (target - cell) // step + 1
        safety = _CLASH_LATER if self._next >> target & 1 else _CLASH_NEAR if self._second >> target & 1 else 1
        tried = None
        for piece in hand:
            if tried == (tried := (piece.move, piece.reverse)):
                continue
            rest, turn = [other for other in hand if other is not piece], TURNS[piece.move]
            if target:
                worth, plan = self._best(beyond, target, exit, (exit + turn) % 4, True, left, rest)
                if (worth := worth * safety - _CARD) > top:
                    top, best = worth, ((PLAY, piece), *plan)
            if coverable and piece.reverse and (way := (heading + turn) % 4) != exit:
                worth, plan = self._best(free, cell, heading, way, False, pile, rest)
                if worth - _CARD > top:
                    top, best = worth - _CARD, ((COVER, piece), *plan)
        return top, best

    def _stopping(self, free: int, cell: int, heading: int, exit: int, coverable: bool, pile: int) -> float:
        """The worth of ending the round here."""
        worth, target = self._judge(free, self._crossable, cell, heading, exit, coverable, pile)
        if self._third >> target & 1:
            worth *= _EXPOSED[0 if self._next >> target & 1 else 1 if self._second >> target & 1 else 2]
        if self._second & ~free:
            # An attack is of use only to a racer who outlives it.
            weight = self._attack * min(1, 2 * worth)
            for head, their_pile, before, near in self._rivals:
                if near & ~free:
                    worth += weight * (before - self._judge_rival(free, self._crossable, *head, their_pile)[0])
        return worth + pile * _BREAKTHRU + self._whim() * _WHIM
