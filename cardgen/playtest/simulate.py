"""Plans a playtest's games and bots, teaches the bots, and plays the games in batches."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from cardgen.diagnostics import CardgenError, Fault, counted, quoted, suggest
from cardgen.model.game import Game
from cardgen.playtest.intervals import MIN_CASES, Estimate, difference, share
from cardgen.playtest.totals import Totals
from cardgen.processes import Pool
from cardgen.progress import Progress
from cardgen.rules.bots import SearchableSimulator
from cardgen.rules.simulator import Profile, Simulator

LEARNERS = 4
"""How many times `smart` learns a game, at least, where it matters how much that varies."""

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
    learners: int = 1
    """How many times `smart` learns the game anew. The batches go to those bots in turn."""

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

    @property
    def never(self) -> Estimate | None:
        """The share of what happened in none of the games."""
        return share([0] * self.batches, [self.games / self.batches] * self.batches)

    def learner_of(self, game: int) -> int:
        return ((game + 1) * self.batches - 1) // self.games % self.learners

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


def learns(simulator: Simulator[Any], bots: Sequence[str]) -> bool:
    """Whether how these bots play depends on what they happen to learn."""
    return "smart" in bots and isinstance(simulator, SearchableSimulator)


def teach(
    simulator: Simulator[Any],
    plan: Plan,
    effort: float,
    pool: Pool,
    progress: Progress,
    taught: Sequence[Simulator[Any]] = (),
) -> list[Simulator[Any]]:
    """Has `smart` learn the game once for each of the plan's learners, but for the first few, which are `taught`."""
    # Games that are learned from are not checked, so a mistake in the rules is told best by one that is.
    with plan.name_game_in_faults(0):
        simulator.play(plan.seed_of(0), ["random" if bot == "smart" else bot for bot in plan.bots])
    seeds = [plan.seed_of(-learner) if learner else plan.seed for learner in range(len(taught), plan.learners)]
    with plan.name_game_in_faults(None):
        if len(seeds) == 1:
            return [*taught, simulator.taught(plan.players, seeds[0], effort, pool.jobs, progress)]
        found = list(taught)
        progress(step := f"Learning the game {plan.learners} times", len(found), plan.learners)
        for learner in pool.map(partial(simulator.taught, plan.players, effort=effort), seeds):
            found.append(learner)
            progress(step, len(found), plan.learners)
        return found


@dataclass(frozen=True, slots=True)
class Simulation:
    """All that a process needs in order to play a plan's games. `deck` has the copies of each card, by id."""

    simulators: Sequence[Simulator[Any]]
    """One for each of the plan's learners."""
    deck: Mapping[str, int]
    plan: Plan

    @classmethod
    def of(cls, game: Game, simulators: Sequence[Simulator[Any]], plan: Plan) -> "Simulation":
        deck = game.deck(simulators[0].profile.deck)
        return cls(simulators, {card.id: card.count for card in deck.in_play} if deck else {}, plan)

    def simulator_of(self, batch: int) -> Simulator[Any]:
        return self.simulators[batch % len(self.simulators)]

    def play(self, chunk: Chunk, recorded: bool = False) -> tuple[Chunk, Totals, bytes]:
        """Plays a chunk, and gives it back with its totals and its lines of the record."""
        plan, simulator = self.plan, self.simulator_of(chunk.batch)
        totals, lines = Totals(), []
        for game in chunk.games:
            with plan.name_game_in_faults(game):
                outcome = simulator.play(plan.seed_of(game), plan.bots, recorded)
            totals.add(game, outcome, simulator.profile, self.deck, plan.competitors)
            if recorded:
                lines.append(json.dumps(outcome.record, separators=(",", ":")) + "\n")
        return chunk, totals, "".join(lines).encode()


def play_all(
    simulation: Simulation,
    pool: Pool,
    on_progress: Callable[[int], object] | None = None,
    write: Callable[[bytes], object] | None = None,
) -> list[Totals]:
    """Plays every game and gives each batch's totals.

    `on_progress` gets the number of games that are done, and `write` gets the record, in order.
    """
    plan = simulation.plan
    batches = [Totals() for _ in range(plan.batches)]
    for chunk, totals, lines in pool.map(partial(simulation.play, recorded=write is not None), plan.chunks()):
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


def measure_skills(simulator: Simulator[Any], plan: Plan, pool: Pool, progress: Progress) -> tuple[Skill, ...]:
    """Plays the plan's first deals again, for `random` and for each of the author's bots. None for too few games."""
    bots = [bot for bot in simulator.profile.bots if bot != "smart"]
    if plan.games < MIN_CASES or "smart" not in simulator.profile.bots:
        return ()
    games, skills = min(plan.games, _SKILL_GAMES), []
    for bot in bots:
        wins: list[list[float]] = []
        progress(step := f"Playing smart against {bot}", 0, games)
        for both in pool.map(partial(_wins, simulator, plan, bot), range(games)):
            wins.append(both)
            progress(step, len(wins), games)
        smart, other = (share(column, [1] * games) for column in zip(*wins, strict=True))
        skills += [Skill(bot, games, smart, other)] if smart and other else []
    return tuple(skills)


def _wins(simulator: Simulator[Any], plan: Plan, rival: str, game: int) -> list[float]:
    """What `smart` and a rival each win of one deal. The seats take turns, and a shared win is split."""
    seat, wins = game % plan.competitors, []
    for bot in ("smart", rival):
        with plan.name_game_in_faults(game):
            bots = [bot if other == seat or plan.team else rival for other in range(plan.players)]
            winners = simulator.play(plan.seed_of(game), bots).winners
        wins.append(1 / len(winners) if seat in winners else 0)
    return wins
