"""Playing a plan's games."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from cardgen.playtest.plan import Chunk, Plan
from cardgen.playtest.tally import Tally
from cardgen.playtest.workers import in_order
from cardgen.rules.simulation import Simulator


@dataclass(frozen=True, slots=True)
class Match:
    """All that a process needs in order to play. `deck` has the copies of each card, by id."""

    simulator: Simulator
    deck: Mapping[str, int]
    plan: Plan
    recorded: bool = False

    def play(self, chunk: Chunk) -> tuple[Chunk, Tally, bytes]:
        """The chunk's sums, and its lines of the record."""
        plan, profile = self.plan, self.simulator.profile
        tally, lines = Tally(), []
        for game in chunk.games:
            outcome = self.simulator.play(plan.seed_of(game), plan.bots, self.recorded)
            tally.add(game, outcome, profile, self.deck, plan.players)
            if self.recorded:
                lines.append(json.dumps(outcome.record, separators=(",", ":")) + "\n")
        return chunk, tally, "".join(lines).encode()


def play_all(
    match: Match,
    jobs: int,
    played: Callable[[int], object] | None = None,
    write: Callable[[bytes], object] | None = None,
) -> list[Tally]:
    """A tally for each batch. `played` hears how many games are done, and `write` takes the record, in order."""
    plan = match.plan
    batches = [Tally() for _ in range(plan.batches)]
    with in_order(match.play, plan.chunks, min(jobs, plan.games)) as results:
        for chunk, tally, lines in results:
            batches[chunk.batch].merge(tally)
            if write:
                write(lines)
            if played:
                played(chunk.games.stop)
    return batches
