"""The Proofs view's JSON. Every verdict is of the latest save, even where the page shows last good cards."""

from collections.abc import Mapping

from cardgen.connectors.claims import claim_title, count_possible
from cardgen.connectors.placing import witness_scene
from cardgen.diagnostics import has_errors
from cardgen.model.game import Claim
from cardgen.pipeline.prove import ConnectorProofs, connector_proofs, missing_rows
from cardgen.preview.json_views import CardFaces, Json, problem_json
from cardgen.preview.snapshot import Snapshot
from cardgen.rules.position import ShownCard

_MOST_LAID, _MOST_TWINS, _MOST_IN_A_GROUP, _MOST_CAUSES = 400, 24, 8, 3


def proofs_json(snapshot: Snapshot, query: Mapping[str, str]) -> Json:
    """All that is proved. Or what is fetched on demand: a connector's `missing` tiles, or a `card`'s witnesses."""
    if "card" in query:
        return {"witnesses": _witnesses(snapshot, query.get("deck", ""), query["card"])}
    proofs = {found.connector.name: found for found in connector_proofs(snapshot.latest)}
    if "missing" in query:
        return _missing_tiles(proofs.get(query["missing"]))
    # A connector that cannot be read just now keeps its claims, unchecked.
    connectors = [_connector(snapshot, proofs.get(own.name) or ConnectorProofs(own)) for own in snapshot.connectors]
    game = snapshot.latest.game
    unread = _causes(snapshot, "") if game is None or game.connectors_damaged else []
    return {"connectors": connectors, "rules": _rules(snapshot), "unread": unread}


def _causes(snapshot: Snapshot, deck: str) -> list[Json]:
    """The first few errors that may have stopped a check of this deck, its own cells' first."""
    errors = [found for found in snapshot.report.diagnostics if found.severity == "error"]
    own = [found for found in errors if found.deck == deck and found.code in ("unknown-kind", "bad-path")]
    others = [found for found in errors if not found.code.startswith("claim-")]
    return [problem_json(snapshot, found) for found in (own or others)[:_MOST_CAUSES]]


def _connector(snapshot: Snapshot, proofs: ConnectorProofs) -> Json:
    connector, faces = proofs.connector, CardFaces(snapshot)
    deck, findings = connector.columns[0].deck, {claim: finding for _, claim, finding in proofs.claims}

    def claim_json(claim: Claim) -> Json:
        if not (proofs.tiles and (finding := findings.get(claim))):
            return {"title": claim_title(claim), "verdict": "not checked", "causes": _causes(snapshot, deck)}
        laid, unshown = finding.witness[:_MOST_LAID], len(finding.witness[_MOST_LAID:])
        witness = faces.scene(witness_scene(proofs.tiles, laid)) if laid else None
        return {**finding._asdict(), "title": claim_title(claim), "witness": witness, "unshown": unshown}

    twins = [
        [words, [faces.card(ShownCard(deck, card)) for card in cards[:_MOST_IN_A_GROUP]]]
        for words, cards in zip(proofs.twins_in_words()[:_MOST_TWINS], proofs.twins, strict=False)
    ]
    proved = [line for line in snapshot.latest.joins_proved if line.startswith(f"{connector.name}: ")]
    return {
        "name": connector.name,
        "proved": [line.removeprefix(f"{connector.name}: ") for line in proved],
        "causes": [] if proved else _causes(snapshot, deck),
        "claims": [*map(claim_json, connector.claims)],
        "can_claim": connector.has_tiles,
        "twins": twins if proofs.tiles else None,
        "more_twins": len(proofs.twins) - len(twins),
        "lacking": proofs.lacking,
        "possible": count_possible(proofs.tiles) if proofs.tiles and proofs.lacking else 0,
        "must_be_complete": any(claim.name == "complete" for claim in connector.claims),
    }


def _missing_tiles(proofs: ConnectorProofs | None) -> Json:
    """Each tile as the kind on each side, clockwise, and the ports of each path."""
    if not (proofs and proofs.lacking):
        return {"tiles": [], "kinds": []}
    connector = proofs.connector
    return {
        "tiles": [[["".join(side) for side in tile.sides], tile.paths] for tile in proofs.missing()],
        "kinds": [kind.name for kind in connector.kinds],
        "shape": connector.tile or "chain",
        "ports": connector.ports,
        "rows": missing_rows(proofs),
    }


def _rules(snapshot: Snapshot) -> Json | None:
    """What the game's rules proved, and the cards that have witnesses. None if they have nothing to prove."""
    game, rules = snapshot.latest.game, snapshot.latest.rules
    if not (game and rules and (rules.engine or rules.checked.proved)):
        return None
    errors = [problem_json(snapshot, found) for found in rules.checked.diagnostics if found.severity == "error"]
    engine = None if errors else rules.engine
    decks = [deck.name for deck in game.decks if engine and deck.in_play and engine.joins(deck, deck.in_play[0])]
    causes = errors[:_MOST_CAUSES] or ([] if rules.checked.proved else _causes(snapshot, ""))
    return {"proved": rules.checked.proved, "causes": causes, "decks": decks}


def _witnesses(snapshot: Snapshot, deck_name: str, card_id: str) -> list[Json]:
    game, rules, faces = snapshot.latest.game, snapshot.latest.rules, CardFaces(snapshot)
    if not (game and rules and rules.engine and (deck := game.deck(deck_name))) or has_errors(
        rules.checked.diagnostics
    ):
        return []
    found = (each for card in deck.in_play if card.id == card_id for each in rules.engine.witnesses(deck, card))
    return [{"title": example.notes[0], "scene": faces.scene(example.scene)} for example in found]
