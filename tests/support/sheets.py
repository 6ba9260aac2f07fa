"""A deck whose every card can be found again on a page, by its color."""

from typing import NamedTuple

from cardgen.units import Rect
from tests.support.cli import run
from tests.support.games import write_game
from tests.support.pdf import Pdf

FRONT_BLEED, BACK_BLEED = (20, 20, 20), (0, 90, 0)

_FACE = """<svg xmlns="http://www.w3.org/2000/svg">
  <rect x="-30" y="-30" width="{{ width + 60 }}" height="{{ height + 60 }}" fill="rgb%s"/>
  <rect width="{{ width }}" height="{{ height }}" fill="rgb(%s)"/>
  {{ text("%s" ~ card.name, x=4, y=4, width=width - 8, height=8, size=8, fill="#ffffff") }}
</svg>"""


class Found(NamedTuple):
    number: int
    trim: Rect


def numbered_game(folder, cards=9, *, size="poker", back=True, count=1, more="", files=None, name="Trial"):
    """The deck `cards`, named 1, 2, 3... `more` is added to game.yaml, after the deck's keys."""
    spec = f"format: 1\nname: {name}\ndecks:\n  cards:\n    cards: cards.csv\n    size: {size}\n    front: front.svg\n"
    return write_game(
        folder / "trial",
        {
            "game.yaml": spec + "    back: back.svg\n" * back + more,
            "cards.csv": "name,count\n" + "".join(f"{number},{count}\n" for number in range(1, cards + 1)),
            "front.svg": _FACE % (FRONT_BLEED, "201, {{ card.name }}, 1", "F"),
            "back.svg": _FACE % (BACK_BLEED, "1, {{ card.name }}, 201", "B"),
            **(files or {}),
        },
    )


class Built:
    """A build that succeeded. `built["cards"]` reads cards.pdf."""

    def __init__(self, game, *options, output=None):
        output = output or game.parent / "output"
        result = run("build", game, "-o", output, *options)
        assert result.code == 0, result.out + result.err
        self.said = result.out + result.err
        self.folder = output / getattr(game, "name", game)

    @property
    def files(self):
        return sorted(path.stem for path in self.folder.glob("*.pdf"))

    def __getitem__(self, stem):
        return Pdf(self.folder / f"{stem}.pdf")


def fronts(page):
    return [Found(fill.color[1], fill.box) for fill in page.fills if fill.color[::2] == (201, 1)]


def backs(page):
    return [Found(fill.color[1], fill.box) for fill in page.fills if fill.color[::2] == (1, 201)]
