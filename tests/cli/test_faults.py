"""A designer's mistakes, from the edit to the message and the exit code."""

import csv
import shutil

import pytest

from cardgen import bundled
from tests.support.cli import run
from tests.support.tiny_game import edit, tiny_game, written


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def line(tmp_path):
    return shutil.copytree(bundled.DECKS / "line", tmp_path / "skate")


@pytest.fixture
def rayracers(tmp_path):
    return shutil.copytree(bundled.DECKS / "rayracers", tmp_path / "race")


def rewrite(path, change):
    """Replace a table's rows with `change(rows)`."""
    rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(change(rows))


def first_with(**cells):
    return lambda rows: [rows[0] | cells, *rows[1:]]


def errors(game):
    result = run("validate", game, "--json")
    assert result.code == 1
    return [found for found in result.json["diagnostics"] if found["severity"] == "error"]


def place(found):
    return found["code"], found["file"].replace("\\", "/"), found["line"]


def test_a_trick_that_ends_on_a_color_that_no_other_starts_on(line):
    rewrite(
        line / "tricks.csv",
        lambda rows: first_with(end="red, blue")([row | {"start": "blue", "end": "blue"} for row in rows]),
    )
    (found,) = errors(line)
    assert place(found) == ("dead-connector", "skate/tricks.csv", 2)
    assert found["card"] and "red" in found["message"] and "red" in found["hint"]


def test_a_trick_whose_environment_no_obstacle_has(line):
    rewrite(line / "obstacles.csv", lambda rows: [row | {"environment": "red"} for row in rows])
    rewrite(
        line / "tricks.csv", lambda rows: first_with(environment="blue")([row | {"environment": "red"} for row in rows])
    )
    (found,) = errors(line)
    assert place(found) == ("dead-connector", "skate/tricks.csv", 2) and "blue" in found["message"]


def test_two_tricks_whose_only_link_needs_the_same_single_obstacle(line):
    def tricks(rows):
        plain = [row | {"start": "red", "end": "red", "environment": "red"} for row in rows]
        return [
            plain[0] | {"end": "blue", "environment": "blue"},
            plain[1] | {"start": "blue", "environment": "blue"},
            *plain[2:],
        ]

    rewrite(line / "tricks.csv", tricks)
    rewrite(
        line / "obstacles.csv",
        lambda rows: first_with(environment="blue", count=1)([row | {"environment": "red"} for row in rows]),
    )
    assert place(errors(line)[0]) == ("dead-connector", "skate/tricks.csv", 2)
    rewrite(line / "obstacles.csv", first_with(count=2))
    assert run("validate", line).code == 0


def test_54_tricks(line):
    rewrite(line / "tricks.csv", lambda rows: rows[:54])
    assert any(found["code"] == "short-deck" and "54" in found["message"] for found in errors(line))


def test_39_racer_cards(rayracers):
    rewrite(rayracers / "cards.csv", lambda rows: first_with(count=int(rows[0]["count"]) - 1)(rows))
    assert [found["code"] for found in errors(rayracers) if "39" in found["message"]] == ["wrong-total"]


def test_a_breakthru_in_a_deck_with_no_forward(rayracers):
    rewrite(
        rayracers / "cards.csv", lambda rows: [row | {"move": row["move"].replace("forward", "left")} for row in rows]
    )
    assert [(found["code"], found["card"]) for found in errors(rayracers)] == [("unplayable", "breakthru")]


def test_an_unknown_move(rayracers):
    rewrite(rayracers / "cards.csv", first_with(move="forwrd"))
    (found,) = errors(rayracers)
    assert place(found) == ("unknown-kind", "race/cards.csv", 2) and '"forward"' in found["hint"]


def test_an_unknown_color(line):
    rewrite(line / "tricks.csv", first_with(start="gren"))
    (found,) = errors(line)
    assert place(found) == ("unknown-kind", "skate/tricks.csv", 2) and '"green"' in found["hint"]


@pytest.mark.parametrize(
    ("file", "old", "new", "where", "words"),
    [
        ("card.svg", "card.rules", "card.rulse", "card.svg:1", 'did you mean "rules"'),
        ("game.yaml", "variants:", "varients:", "game.yaml:9", 'did you mean "variants"'),
        ("cards.csv", "Slice", "Slice it thin. " * 99, "cards.csv:3", '"Melon"'),
        ("game.yaml", "cards.csv", "crads.csv", "game.yaml:4", 'did you mean "cards.csv"'),
        ("game.yaml", "name: Tiny", "name: Tiny: 2", "game.yaml:2", "hint: "),
        ("card.svg", "</svg>", "<g></svg>", "card.svg:1", "hint: "),
        ("cards.csv", "Melon,1", "Melon,-1", "cards.csv:3", "-1"),
        ("cards.csv", "Melon,1", "Melon,two", "cards.csv:3", "two"),
        ("cards.csv", "Melon,1", "Melon,1000000000", "cards.csv:3", "100,000"),
    ],
    ids=["column", "key", "overflow", "missing", "yaml", "svg", "negative", "word", "billion"],
)
def test_bad_input_gets_one_message_and_leaves_earlier_output_intact(tmp_path, file, old, new, where, words):
    game = tiny_game(tmp_path / "tiny")
    edit(game / "token.svg", ' ~ " " ~ variant.name', "")
    run("build", game)
    before = written(tmp_path / "output")
    edit(game / file, old, new)
    result = run("build", game)
    assert (result.code, result.out.count("error[")) == (1, 1), result.out
    assert f"{where}: error[" in result.out and words in result.out
    assert before and written(tmp_path / "output") == before


def test_a_card_larger_than_the_paper(tmp_path):
    game = tiny_game(tmp_path / "tiny")
    run("build", game)
    before = written(tmp_path / "output")
    result = run("build", game, "--paper", "60 x 60 mm")
    assert (result.code, result.err.count("error: ")) == (2, 1) and "63.5 x 88.9 mm" in result.err
    assert written(tmp_path / "output") == before


def test_an_output_folder_that_cannot_be_made(tmp_path):
    game = tiny_game(tmp_path / "tiny")
    result = run("build", game, "-o", game / "cards.csv/out")
    assert (result.code, result.err.count("error: cannot write to")) == (2, 1)
