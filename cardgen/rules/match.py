"""A game that is taken a move at a time, by a person or by bots, and that its seed and its list of moves bring back."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cardgen.diagnostics import CardgenError, counted
from cardgen.rules.position import UNNAMED_ENDING, Action, Position
from cardgen.rules.simulator import Simulator

CODE_LENGTH = 6


class MadeMove(NamedTuple):
    """A move in a match. It is `secret` if other seats had yet to choose at the same time."""

    seat: int
    action: Action
    secret: bool
    news: Mapping[int | None, Sequence[str]]
    """What it did, as each seat and an onlooker may know it."""


class ToldMove(NamedTuple):
    """A move as one seat knows it. Moves count from 1, and the setup is number 0, with no seat."""

    number: int
    seat: int | None
    label: str
    news: Sequence[str]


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
        self._setup_news = self._news()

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
        secret = len(self.position.to_move()) > 1
        self.position.play(seat, move)
        self.made.append(MadeMove(seat, action, secret, self._news()))
        self.codes += move_code(seat, action)

    def _news(self) -> dict[int | None, Sequence[str]]:
        return {seat: tuple(self.position.news(seat)) for seat in (None, *range(len(self.names)))}

    def told(self, seat: int | None) -> list[ToldMove]:
        """Each move that a seat may know of, after the setup if there is anything to say of that."""
        shown = len(self.made)
        while shown and self.made[shown - 1].secret:
            shown -= 1
        setup = [ToldMove(0, None, "", self._setup_news[seat])] if self._setup_news[seat] else []
        return setup + [
            ToldMove(number, mover, action.label if mover == seat else action.public_label or action.label, news[seat])
            for number, (mover, action, _, news) in enumerate(self.made, 1)
            if number <= shown or mover == seat
        ]

    def score_in_words(self, score: int) -> str:
        if name := self.position.view(None).score_name:
            return f"{score:,} {name}"
        return counted(score, "point") + " left in hand" * self.simulator.profile.penalty_scores

    def result(self) -> tuple[str, str]:
        """Who won the finished game, and how it ended if the rules say."""
        outcome, profile = self.position.outcome(), self.simulator.profile
        who = outcome.who_wins(self.simulator.seats(1) if profile.team else self.names)
        if outcome.winners and outcome.scores:
            who += f", with {self.score_in_words(outcome.winning_score)}"
        return who, profile.endings.get(outcome.ending, "" if outcome.ending == UNNAMED_ENDING else outcome.ending)

    def verdict(self, seat: int) -> str:
        """Tells a seat whether it won the finished game and, if the scores decided that, by how much."""
        outcome, profile = self.position.outcome(), self.simulator.profile
        winners, scores = outcome.winners, outcome.scores
        if profile.team:
            return "You all win." if winners else "You all lose."
        if not winners:
            return ""
        verdict = "You lose" if seat not in winners else "You win" if len(winners) == 1 else "You share the win"
        best = min if profile.penalty_scores else max
        rivals = [score for other, score in enumerate(scores) if other != seat]
        if not rivals or winners != tuple(other for other, score in enumerate(scores) if score == best(scores)):
            return f"{verdict}."
        rival = "your rival" if len(rivals) == 1 else "your best rival"
        return f"{verdict}: you have {self.score_in_words(scores[seat])}, and {rival} has {best(rivals):,}."
