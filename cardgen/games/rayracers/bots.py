"""The bots: `random`, and `smart` with its search of the ways to lay a hand and its estimate of what each is worth."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Protocol

from cardgen.games.rayracers.cards import BREAKTHRU, SOUTH, TURNS, Arena, RacerCard
from cardgen.games.rayracers.rules import ACTS, COVER, DISCARD, HAND, PLAY, Move, View, next_cell

_ROOM_RADIUS = 5
"""How many cells ahead room is counted."""
_HALF_WORTH_ROOM = 5
"""The number of cells of room that is worth half as much as unlimited room."""

_Plan = tuple[tuple[str, RacerCard], ...]
"""The plays and covers still to make in this round. The rest of the hand is discarded."""

_Head = tuple[int, int, int, bool]
"""The fields of a Head, which is too slow to make here."""
_Candidate = tuple[int, _Head, int, list[RacerCard], float, Move, _Plan]
"""After some cards: the free cells, the line's end, the pile, the hand, how safe it was, and how it was reached."""

# A position is worth from 0 (a crash next round) to 1 (unlimited room). These weights were set by trial.
_CARD_DISCOUNT = 0.85
"""What is left of it after laying a card, which uses up the deck and the board."""
_LAST_PLAY = 0.3
_WINNING_PLAY = 0.8
"""What it is worth to be sure of one more play: as a rule, and when every rival is blocked."""
_BREAKTHRU = 0.01
"""What one in the pile is worth, beyond the ways that it opens."""
_GOOD_ENOUGH = 0.55
"""With a position this good and no rival near, laying more cards is not considered."""
_ONE_RIVAL = 2.5, (0.1, 0.5, 0.85)
_SEVERAL_RIVALS = 1.3, (0.7, 1.0, 1.0)
"""How much a rival's loss counts against one's own, and what is left of a position if a rival can take its next cell
with one, two or three cards. The bot takes more risks among several rivals than with the last, when a collision is
a draw."""
_CLASH = 0.02
_RUSH = 0.6
"""What is left of a play on a rival's next cell: if the rival is expected there, and if it is expected to wait."""
_CLOSE = 0.8
"""The same for the cells after that one."""
_NOISE = 0.005
"""The noise that breaks ties, so that no direction or arrow is favored."""

_NEARBY = 3
"""A rival's card within this many moves of the bot's own calls for a new plan."""


class Bot(Protocol):
    """Decides one player's moves. It is made for one game, with that player's View."""

    def choose(self, legal: Sequence[Move]) -> Move: ...


class RandomBot:
    """Makes any legal move, each as likely as any other."""

    def __init__(self, view: View, rng: Random) -> None:
        self._random = rng.random

    def choose(self, legal: Sequence[Move]) -> Move:
        return legal[int(self._random() * len(legal))]


class Evaluator:
    """Estimates what a position is worth to a racer whose next hand comes from `cards`."""

    def __init__(self, arena: Arena, cards: Sequence[RacerCard]) -> None:
        self._steps = arena.steps
        turns = [TURNS[piece.move] for piece in cards if piece.move != BREAKTHRU]
        reverses = [TURNS[piece.move] for piece in cards if piece.reverse]
        total = len(turns) or 1
        self._shares = [(turn, turns.count(turn) / total, reverses.count(turn) / total) for turn in (-1, 0, 1)]

    def evaluate(
        self, free: int, crossable: tuple[int, int], cell: int, heading: int, exit: int, coverable: bool, pile: int
    ) -> tuple[float, int]:
        """The worth, from 0 to 1, of a line that ends a round like this, and its next cell, or 0 if it has none."""
        steps = self._steps
        target = next_cell(free, crossable[exit & 1], cell, steps[exit], pile)
        useful = 0.0
        onward = 0
        if target:
            pile -= (target - cell) // steps[exit] - 1
            for turn, share, _ in self._shares:
                way = (exit + turn) % 4
                if beyond := next_cell(free, crossable[way & 1], target, steps[way], pile):
                    useful += share
                    onward |= 1 << beyond
            free ^= 1 << target
        elif coverable:
            for turn, _, share in self._shares:
                way = (heading + turn) % 4
                if beyond := next_cell(free, crossable[way & 1], cell, steps[way], pile):
                    useful += share
                    onward |= 1 << beyond
        if not onward:
            return 0.0, target
        if pile:
            free |= crossable[0] | crossable[1]
        room = _cells_within(onward, free, steps[SOUTH], _ROOM_RADIUS).bit_count()
        return (1 - (1 - useful) ** HAND) * room / (room + _HALF_WORTH_ROOM), target


class HeuristicBot:
    """Plans a round's moves, and plans again when a rival comes near."""

    def __init__(self, view: View, rng: Random) -> None:
        self._view = view
        self._random = rng.random
        # All colors have the same cards, so the whole deck is a fair guess at a rival's next hand.
        self._evaluator = self._rival_evaluator = Evaluator(view.track.arena, view.whole_deck)
        self._plan: _Plan = ()
        self._watched = 0
        self._contested = True
        """Whether to plan again at the next act. So a bot that joins in the middle of a round makes a plan."""

    def choose(self, legal: Sequence[Move]) -> Move:
        view = self._view
        if view.acts_left == ACTS:
            to_come = view.to_come if len(view.to_come) > HAND else [*view.to_come, *view.discards]
            self._evaluator = Evaluator(view.track.arena, to_come)
        elif not (self._contested or self._watched & ~view.track.free) and (move := self._next_planned(legal)):
            return move
        planner = _Planner(view, self._evaluator, self._rival_evaluator, self._random)
        move, self._plan = planner.choose(legal)
        cell = move.cell or view.track.heads[view.seat][0].cell
        here = 1 << cell
        self._watched = _cells_within(here, view.track.free, view.track.arena.steps[SOUTH], _NEARBY) & ~here
        self._contested = planner.rival_beside(cell)
        return move

    def _next_planned(self, legal: Sequence[Move]) -> Move | None:
        if not self._plan:
            return legal[-1]
        (action, piece), self._plan = self._plan[0], self._plan[1:]
        for move in legal:
            if move.piece is piece and move.action == action:
                self._watched &= ~(1 << move.cell)
                return move
        return None


BOTS: Mapping[str, Callable[[View, Random], Bot]] = {"smart": HeuristicBot, "random": RandomBot}


class _Planner:
    """Finds the best way to lay the hand, for one decision.

    It supposes that rivals stand still, and lowers the worth of the cells that they could take.
    """

    def __init__(
        self, view: View, evaluator: Evaluator, rival_evaluator: Evaluator, random: Callable[[], float]
    ) -> None:
        track = view.track
        self._view, self._random = view, random
        self._own_worth, self._rival_worth = evaluator.evaluate, rival_evaluator.evaluate
        self._steps, self._crossable = steps, crossable = track.arena.steps, track.crossable
        free, stride = track.free, steps[SOUTH]
        self._rivals = []
        # The sets of cells that some rival could take with one, two and three cards.
        self._reach_1 = 0
        for seat in view.rivals:
            pile = view.breakthrus(seat)
            for head in track.heads[seat]:
                if target := next_cell(free, crossable[head.exit & 1], head.cell, steps[head.exit], pile):
                    self._reach_1 |= 1 << target
                    self._rivals.append((head, pile, _cells_within(1 << target, free, stride, 1)))
        self._reach_2 = _cells_within(self._reach_1, free, stride, 1)
        self._reach_3 = _cells_within(self._reach_2, free, stride, 1)
        self._last_play = _LAST_PLAY if self._reach_1 else _WINNING_PLAY
        self._attack, self._exposed = _ONE_RIVAL if len(view.rivals) == 1 else _SEVERAL_RIVALS
        self._first_act = view.acts_left == ACTS
        # Two racers who face one cell collide if both rush for it, and next round if both wait. So each tosses a coin.
        self._contest_discount = _RUSH if not self._first_act and random() * (view.acts_left + 1) < 1 else _CLASH

    def rival_beside(self, cell: int) -> bool:
        """Whether a rival could take a cell next to this one with two cards."""
        return any(self._reach_2 >> cell + step & 1 for step in self._steps)

    def choose(self, legal: Sequence[Move]) -> tuple[Move, _Plan]:
        """The move to make now, and the plan for the acts after it. Shorter plans are tried first."""
        view = self._view
        free, pile = view.track.free, view.breakthrus(view.seat)
        best = -1.0 if self._first_act else self._worth_of_stopping(free, view.track.heads[view.seat][0], pile)
        choice: tuple[Move, _Plan] = legal[-1], ()
        candidates = self._first_candidates(legal, free, pile)
        near = any(self._reach_3 >> move.cell & 1 for move in legal)
        discount = 1.0
        while candidates:
            discount *= _CARD_DISCOUNT
            for after, head, left, _, safety, move, plan in candidates:
                if (worth := self._worth_of_stopping(after, head, left) * safety * discount) > best:
                    best, choice = worth, (move, plan)
            if not near and best >= _GOOD_ENOUGH:
                break
            candidates = [
                longer for candidate in candidates if candidate[3] for longer in self._longer_candidates(candidate)
            ]
        return choice

    def _first_candidates(self, legal: Sequence[Move], free: int, pile: int) -> list[_Candidate]:
        candidates: dict[object, _Candidate] = {}
        hand = self._view.hand
        for move in legal:
            action, piece, cell, heading, crossed, _ = move
            if action != DISCARD:
                head = cell, heading, (heading + TURNS[piece.move]) % 4, action == PLAY
                rest = [other for other in hand if other is not piece]
                safety = self._contest_discount if self._reach_1 >> cell & 1 else 1
                candidates[head, piece.reverse] = free & ~(1 << cell), head, pile - len(crossed), rest, safety, move, ()
        return list(candidates.values())

    def _longer_candidates(self, candidate: _Candidate) -> list[_Candidate]:
        """The candidates that lay one more card than this one."""
        free, (cell, heading, exit, coverable), pile, hand, safety, move, plan = candidate
        step = self._steps[exit]
        target = next_cell(free, self._crossable[exit & 1], cell, step, pile)
        beyond, left = free & ~(1 << target), pile - (target - cell) // step + 1
        risk = _CLASH if self._reach_1 >> target & 1 else _CLOSE if self._reach_2 >> target & 1 else 1
        longer: list[_Candidate] = []
        for piece in hand[:1] if hand[0].kind == hand[-1].kind else hand:
            rest, turn = [other for other in hand if other is not piece], TURNS[piece.move]
            if target:
                head = target, exit, (exit + turn) % 4, True
                longer.append((beyond, head, left, rest, safety * risk, move, (*plan, (PLAY, piece))))
            if coverable and piece.reverse and (way := (heading + turn) % 4) != exit:
                longer.append((free, (cell, heading, way, False), pile, rest, safety, move, (*plan, (COVER, piece))))
        return longer

    def _worth_of_stopping(self, free: int, head: _Head, pile: int) -> float:
        """The worth of ending the round here."""
        worth, target = self._own_worth(free, self._crossable, *head, pile)
        worth += (bool(target) - worth) * self._last_play
        if self._reach_3 >> target & 1:
            worth *= self._exposed[0 if self._reach_1 >> target & 1 else 1 if self._reach_2 >> target & 1 else 2]
        if self._reach_2 & ~free:
            # An attack is of use only to a racer who outlives it.
            worth += self._attack * min(1, 2 * worth) * self._harm(free)
        return worth + pile * _BREAKTHRU + self._random() * _NOISE

    def _harm(self, free: int) -> float:
        """What the rivals lose when only these cells are left."""
        worth_of, before, crossable = self._rival_worth, self._view.track.free, self._crossable
        return sum(
            worth_of(before, crossable, *head, pile)[0] - worth_of(free, crossable, *head, pile)[0]
            for head, pile, near in self._rivals
            if near & ~free
        )


def _cells_within(cells: int, free: int, stride: int, moves: int) -> int:
    """The free cells within so many moves of `cells`."""
    for _ in range(moves):
        cells |= (cells << 1 | cells >> 1 | cells << stride | cells >> stride) & free
    return cells
