"""Checks the claims under each connector's `prove`. For `drawn`, it samples the colors along the fronts' edges."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardgen.connectors.claims import prove_claim
from cardgen.connectors.tiles import TileSet
from cardgen.connectors.verdicts import CheckResult, Finding
from cardgen.diagnostics import Diagnostic, error, warning
from cardgen.model.game import Claim, Connector, Game
from cardgen.model.outline import Outline
from cardgen.progress import Progress
from cardgen.render.rendered import RenderedDeck, RenderedGame
from cardgen.units import MM_PER_INCH

if TYPE_CHECKING:
    from PIL.Image import Image

    from cardgen.connectors.drawn import Colors, DrawnSide

_PIXELS = 160
"""Across a tile."""
_STRETCHES, _SAMPLES = 11, 8
_EVEN_LIGHT = 0.6
"""So much of a side's brightness is taken off, since light and shade vary more than what is painted."""
_BANDS = ((0.01, 0.06, 0.14), (0.06, 0.13, 0.2), (0.13, 0.24, 0.28), (0.24, 0.4, 0.28))
"""From the edge inward: where each starts and ends, as shares of the tile's width, and how much of each end of the
side it leaves to the neighboring sides."""


class DecidedClaim(NamedTuple):
    """A claim, the tiles that it is about, and what was found."""

    tiles: TileSet
    claim: Claim
    finding: Finding


def decide_claims(
    game: Game, rendered: RenderedGame | None, diagnostics: Sequence[Diagnostic], progress: Progress
) -> tuple[DecidedClaim, ...]:
    """Decide each claim, except where a fault in `diagnostics` leaves it unknown what the tiles are."""
    decided = []
    for connector in game.connectors:
        if connector.claims and tiles_are_known(game, connector, diagnostics):
            tiles = TileSet(game, connector)
            for done, claim in enumerate(connector.claims):
                progress(f"Proving {connector.name}", done, len(connector.claims))
                finding = _prove_drawn(tiles, rendered) if claim.name == "drawn" else prove_claim(tiles, claim)
                decided += [DecidedClaim(tiles, claim, finding)] if finding else []
    return tuple(decided)


def claims_result(decided: Sequence[DecidedClaim]) -> CheckResult:
    """A line for each claim that holds, and a diagnostic for each that does not."""
    diagnostics, proved = [], []
    for tiles, claim, (verdict, reason, hint, _) in decided:
        subject, deck = f"the claim {claim.name} of {tiles.connector.name}", tiles.deck.name
        if verdict == "holds":
            proved.append(f"{tiles.connector.name}: {reason}")
        elif verdict == "fails":
            diagnostics.append(error("claim-fails", f"{subject} fails: {reason}", hint, claim.span, deck=deck))
        else:
            message = f"{subject} is undecided: {reason}"
            diagnostics.append(warning("claim-undecided", message, hint, claim.span, deck=deck))
    return CheckResult(tuple(diagnostics), tuple(proved))


def tiles_are_known(game: Game, connector: Connector, diagnostics: Sequence[Diagnostic]) -> bool:
    """Whether the connector's cells could all be read."""
    deck = connector.columns[0].deck
    faulty = any(found.code in ("unknown-kind", "bad-path") and found.deck == deck for found in diagnostics)
    return not faulty and deck not in game.damaged


def _prove_drawn(tiles: TileSet, rendered: RenderedGame | None) -> Finding | None:
    """None until every front is drawn: what stopped one has its own error."""
    drawn = rendered.deck(tiles.deck.name) if rendered else None
    if not drawn or drawn.count < sum(tiles.copies.values()):
        return None
    from cardgen.connectors.drawn import prove_drawn

    return prove_drawn(tiles, list(_drawn_sides(tiles, drawn)))


def _drawn_sides(tiles: TileSet, drawn: RenderedDeck) -> Iterator[DrawnSide]:
    """Each side of each design. Variants may differ in their art, and so may the two ends of a card in a chain."""
    from cardgen.connectors.drawn import DrawnSide
    from cardgen.pdf.rasterize import pictures

    connector, outline = tiles.connector, tiles.deck.outline
    faces = list(dict.fromkeys(design.front for design in drawn.designs))
    edges = range(connector.side_count) if connector.tile else (3, 1)
    colors = {
        face: [tuple(_sample_edge(image, outline, edge, band) for band in _BANDS) for edge in edges]
        for face, image in zip(faces, pictures(faces, _PIXELS / min(outline.size) * MM_PER_INCH), strict=True)
    }
    columns = [side.column for side in (*connector.meets, *connector.sides)]
    for design in drawn.designs:
        for column, kinds, own in zip(columns, tiles.tiles[design.card.id].sides, colors[design.front], strict=True):
            group = design.variant and design.variant.id, connector.tile or column
            yield DrawnSide(design.card.id, column, kinds, group, own)


def _sample_edge(image: Image, outline: Outline, edge: int, band: tuple[float, float, float]) -> Colors:
    from PIL.Image import Resampling, Transform

    from cardgen.render.template.draw import Draw

    (outer, inner, end), draw, width = band, Draw(outline), min(outline.size)
    places = ((end, outer), (end, inner), (1 - end, inner), (1 - end, outer))
    corners = (draw.edge(edge, at, depth * width) for at, depth in places)
    quad = [value * image.width / outline.size.width for corner in corners for value in (corner.x, corner.y)]
    strip = image.transform((_STRETCHES * _SAMPLES, _SAMPLES), Transform.QUAD, quad, Resampling.BILINEAR)
    levels = strip.reduce(_SAMPLES).tobytes()
    light = _EVEN_LIGHT * sum(levels) / len(levels)
    return tuple(level - light for level in levels)
