"""Each claim: on sets whose answers are known, and against brute force that shares no code with it."""

import math
import random
from collections import Counter
from itertools import permutations, product

import pytest

from cardgen import limits
from cardgen.connectors import arrangements, claims
from cardgen.connectors.tiles import paths_text
from cardgen.connectors.verdicts import Finding, LaidCard
from cardgen.model.game import Grid
from cardgen.units import Size
from tests.support.tile_sets import HEX, PATHS, SQUARE, all_squares, cut_puzzle, dominoes, findings, tile_set


def prove(folder, tiles, claim):
    rows, connector = tiles
    (finding,) = findings(folder, rows, f"{connector}, prove: [{claim}]")
    return finding


def test_the_double_six_dominoes_make_a_ring(tmp_path):
    found = prove(tmp_path, dominoes(6), "ring")
    assert (found.verdict, len({laid.card for laid in found.witness})) == ("holds", 28)


@pytest.mark.parametrize(("claim", "allowed"), [("line", "a line allows two"), ("ring", "a ring allows none")])
def test_the_double_five_dominoes_make_no_chain_by_parity(tmp_path, claim, allowed):
    found = prove(tmp_path, dominoes(5), claim)
    assert found.verdict == "fails"
    assert found.reason.startswith("6 kinds (0, 1, 2, 3, 4 and 5) appear an odd number of times")
    assert found.reason.endswith(allowed)


def test_there_are_35_square_tiles_with_two_ports_a_side(tmp_path):
    first = (1, "1-6, 2-5, 3-8, 4-7")
    rest = [(1, paths_text(tile)) for tile in claims.missing_tiles(tile_set(tmp_path, [first], PATHS))]
    assert len(rest) == 34
    found = findings(tmp_path, [first, *rest], f"{PATHS}, prove: [complete, distinct, fill: 5 x 7, fill: 6 x 6]")
    assert [finding.verdict for finding in found] == ["holds", "holds", "holds", "fails"]


@pytest.mark.parametrize(("grid", "verdict"), [("6 x 4", "holds"), ("8 x 3", "fails")])
def test_the_24_three_color_squares(tmp_path, grid, verdict):
    assert prove(tmp_path, all_squares("rgb"), f"{{fill: {grid}, border: r}}").verdict == verdict


@pytest.mark.parametrize(
    ("rows", "connector", "claim", "reason"),
    [
        (["rr", "gg"], "sides: [a, b]", "line", '"t1" can never be joined to "t0"'),
        (
            ["rg", "rg", "gr"],
            "sides: b, meets: a",
            "ring",
            "2 cards start at r, but only 1 ends there; 2 cards end at g",
        ),
        (["rr", "rg"], "sides: [a, b], pairs: [[r, g]]", "ring", "r is on 3 sides but only 1 can fit (g)"),
        (["rrrr"], SQUARE, "{fill: 2 x 1}", "2 x 1 has 2 cells, and the set has only 1 tile"),
        (["rrrr", "gggg"], SQUARE, "{fill: 2 x 1}", "groups that never join"),
        (["rrgg"] * 3 + ["rgrg"], SQUARE, "{fill: 2 x 2, border: r}", "2 outer sides or more in 4 cells, and only 3"),
        (["rrgg"] * 3 + ["rrgr"], SQUARE, "{fill: 2 x 2, border: r}", "1 kind (g) appears an odd number of times"),
        (["rrgg", "grrg", "rgrg"], SQUARE, "distinct", '"t0" and "t1" are alike when turned'),
        (["rr", "gr"], "sides: [a, b]", "complete", "lacks 1 of the 3 possible tiles: (g, g)"),
    ],
)
def test_a_failure_says_why(tmp_path, rows, connector, claim, reason):
    found = prove(tmp_path, ([(1, *row) for row in rows], f"kinds: [r, g], {connector}"), claim)
    assert found.verdict == "fails"
    assert reason in found.reason


@pytest.mark.parametrize(("limit", "value"), [("PROOF_STEPS", 1000), ("PROOF_SIZE", 1000), ("PROOF_SIZE", 1)])
def test_a_search_that_gives_up_is_undecided(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert prove(tmp_path, cut_puzzle(7, 7, 6, random.Random(1)), "{fill: 7 x 7, border: k0}").verdict == "undecided"


@pytest.mark.parametrize(
    "laid",
    [
        [("t0", 0), ("t1", 1)],
        [("t0", 0), ("t0", 1)],
        [("t0", 0)],
    ],
)
def test_a_wrong_witness_is_not_believed(tmp_path, monkeypatch, laid):
    for claim, sides, connector in (("line", 2, "sides: [a, b]"), ("fill", 4, SQUARE)):
        witness = tuple(LaidCard(card, turn, (place, 0)) for place, (card, turn) in enumerate(laid))
        prover = "prove_fill" if claim == "fill" else "prove_chain"
        monkeypatch.setattr(claims, prover, lambda *_, witness=witness: Finding("holds", "", "", witness))
        rows = [(1, *"rgrr"[:sides]), (1, *"grrg"[:sides])]
        with pytest.raises(RuntimeError):
            prove(tmp_path, (rows, f"kinds: [r, g], {connector}"), claim.replace("fill", "fill: 2 x 1"))


@pytest.mark.parametrize("connector", ["sides: [a, b]", "sides: b, meets: a", "sides: [a, b], pairs: [[k0, k1]]"])
def test_a_long_chain_needs_no_search(tmp_path, monkeypatch, connector):
    monkeypatch.delattr(arrangements, "_solve")
    chance = random.Random(2)
    walk = [chance.randrange(30) for _ in range(1001)]
    facing = {0: 1, 1: 0} if "pairs" in connector else {}
    rows = [(1, f"k{facing.get(walk[n], walk[n])}", f"k{walk[n + 1]}") for n in range(1000)]
    kinds = ", ".join(f"k{n}" for n in range(30))
    assert len(prove(tmp_path, (rows, f"kinds: [{kinds}], {connector}"), "line").witness) == 1000


class RandomSet:
    """A small seeded set, and the rules of fitting written out again."""

    def __init__(self, seed, sides, designs, plain=False):
        chance = random.Random(seed)
        self.kinds = "rgb"[: chance.choice([2, 2, 3] if sides < 6 else [2])]
        cells = [*self.kinds] * 3 + ([] if plain or chance.random() < 0.5 else ["", "r,g", f"r,{self.kinds[-1]}"])
        self.rows = [(chance.choice([1, 1, 2]), *chance.choices(cells, k=sides)) for _ in range(designs)]
        self.pairs = chance.choice([[], [], [], [["r", "g"]], [["r", "g"], ["r", "r"]]])
        self.turns = range(sides if chance.random() < 0.7 else 1)
        self.copies = [f"t{n}" for n, row in enumerate(self.rows) for _ in range(row[0])]
        columns = {2: "sides: [a, b]", 4: SQUARE, 6: HEX}[sides]
        never = "sides: b, meets: a" if sides == 2 and seed % 2 else f"{columns}, turns: false"
        self.connector = f"kinds: {[*self.kinds]}, pairs: {self.pairs}, {columns if len(self.turns) > 1 else never}"

    def lying(self, card, turn):
        sides = self.rows[int(card[1:])][1:]
        return tuple(sides[side - turn] for side in range(len(sides)))

    def fit(self, side, other):
        paired = {kind for pair in self.pairs for kind in pair}
        return any(
            [a, b] in self.pairs or [b, a] in self.pairs or (a == b and a not in paired)
            for a, b in product(side.split(","), other.split(","))
        )

    def can_lay(self, places, allowed, laid=(), used=()):
        """Whether copies can go in all the places, where `allowed` judges the last of those laid."""
        return len(laid) == places or any(
            allowed(more := (*laid, self.lying(card, turn))) and self.can_lay(places, allowed, more, (*used, card))
            for card in Counter(self.copies) - Counter(used)
            for turn in self.turns
        )

    def check(self, finding, places, allowed):
        assert finding.verdict == ("holds" if places <= len(self.copies) and self.can_lay(places, allowed) else "fails")
        if finding.verdict == "holds":
            lying = tuple(self.lying(laid.card, laid.turn) for laid in finding.witness)
            assert all(allowed(lying[:end]) for end in range(1, places + 1))
            assert Counter(laid.card for laid in finding.witness) <= Counter(self.copies)
            assert (len(lying), {laid.turn for laid in finding.witness} - {*self.turns}) == (places, set())
        return finding.verdict


@pytest.mark.parametrize("search_only", [False, True])
def test_line_and_ring_agree_with_brute_force(tmp_path, monkeypatch, search_only):
    if search_only:
        monkeypatch.setattr(arrangements, "_join_ends", lambda *_: None)
    verdicts = Counter()
    for seed in range(120):
        tiles = RandomSet(seed, 2, 1 + seed % 5)
        found = findings(tmp_path, tiles.rows, f"{tiles.connector}, prove: [line, ring]")
        for finding, closed in zip(found, (False, True), strict=True):

            def allowed(laid, tiles=tiles, closed=closed):
                closes = not closed or len(laid) < len(tiles.copies) or tiles.fit(laid[-1][1], laid[0][0])
                return closes and (len(laid) == 1 or tiles.fit(laid[-2][1], laid[-1][0]))

            verdicts[closed, tiles.check(finding, len(tiles.copies), allowed)] += 1
    assert len(verdicts) == 4
    assert min(verdicts.values()) > 15


@pytest.mark.parametrize(("shape", "sides"), [("square", 4), ("hex", 6), ("flat-hex", 6)])
def test_fill_agrees_with_brute_force(tmp_path, shape, sides):
    verdicts = Counter()
    for seed in range(90):
        columns, rows = [(2, 2), (1, 3), (2, 1), (3, 2), (1, 1), (2, 2)][seed % 6]
        tiles, border = RandomSet(seed, sides, min(4, columns * rows)), "r" if seed % 5 < 2 else None
        # Sides touch where their middles meet on the printed grid.
        cells, grid = list(product(range(rows), range(columns))), Grid(columns, rows, 10, shape)
        corners = [grid.outline(Size(99, 99), column, row).polygon * 2 for row, column in cells]
        middles = {
            (n, s): [*map(sum, zip(*points[s : s + 2], strict=True))]
            for n, points in enumerate(corners)
            for s in range(sides)
        }
        touch = {a: b for a, b in permutations(middles, 2) if math.dist(middles[a], middles[b]) < 0.01}

        def allowed(laid, tiles=tiles, border=border, touch=touch):
            for side, cell in enumerate(laid[-1]):
                place, facing = touch.get((len(laid) - 1, side), (None, None))
                if place is None and border and border not in cell:
                    return False
                if place is not None and place < len(laid) and not tiles.fit(cell, laid[place][facing]):
                    return False
            return True

        claim = f"{{fill: {columns} x {rows}{', border: r' if border else ''}}}"
        deck = "" if shape == "square" else f"shape: {shape}, size: 50mm"
        (finding,) = findings(tmp_path, tiles.rows, f"{tiles.connector}, prove: [{claim}]", deck)
        verdicts[tiles.check(finding, len(cells), allowed)] += 1
        assert [laid.cell[::-1] for laid in finding.witness] in ([], cells)
    assert min(verdicts["holds"], verdicts["fails"]) > 20


@pytest.mark.parametrize("sides", [2, 4, 6])
def test_distinct_and_complete_agree_with_brute_force(tmp_path, sides):
    for seed in range(30):
        tiles = RandomSet(seed, sides, 1 + seed % 10, plain=True)

        def turnings(tile, tiles=tiles):
            return frozenset(tile[turn:] + tile[:turn] for turn in tiles.turns)

        have = [turnings(row[1:]) for row in tiles.rows]
        lacking = {turnings(tile) for tile in product(tiles.kinds, repeat=sides)} - set(have)
        found = tile_set(tmp_path, tiles.rows, f"{tiles.connector}, prove: [distinct, complete]")
        holds = [claims.prove_claim(found, claim).verdict == "holds" for claim in found.connector.claims]
        assert holds == [len(set(have)) == len(have), not lacking]
        listed = [turnings(tuple(kind for (kind,) in tile.sides)) for tile in claims.missing_tiles(found)]
        assert (set(listed), len(listed), claims.count_missing(found)) == (lacking, len(lacking), len(lacking))


@pytest.mark.parametrize(
    ("connector", "number"),
    [
        ("tile: square, ports: 1, paths: a", 2),
        ("tile: hex, ports: 1, paths: a", 5),
        ("tile: square, ports: 3, paths: a", 2688),
        ("tile: hex, ports: 2, paths: a", 1799),
        (f"{PATHS}, turns: false", 105),
        (f"kinds: [r, g], {SQUARE}, ports: 1, paths: e", 16),
    ],
)
def test_counting_path_tiles_agrees_with_listing_them(tmp_path, connector, number):
    tiles = tile_set(tmp_path, [(1, *"rrrrr")], connector)
    tiles.tiles.clear()
    assert claims.count_missing(tiles) == len(list(claims.missing_tiles(tiles))) == number
