"""`--to makeplayingcards`: pictures to upload to MakePlayingCards. docs/exporting.md says where the sizes come from."""

from cardgen.export.away.service import Product, Service

_SERVICE = Service(
    "makeplayingcards",
    "MakePlayingCards",
    {
        "poker": Product("2.5 x 3.5 in poker cards", 822, 1122),
        "tcg": Product("63 x 88 mm cards", 816, 1110),
        "bridge": Product("bridge cards", 747, 1122),
        "tarot": Product("tarot cards", 897, 1497),
        "mini": Product("mini cards", 597, 822),
        "small-square": Product("2.5 in square cards", 822, 822),
    },
)
bleeds = _SERVICE.bleeds
export = _SERVICE.export
