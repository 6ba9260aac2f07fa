"""What `playtest` asks of a game's rules: whole games between bots, and what happened in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from cardgen.model.scene import Scene

Record = dict[str, Any]
"""One game in its rules' record format, ready for JSON."""


@dataclass(frozen=True, slots=True)
class Rate:
    """A share that a game measures, such as slots that end face down. `key` is its name in the JSON."""

    key: str
    label: str


@dataclass(frozen=True, slots=True)
class Profile:
    """What a game's outcomes mean."""

    deck: str
    """The deck whose cards the events name."""
    bots: tuple[str, ...]
    players: range
    length_unit: str
    """What `Outcome.length` counts, in the plural."""
    endings: Mapping[str, str]
    """A label for each `Outcome.ending`."""
    rates: tuple[Rate, ...]
    events: tuple[str, ...]
    """In order, those of `offered`, `picked`, `drawn`, `played`, `face_down`, `discarded` and `stuck` (in hand at
    the end) that happen in this game. Every game has `played` and `stuck`, and either `drawn`, or `offered` and
    `picked`."""
    board: str | None = None
    """The board whose cells `Outcome.cells` names."""


@dataclass(slots=True)
class Outcome:
    """One finished game. Seats count from 0."""

    winners: tuple[int, ...]
    """Several for a shared win, none for a draw."""
    length: int
    ending: str
    scores: tuple[int, ...]
    """By seat; empty in a game without points."""
    rates: tuple[tuple[int, int], ...]
    """For each of `Profile.rates`: how often it happened, out of how many chances."""
    events: tuple[Sequence[Sequence[str]], ...]
    """For each of `Profile.events`, for each seat: the id of the card, once for each time. `offered` belongs to
    the table, so it has a single list. `drawn` is in draw order from the seat's own full deck, with any card that
    the setup hands out first: a card's effect on winning is worked out from that order."""
    cells: Sequence[tuple[int, int]] = ()
    """(column, row) of each card laid on the board."""
    record: Record | None = None


class Simulator(Protocol):
    """Plays whole games. It can be pickled, so that other processes play too."""

    @property
    def profile(self) -> Profile: ...

    def seats(self, players: int) -> tuple[str, ...]:
        """A name for each seat."""

    def play(self, seed: int, bots: Sequence[str], record: bool = False) -> Outcome:
        """One game with a bot in each seat. The seed and the bots alone decide it."""

    def scene(self, record: Record) -> Scene:
        """The table at the end of a recorded game."""
