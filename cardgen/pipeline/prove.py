"""Gathers all that is known of each connector, for `cardgen prove` and the preview."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cardgen import limits
from cardgen.connectors.claims import (
    claim_title,
    count_missing,
    count_possible,
    describe_tile,
    describe_twins,
    find_twins,
    missing_tiles,
)
from cardgen.connectors.placing import witness_scene
from cardgen.connectors.tiles import GameTile, TileSet, paths_text
from cardgen.diagnostics import counted, listed, quoted
from cardgen.model.game import Connector
from cardgen.pipeline.check_claims import DecidedClaim, tiles_are_known
from cardgen.pipeline.validate import Validation
from cardgen.playtest import report
from cardgen.playtest.report.face_images import FaceImages
from cardgen.render.rendered import RenderedGame

_NAMED_MISSING = 6


@dataclass(frozen=True, slots=True)
class ConnectorProofs:
    """One connector's twins, missing tiles and claims. With no `tiles`, `unknown` says why it has none of them."""

    connector: Connector
    tiles: TileSet | None = None
    twins: Sequence[list[str]] = ()
    claims: Sequence[DecidedClaim] = ()
    lacking: int = 0
    unknown: str = ""
    """Why missing tiles cannot be counted."""

    def missing(self, most: int = limits.LISTED_TILES) -> list[GameTile]:
        return list(islice(missing_tiles(self.tiles), min(most, self.lacking))) if self.tiles else []

    def twins_in_words(self) -> list[str]:
        return [describe_twins(self.tiles, cards) for cards in self.twins] if self.tiles else []

    def missing_in_words(self) -> str:
        if self.unknown or not self.tiles:
            return self.unknown
        possible = counted(count_possible(self.tiles), f"possible {'tile' if self.connector.tile else 'card'}")
        first = [f"({describe_tile(tile)})" for tile in self.missing(_NAMED_MISSING)]
        first += [f"{self.lacking - len(first):,} more"] * (self.lacking > len(first))
        return f"it lacks {self.lacking:,} of the {possible}: {listed(first)}" if first else f"it has all {possible}"


def connector_proofs(validation: Validation) -> Iterator[ConnectorProofs]:
    game = validation.game
    for connector in game.connectors if game else ():
        assert game
        if not connector.has_tiles:
            yield ConnectorProofs(connector, unknown="to find twins and missing tiles, give the connector a `tile`")
            continue
        if not tiles_are_known(game, connector, validation.diagnostics):
            yield ConnectorProofs(connector, unknown="its cells have errors, so nothing is proved")
            continue
        tiles = TileSet(game, connector)
        claims = [decided for decided in validation.claims if decided.tiles.connector.name == connector.name]
        if card := tiles.card_with_several_kinds():
            why = f"missing tiles are not counted, since {quoted(tiles.cards[card].name)} has several kinds on a side"
            yield ConnectorProofs(connector, tiles, find_twins(tiles), claims, unknown=why)
        else:
            yield ConnectorProofs(connector, tiles, find_twins(tiles), claims, count_missing(tiles))


def proofs_json(proofs: ConnectorProofs) -> dict[str, object]:
    def missing(tile: GameTile) -> object:
        kinds = [kind for side in tile.sides for kind in side]
        return [*kinds, paths_text(tile)] if kinds and tile.exits else kinds or paths_text(tile)

    claims = [
        {
            "claim": claim.name,
            "verdict": finding.verdict,
            "reason": finding.reason,
            "witness": [
                {"card": laid.card, **dict(zip(("column", "row"), laid.cell or (), strict=False)), "turn": laid.turn}
                for laid in finding.witness
            ],
        }
        for _, claim, finding in proofs.claims
    ]
    tiles = {"twins": proofs.twins, "missing": list(map(missing, proofs.missing())), "missing_count": proofs.lacking}
    return {"name": proofs.connector.name, **tiles, "claims": claims}


def missing_rows(proofs: ConnectorProofs) -> str:
    """The missing tiles as CSV rows, in the order of the deck's own columns. Each has a new name and a count of 1."""
    assert proofs.tiles
    deck, connector, text = proofs.tiles.deck, proofs.connector, io.StringIO()
    taken = {word.casefold() for card in deck.cards for word in (card.id, card.name)}
    names = (name for n in count(len(deck.cards) + 1) if (name := f"{deck.piece}-{n}") not in taken)
    for tile, name in zip(proofs.missing(), names, strict=False):
        cells = [*(kind for side in tile.sides for kind in side), *[paths_text(tile)] * bool(connector.paths)]
        row = {"id": name, "name": name, "count": "1"}
        row |= {side.column: cell for side, cell in zip(connector.columns, cells, strict=True)}
        csv.writer(text, lineterminator="\n").writerow(_as_text(row.get(key, "")) for key in deck.table.headers)
    return text.getvalue().rstrip("\n")


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. A space stops that, and cardgen trims it."""
    return f" {cell}" if cell[:1] in tuple("=+-@") else cell


def proofs_page(rendered: RenderedGame, proofs: Sequence[ConnectorProofs]) -> str:
    """One HTML page, with each witness and each group of twins drawn with the real faces."""
    loader = FileSystemLoader(Path(report.__file__).parent / "templates")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    variables = {"rendered": rendered, "proofs": proofs, "pictures": FaceImages(), "witness_scene": witness_scene}
    return environment.get_template("proofs.jinja").render(variables, claim_title=claim_title)
