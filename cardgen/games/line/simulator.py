"""Whole games between bots."""

from collections.abc import Sequence
from random import Random

from cardgen.games.line.bots import Bot, RandomBot
from cardgen.games.line.components import Components
from cardgen.games.line.layout import Layout
from cardgen.games.line.outlook import Outlook
from cardgen.games.line.pieces import OPENING_DRAFTS, REPLACING_AT, ROUNDS, SLOTS, TRICKS, Trick, tricks_needed
from cardgen.games.line.scoring import chain_score
from cardgen.games.line.smart import SmartBot
from cardgen.games.line.table import Table
from cardgen.model.scene import Scene
from cardgen.rules.simulation import Outcome, Profile, Rate, Record


class LineSimulator:
    def __init__(self, box: Components) -> None:
        self._tricks = [trick for trick in box.tricks for _ in range(trick.count)]
        self._obstacles = [obstacle for obstacle in box.obstacles for _ in range(obstacle.count)]
        self._layout = Layout.of(box)
        self._smart = SmartBot(Outlook(box.tricks, box.obstacles, len(box.settings.skateboards.names)))
        self.profile = Profile(
            deck=TRICKS,
            bots=("smart", "random"),
            players=box.settings.players,
            length_unit="rounds",
            endings={"outright": "One player has the most points", "shared": "The win is shared"},
            rates=(Rate("face_down", "Slots that end face down"), Rate("replaced", "Chances to replace that are used")),
            events=("offered", "picked", "played", "face_down", "stuck"),
        )

    def seats(self, players: int) -> tuple[str, ...]:
        return tuple(skater.name for skater in self._layout.skaters[:players])

    def play(self, seed: int, bots: Sequence[str], record: bool = False) -> Outcome:
        chance, players = Random(seed), len(bots)
        # The piles are shuffled before any bot draws a number, so one seed deals the same cards to any bots.
        course = chance.sample(self._obstacles, SLOTS)
        pile = chance.sample(self._tricks, tricks_needed(players))
        known: dict[str, Bot] = {"smart": self._smart, "random": RandomBot(chance)}
        seated, table, rounds = [known[name] for name in bots], Table(players), []
        for number in range(ROUNDS):
            if number >= OPENING_DRAFTS:
                table.reveal(course[number - OPENING_DRAFTS])
            rounds.append(_play_round(table, seated, pile[number * (players + 1) : (number + 1) * (players + 1)]))
        outcome = _outcome(table, pile, sum(len(played["swaps"]) for played in rounds))
        if record:
            obstacles = [obstacle.id for obstacle in course]
            outcome.record = {"obstacles": obstacles, "scores": list(outcome.scores), "rounds": rounds}
        return outcome

    def scene(self, record: Record) -> Scene:
        rows: list[list[tuple[str, bool]]] = [[] for _ in record["scores"]]
        for played in record["rounds"]:
            for player, slot, card in played["swaps"]:
                rows[player][slot] = card, True
            for player, card, face_up in played["plays"]:
                rows[player].append((card, face_up))
        return self._layout.table(record["obstacles"], rows, record["scores"])


def _play_round(table: Table, bots: Sequence[Bot], dealt: Sequence[Trick]) -> Record:
    table.deal(dealt)
    picks, swaps, plays = [], [], []
    for player in table.order:
        slot = bots[player].pick(table, player)
        table.pick(player, slot)
        picks.append([player, slot])
    for player, bot in enumerate(bots):
        if table.seats[player].may_replace and (swap := bot.replace(table, player)):
            table.replace(player, *swap)
            swaps.append([player, swap[0], swap[1].id])
    for player, bot in enumerate(bots if table.course else ()):
        trick = bot.play(table, player)
        plays.append([player, trick.id, table.play(player, trick)])
    return {"column": [trick.id for trick in table.column], "picks": picks, "swaps": swaps, "plays": plays}


def _outcome(table: Table, offered: Sequence[Trick], swaps: int) -> Outcome:
    """A card counts by where it ends the game, so each one that was picked is played, face down or stuck."""
    seats = table.seats
    scores = tuple(chain_score(seat.line) for seat in seats)
    winners = tuple(player for player, score in enumerate(scores) if score == max(scores))
    picked = [[trick.id for trick in seat.laid + seat.hand] for seat in seats]
    played = [[trick.id for trick in seat.line if trick] for seat in seats]
    down = [[trick.id for trick, shown in zip(seat.laid, seat.line, strict=True) if not shown] for seat in seats]
    stuck = [[trick.id for trick in seat.hand] for seat in seats]
    return Outcome(
        winners=winners,
        length=ROUNDS,
        ending="outright" if len(winners) == 1 else "shared",
        scores=scores,
        rates=((sum(map(len, down)), SLOTS * len(seats)), (swaps, len(REPLACING_AT) * len(seats))),
        events=([[trick.id for trick in offered]], picked, played, down, stuck),
    )
