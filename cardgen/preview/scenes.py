"""Cards and scenes as JSON, for the Play and Proofs views."""

from cardgen.model.scene import PlacedCard, Scene
from cardgen.preview.json_views import Json
from cardgen.preview.snapshot import Snapshot
from cardgen.render.result import Design
from cardgen.rules.position import ShownCard


class CardFaces:
    """Names a snapshot's faces for the page. Of a card that is face down, it gives only the back."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._designs: dict[ShownCard, Design] = {}
        for deck, shown in snapshot.decks.items():
            for design in reversed(shown.drawn.designs):
                for card in (design.card.id, None):
                    for variant in (design.variant.id if design.variant else None, None):
                        self._designs[ShownCard(deck, card, variant)] = design

    def card(self, card: ShownCard, face_up: bool = True) -> Json:
        """`design` is the page's own key for the card, and `back` a face's key or None for plain paper."""
        design = self._designs.get(card)
        if design and card.card and face_up:
            variant = design.variant.id if design.variant else None
            return {"deck": card.deck, "design": "/".join(filter(None, (card.deck, variant, card.card)))}
        return {"deck": card.deck, "back": design and design.back and self._snapshot.keys[design.back]}

    def placed(self, laid: PlacedCard) -> Json:
        card = self.card(ShownCard(laid.deck, laid.card, laid.variant), laid.face_up)
        return card | {"x": round(laid.x, 2), "y": round(laid.y, 2), "turn": laid.turn}

    def scene(self, scene: Scene) -> Json:
        labels = [[it.text, it.x, it.y, it.size, it.centered] for it in scene.labels]
        return {"view": scene.view, "board": scene.board, "cards": [*map(self.placed, scene.cards)], "labels": labels}
