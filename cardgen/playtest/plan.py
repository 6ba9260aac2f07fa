"""Which games are played, and how they are split into batches and chunks."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from cardgen.diagnostics import CardgenError, counted, quoted, suggest
from cardgen.rules.simulation import Profile

DEFAULT_BOT = "smart"
_BATCHES = 100
_CHUNK_GAMES = 50


class Chunk(NamedTuple):
    """A few games of one batch: as many as a process plays before it reports."""

    batch: int
    games: range


@dataclass(frozen=True, slots=True)
class Plan:
    """Games count from 0. There is a bot for each seat."""

    games: int
    bots: tuple[str, ...]
    seed: int

    @property
    def players(self) -> int:
        return len(self.bots)

    @property
    def mixed(self) -> bool:
        return len(set(self.bots)) > 1

    @property
    def batches(self) -> int:
        """Games are summed in batches, and how much the batches differ measures the noise."""
        return min(self.games, _BATCHES)

    def seed_of(self, game: int) -> int:
        """Hashed, so that two seeds share no games."""
        return int.from_bytes(hashlib.blake2b(f"{self.seed} {game}".encode(), digest_size=8).digest())

    def chunks(self) -> Iterator[Chunk]:
        edges = [self.games * batch // self.batches for batch in range(self.batches + 1)]
        for batch, (start, stop) in enumerate(pairwise(edges)):
            for first in range(start, stop, _CHUNK_GAMES):
                yield Chunk(batch, range(first, min(first + _CHUNK_GAMES, stop)))


def seat_bots(names: Sequence[str], players: int | None, game: str, profile: Profile) -> tuple[str, ...]:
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
    """Raises CardgenError."""
    if players not in profile.players:
        least, most = profile.players[0], profile.players[-1]
        allowed = f"{least} to {most}" if least < most else str(least)
        raise CardgenError(f"{game} is for {allowed} players, not {players}", "change --players or --bots")
