"""Toy games whose true figures are known, and copies of the bundled games that are quick to draw."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random

from cardgen import bundled
from cardgen.diagnostics import Span
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card, Table
from cardgen.playtest.experiments import measure
from cardgen.playtest.simulate import Plan
from cardgen.processes import Pool
from cardgen.rules.position import FreeTurn, Outcome
from cardgen.rules.simulator import Profile, Rate
from cardgen.units import Size
from tests.support.tiny_game import svg

AT = Span("toy.yaml")


@dataclass(frozen=True)
class Toy:
    """Seat 0 wins `edge` more than its fair share by right. `power` more of the games go to whoever has "c0"."""

    edge: float = 0
    power: float = 0
    cards: int = 6

    def seats(self, players):
        return tuple(f"seat {seat}" for seat in range(players))

    def winner(self, chance, holders, players):
        roll, anyone = chance.random(), chance.randrange(players)
        if roll < self.edge * players / (players - 1):
            return 0
        return chance.choice(holders) if roll > 1 - self.power and holders else anyone


class ToyRace(Toy):
    """Everyone draws one card that may matter. The winner then draws and plays three more, as a survivor does."""

    profile = Profile(
        "toy",
        ("smart",),
        range(2, 5),
        "rounds",
        {"won": "Won"},
        (Rate("rain", "Wet slots"),),
        ("drawn", "played", "stuck"),
    )

    def play(self, seed, bots, record=False):
        chance = Random(seed)
        decks = [chance.sample([f"c{number}" for number in range(self.cards)], 4) for _ in bots]
        winner = self.winner(chance, [seat for seat, deck in enumerate(decks) if deck[0] == "c0"], len(bots))
        drawn = [deck if seat == winner else deck[:1] for seat, deck in enumerate(decks)]
        # It rains on all ten slots or on none, so ten slots are no better than one.
        rain = 10 * (chance.random() < 0.3)
        return Outcome((winner,), chance.randint(1, 9), "won", (), ((rain, 10),), (drawn, drawn, [[] for _ in bots]))


@dataclass(frozen=True)
class ToyDraft(Toy):
    """Each seat picks one card. Seat 0 takes "c1" whenever it is offered, and "c2" is played only `use` of the time."""

    use: float = 1
    profile = Profile(
        "toy", ("smart",), range(2, 5), "rounds", {"won": "Won"}, (), ("offered", "picked", "played", "stuck")
    )

    def play(self, seed, bots, record=False, restriction=None):
        chance = Random(seed)
        offered = chance.sample([f"c{number}" for number in range(self.cards)], len(bots) + 1)
        left, picked, choices = sorted(offered, key=lambda card: card != "c1"), [], []
        for seat in range(len(bots)):
            bound = restriction and restriction.seat == seat
            card = next((card for card in left if not bound or restriction.allows([card])), left[0])
            choices.append(FreeTurn(seat, tuple(left), (card,)))
            picked.append([left.pop(left.index(card))])
        winner = self.winner(chance, [seat for seat, hand in enumerate(picked) if hand == ["c0"]], len(bots))
        stuck = [hand if hand == ["c2"] and chance.random() >= self.use else [] for hand in picked]
        played = [[] if left else hand for hand, left in zip(picked, stuck, strict=True)]
        return Outcome((winner,), 1, "won", (), (), ([offered], picked, played, stuck), choices=choices)


def toy_results(toy, games, seed=1, players=2):
    cards = tuple(Card(f"c{number}", f"Card {number}", 1, {}, AT) for number in range(toy.cards))
    deck = Deck(name="toy", size=Size(60, 90), span=AT, table=Table(cards, {}, AT))
    game = Game(name="Toy", slug="toy", source=Path("toy.yaml"), span=AT, decks=(deck,), settings=None, values=None)
    plan = Plan(games, ("smart",) * players, seed)
    return measure(game, [toy], plan, Pool())


def plain_copy(name, folder):
    """A bundled game with plain faces and no rulebook."""
    shutil.copytree(bundled.DECKS / name, folder)
    (folder / "plain.svg").write_text(svg('<rect width="9" height="9" fill="teal"/>'), encoding="utf-8")
    text = (folder / "game.yaml").read_text(encoding="utf-8")
    text = re.sub(r"(?m)^rulebook:.*\n", "", re.sub(r"builtin:[\w/-]+", "plain.svg", text))
    (folder / "game.yaml").write_text(text, encoding="utf-8")
    return folder
