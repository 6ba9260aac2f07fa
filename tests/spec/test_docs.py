"""The examples in the pages on game.yaml and connectors are true."""

import re
from pathlib import Path

from cardgen.connectors.check import check_connectors
from cardgen.spec import keys
from tests.support.games import codes, read, write_game

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name):
    return re.findall(r"```\w*\n(.*?)```", page(name), re.DOTALL)


def test_the_example_game_is_valid(tmp_path):
    files = dict.fromkeys(("card.svg", "back.svg", "board.svg"), "") | {"spells.csv": "name,count\nA,30\n"}
    assert codes(read(write_game(tmp_path, {"game.yaml": blocks("game-yaml.md")[0], **files}))) == []


def test_the_example_connector_gives_the_error_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, shown = blocks("connectors.md")[:2]
    (problem,) = check_connectors(read(write_game(tmp_path, {"game.yaml": text})).game).diagnostics
    assert f"{problem}\n" == shown


def test_every_key_has_its_row():
    pages = {
        "game-yaml.md": keys.GAME + keys.DECK + keys.BOARD,
        "tables.md": keys.TABLE,
        "connectors.md": keys.CONNECTOR,
    }
    assert [key for name, known in pages.items() for key in known if f"| `{key}` |" not in page(name)] == []
