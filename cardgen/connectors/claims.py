"""Decides the claims under a connector's `prove` that the table alone settles."""

from collections import Counter
from collections.abc import Callable
from itertools import islice

from cardgen.connectors import complete
from cardgen.connectors.arrangements import is_chain, is_filled, prove_chain, prove_fill
from cardgen.connectors.counting import OutOfSteps, card_names
from cardgen.connectors.tiles import GameTile, TileSet, paths_text
from cardgen.connectors.verdicts import Finding, LaidCard
from cardgen.diagnostics import counted, listed
from cardgen.model.game import Claim


def prove_claim(tiles: TileSet, claim: Claim) -> Finding:
    """Whether a claim holds. The tiles must have no unknown kind and no bad path."""
    if not tiles.tiles:
        return Finding("fails", "no card is in play", "give the cards a count")
    try:
        finding = _PROVERS[claim.name](tiles, claim)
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


def _prove_distinct(tiles: TileSet, claim: Claim) -> Finding:
    turned = ", however they are turned" if tiles.connector.turns else ""
    if not (twins := complete.twins(tiles)):
        return Finding("holds", f"no two of the {counted(len(tiles.tiles), 'design')} are alike{turned}")
    more = f" (and so are {counted(len(twins) - 3, 'more group')})" if len(twins) > 3 else ""
    reason = "; ".join(describe_twins(tiles, cards) for cards in twins[:3]) + more
    return Finding("fails", reason, "change one of each, or make them one row with a count")


def _prove_complete(tiles: TileSet, claim: Claim) -> Finding:
    possible = counted(complete.count_possible(tiles), "possible tile")
    if not (lacking := complete.count_missing(tiles)):
        blank = tiles.connector.kinds and any(() in tile.sides for tile in tiles.tiles.values())
        return Finding("holds", f"the set has all {possible}{', not counting any with a blank side' if blank else ''}")
    first = [f"({describe_tile(tile)})" for tile in islice(complete.missing(tiles), 3)]
    examples = listed([*first, f"{lacking - 3:,} more"] if lacking > 3 else first)
    reason = f"the set lacks {lacking:,} of the {possible}: {examples}"
    return Finding("fails", reason, "`cardgen prove --missing` prints their rows")


def describe_twins(tiles: TileSet, cards: list[str]) -> str:
    """In words, that these designs are alike."""
    turned = len({tiles.tiles[card] for card in cards}) > 1
    return f"{card_names(tiles, cards)} are alike{' when turned' if turned else ''}"


def describe_tile(tile: GameTile) -> str:
    """A tile's kinds, in the order of its sides, and its paths."""
    return "; ".join(filter(None, (", ".join(kind for side in tile.sides for kind in side), paths_text(tile))))


_PROVERS: dict[str, Callable[[TileSet, Claim], Finding]] = {
    "line": lambda tiles, claim: prove_chain(tiles, closed=False),
    "ring": lambda tiles, claim: prove_chain(tiles, closed=True),
    "distinct": _prove_distinct,
    "complete": _prove_complete,
    "fill": prove_fill,
}
