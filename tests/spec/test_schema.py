"""The JSON Schema and the reader describe the same game.yaml."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from cardgen import bundled, limits
from cardgen.games import registry
from cardgen.model.card_and_paper_sizes import CARD_SIZES
from cardgen.spec import keys
from cardgen.spec.game_yaml import FORMAT
from tests.support.games import read, write_game

SCHEMA = json.loads(keys.SCHEMA.read_text(encoding="utf-8"))
PARTS = SCHEMA["definitions"]
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
GAMES = [*bundled.DECKS.glob("*/game.yaml"), *Path(__file__).parents[2].glob("examples/*/game.yaml")]


def test_it_is_a_schema():
    jsonschema.Draft7Validator.check_schema(SCHEMA)


@pytest.mark.parametrize(
    ("part", "known"),
    [
        (SCHEMA, keys.GAME),
        (PARTS["deck"], keys.DECK),
        (PARTS["board"], keys.BOARD),
        (PARTS["grid"], keys.GRID),
        (PARTS["pictures"], keys.PICTURES),
        (PARTS["file"], keys.TABLE),
        (PARTS["connector"], keys.CONNECTOR),
        (PARTS["fill"], keys.FILL),
    ],
)
def test_it_describes_the_readers_keys_and_no_others(part, known):
    assert (tuple(part["properties"]), part["additionalProperties"]) == (known, False)
    assert all(key["description"] for key in part["properties"].values())


def test_its_choices_are_the_readers():
    assert SCHEMA["properties"]["format"]["enum"] == list(range(1, FORMAT + 1))
    assert SCHEMA["properties"]["rules"]["anyOf"][0]["enum"] == list(registry.NAMES)
    assert PARTS["deck"]["properties"]["size"]["anyOf"][0]["enum"] == list(CARD_SIZES)
    assert PARTS["grid"]["properties"]["rows"]["maximum"] == limits.GRID_SIDE_CELLS


@pytest.mark.parametrize("path", sorted(GAMES), ids=lambda path: path.parent.name)
def test_it_accepts_our_games(path):
    VALIDATOR.validate(yaml.safe_load(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    ("deck", "valid"),
    [
        ("{cards: [A, {name: B, count: 2}], size: 2.5x3.5in, safe: 0, total: 3}", True),
        ("{cards: {file: a.csv, columns: {name: art}}, back: {picture: art, bleed: 0.125in}}", True),
        ("{cards: {file: a.csv, header: [a, b]}, variants: a.csv}", True),
        ("{size: poker}", False),
        ("{cards: [A], size: 63 x 88}", False),
        ("{cards: [A], safe: 3}", False),
        ("{cards: [A], total: -1}", False),
        ("{cards: [A], colour: red}", False),
        ("{cards: {sheet: A}}", False),
        ("{cards: [A], front: {bleed: 3mm}}", False),
    ],
)
def test_it_judges_as_the_reader_does(tmp_path, deck, valid):
    text = f"decks: {{d: {deck}}}"
    result = read(write_game(tmp_path, {"game.yaml": text, "a.csv": "art\nx.png\n"}))
    assert (VALIDATOR.is_valid(yaml.safe_load(text)), not result.diagnostics) == (valid, valid)
