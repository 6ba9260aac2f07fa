"""Looks for costs that grow faster than their input: python benchmarks/growth.py [AXIS]...

Each game is built at one size and at eight times that. A cost that follows its input takes at most eight times the CPU.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from build import CARDGEN, compile_cardgen, measure

ICON = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="{}"/></svg>'
NAME = "{{ text(card.name, 6, 6, 50, 9) }}"


def each(pattern: str, count: int, between: str = "") -> str:
    """`pattern` so many times, with its number for each `#`."""
    return between.join(pattern.replace("#", str(number)) for number in range(count))


def game(rows: str = "A", art: str = NAME, columns: str = "name", deck: str = "", more: str = "") -> dict[str, str]:
    return {
        "game.yaml": f"decks:\n  d: {{cards: d.csv, size: tcg, front: f.svg, {deck}}}\n{more}",
        "d.csv": f"{columns}\n{rows}",
        "f.svg": f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63 88">{art}</svg>',
    }


def cards(count: int, art: str = NAME, deck: str = "") -> dict[str, str]:
    return game(each("c#\n", count), art, deck=deck)


def icons(count: int, name: str) -> dict[str, str]:
    files = {f"icons/c{number}.svg": ICON.format(1 + number / count) for number in range(count)}
    return cards(count, f"{{{{ icon({name}, 9, 9, 9) }}}}") | files


AXES: dict[str, tuple[int, Callable[[int], dict[str, str]], str]] = {
    "decks": (12, lambda n: game(more=each("  d#: {cards: d.csv}\n", n)), ""),
    "boards": (
        10,
        lambda n: (
            game(more="boards:\n" + each("  b#: {size: tcg, front: b.svg}\n", n))
            | {"b.svg": game(art="<rect width='9' height='9'/>")["f.svg"]}
        ),
        "",
    ),
    "variants": (12, lambda n: cards(20, deck=f"variants: [{each('{name: v#}', n, ',')}]"), ""),
    "columns": (30, lambda n: game(each("c#" + ",x" * n + "\n", 200), columns="name" + each(",k#", n)), ""),
    "copies": (1000, lambda n: game(f"A,{n // 2}\nB,{n // 2}", columns="name,count"), ""),
    "calls": (500, lambda n: game(art=each("{{ text('t#', 6, 6, 50, 9) }}<rect width='#' height='1'/>", n)), ""),
    "groups": (100, lambda n: game(art=each(f"<g opacity='.9'><rect width='#' height='1'/>{NAME}</g>", n)), ""),
    "words": (
        150,
        lambda n: game(each("w# ", n), "{{ text(card.name, 6, 6, 50, 70, min_size=1, markup=true, align='justify') }}"),
        "",
    ),
    "styles": (
        25,
        lambda n: game(
            each("w#\n", 200),
            NAME.replace("9)", "9, markup=true)"),
            more="styles:\n" + each("  s#: {italic: yes, words: [w#]}\n", n),
        ),
        "",
    ),
    "art of its own": (150, lambda n: cards(n, "<circle r='{{ number / 99 }}' cx='30' cy='40'/>"), ""),
    "icons": (150, lambda n: icons(n, "card.name"), ""),
    "misnamed icons": (150, lambda n: icons(n, "card.name ~ 'x'"), "--draft"),
    "warnings": (250, lambda n: cards(n, "{{ text(card.name, 0, 0, 50, 9) }}"), ""),
    "rulebook": (
        100,
        lambda n: game(more="rulebook: r.md") | {"r.md": each("## Part #\n\nSome **words**.\n\n", n)},
        "",
    ),
    "packed": (250, lambda n: cards(n) | {"game.yaml": "decks: {d: {cards: d.csv, shape: hex, size: 30mm}}"}, "--pack"),
    "changed": (250, cards, "--changed"),
    "press": (250, cards, "--to press"),
    "virtual tables": (100, cards, "--to vtt,tts --dpi 50"),
}


def seconds(files: dict[str, str], options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text)
        return measure([*CARDGEN, "build", "-q", *options.split()], Path(folder)).cpu


if __name__ == "__main__":
    compile_cardgen()
    for axis in sys.argv[1:] or AXES:
        count, make, options = AXES[axis]
        small, large = (seconds(make(n), options) for n in (count, 8 * count))
        print(
            f"{axis}: {count:,} take {small:.1f} s, and {8 * count:,} take {large / small:.1f} times that", flush=True
        )
