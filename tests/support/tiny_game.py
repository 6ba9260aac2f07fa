"""A small, quick game for tests of the commands: two decks, one in two variants, and a board."""

from tests.support.games import write_game

GAME = """
name: Tiny
decks:
  main: {cards: cards.csv, front: card.svg, back: back.svg}
  tokens:
    cards: [{name: Coin, count: 2}, {name: Gem}]
    size: 30 x 30 mm
    front: token.svg
    variants: [gold, {name: Old Silver}]
boards:
  mat: {size: 100 x 100 mm, front: back.svg}
"""
CARDS = "name,count,rules\nApple,2,Crunch\nMelon,1,Slice\nPear,3,Bite\n"


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>'


# The faces hold only text, because art takes a build several times as long to convert.
FILES = {
    "game.yaml": GAME,
    "cards.csv": CARDS,
    "card.svg": svg(
        "{{ text(card.name, x=5, y=5, width=50, height=10, size=12) }}"
        "{{ text(card.rules, x=5, y=30, width=50, height=20, size=9) }}"
    ),
    "token.svg": svg('{{ text(card.name ~ " " ~ variant.name, x=4, y=4, width=22, height=20, size=8) }}'),
    "back.svg": svg('{{ text("Harvest", x=5, y=30, width=50, height=20, size=14) }}'),
}


def tiny_game(folder, files=None):
    """Write the game, with `files` added or in the place of its own."""
    return write_game(folder, FILES | (files or {}))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text, f"{old!r} is not in {path}"
    path.write_text(text.replace(old, new), encoding="utf-8")


def written(folder):
    """The bytes of each file under an output folder, by name, without cardgen's own notes."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and ".cardgen" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
