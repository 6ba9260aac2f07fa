"""Line on the step-by-step interface: its moves, what the players see, its outcome and its record."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

from cardgen.diagnostics import counted
from cardgen.games.line.bots import Bot, Evaluator, HeuristicBot, RandomBot
from cardgen.games.line.cards import (
    OPENING_DRAFTS,
    REPLACING_AT,
    ROUNDS,
    SLOTS,
    TRICKS,
    LineSlot,
    Obstacle,
    Trick,
    tricks_needed,
)
from cardgen.games.line.read import GameData
from cardgen.games.line.rules import Chain, GameState, chain_score, chains
from cardgen.games.line.scene import SceneLayout
from cardgen.model.scene import Scene
from cardgen.rules.position import Action, GameRecord, Outcome, Position, SeatView, ShownCard, ShownZone
from cardgen.rules.simulator import Chooser, Profile, Rate, Simulator

LineMove = int | tuple[int, Trick] | Trick | None
"""A slot of the column to pick; a slot of the line and its new trick, or None to replace nothing; a trick to play."""

_PICK, _SWAP, _PLAY = "picks", "swaps", "plays"
"""The steps of a round, under their names in the record."""
_GOAL = (
    "Score the most over nine obstacles. Two tricks side by side link where their half skateboards make a whole one. "
    "A chain of links in one color scores its tricks' points, times its links. The signs at a card's top and bottom "
    "say where a trick can be done. Two drafts come first, and at obstacles 3, 6 and 9 you may replace a trick."
)
_STEPS = {
    _PICK: "Draft: take a trick from the column. The earlier its place, the earlier you pick next.",
    _SWAP: "You may replace a trick in your row with one from your hand.",
    _PLAY: "Play a trick that has a sign of the new obstacle and links with your last, or else one face down.",
}


class LineSimulator(Simulator["LinePosition"]):
    """Plays Line."""

    def __init__(self, data: GameData) -> None:
        self._tricks = [trick for trick in data.tricks for _ in range(trick.count)]
        self._obstacles = [obstacle for obstacle in data.obstacles for _ in range(obstacle.count)]
        self._layout, self._colors = SceneLayout.of(data), data.settings.skateboards.names
        self._smart = HeuristicBot(Evaluator(data.tricks, data.obstacles, len(data.settings.skateboards.names)))
        self.profile = Profile(
            deck=TRICKS,
            bots=("smart", "random"),
            players=data.settings.players,
            length_unit="rounds",
            endings={"outright": "One player has the most points", "shared": "The win is shared"},
            rates=(Rate("face_down", "Slots that end face down"), Rate("replaced", "Chances to replace that are used")),
            events=("offered", "picked", "played", "face_down", "stuck"),
            goal=_GOAL,
            experiments=5,
        )

    def seats(self, players: int) -> tuple[str, ...]:
        return tuple(skater.name for skater in self._layout.skaters[:players])

    def start(self, seed: int, players: int) -> "LinePosition":
        rng = Random(seed)
        course = rng.sample(self._obstacles, SLOTS)
        pile = rng.sample(self._tricks, tricks_needed(players))
        return LinePosition(self._layout, self._colors, players, course, pile, rng)

    def bots(self, position: "LinePosition", names: Sequence[str], seed: int) -> Sequence[Chooser]:
        known: dict[str, Bot] = {"smart": self._smart, "random": RandomBot(position.rng)}
        return [partial(position.ask, known[name], seat) for seat, name in enumerate(names)]


class LinePosition(Position[LineMove]):
    """A game of Line, taken one choice at a time. A round is every pick, then any replacements, then every play."""

    def __init__(
        self,
        layout: SceneLayout,
        colors: Sequence[str],
        players: int,
        course: Sequence[Obstacle],
        pile: Sequence[Trick],
        rng: Random,
    ) -> None:
        self._layout, self._colors, self._course, self._pile = layout, colors, course, pile
        self.rng = rng
        """What shuffled the piles. The random bot goes on with it, so one seed deals the same cards to any bots."""
        self._state = GameState(players)
        self._rounds: list[GameRecord] = []
        self._last: tuple[int, str, list[LineSlot]] | None = None
        """The seat that moved last, in which step, and its line before that."""
        self._turns = self._all_turns()
        self._step, self._seats, self._legal = next(self._turns)

    def _all_turns(self) -> Iterator[tuple[str, tuple[int, ...], list[Any]]]:
        """Each turn's step, its seat, and its moves with each copy of a card. It deals as each round begins."""
        state, dealt = self._state, len(self._state.players) + 1
        for number in range(ROUNDS):
            if number >= OPENING_DRAFTS:
                state.reveal(self._course[number - OPENING_DRAFTS])
            state.deal(self._pile[number * dealt : (number + 1) * dealt])
            self._rounds.append({"column": [trick.id for trick in state.column], _PICK: [], _SWAP: [], _PLAY: []})
            for seat in state.order:
                yield _PICK, (seat,), state.picks()
            for seat, player in enumerate(state.players):
                if player.may_replace:
                    yield _SWAP, (seat,), state.replacements(seat)
            for seat in range(len(state.players) if state.course else 0):
                yield _PLAY, (seat,), state.plays(seat)
        yield "", (), []

    def to_move(self) -> Sequence[int]:
        return self._seats

    def moves(self, seat: int) -> Sequence[LineMove]:
        if self._step == _PICK:
            return self._legal
        distinct = dict.fromkeys(self._legal)
        return [None, *distinct] if self._step == _SWAP else [*distinct]

    def ask(self, bot: Bot, seat: int, moves: Sequence[LineMove]) -> LineMove:
        """A bot's move. It is shown the state, which holds no card that is still to come."""
        legal: Sequence[Any] = moves if self._step == _PICK else self._legal
        choose = bot.pick if self._step == _PICK else bot.replace if self._step == _SWAP else bot.play
        return choose(self._state, seat, legal)

    def takes(self, seat: int, moves: Sequence[LineMove]) -> Sequence[Sequence[str]]:
        return [[self._state.column[slot].id] for slot in self._legal] if self._step == _PICK else ()

    def play(self, seat: int, move: LineMove) -> None:
        self._last = seat, self._step, self._state.players[seat].line.copy()
        if isinstance(move, int):
            self._state.pick(seat, move)
            self._rounds[-1][_PICK].append([seat, move])
        elif isinstance(move, Trick):
            self._rounds[-1][_PLAY].append([seat, move.id, self._state.play(seat, move)])
        elif move:
            self._state.replace(seat, *move)
            self._rounds[-1][_SWAP].append([seat, move[0], move[1].id])
        self._step, self._seats, self._legal = next(self._turns)

    def describe(self, seat: int, move: LineMove) -> Action:
        state = self._state
        if move is None:
            return Action("keep", "Replace nothing")
        if isinstance(move, int):
            trick = state.column[move]
            # The column is sorted by points, so after a change to those its slot may hold another trick.
            key, card = f"pick:{trick.id}:{state.column[:move].count(trick)}", self._in_column(move)
            return Action(key, f"Pick {trick.name}, in place {move + 1}", card, picks=(card.handle,))
        if isinstance(move, Trick):
            slot, trick, face_up = len(state.course) - 1, move, bool(state.fitting(seat))
            key, label = f"play:{trick.id}", f"Play {trick.name}{'' if face_up else ' face down'}"
        else:
            (slot, trick), face_up = move, True
            key = f"replace:{slot}:{trick.id}"
            label = f"Replace {state.players[seat].laid[slot].name}, at obstacle {slot + 1}, with {trick.name}"
        return Action(key, label, ShownCard(TRICKS, trick.id), self._layout.in_line(seat, slot, trick.id, face_up))

    def _in_column(self, slot: int) -> ShownCard:
        return ShownCard(TRICKS, self._state.column[slot].id, handle=f"column {slot}")

    def news(self, seat: int | None) -> Sequence[str]:
        if not self._last:
            return ()
        (mover, step, before), state, news = self._last, self._state, []
        player, names = state.players[mover], [skater.name for skater in self._layout.skaters]
        if player.line != before:
            score = chain_score(player.line)
            if change := score - chain_score(before):
                verb = "scores" if change > 0 else "loses"
                news.append(f"{names[mover]} {verb} {counted(abs(change), 'point')}, and has {score:,}.")
            elif step == _PLAY:
                news.append(
                    "It scores nothing yet." if player.line[-1] else "No trick in hand fits, so it scores nothing."
                )
            if step == _SWAP:
                news.append(f"{player.hand[-1].name} goes back to the hand.")
        if self._step == _PICK and not state.markers:
            obstacle = f"The obstacle is {state.course[-1].name}. " if state.course else ""
            news.append(f"Round {len(self._rounds)} begins. {obstacle}{names[state.order[0]]} picks first.")
        return news

    def view(self, seat: int | None) -> SeatView:
        """Hands are open, so all see the same."""
        state = self._state
        shown = [
            ShownZone("hand", owner, tuple(ShownCard(TRICKS, trick.id) for trick in player.hand))
            for owner, player in enumerate(state.players)
        ]
        offer = state.picks() if self._step == _PICK else []
        shown.append(ShownZone("column", None, tuple(map(self._in_column, offer))))
        step = _STEPS.get(self._step, "")
        if self._step == _SWAP and not self._legal:
            step = "This is a chance to replace a trick in your row, but none in your hand fits."
        step = f"Round {len(self._rounds)} of {ROUNDS}{'' if state.course else ', before the first obstacle'}. {step}"
        sums = (" + ".join(map(self._chain_in_words, chains(player.line))) for player in state.players)
        return SeatView(tuple(shown), self._scores(), step, tuple(text and f"Points × links: {text}" for text in sums))

    def _chain_in_words(self, chain: Chain) -> str:
        return "\N{NO-BREAK SPACE}".join((self._colors[chain.color], str(chain.points), "×", str(chain.links)))

    def scene(self) -> Scene:
        state = self._state
        rows = [
            [(trick.id, up is not None) for trick, up in zip(player.laid, player.line, strict=True)]
            for player in state.players
        ]
        return self._layout.table([obstacle.id for obstacle in state.course], rows, self._scores(), seated=True)

    def _scores(self) -> tuple[int, ...]:
        return tuple(chain_score(player.line) for player in self._state.players)

    def record(self) -> GameRecord:
        obstacles = [obstacle.id for obstacle in self._course]
        return {"obstacles": obstacles, "scores": list(self._scores()), "rounds": self._rounds}

    def outcome(self) -> Outcome:
        """Each card that was picked counts by where it ends: played, face down or stuck."""
        players, scores = self._state.players, self._scores()
        swaps = sum(len(played[_SWAP]) for played in self._rounds)
        winners = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
        picked = [[trick.id for trick in player.laid + player.hand] for player in players]
        played = [[trick.id for trick in player.line if trick] for player in players]
        down = [[trick.id for trick, up in zip(player.laid, player.line, strict=True) if not up] for player in players]
        stuck = [[trick.id for trick in player.hand] for player in players]
        return Outcome(
            winners=winners,
            length=ROUNDS,
            ending="outright" if len(winners) == 1 else "shared",
            scores=scores,
            rates=((sum(map(len, down)), SLOTS * len(players)), (swaps, len(REPLACING_AT) * len(players))),
            events=([[trick.id for trick in self._pile]], picked, played, down, stuck),
        )
