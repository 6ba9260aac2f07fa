"""A game that is taken a move at a time, by a person or by bots, and that its seed and its list of moves bring back."""

import base64
import hashlib
from typing import Any, NamedTuple

from cardgen.diagnostics import CardgenError, counted
from cardgen.rules.position import Action, Position
from cardgen.rules.simulator import Simulator

CODE_LENGTH = 6


class MadeMove(NamedTuple):
    """A move in a match. It is `secret` if other seats had yet to choose at the same time."""

    seat: int
    action: Action
    secret: bool


def move_code(seat: int, action: Action) -> str:
    """A short name for a move, fit for an address. It does not spell out a card that the move keeps hidden."""
    digest = hashlib.sha256(f"{seat} {action.key}".encode(errors="replace")).digest()
    return base64.urlsafe_b64encode(digest)[:CODE_LENGTH].decode()


class Match:
    """One game in progress, with the moves that led to it. `codes` joins the `move_code` of each."""

    def __init__(self, simulator: Simulator[Any], seed: int, players: int) -> None:
        self.simulator, self.seed, self.names = simulator, seed, simulator.seats(players)
        self.position: Position[Any] = simulator.start(seed, players)
        self.made: list[MadeMove] = []
        self.codes = ""

    def actions(self, seat: int) -> list[Action]:
        position = self.position
        return [position.describe(seat, move) for move in position.moves(seat)] if seat in position.to_move() else []

    def follow(self, codes: str) -> None:
        """Make these further moves. Raises CardgenError at one that is not legal."""
        position = self.position
        for code in (codes[at : at + CODE_LENGTH] for at in range(0, len(codes), CODE_LENGTH)):
            legal = ((seat, move) for seat in position.to_move() for move in position.moves(seat))
            found = next((choice for choice in legal if move_code(choice[0], position.describe(*choice)) == code), None)
            if found is None:
                raise CardgenError(f"move {len(self.made) + 1:,} is not legal with these cards and rules")
            self._make(*found)

    def bot_move(self, bot: str) -> None:
        """Have a bot move for the first seat whose turn it is. It always does the same at this point of this match."""
        seat = self.position.to_move()[0]
        bots = self.simulator.bots(self.position, [bot] * len(self.names), self.seed * 10_007 + len(self.made))
        self._make(seat, bots[seat](self.position.moves(seat)))

    def _make(self, seat: int, move: object) -> None:
        action = self.position.describe(seat, move)
        self.made.append(MadeMove(seat, action, len(self.position.to_move()) > 1))
        self.codes += move_code(seat, action)
        self.position.play(seat, move)

    def told(self, seat: int | None) -> list[tuple[int, str]]:
        """Each move that a seat may know of, with who made it."""
        shown = len(self.made)
        while shown and self.made[shown - 1].secret:
            shown -= 1
        return [
            (mover, action.label if mover == seat else action.public_label or action.label)
            for index, (mover, action, _) in enumerate(self.made)
            if index < shown or mover == seat
        ]

    def result(self) -> tuple[str, str]:
        """Who won the finished game, and why."""
        outcome, profile = self.position.outcome(), self.simulator.profile
        who = outcome.who_wins(self.simulator.seats(1) if profile.team else self.names)
        if outcome.winners and outcome.scores and not profile.penalty_scores:
            who += f", with {counted(outcome.winning_score, 'point')}"
        return who, profile.endings.get(outcome.ending, outcome.ending)
