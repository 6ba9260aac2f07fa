"""The validator's shortcuts, against trying every arrangement of the physical cards of small random decks."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest

from cardgen.games.line.cards import Obstacle, Trick
from cardgen.games.line.search import SearchGaveUp, find_full_line
from tests.support.line import engine, kinds, obstacles, tricks, write_line

COLORS = ("red", "green", "blue")


def random_tables(rng):
    def cell():
        return ", ".join(rng.sample(COLORS, rng.choice((1, 1, 1, 2))))

    def sides():
        start = cell()
        return start, rng.choice((start, cell()))

    def count():
        return rng.choice((0, 1, 1, 1, 1, 2))

    return (
        [(f"t{n}", count() if n else 1, 1, *sides(), cell()) for n in range(rng.randint(2, 7))],
        [(f"o{n}", count() if n else 1, cell()) for n in range(rng.randint(2, 5))],
    )


def search(trick_rows, obstacle_rows):
    """The dead connectors as (card, column, color), the tricks with no place at all, and the pairs that link."""
    deck, course = ([row for row in rows for _ in range(row[1])] for rows in (trick_rows, obstacle_rows))
    dead = {(row[0], column, color) for row in deck for column in (4, 5, 6) for color in kinds(row[column - 1])}
    dead |= {(row[0], 3, color) for row in course for color in kinds(row[2])}
    unplaceable, linked = {row[0] for row in deck}, set()
    for trick in deck:
        for obstacle in course:
            for color in kinds(trick[5]) & kinds(obstacle[2]):
                dead -= {(trick[0], 6, color), (obstacle[0], 3, color)}
                unplaceable.discard(trick[0])
    for left, right in permutations(deck, 2):
        if any(kinds(left[5]) & kinds(a[2]) and kinds(right[5]) & kinds(b[2]) for a, b in permutations(course, 2)):
            for color in kinds(left[4]) & kinds(right[3]):
                dead -= {(left[0], 5, color), (right[0], 4, color)}
                linked.add((left[0], right[0]))
    return dead, unplaceable, linked


def count_groups(pairs):
    groups = []
    for pair in map(set, pairs):
        groups = [group for group in groups if not group & pair] + [pair.union(*(g for g in groups if g & pair))]
    return len(groups)


def test_the_validator_finds_exactly_the_dead_connectors(tmp_path):
    seen = Counter()
    for seed in range(300):
        trick_rows, obstacle_rows = random_tables(Random(seed))
        dead, unplaceable, linked = search(trick_rows, obstacle_rows)
        found = engine(write_line(tmp_path, tricks(*trick_rows), obstacles(*obstacle_rows))).check().diagnostics
        named = {
            (problem.card, problem.column, next(color for color in COLORS if color in problem.message))
            for problem in found
            if problem.code == "dead-connector"
        }
        splits = sum(problem.code == "split-deck" for problem in found)
        if unplaceable:
            assert named <= dead, seed
            assert {entry for entry in dead if entry[1] in (3, 6)} <= named, seed
        else:
            assert named == dead, seed
            assert splits == max(0, count_groups(linked) - 1), seed
        seen.update(
            playable=not dead, unplaceable=bool(unplaceable), split=splits, one_obstacle="the one" in str(found)
        )
    assert min(seen.values()) >= 5, seen


def has_line(deck, course, length, before=None):
    return length == 0 or any(
        has_line(deck[:t] + deck[t + 1 :], course[:o] + course[o + 1 :], length - 1, trick)
        for t, trick in enumerate(deck)
        if before is None or before.end & trick.start
        for o, obstacle in enumerate(course)
        if trick.environment & obstacle.environment
    )


def test_the_search_for_a_line_agrees_with_trying_everything():
    seen = Counter()
    for seed in range(300):
        rng = Random(seed)

        def bits(rng=rng):
            return rng.choice((1, 2, 4, 1, 2, 4, 3, 6))

        deck = [Trick(f"t{n}", "", 1, bits(), bits(), bits(), rng.choice((1, 1, 2))) for n in range(5)]
        course = [Obstacle(f"o{n}", "", bits(), rng.choice((1, 1, 2))) for n in range(4)]
        length = rng.randint(3, 5)
        expected = has_line(
            *([piece for piece in pieces for _ in range(piece.count)] for pieces in (deck, course)), length
        )
        assert bool(find_full_line(deck, course, length)) == expected, seed
        seen[expected] += 1
    assert min(seen[True], seen[False]) > 50


def test_a_search_that_runs_out_of_steps_claims_nothing():
    deck, course = [Trick("t", "", 1, 1, 1, 1, 9)], [Obstacle("o", "", 1, 9)]
    assert len(find_full_line(deck, course).tricks) == 9
    with pytest.raises(SearchGaveUp):
        find_full_line(deck, course, steps=3)
