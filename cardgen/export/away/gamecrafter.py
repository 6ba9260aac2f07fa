"""`--to gamecrafter`: pictures to upload to The Game Crafter. docs/exporting.md says where the sizes come from."""

from cardgen.export.away.service import Product, Service

_SERVICE = Service(
    "gamecrafter",
    "The Game Crafter",
    {
        "poker": Product("Poker Deck", 825, 1125),
        "tcg": Product("Euro Poker Deck", 825, 1125),
        "bridge": Product("Bridge Deck", 750, 1125),
        "tarot": Product("Tarot Deck", 900, 1500),
        "mini": Product("Mini Deck", 600, 825),
        "square": Product("Square Deck", 1125, 1125),
        "small-square": Product("Small Square Deck", 825, 825),
    },
)
bleeds = _SERVICE.bleeds
export = _SERVICE.export
