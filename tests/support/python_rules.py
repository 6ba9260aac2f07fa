"""The games of docs/python-rules.md, and small changes to them."""

import re

from tests.support.cli import run
from tests.support.games import write_game
from tests.support.tutorial import DOCUMENT

_BLOCKS = re.findall(r"(?s)```(?:yaml|python)\n(.*?)```", DOCUMENT.with_stem("python-rules").read_text("utf-8"))


def write_manual_game(folder, name, *changes):
    """Each change is an old and a new piece of the rules."""
    at = next(at for at, block in enumerate(_BLOCKS) if block.startswith(f"name: {name}"))
    rules = _BLOCKS[at + 1]
    for old, new in changes:
        assert old in rules
        rules = rules.replace(old, new, 1)
    return write_game(folder / "game", {"game.yaml": _BLOCKS[at], "rules.py": rules})


def broken_at(game, bots="random"):
    """The message of the one error of a playtest, and the line of the rules that it names."""
    flags = ["--trust", "--games", 3, "--jobs", 1, "--players", 2, "--bots", bots, "--json", "-o", game.parent / "out"]
    done = run("playtest", game, *flags)
    (found,) = [found for found in done.json["diagnostics"] if found["severity"] == "error"]
    assert (done.code, found["code"]) == (1, "broken-rules") and "of --seed 1" in found["message"]
    return found["message"], (game / "rules.py").read_text().splitlines()[found["line"] - 1].strip()
