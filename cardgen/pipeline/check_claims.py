"""Holds a game to the claims under each connector's `prove`."""

from collections.abc import Sequence
from typing import NamedTuple

from cardgen.connectors.claims import prove_claim
from cardgen.connectors.tiles import TileSet
from cardgen.connectors.verdicts import CheckResult, Finding
from cardgen.diagnostics import Diagnostic, error, warning
from cardgen.model.game import Claim, Connector, Game
from cardgen.progress import Progress
from cardgen.render.result import RenderedGame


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


def _prove_drawn(tiles: TileSet, rendered: RenderedGame | None) -> Finding | None:
    """None until every front is drawn: what stopped one has its own error."""
    drawn = rendered.deck(tiles.deck.name) if rendered else None
    if not drawn or drawn.count < sum(tiles.copies.values()):
        return None
    from cardgen.connectors.drawn import prove_drawn
    from cardgen.pipeline.edge_looks import drawn_sides

    return prove_drawn(tiles, list(drawn_sides(tiles, drawn)))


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
