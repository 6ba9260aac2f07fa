"""Plans a playtest's games and bots, and plays the games in batches."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from cardgen.diagnostics import CardgenError, Fault, counted, quoted, suggest
from cardgen.playtest.totals import Totals
from cardgen.processes import map_in_processes
from cardgen.rules.protocols import Profile
from cardgen.rules.runner import Rules

DEFAULT_BOT = "smart"
_BATCHES = 100
_CHUNK_GAMES = 50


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
    def name_game_in_faults(self, game: int) -> Iterator[None]:
        """Adds to a Fault of the rules which game they were playing."""
        try:
            yield
        except Fault as fault:
            message = f"{fault.diagnostic.message}, in game {game + 1:,} of --seed {self.seed}"
            raise Fault(replace(fault.diagnostic, message=message)) from None

    def chunks(self) -> Iterator[Chunk]:
        edges = [self.games * batch // self.batches for batch in range(self.batches + 1)]
        for batch, (start, stop) in enumerate(pairwise(edges)):
            for first in range(start, stop, _CHUNK_GAMES):
                yield Chunk(batch, range(first, min(first + _CHUNK_GAMES, stop)))


@dataclass(frozen=True, slots=True)
class Simulation:
    """All that a process needs in order to play a plan's games. `deck` has the copies of each card, by id."""

    simulator: Rules[Any]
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


def assign_bots(names: Sequence[str], players: int | None, game: str, profile: Profile) -> tuple[str, ...]:
    """A bot for each seat. Unless `players` or the names say otherwise, the table is full. Raises CardgenError."""
    bots = tuple(name.strip().lower() for name in names) or (DEFAULT_BOT,)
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
