"""Plans a playtest's games and bots, plays the games in batches, and adds up their outcomes.

The sums are whole numbers, which add up the same in any order, and take the same memory for any number of games.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise, product
from math import factorial
from operator import mul
from typing import Any, NamedTuple

from cardgen.diagnostics import CardgenError, Fault, counted, quoted, suggest
from cardgen.playtest.intervals import MIN_CASES, Estimate, difference, share
from cardgen.processes import map_in_processes
from cardgen.progress import Progress
from cardgen.rules.position import Outcome
from cardgen.rules.simulator import Profile, Simulator

LUCK_UNITS = 2**30
"""The parts in which luck is counted, so that its sums are whole numbers."""

_DEFAULT_BOT = "smart"
_BATCHES = 100
_CHUNK_GAMES = 50
_SKILL_GAMES = 200


class Chunk(NamedTuple):
    """A few games of one batch: as many as a process plays before it reports."""

    batch: int
    games: range


@dataclass(frozen=True, slots=True)
class Plan:
    """Which games to play: how many, a bot for each seat, and the seed. Games count from 0."""

    games: int
    bots: tuple[str, ...]
    seed: int
    team: bool = False
    """Whether all seats win or lose together."""

    @property
    def competitors(self) -> int:
        """How many compete. A team is counted as one player of a solo game."""
        return 1 if self.team else self.players

    @property
    def players(self) -> int:
        return len(self.bots)

    @property
    def mixed(self) -> bool:
        """Whether the seats have different bots."""
        return len(set(self.bots)) > 1

    @property
    def batches(self) -> int:
        """Games are summed in batches, and how much the batches differ measures the noise."""
        return min(self.games, _BATCHES)

    def seed_of(self, game: int) -> int:
        """One game's seed. It is hashed, so that two plans' seeds share no games."""
        return int.from_bytes(hashlib.blake2b(f"{self.seed} {game}".encode(), digest_size=8).digest())

    @contextmanager
    def name_game_in_faults(self, game: int | None) -> Iterator[None]:
        """Adds to a Fault of the rules which game they were playing. None stands for those that `smart` learns from."""
        try:
            yield
        except Fault as fault:
            when = "while smart was learning with" if game is None else f"in game {game + 1:,} of"
            message = f"{fault.diagnostic.message}, {when} --seed {self.seed}"
            raise Fault(replace(fault.diagnostic, message=message)) from None

    def chunks(self) -> Iterator[Chunk]:
        edges = [self.games * batch // self.batches for batch in range(self.batches + 1)]
        for batch, (start, stop) in enumerate(pairwise(edges)):
            for first in range(start, stop, _CHUNK_GAMES):
                yield Chunk(batch, range(first, min(first + _CHUNK_GAMES, stop)))


def assign_bots(names: Sequence[str], players: int | None, game: str, profile: Profile) -> tuple[str, ...]:
    """A bot for each seat. Unless `players` or the names say otherwise, the table is full. Raises CardgenError."""
    bots = tuple(name.strip().lower() for name in names) or (_DEFAULT_BOT,)
    for name, bot in zip(names, bots, strict=False):
        if not bot:
            raise CardgenError("--bots has an empty name", f"write it like --bots {','.join(profile.bots)}")
        if bot not in profile.bots:
            raise CardgenError(f"there is no bot {quoted(name)}", suggest(bot, profile.bots))
    if players is None:
        players = len(bots) if len(bots) > 1 else profile.players[-1]
    check_players(players, game, profile)
    if len(bots) not in (1, players):
        message = f"--bots names {len(bots)} bots for {counted(players, 'player')}"
        raise CardgenError(message, "give one name for all the seats, or one for each")
    return bots if len(bots) > 1 else bots * players


def check_players(players: int, game: str, profile: Profile) -> None:
    """Raises CardgenError unless the game is for that many players."""
    if players not in profile.players:
        least, most = profile.players[0], profile.players[-1]
        allowed = f"{least} to {most}" if least < most else str(least)
        raise CardgenError(f"{game} is for {allowed} players, not {players}", "change --players or --bots")


class Totals:
    """Sums over some games, as `totals[topic][key]`. An event's topic is its name, and its keys are cards."""

    def __init__(self) -> None:
        self._sums: defaultdict[Hashable, Counter[Any]] = defaultdict(Counter)
        self.first_game_with: dict[tuple[str, int], int] = {}
        """The first game with each `length`, and with each winning `score`."""

    def __getitem__(self, topic: Hashable) -> Counter[Any]:
        return self._sums[topic]

    def merge(self, other: "Totals") -> None:
        for topic, sums in other._sums.items():
            self[topic].update(sums)
        for value, game in other.first_game_with.items():
            self._note_first(value, game)

    def add(self, game: int, outcome: Outcome, profile: Profile, deck: Mapping[str, int], players: int) -> None:
        """Counts one game."""
        wins = [win_units(players) // len(outcome.winners) if seat in outcome.winners else 0 for seat in range(players)]
        self["games"].update(all=1, decided=int(bool(outcome.winners)), length=outcome.length)
        self["games"].update({"turns": outcome.turns, "forced turns": outcome.forced_turns})
        self["games"]["won by all"] += len(outcome.winners) == players
        self["lengths"][outcome.length] += 1
        self["endings"][outcome.ending] += 1
        self["wins"].update(dict(enumerate(wins)))
        self["cells"].update(set(outcome.cells))
        if outcome.scores:
            self["scores"].update(dict(enumerate(outcome.scores)))
        self._note_first(("length", outcome.length), game)
        if outcome.scores and outcome.winners and not profile.penalty_scores:
            self["winning scores"][outcome.winning_score] += 1
            self._note_first(("score", outcome.winning_score), game)
        for rate, (times, chances) in zip(profile.rates, outcome.rates, strict=True):
            self["happened"][rate.key] += times
            self["chances"][rate.key] += chances
        events = dict(zip(profile.events, outcome.events, strict=True))
        for event, seats in events.items():
            for cards in seats:
                self[event].update(cards)
        if "picked" in events:
            self._add_picks(events["picked"], wins)
        elif outcome.shared_deal:
            self._add_luck(_shared_luck(outcome.shared_deal, players), wins)
        else:
            self._add_luck([luck(cards, deck) for cards in events["drawn"]], wins)

    def _note_first(self, value: tuple[str, int], game: int) -> None:
        self.first_game_with[value] = min(game, self.first_game_with.get(value, game))

    def _add_picks(self, picked: Sequence[Sequence[str]], wins: Sequence[int]) -> None:
        won = self["won with"]
        for seat, cards in enumerate(picked):
            self["picked by", seat].update(cards)
            for card in cards if wins[seat] else ():
                won[card] += wins[seat]

    def _add_luck(self, seats: Sequence[Mapping[str, float]], wins: Sequence[int]) -> None:
        """Each seat's luck counts against the mean of all, which also cancels a card that the setup gives everyone."""
        for card in seats[0]:
            mean = sum(seat[card] for seat in seats) / len(seats)
            if len(seats) == 1:
                self["luck"][card] += round(LUCK_UNITS * mean)
                mean = 0
            advantages = [seat[card] - mean for seat in seats]
            product = round(LUCK_UNITS * sum(map(mul, advantages, wins)))
            self["luck x wins"][card] += product
            self["luck x wins, squared"][card] += product * product
            self["luck squared"][card] += round(LUCK_UNITS * sum(advantage * advantage for advantage in advantages))


def win_units(players: int) -> int:
    """The parts in which a win is counted, so that any of the players can share it evenly."""
    return factorial(players)


def luck(drawn: Sequence[str], deck: Mapping[str, int]) -> dict[str, float]:
    """The luck of the draw: how many more copies of a card a player drew than the odds promised.

    Counting the cards that winners played says nothing, since whoever survives a race plays more of every card.
    Luck is decided by the shuffle alone and averages 0 however long a player lasts, so whatever it does to winning,
    it causes.

    For each card, the copies drawn less the sum of its chances at each draw, until the deck first runs out.
    """
    size, unseen = sum(deck.values()), dict(deck)
    found = dict.fromkeys(deck, 0.0)
    # What the chances of one copy, still in the deck, have added up to.
    odds = 0.0
    for place, card in enumerate(drawn[:size]):
        odds += 1 / (size - place)
        found[card] += 1 - odds
        unseen[card] -= 1
    return {card: found[card] - unseen[card] * odds for card in deck}


def _shared_luck(deal: Sequence[tuple[int | None, str]], players: int) -> list[dict[str, float]]:
    """Each seat's `luck`, where all draw from one deck, so that a card's chance depends on what anyone drew before."""
    found = [{card: 0.0 for _, card in deal} for _ in range(players)]
    odds = [0.0] * players
    for place, (taker, card) in enumerate(deal):
        if taker is not None:
            odds[taker] += 1 / (len(deal) - place)
        for seat in range(players):
            found[seat][card] += (seat == taker) - odds[seat]
    return found


@dataclass(frozen=True, slots=True)
class Simulation:
    """All that a process needs in order to play a plan's games. `deck` has the copies of each card, by id."""

    simulator: Simulator[Any]
    deck: Mapping[str, int]
    plan: Plan
    recorded: bool = False

    def play(self, chunk: Chunk) -> tuple[Chunk, Totals, bytes]:
        """Plays a chunk, and gives it back with its totals and its lines of the record."""
        plan, profile = self.plan, self.simulator.profile
        totals, lines = Totals(), []
        for game in chunk.games:
            with plan.name_game_in_faults(game):
                outcome = self.simulator.play(plan.seed_of(game), plan.bots, self.recorded)
            totals.add(game, outcome, profile, self.deck, plan.competitors)
            if self.recorded:
                lines.append(json.dumps(outcome.record, separators=(",", ":")) + "\n")
        return chunk, totals, "".join(lines).encode()


def play_all(
    simulation: Simulation,
    jobs: int,
    on_progress: Callable[[int], object] | None = None,
    write: Callable[[bytes], object] | None = None,
) -> list[Totals]:
    """Plays every game in `jobs` processes, and gives each batch's totals.

    `on_progress` gets the number of games that are done, and `write` gets the record, in order.
    """
    plan = simulation.plan
    batches = [Totals() for _ in range(plan.batches)]
    with map_in_processes(simulation.play, plan.chunks(), min(jobs, plan.games)) as done:
        for chunk, totals, lines in done:
            batches[chunk.batch].merge(totals)
            if write:
                write(lines)
            if on_progress:
                on_progress(chunk.games.stop)
    return batches


class Skill(NamedTuple):
    """What `smart` and another bot each win of the same deals, from the same seats, among bots of that other kind."""

    bot: str
    games: int
    smart: Estimate
    other: Estimate

    @property
    def gain(self) -> Estimate:
        return difference(self.smart, self.other)


def measure_skills(simulator: Simulator[Any], plan: Plan, jobs: int, progress: Progress) -> tuple[Skill, ...]:
    """Plays the plan's first deals again, for `random` and for each of the author's bots. None for too few games."""
    bots = [bot for bot in simulator.profile.bots if bot != "smart"]
    if plan.games < MIN_CASES or "smart" not in simulator.profile.bots:
        return ()
    games, skills = min(plan.games, _SKILL_GAMES), []
    with map_in_processes(partial(_wins, simulator, plan), product(bots, range(games)), min(jobs, games)) as played:
        for bot in bots:
            wins: list[list[float]] = []
            progress(step := f"Playing smart against {bot}", 0, games)
            for both in islice(played, games):
                wins.append(both)
                progress(step, len(wins), games)
            smart, other = (share(column, [1] * games) for column in zip(*wins, strict=True))
            skills += [Skill(bot, games, smart, other)] if smart and other else []
    return tuple(skills)


def _wins(simulator: Simulator[Any], plan: Plan, task: tuple[str, int]) -> list[float]:
    """What `smart` and a rival each win of one deal. The seats take turns, and a shared win is split."""
    rival, game = task
    seat, wins = game % plan.competitors, []
    for bot in ("smart", rival):
        with plan.name_game_in_faults(game):
            bots = [bot if other == seat or plan.team else rival for other in range(plan.players)]
            winners = simulator.play(plan.seed_of(game), bots).winners
        wins.append(1 / len(winners) if seat in winners else 0)
    return wins
