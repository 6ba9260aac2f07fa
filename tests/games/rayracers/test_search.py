from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from cardgen.games.rayracers.search import CROSS, Goal, NoWitness, Witness, find_witness, may_cross, uses_of
from tests.support.rayracers import EDGES, card_list, load_game, random_setup, setup_of
from tests.support.rayracers_referee import INWARD, everything_laid, new_player

USUAL_ARROWS = [(2, 4, 7), (2, 5, 7), (2, 4, 7), (2, 5, 7)]


def brute_force(setup, most_acts):
    cards, arena, laid = card_list(setup), setup.arena, set()
    for players in setup.players:
        table = {
            seat.color: new_player(cards, map(arena.coordinates, seat.first_cells(arena)), INWARD[EDGES[seat.color]])
            for seat in setup.seats[:players]
        }
        found = everything_laid(cards, (arena.columns, arena.rows), table, most_acts)
        if found is None:
            return None
        laid |= found
    return laid


def compare(setup, laid):
    """Assert that the search agrees on every card, color and use, and count its answers."""
    answers = Counter()
    for piece in {piece.kind: piece for piece in setup.pieces}.values():
        for use in uses_of(piece):
            for number, seat in enumerate(setup.seats):
                answer = find_witness(setup, Goal(number, piece, use))
                playable = (seat.color, piece.id, "breakthru" if use == CROSS else use) in laid
                assert isinstance(answer, Witness) if playable else answer is NoWitness.IMPOSSIBLE, (setup, piece, seat)
                answers[use, playable] += 1
    return answers


def crossings(setup, **options):
    return [find_witness(setup, Goal(seat, setup.pieces[-1], CROSS), **options) for seat in range(len(setup.seats))]


def test_the_search_agrees_with_brute_force_on_small_random_decks():
    answers = Counter()
    for seed in range(90):
        setup = random_setup(Random(seed), most_cards=4, longest_side=4, most_players=3)
        if (laid := brute_force(setup, most_acts=2_500)) is not None:
            answers += compare(setup, laid)
    assert len(answers) == 6
    assert min(answers.values()) >= 5


@pytest.mark.parametrize(
    ("counts", "columns", "rows", "arrows", "crossers"),
    [
        ({"forward": 2, "left": 3, "breakthru": 1}, 3, 2, [(1,), (0,)], 0),
        ({"forward": 3, "breakthru": 2}, 4, 4, [(2,), (0,), (1,)], 3),
        ({"forward": 2, "left_shift": 1, "breakthru": 1}, 3, 3, [(1,), (2,)], 2),
        ({"forward_shift": 2, "right": 1, "breakthru": 1}, 4, 1, [(1,), (3,), (0,)], 0),
    ],
)
def test_the_search_agrees_with_brute_force_where_crossings_are_close(counts, columns, rows, arrows, crossers):
    setup = setup_of(counts, columns, rows, arrows)
    assert compare(setup, brute_force(setup, most_acts=100_000))[CROSS, True] == crossers


def test_listing_lines_never_rules_out_a_crossing_that_the_search_finds():
    found = 0
    for seed in range(60):
        setup = random_setup(Random(seed), most_cards=7, longest_side=6, most_players=4)
        for seat, answer in enumerate(crossings(setup, budget=300)):
            if isinstance(answer, Witness):
                assert seat in may_cross(setup, answer.players)
                found += 1
    assert found > 40


def test_with_only_forwards_a_crossing_needs_a_neighbors_line():
    counts = {"forward": 36, "breakthru": 4}
    assert [witness.players for witness in crossings(setup_of(counts, 10, 10, USUAL_ARROWS))] == [3, 3, 3, 4]
    assert crossings(setup_of(counts, 10, 10, USUAL_ARROWS[:2])) == [NoWitness.IMPOSSIBLE] * 2


def test_a_long_way_to_a_crossing_goes_through_a_reshuffle():
    setup = setup_of({"forward": 16, "breakthru": 1}, 25, 25, [(12,)] * 4)
    assert all(len(witness.script) > 12 and witness.holds(setup) for witness in crossings(setup))


def test_a_search_out_of_budget_is_undecided_and_never_impossible():
    assert crossings(load_game()[1].simulator().setup, budget=3) == [NoWitness.UNDECIDED] * 4


def test_the_replay_refuses_a_false_witness():
    setup = setup_of({"forward": 5, "left": 3, "breakthru": 1}, 10, 10, USUAL_ARROWS[:2])
    witness = crossings(setup)[0]
    assert witness.holds(setup)
    assert not replace(witness, script=witness.script[:-1]).holds(setup)
    assert not replace(witness, script=witness.script[1:]).holds(setup)
    assert not witness.holds(setup_of({"forward": 5, "left": 2, "breakthru": 1}, 10, 10, USUAL_ARROWS[:2]))
