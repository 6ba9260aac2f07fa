"""Measures one version of a game: plays its games, and then experiments with the cards that seats choose.

A chosen card goes with winning for many reasons: only the leader can afford it, or only the loser wants it. So a deal
is played once freely, and again with one seat barred from one card (restricted play: Jaffe and others, AIIDE 2012).
Only a seat that took the card needs the second game, so a deck of any size costs as many games as it has cards taken.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from math import ceil
from typing import Any

from cardgen.model.game import Game
from cardgen.playtest.findings import is_rarely_taken, needs_trials
from cardgen.playtest.intervals import MIN_CASES
from cardgen.playtest.simulate import Chunk, Plan, Simulation, play_all
from cardgen.playtest.statistics import Results, compute_results
from cardgen.playtest.totals import Totals, wins_of
from cardgen.processes import Pool
from cardgen.progress import Progress, no_progress
from cardgen.rules.simulator import Restriction, Simulator

Experiment = tuple[str, bool]
"""A card's key, and whether a seat must take it, as opposed to may not."""

_STEP = "Trying the game without each card"
_ROUNDS = (0.4, 0.3, 0.3)
"""Their shares of the experiments' games. The first is for every card, and the others for those still in doubt."""
_MOST_GROWTH = 5
"""A round multiplies the trials by at most this, since far fewer than the budget allows may settle a doubt."""
_CHUNK_TRIALS = 5


def measure(
    game: Game,
    simulators: Sequence[Simulator[Any]],
    plan: Plan,
    pool: Pool,
    progress: Progress = no_progress,
    write: Callable[[bytes], object] | None = None,
    cards: Container[str] | None = None,
) -> Results:
    """The results of a plan. It needs no drawn faces. Raises Fault if the rules break.

    There is a taught simulator for each of the plan's learners. `write` gets the record.
    With `cards`, the experiments are on those keys alone, and other chosen cards get no effect.
    """
    simulation, simulator = Simulation.of(game, simulators, plan), simulators[0]
    progress("Playing", 0, plan.games)
    batches = play_all(simulation, pool, lambda done: progress("Playing", done, plan.games), write)
    results = compute_results(game, simulator, plan, batches)
    chosen = [card for card in results.cards if card.measured_by == "ban" and (cards is None or card.key in cards)]
    experiments = [(card.key, False) for card in chosen] + [
        (card.key, True) for card in chosen if is_rarely_taken(card)
    ]
    budget, start = plan.games * simulator.profile.experiments, 0
    for number, part in enumerate(_ROUNDS):
        if not experiments:
            break
        replays = sum(batch["seats that could differ"][each] for batch in batches for each in experiments)
        cost = 1 + replays / plan.games
        if start:
            stop = min(start + ceil(part * budget / cost), _MOST_GROWTH * start)
        else:
            # In a long run, the further games go only to the cards that need them.
            trials = ceil(part * budget / cost * min(1, simulator.profile.games / plan.games))
            stop = max(trials, min(MIN_CASES, plan.games))
        chunks = list(_chunks(start, stop, plan.batches))
        for done, (batch, totals) in enumerate(pool.map(partial(_try, simulation, experiments), chunks)):
            batches[batch].merge(totals)
            progress(_STEP, round(100 * (sum(_ROUNDS[:number]) + part * done / len(chunks))), 100)
        results, start = compute_results(game, simulator, plan, batches), stop
        doubts = needs_trials(results)
        experiments = [each for each in experiments if each in doubts]
    return results


def _chunks(start: int, stop: int, batches: int) -> Iterator[Chunk]:
    """The trials go to the batches in turn, so that even a few of them show their noise."""
    for first in range(start, stop, batches * _CHUNK_TRIALS):
        for trial in range(first, min(first + batches, stop)):
            yield Chunk(trial % batches, range(trial, stop, batches)[:_CHUNK_TRIALS])


def _try(simulation: Simulation, experiments: Sequence[Experiment], chunk: Chunk) -> tuple[int, Totals]:
    """Adds up the wins that each experiment costs the seats, over a few deals."""
    plan, totals, wanted = simulation.plan, Totals(), set(experiments)
    for trial in chunk.games:
        play = partial(simulation.simulator_of(chunk.batch).play, plan.seed_of(trial), plan.bots)
        totals["trials"].update(experiments)
        with plan.name_game_in_faults(trial):
            free = play()
            for restriction in Restriction.that_matter(free):
                if (experiment := (restriction.card, restriction.must_take)) in wanted:
                    before, after = (wins_of(each, plan.competitors) for each in (free, play(restriction=restriction)))
                    totals["wins lost"][experiment] += before[restriction.seat] - after[restriction.seat]
    return chunk.batch, totals
