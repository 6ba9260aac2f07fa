"""The Proofs view's JSON: each connector's claims, twins and missing tiles, and what each deck is made of."""

from cardgen.connectors.placing import witness_scene
from cardgen.odds import column_counts, kind_counts
from cardgen.pipeline.prove import ConnectorProofs, connector_proofs
from cardgen.preview.json_views import CardFaces, Json
from cardgen.preview.snapshot import Snapshot
from cardgen.rules.position import ShownCard

_MOST_LAID, _MOST_TWINS, _MOST_IN_A_GROUP = 400, 24, 8


def proofs_view(snapshot: Snapshot) -> Json:
    game, faces = snapshot.validation.game, CardFaces(snapshot)
    decks = []
    for deck in game.decks if game else ():
        assert game
        sides = {f"Sides: {name}": counts for name, counts in kind_counts(game, deck).items()}
        charts = [[title, [*counts.items()]] for title, counts in (*column_counts(deck).items(), *sides.items())]
        decks.append({"name": deck.name, "count": deck.count, "piece": deck.piece, "charts": charts})
    return {"connectors": [_connector(it, faces) for it in connector_proofs(snapshot.validation)], "decks": decks}


def _connector(proofs: ConnectorProofs, faces: CardFaces) -> Json:
    claims = [
        {
            "name": claim.name,
            "verdict": verdict,
            "reason": reason,
            "hint": hint,
            "witness": faces.scene(witness_scene(tiles, witness[:_MOST_LAID])) if witness else None,
            "unshown": len(witness[_MOST_LAID:]),
        }
        for tiles, claim, (verdict, reason, hint, witness) in proofs.claims
    ]
    deck = proofs.connector.columns[0].deck
    twins = [
        [words, [faces.card(ShownCard(deck, card)) for card in cards[:_MOST_IN_A_GROUP]]]
        for words, cards in zip(proofs.twins_in_words()[:_MOST_TWINS], proofs.twins, strict=False)
    ]
    found = {"twins": twins if proofs.tiles else None, "more_twins": len(proofs.twins) - len(twins)}
    return {"name": proofs.connector.name, "claims": claims, **found, "missing": proofs.missing_in_words()}
