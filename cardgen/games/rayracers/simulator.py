"""RayRacers on the step-by-step interface: its moves, what each racer sees, its outcome and its record."""

from collections.abc import Mapping, Sequence
from random import Random

from cardgen.diagnostics import counted, listed
from cardgen.games.rayracers.bots import BOTS
from cardgen.games.rayracers.cards import BOARD, BREAKTHRU, DECK, HEADINGS, TURNS, RacerCard, Setup
from cardgen.games.rayracers.rules import ACTS, BLOCKED, COLLIDED, COVER, DISCARD, NO_CARD, GameState, Move, View
from cardgen.games.rayracers.scene import SceneLayout
from cardgen.model.scene import PlacedCard, Scene
from cardgen.rules.position import Action, GameRecord, Outcome, Position, SeatView, ShownCard, ShownZone
from cardgen.rules.simulator import Chooser, Profile, Rate, Simulator

_Round = tuple[Mapping[int, Sequence[RacerCard]], list[dict[int, Move | None]]]
"""What each seat drew, and then each act's moves."""

_DRAW = "draw"
_ENDINGS = {
    BLOCKED: "The last rival had no legal play",
    COLLIDED: "The last rivals collided",
    NO_CARD: "The last rival ran out of cards",
    _DRAW: "A draw: the last racers went out together",
}
_GOAL = (
    "Be the last racer left. Each card that you lay makes your ray longer, and all racers choose at the same time. "
    "You are out if you cannot lay a card at the start of a round, as when your ray faces a wall, or if it meets "
    "another on the same cell. A Reverse may cover your last card, to point the ray another way. A Breakthru that "
    "you draw lies face up, and carries your ray across a Forward card."
)
_OUT = {
    BLOCKED: "no card in hand could go where the ray pointed, at the start of a round",
    COLLIDED: "the ray met another on the same cell",
    NO_CARD: "no cards were left",
}
_WAYS = ("up", "right", "down", "left")
_RATES = (
    Rate("out_of_cards", "Games with a player out for having no card"),
    Rate("draws", "Games that end in a draw"),
    Rate("breakthru_used", "Games with a Breakthru used"),
)


class RayRacersSimulator(Simulator["RayRacersPosition"]):
    """Plays RayRacers. `names` are the cards', by id."""

    def __init__(self, setup: Setup, layout: SceneLayout, names: Mapping[str, str]) -> None:
        self.setup, self.layout, self.names = setup, layout, names
        events = ("drawn", "played", "discarded", "stuck")
        self.profile = Profile(DECK, tuple(BOTS), setup.players, "rounds", _ENDINGS, _RATES, events, BOARD, goal=_GOAL)

    def seats(self, players: int) -> tuple[str, ...]:
        return tuple(seat.color for seat in self.setup.seats[:players])

    def start(self, seed: int, players: int) -> "RayRacersPosition":
        return RayRacersPosition(self, seed, players)

    def bots(self, position: "RayRacersPosition", names: Sequence[str], seed: int) -> Sequence[Chooser]:
        rng = Random(f"{seed} bots")

        def seated(seat: int, name: str) -> Chooser:
            choose = BOTS[name](View(position.state, seat), rng).choose
            # These bots choose among physical cards, so they are shown each copy's moves.
            return lambda moves: choose(position.waiting[seat])

        return [seated(seat, name) for seat, name in enumerate(names)]


class RayRacersPosition(Position[Move]):
    """A race, taken one choice at a time. An act is carried out once every racer has chosen."""

    def __init__(self, simulator: RayRacersSimulator, seed: int, players: int) -> None:
        self._simulator = simulator
        self.state = GameState(simulator.setup, players)
        self.waiting: dict[int, list[Move]] = {}
        """The legal moves of each racer who has yet to choose."""
        self._chosen: dict[int, Move] = {}
        self._first_breakthru = self.state.players[0].pile[0]
        # Each deck has its own stream, so one seat's choices never change another's draws.
        self._shuffles = [Random(f"{seed} deck {seat}").random for seat in range(players)]
        self._rounds: list[_Round] = []
        self._before = self.state.racing, 0
        """Who was racing before the last move, and how many rounds had begun."""
        self._begin_act()

    def to_move(self) -> Sequence[int]:
        return [*self.waiting]

    def moves(self, seat: int) -> Sequence[Move]:
        copies = {piece.id: piece for piece in self.state.players[seat].hand}
        return [move for move in self.waiting[seat] if copies[move.piece.id] is move.piece]

    def play(self, seat: int, move: Move) -> None:
        self._before = self.state.racing, len(self._rounds)
        del self.waiting[seat]
        self._chosen[seat] = move
        if not self.waiting:
            self._rounds[-1][1].append(self.state.carry_out(self._chosen))
            self._chosen = {}
            self._begin_act()

    def _begin_act(self) -> None:
        """Go on to the next act in which somebody has a move."""
        state = self.state
        while not state.over:
            if not state.acts_left:
                self._rounds.append((state.draw(self._deal), []))
            self.waiting = state.choices()
            if self.waiting:
                return
            self._rounds[-1][1].append(state.carry_out({}))

    def _deal(self, seat: int, deck: Sequence[RacerCard]) -> int:
        return int(self._shuffles[seat]() * len(deck))

    def describe(self, seat: int, move: Move) -> Action:
        card, name = self._shown(seat, move.piece), self._simulator.names[move.piece.id]
        if move.action == DISCARD:
            return Action(f"{DISCARD}:{card.card}", f"Discard {name}", card)
        column, row = self._simulator.setup.arena.coordinates(move.cell)
        label = f"Cover the last card with {name}" if move.action == COVER else f"Play {name}"
        label += f" beyond {counted(len(move.crossed), 'Breakthru')}" if move.crossed else ""
        label += f", so the ray points {_WAYS[(move.heading + TURNS[move.piece.move]) % 4]}"
        key = f"{move.action}:{card.card}:{column}:{row}"
        return Action(key, label, card, self._place(seat, move.piece, move.cell, move.heading))

    def news(self, seat: int | None) -> Sequence[str]:
        (racing, rounds), state, names = self._before, self.state, self._simulator.names
        colors = [each.color.capitalize() for each in self._simulator.setup.seats]
        news = []
        for number, (draws, _) in enumerate(self._rounds[rounds:], rounds + 1):
            news.append(f"Round {number} begins.")
            for owner, pieces in draws.items():
                seen = [names[piece.id] for piece in pieces if owner == seat or piece.move == BREAKTHRU]
                unseen = [counted(len(pieces) - len(seen), "card")] if len(seen) < len(pieces) else []
                news += [f"{colors[owner]} draws {listed(seen + unseen)}."] if pieces else []
        out = {owner: reason for owner in racing if (reason := state.players[owner].out_reason)}
        crashes = [f"{colors[owner]} is out: {_OUT[reason]}." for owner, reason in out.items() if reason == COLLIDED]
        stuck = [f"{colors[owner]} is out: {_OUT[reason]}." for owner, reason in out.items() if reason != COLLIDED]
        return crashes + news + stuck

    def view(self, seat: int | None) -> SeatView:
        zones = []
        for owner, player in enumerate(self.state.players):
            for name, pieces, seen in (
                ("hand", player.hand, owner == seat or self.state.over),
                ("Breakthrus", player.pile, True),
                ("deck", player.deck, False),
                ("discards", player.discards, True),
            ):
                cards = tuple(self._shown(owner, piece if seen else None) for piece in pieces)
                zones.append(ShownZone(name, owner, cards))
        first = self.state.acts_left == ACTS
        step = "Lay a card at the end of your ray" + (". You must, or you are out" if first else ", or discard one")
        if seat in self.waiting and all(move.action == DISCARD for move in self.waiting[seat]):
            step = "None of your cards can go where your ray points, so discard one"
        step = f"Round {len(self._rounds)}, act {ACTS - self.state.acts_left + 1} of {ACTS}. {step}."
        standings = tuple(
            f"Out: {_OUT[player.out_reason]}" if player.out_reason else "" for player in self.state.players
        )
        return SeatView(tuple(zones), (), step, standings)

    def scene(self) -> Scene:
        """Where rays collided, the later card is tilted, so that both show."""
        layout, cards = self._simulator.layout, []
        for act in (act for _, acts in self._rounds for act in acts):
            taken = set()
            for seat, move in act.items():
                if move is None or move.action == DISCARD:
                    continue
                for piece, cell in (*zip(move.breakthrus, move.crossed, strict=True), (move.piece, move.cell)):
                    laid = self._place(seat, piece, cell, move.heading)
                    cards.append(layout.tilt(laid, move.heading, collided=True) if cell in taken else laid)
                    taken.add(cell)
        return layout.table(cards)

    def _shown(self, seat: int, piece: RacerCard | None) -> ShownCard:
        return ShownCard(DECK, piece.id if piece else None, self._simulator.setup.seats[seat].color)

    def _place(self, seat: int, piece: RacerCard, cell: int, heading: int) -> PlacedCard:
        setup = self._simulator.setup
        return self._simulator.layout.lay_card(
            setup.seats[seat].color, piece.id, setup.arena.coordinates(cell), heading
        )

    def record(self) -> GameRecord:
        state = self.state
        return _record(
            self._simulator.setup, len(state.players), self._rounds, state.racing[0] if state.racing else None
        )

    def outcome(self) -> Outcome:
        """The setup's Breakthru counts as drawn, and one left in a pile as stuck."""
        state, rounds = self.state, self._rounds
        drawn = [[self._first_breakthru.id] for _ in state.players]
        played: list[list[str]] = [[] for _ in state.players]
        discarded: list[list[str]] = [[] for _ in state.players]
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
        stuck = [[piece.id for piece in player.hand + player.pile] for player in state.players]
        last_out = [out_reason for seat in rounds[-1][1][-1] if (out_reason := state.players[seat].out_reason)]
        happened = (any(player.out_reason == NO_CARD for player in state.players), not state.racing, crossings > 0)
        return Outcome(
            winners=state.racing,
            length=len(rounds),
            ending=last_out[0] if state.racing else _DRAW,
            scores=(),
            rates=tuple((int(did), 1) for did in happened),
            events=(drawn, played, discarded, stuck),
            cells=[self._simulator.setup.arena.coordinates(cell) for cell in cells],
        )


def _record(setup: Setup, players: int, rounds: Sequence[_Round], winner: int | None) -> GameRecord:
    """A finished game in the record format of docs/rayracers.md."""
    arena, colors = setup.arena, [seat.color for seat in setup.seats]

    def entry(move: Move | None) -> GameRecord:
        if move is None:
            return {"action": "crash"}
        if move.action == DISCARD:
            return {"action": move.action, "card": move.piece.id}
        return {
            "action": move.action,
            "card": move.piece.id,
            "cell": list(arena.coordinates(move.cell)),
            "heading": HEADINGS[move.heading],
            "breakthrus": [list(arena.coordinates(cell)) for cell in move.crossed],
        }

    return {
        "grid": [arena.columns, arena.rows],
        "arrows": {
            seat.color: [list(arena.coordinates(cell)) for cell in seat.first_cells(arena)]
            for seat in setup.seats[:players]
        },
        "winner": None if winner is None else colors[winner],
        "rounds": [
            {
                "draws": {colors[seat]: [piece.id for piece in pieces] for seat, pieces in draws.items()},
                "acts": [{colors[seat]: entry(move) for seat, move in act.items()} for act in acts],
            }
            for draws, acts in rounds
        ],
    }
