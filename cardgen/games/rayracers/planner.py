"""Tries the ways to lay the rest of a hand, and takes the one that leaves a racer best off against its rivals."""

from collections.abc import Callable, Sequence

from cardgen.games.rayracers.arena import SOUTH
from cardgen.games.rayracers.outlook import Outlook, spread
from cardgen.games.rayracers.pieces import TURNS, Piece
from cardgen.games.rayracers.race import ACTS
from cardgen.games.rayracers.track import COVER, DISCARD, PLAY, Move, landing
from cardgen.games.rayracers.view import View

Plan = tuple[tuple[str, Piece], ...]
"""The plays and covers still to make in this round. The rest of the hand is discarded."""

_Head = tuple[int, int, int, bool]
"""The fields of a Head, which is too slow to make here."""
_Course = tuple[int, _Head, int, list[Piece], float, Move, Plan]
"""After some cards: the free cells, the line's end, the pile, the hand, how safe it was, and how it was reached."""

# A position is worth from 0 (a crash next round) to 1 (open road). These weights were set by trial.
_THRIFT = 0.85
"""What is left of it after laying a card, which uses up the deck and the board."""
_LAST_PLAY = 0.3
_WINNING_PLAY = 0.8
"""What it is worth to be sure of one more play: as a rule, and when every rival is blocked."""
_BREAKTHRU = 0.01
"""What one in the pile is worth, beyond the ways that it opens."""
_COMFORT = 0.55
"""With a position this good and no rival near, laying more cards is not considered."""
_DUEL = 2.5, (0.1, 0.5, 0.85)
_CROWD = 1.3, (0.7, 1.0, 1.0)
"""How much a rival's loss counts against one's own, and what is left of a position if a rival can take its next cell
with one, two or three cards. The bot is bold among several rivals and wary of the last, when a collision is a draw."""
_CLASH = 0.02
_RUSH = 0.6
"""What is left of a play on a rival's next cell: if the rival is expected there, and if it is expected to wait."""
_CLOSE = 0.8
"""The same for the cells after that one."""
_WHIM = 0.005
"""The noise that breaks ties, so that no direction or arrow is favored."""


class Planner:
    """Made for one decision. It supposes that rivals stand still, and marks down the cells that they could take."""

    def __init__(self, view: View, outlook: Outlook, theirs: Outlook, whim: Callable[[], float]) -> None:
        track = view.track
        self._view, self._whim = view, whim
        self._judge, self._judge_rival = outlook.judge, theirs.judge
        self._steps, self._crossable = steps, crossable = track.arena.steps, track.crossable
        free, stride = track.free, steps[SOUTH]
        self._rivals = []
        self._next = 0
        for seat in view.rivals:
            pile = view.breakthrus(seat)
            for head in track.heads[seat]:
                if target := landing(free, crossable[head.exit & 1], head.cell, steps[head.exit], pile):
                    self._next |= 1 << target
                    self._rivals.append((head, pile, spread(1 << target, free, stride, 1)))
        self._second = spread(self._next, free, stride, 1)
        self._third = spread(self._second, free, stride, 1)
        self._last_play = _LAST_PLAY if self._next else _WINNING_PLAY
        self._attack, self._exposed = _DUEL if len(view.rivals) == 1 else _CROWD
        self._first = view.acts_left == ACTS
        # Two racers who face one cell collide if both rush for it, and next round if both wait. So each tosses a coin.
        self._nerve = _RUSH if not self._first and whim() * (view.acts_left + 1) < 1 else _CLASH

    def rival_beside(self, cell: int) -> bool:
        """Whether a rival could take a cell next to this one with two cards."""
        return any(self._second >> cell + step & 1 for step in self._steps)

    def choose(self, legal: Sequence[Move]) -> tuple[Move, Plan]:
        """The move to make now, and the plan for the acts after it. Shorter plans are tried first."""
        view = self._view
        free, pile = view.track.free, view.breakthrus(view.seat)
        top = -1.0 if self._first else self._stopping(free, view.track.heads[view.seat][0], pile)
        choice: tuple[Move, Plan] = legal[-1], ()
        courses = self._openings(legal, free, pile)
        near = any(self._third >> move.cell & 1 for move in legal)
        thrift = 1.0
        while courses:
            thrift *= _THRIFT
            for after, head, left, _, safety, move, plan in courses:
                if (worth := self._stopping(after, head, left) * safety * thrift) > top:
                    top, choice = worth, (move, plan)
            if not near and top >= _COMFORT:
                break
            courses = [longer for course in courses if course[3] for longer in self._onward(course)]
        return choice

    def _openings(self, legal: Sequence[Move], free: int, pile: int) -> list[_Course]:
        courses: dict[object, _Course] = {}
        hand = self._view.hand
        for move in legal:
            action, piece, cell, heading, crossed, _ = move
            if action != DISCARD:
                head = cell, heading, (heading + TURNS[piece.move]) % 4, action == PLAY
                rest = [other for other in hand if other is not piece]
                safety = self._nerve if self._next >> cell & 1 else 1
                courses[head, piece.reverse] = free & ~(1 << cell), head, pile - len(crossed), rest, safety, move, ()
        return list(courses.values())

    def _onward(self, course: _Course) -> list[_Course]:
        """The courses that are one card longer."""
        free, (cell, heading, exit, coverable), pile, hand, safety, move, plan = course
        step = self._steps[exit]
        target = landing(free, self._crossable[exit & 1], cell, step, pile)
        beyond, left = free & ~(1 << target), pile - (target - cell) // step + 1
        risk = _CLASH if self._next >> target & 1 else _CLOSE if self._second >> target & 1 else 1
        longer: list[_Course] = []
        for piece in hand[:1] if hand[0].kind == hand[-1].kind else hand:
            rest, turn = [other for other in hand if other is not piece], TURNS[piece.move]
            if target:
                head = target, exit, (exit + turn) % 4, True
                longer.append((beyond, head, left, rest, safety * risk, move, (*plan, (PLAY, piece))))
            if coverable and piece.reverse and (way := (heading + turn) % 4) != exit:
                longer.append((free, (cell, heading, way, False), pile, rest, safety, move, (*plan, (COVER, piece))))
        return longer

    def _stopping(self, free: int, head: _Head, pile: int) -> float:
        """The worth of ending the round here."""
        worth, target = self._judge(free, self._crossable, *head, pile)
        worth += (bool(target) - worth) * self._last_play
        if self._third >> target & 1:
            worth *= self._exposed[0 if self._next >> target & 1 else 1 if self._second >> target & 1 else 2]
        if self._second & ~free:
            # An attack is of use only to a racer who outlives it.
            worth += self._attack * min(1, 2 * worth) * self._harm(free)
        return worth + pile * _BREAKTHRU + self._whim() * _WHIM

    def _harm(self, free: int) -> float:
        """What the rivals lose when only these cells are left."""
        judge, before, crossable = self._judge_rival, self._view.track.free, self._crossable
        return sum(
            judge(before, crossable, *head, pile)[0] - judge(free, crossable, *head, pile)[0]
            for head, pile, near in self._rivals
            if near & ~free
        )
