"""Whole games between bots."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from cardgen.games.rayracers.arena import HEADINGS
from cardgen.games.rayracers.bots import BOTS
from cardgen.games.rayracers.layout import Layout
from cardgen.games.rayracers.pieces import BREAKTHRU, Piece
from cardgen.games.rayracers.race import BLOCKED, COLLIDED, NO_CARD, Race
from cardgen.games.rayracers.records import Round, record_of
from cardgen.games.rayracers.setup import BOARD, DECK, Setup
from cardgen.games.rayracers.track import DISCARD, Move
from cardgen.games.rayracers.view import View
from cardgen.model.scene import Scene
from cardgen.rules.simulation import Outcome, Profile, Rate, Record

_DRAW = "draw"
_ENDINGS = {
    BLOCKED: "The last rival had no legal play",
    COLLIDED: "The last rivals collided",
    NO_CARD: "The last rival ran out of cards",
    _DRAW: "A draw: the last racers went out together",
}
_RATES = (
    Rate("out_of_cards", "Games with a player out for having no card"),
    Rate("draws", "Games that end in a draw"),
    Rate("breakthru_used", "Games with a Breakthru used"),
)


@dataclass(frozen=True, slots=True)
class RaceSimulator:
    setup: Setup
    layout: Layout

    @property
    def profile(self) -> Profile:
        events = ("drawn", "played", "discarded", "stuck")
        return Profile(DECK, tuple(BOTS), self.setup.players, "rounds", _ENDINGS, _RATES, events, BOARD)

    def seats(self, players: int) -> tuple[str, ...]:
        return tuple(seat.color for seat in self.setup.seats[:players])

    def play(self, seed: int, bots: Sequence[str], record: bool = False) -> Outcome:
        race = Race(self.setup, len(bots))
        opening = race.racers[0].pile[0]
        # Each deck has its own stream, so one seat's choices never change another's draws.
        shuffles = [Random(f"{seed} deck {seat}").random for seat in race.racing]
        whims = Random(f"{seed} bots")
        players = [BOTS[name](View(race, seat), whims) for seat, name in enumerate(bots)]

        def deal(seat: int, deck: Sequence[Piece]) -> int:
            return int(shuffles[seat]() * len(deck))

        def choose(seat: int, legal: Sequence[Move]) -> Move:
            return players[seat].choose(legal)

        rounds: list[Round] = []
        while not race.over:
            if not race.acts_left:
                rounds.append((race.draw(deal), []))
            rounds[-1][1].append(race.act(choose))
        outcome = self._outcome(race, opening, rounds)
        if record:
            outcome.record = record_of(self.setup, len(bots), rounds, race.racing[0] if race.racing else None)
        return outcome

    def _outcome(self, race: Race, opening: Piece, rounds: Sequence[Round]) -> Outcome:
        """The setup's Breakthru counts as drawn, and one left in a pile as stuck."""
        drawn = [[opening.id] for _ in race.racers]
        played: list[list[str]] = [[] for _ in race.racers]
        discarded: list[list[str]] = [[] for _ in race.racers]
        cells: list[int] = []
        crossings = 0
        for draws, acts in rounds:
            for seat, pieces in draws.items():
                drawn[seat] += [piece.id for piece in pieces]
            for act in acts:
                for seat, move in act.items():
                    if move is None:
                        continue
                    if move.action == DISCARD:
                        discarded[seat].append(move.piece.id)
                        continue
                    if move.crossed:
                        crossings += 1
                        played[seat] += [piece.id for piece in move.breakthrus]
                        cells += move.crossed
                    played[seat].append(move.piece.id)
                    cells.append(move.cell)
        stuck = [[piece.id for piece in racer.hand + racer.pile] for racer in race.racers]
        last_out = [fate for seat in rounds[-1][1][-1] if (fate := race.racers[seat].fate)]
        happened = (any(racer.fate == NO_CARD for racer in race.racers), not race.racing, crossings > 0)
        return Outcome(
            winners=race.racing,
            length=len(rounds),
            ending=last_out[0] if race.racing else _DRAW,
            scores=(),
            rates=tuple((int(did), 1) for did in happened),
            events=(drawn, played, discarded, stuck),
            cells=[self.setup.arena.place(cell) for cell in cells],
        )

    def scene(self, record: Record) -> Scene:
        # A record names the cells crossed and not the Breakthrus, which leave a pile in the order that they came.
        breakthrus = [piece.id for piece in self.setup.pieces if piece.move == BREAKTHRU]
        piles = {color: deque(breakthrus[:1]) for color in record["arrows"]}
        cards = []
        for round_ in record["rounds"]:
            for color, drawn in round_["draws"].items():
                piles[color] += [card for card in drawn if card in breakthrus]
            for act in round_["acts"]:
                for color, move in act.items():
                    if "cell" in move:
                        heading = HEADINGS.index(move["heading"])
                        laid = [(piles[color].popleft(), cell) for cell in move["breakthrus"]]
                        for card, (column, row) in [*laid, (move["card"], move["cell"])]:
                            cards.append(self.layout.laid(color, card, (column, row), heading))
        return self.layout.scene(cards)
