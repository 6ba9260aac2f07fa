"""Decides the claims under a connector's `prove` that the table alone settles, and finds twins and missing tiles."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product

from cardgen.connectors.arrangements import OutOfSteps, is_chain, is_filled, prove_chain, prove_fill
from cardgen.connectors.tiles import GameTile, Kinds, TileSet, paths_text
from cardgen.connectors.verdicts import Finding, LaidCard
from cardgen.diagnostics import counted, listed
from cardgen.model.game import Claim


def claim_title(claim: Claim) -> str:
    """What a claim says, as a heading."""
    border = f", with a border of {claim.border}" if claim.border else ""
    return {
        "distinct": "No two designs are alike",
        "complete": "The set has every possible design",
        "drawn": "The art agrees with the table",
        "ring": "All the cards make one ring",
        "line": "All the cards make one line",
        "fill": f"The tiles fill {claim.columns} x {claim.rows}{border}",
    }[claim.name]


def prove_claim(tiles: TileSet, claim: Claim) -> Finding:
    """Whether a claim holds. The tiles must have no unknown kind and no bad path."""
    if not tiles.tiles:
        return Finding("fails", "no card is in play", "give the cards a count")
    if claim.name == "distinct":
        return _prove_distinct(tiles)
    if claim.name == "complete":
        return _prove_complete(tiles)
    try:
        finding = prove_fill(tiles, claim) if claim.name == "fill" else prove_chain(tiles, claim.name == "ring")
    except OutOfSteps:
        reason = "the search gave up before it found a way, or showed that there is none"
        return Finding("undecided", reason, "claim less, add spare copies, or write ignore: [claim-undecided]")
    if finding.witness and not _replay(tiles, claim, finding.witness):
        raise RuntimeError(f"the witness of {claim.name} for {tiles.connector.name} does not fit")
    return finding


def _replay(tiles: TileSet, claim: Claim, laid: tuple[LaidCard, ...]) -> bool:
    """Whether a witness is right by the plain rules of fitting, which no search has a part in."""
    if not Counter(card.card for card in laid) <= Counter(tiles.copies):
        return False
    if not tiles.connector.turns and any(card.turn for card in laid):
        return False
    return is_filled(tiles, laid, claim) if claim.name == "fill" else is_chain(tiles, laid, claim.name == "ring")


def _prove_distinct(tiles: TileSet) -> Finding:
    turned = ", however they are turned" if tiles.connector.turns else ""
    if not (twins := find_twins(tiles)):
        return Finding("holds", f"no two of the {counted(len(tiles.tiles), 'design')} are alike{turned}")
    more = f" (and so are {counted(len(twins) - 3, 'more group')})" if len(twins) > 3 else ""
    reason = "; ".join(describe_twins(tiles, cards) for cards in twins[:3]) + more
    return Finding("fails", reason, "change one of each, or make them one row with a count")


def find_twins(tiles: TileSet) -> list[list[str]]:
    """The groups of designs that can be turned into each other, by id."""
    alike: dict[GameTile, list[str]] = {}
    for card, tile in tiles.tiles.items():
        alike.setdefault(tiles.canonical(tile), []).append(card)
    return [cards for cards in alike.values() if len(cards) > 1]


def describe_twins(tiles: TileSet, cards: list[str]) -> str:
    """In words, that these designs are alike."""
    turned = len({tiles.tiles[card] for card in cards}) > 1
    return f"{tiles.names(cards)} are alike{' when turned' if turned else ''}"


def _prove_complete(tiles: TileSet) -> Finding:
    possible = counted(count_possible(tiles), "possible tile")
    if not (lacking := count_missing(tiles)):
        blank = tiles.connector.kinds and any(() in tile.sides for tile in tiles.tiles.values())
        return Finding("holds", f"the set has all {possible}{', not counting any with a blank side' if blank else ''}")
    first = [f"({describe_tile(tile)})" for tile in islice(missing_tiles(tiles), 3)]
    examples = listed([*first, f"{lacking - 3:,} more"] if lacking > 3 else first)
    reason = f"the set lacks {lacking:,} of the {possible}: {examples}"
    return Finding("fails", reason, "add them: the preview's Proofs and `cardgen prove --missing` give their rows")


def count_possible(tiles: TileSet) -> int:
    """How many tiles the kinds and ports allow, counting each once whatever its turns.

    By Burnside's lemma, that is the mean over all turns of the tiles that the turn leaves unchanged.
    """
    sides, total = tiles.side_count, 0
    turns = range(sides if tiles.connector.turns else 1)
    for turn in turns:
        cycles = math.gcd(turn, sides)
        total += len(_choices(tiles)) ** cycles * _unchanged_paths(cycles * tiles.connector.ports, sides // cycles)
    return total // len(turns)


def count_missing(tiles: TileSet) -> int:
    """How many tiles `missing_tiles` would give."""
    return count_possible(tiles) - len(_present(tiles))


def missing_tiles(tiles: TileSet) -> Iterator[GameTile]:
    """Each tile that the kinds and ports allow and the set lacks, once, in the order of the kinds."""
    seen = _present(tiles)
    ports = tuple(range(1, tiles.connector.ports * tiles.side_count + 1))
    for sides in product(_choices(tiles), repeat=tiles.side_count):
        for exits in _pairings(ports):
            tile = GameTile(sides, tuple(exits[port] for port in ports))
            if (canonical := tiles.canonical(tile)) not in seen:
                seen.add(canonical)
                yield tile


def describe_tile(tile: GameTile) -> str:
    """A tile's kinds, in the order of its sides, and its paths."""
    return "; ".join(filter(None, (", ".join(kind for side in tile.sides for kind in side), paths_text(tile))))


def _choices(tiles: TileSet) -> list[Kinds]:
    return [(kind.name,) for kind in tiles.connector.kinds] or [()]


def _present(tiles: TileSet) -> set[GameTile]:
    allowed = set(_choices(tiles))
    present = (tile for tile in tiles.tiles.values() if allowed.issuperset(tile.sides))
    return {tiles.canonical(GameTile(tile.sides, tile.exits)) for tile in present}


def _pairings(ports: tuple[int, ...]) -> Iterator[dict[int, int]]:
    if not ports:
        yield {}
    for place in range(1, len(ports)):
        for rest in _pairings(ports[1:place] + ports[place + 1 :]):
            yield {ports[0]: ports[place], ports[place]: ports[0], **rest}


def _unchanged_paths(cycles: int, length: int) -> int:
    """The ways to pair all ports that a turn leaves unchanged, if it moves them round `cycles` cycles of one length.

    A cycle is paired with another in `length` ways, or, if its length is even, each port with the one opposite.
    """
    before, ways = 0, 1
    for others in range(cycles):
        before, ways = ways, (length % 2 == 0) * ways + others * length * before
    return ways
