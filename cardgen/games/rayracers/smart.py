"""The `smart` bot. It plans a round at a time, and plans again when a rival lays a card nearby."""

from collections.abc import Sequence
from random import Random

from cardgen.games.rayracers.arena import SOUTH
from cardgen.games.rayracers.outlook import Outlook, spread
from cardgen.games.rayracers.planner import Plan, Planner
from cardgen.games.rayracers.race import ACTS, HAND
from cardgen.games.rayracers.track import Move
from cardgen.games.rayracers.view import View

_NEARBY = 3
"""A rival's card within this many moves of the bot's own calls for a new plan."""


class SmartBot:
    def __init__(self, view: View, whims: Random) -> None:
        self._view = view
        self._whim = whims.random
        # All colors have the same cards, so the whole deck is a fair guess at a rival's next hand.
        self._outlook = self._theirs = Outlook(view.track.arena, view.to_come)
        self._plan: Plan = ()
        self._watched = 0
        self._contested = False

    def choose(self, legal: Sequence[Move]) -> Move:
        view = self._view
        if view.acts_left == ACTS:
            to_come = view.to_come if len(view.to_come) > HAND else [*view.to_come, *view.discards]
            self._outlook = Outlook(view.track.arena, to_come)
        elif not (self._contested or self._watched & ~view.track.free) and (move := self._next_planned(legal)):
            return move
        planner = Planner(view, self._outlook, self._theirs, self._whim)
        move, self._plan = planner.choose(legal)
        cell = move.cell or view.track.heads[view.seat][0].cell
        here = 1 << cell
        self._watched = spread(here, view.track.free, view.track.arena.steps[SOUTH], _NEARBY) & ~here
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
