"""game.yaml as a whole."""

from pathlib import Path

import pytest

from cardgen import bundled
from cardgen.diagnostics import CardgenError
from cardgen.model.card_and_paper_sizes import CARD_SIZES
from cardgen.model.game import Grid
from tests.support.games import codes, read, write_game

FILES = {"cards.csv": "name,count,art\nA,2,a.png\nB,1,b.png\n", "face.svg": "<svg/>"}


def game(tmp_path, text, **files):
    return read(write_game(tmp_path / "my game", {"game.yaml": text, **FILES, **files}))


def deck(tmp_path, keys):
    return game(tmp_path, f"decks:\n  d: {{cards: cards.csv, {keys}}}\n")


def test_every_key(tmp_path):
    text = """\
        format: 1
        name: Mine
        rules: line
        decks:
          main:
            cards: cards.csv
            total: 3
            size: 2 x 3 in
            front: {picture: Art, bleed: 3mm}
            back: face.svg
            safe: 2mm
            thickness: 0.4mm
            variants: [{name: Blue, color: "#00f"}, Green, {name: Old, count: 0}]
        boards:
          map: {size: a3, grid: {columns: 2, rows: 3, cell: 4cm}, front: "builtin:rayracers/board"}
        settings: {players: 2}
        values: {a: [no, 010]}
        rulebook: docs\\rules.md
        fonts: [type, "One[wdth,wght].ttf"]
        icons: signs
        ignore: [unused-kind]
    """
    extra = dict.fromkeys(
        ("docs/rules.md", "type/b/B.OTF", "type/A.ttf", "type/OFL.txt", "One[wdth,wght].ttf", "signs/x.svg"), ""
    )
    result = game(tmp_path, text, **extra)
    found, folder = result.game, tmp_path / "my game"
    (main,), (board,) = found.decks, found.boards
    assert (codes(result), found.damaged) == ([], set())
    assert (found.name, found.slug, found.rules.text(), found.ignore) == ("Mine", "my game", "line", {"unused-kind"})
    assert (main.size, main.safe, main.thickness, main.count) == ((50.8, 76.2), 2, 0.4, 3)
    assert (main.front.column, main.front.bleed, main.back.path) == ("art", 3, folder / "face.svg")
    assert [(variant.id, variant.fields["color"]) for variant in main.variants] == [("blue", "#00f"), ("green", "")]
    assert (main.at("size").line, main.at("size").column) == (8, 11)
    assert (board.size, board.grid, board.front.path.parent.parent) == ((297, 420), Grid(2, 3, 40), bundled.TEMPLATES)
    assert (found.values.plain(), found.settings.plain()) == ({"a": ["no", "010"]}, {"players": "2"})
    assert [font.name for font in found.fonts] == ["A.ttf", "B.OTF", "One[wdth,wght].ttf"]
    assert (found.rulebook, found.icons) == (folder / "docs/rules.md", folder / "signs")
    assert {folder / "game.yaml", folder / "cards.csv", folder / "face.svg"} <= result.files


def test_defaults(tmp_path):
    found = game(tmp_path, "decks: {d: {cards: [A]}}", **{"icons/x.svg": ""}).game
    (only,) = found.decks
    assert (found.name, found.rules, found.icons.name, found.settings.plain()) == ("my game", None, "icons", {})
    assert (only.size, only.safe, only.thickness, only.front, only.back) == (CARD_SIZES["poker"], 3, 0.32, None, None)


@pytest.mark.parametrize("name", bundled.games())
def test_the_bundled_games_read_with_no_message(name):
    result = read(name)
    assert (result.diagnostics, result.notes, result.game.slug) == ((), (), name)


def test_a_newer_format_is_not_judged(tmp_path):
    with pytest.raises(CardgenError, match="format 2"):
        game(tmp_path, "format: 2\nstacks: {}\n")


@pytest.mark.parametrize(
    ("keys", "code", "words", "damaged"),
    [
        ("szie: tarot", "unknown-key", 'did you mean "size"?', False),
        ("size: 63 x 88", "bad-value", "unit", True),
        ("size: pokr", "bad-value", 'did you mean "poker"?', True),
        ("size: [63, 88]", "bad-value", "63 x 88 mm", True),
        ("size: 63 x 8800 mm", "over-limit", "5,000 mm", True),
        ("safe: 3", "bad-value", "unit", False),
        ("safe: 40mm", "bad-value", "no room", False),
        ("thickness: 0mm", "bad-value", "zero", False),
        ("total: 4", "wrong-total", "add 1 card", False),
        ("total: many", "bad-value", "whole number", False),
        ("front: fase.svg", "missing-file", 'did you mean "face.svg"?', False),
        ("front: ../face.svg", "outside-folder", "--root", False),
        ("front: 'builtin:rayracers/crad'", "missing-file", "builtin:rayracers/card", False),
        ("back: back.png", "bad-value", "picture", False),
        ("back: none", "bad-value", "remove the key", False),
        ("back: {picture: arts}", "missing-column", 'did you mean "art"?', False),
        ("back: {pictur: art}", "unknown-key", 'did you mean "picture"?', False),
        ("variants: red", "bad-value", "[red]", True),
        ("variants: {red: {color: x}}", "bad-value", "dash", True),
        ("variants: [{name: red, count: 2}]", "bad-count", "once", True),
        ("variants: [{name: red, count: 0}]", "bad-value", "count of 0", True),
    ],
)
def test_one_mistake_in_a_deck_is_one_error(tmp_path, keys, code, words, damaged):
    result = deck(tmp_path, keys)
    assert [(problem.code, problem.line) for problem in result.diagnostics] == [(code, 2)]
    assert words in str(result.diagnostics[0])
    assert ("d" in result.game.damaged) == damaged


DECKS = "decks: {d: {cards: cards.csv}}\n"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "missing-key"),
        ("- a\n", "missing-key"),
        ("name: x\n", "missing-key"),
        ("decks:\n", "bad-value"),
        ("deck: {d: {cards: cards.csv}}", "unknown-key"),
        ("decks: [{cards: cards.csv}]", "bad-value"),
        ("decks: {cards: cards.csv, size: poker}", "bad-value"),
        ("decks: {d: cards.csv}", "bad-value"),
        ("decks: {d: {size: poker}}", "missing-key"),
        ("decks: {d: {crads: cards.csv, total: 3}}", "unknown-key"),
        ("decks: {d: {cards: card.csv, total: 9, front: {picture: art}}}", "missing-file"),
        ("decks: {d: {cards: face.svg}}", "bad-table"),
        ("decks: {d: {cards: {fil: cards.csv}}}", "unknown-key"),
        ("decks: {d: {cards: []}}", "empty-table"),
        ("decks: {d: {cards: [{name: A, count: two}], total: 2}}", "bad-count"),
        ("decks: {d: {cards: [{name: A, count: 0}]}}", "empty-deck"),
        (DECKS + "format: one", "bad-value"),
        (DECKS + "format: 0", "bad-value"),
        (DECKS + "notes: hello", "unknown-key"),
        (DECKS + "settings: [a]", "bad-value"),
        (DECKS + "rulebook: rules.md", "missing-file"),
        (DECKS + "fonts: [a.ttf]", "missing-file"),
        (DECKS + "fonts: .", "missing-file"),
        (DECKS + "icons: signs", "missing-file"),
        (DECKS + "ignore: [unused-kinds]", "bad-value"),
        (DECKS + "ignore: [dead-connector]", "bad-value"),
        ("boards: {b: {front: face.svg}}", "missing-key"),
        ("boards: {b: {size: a4, front: face.svg, grid: {columns: 2, rows: 2}}}", "missing-key"),
        ("boards: {b: {size: a4, front: face.svg, grid: {columns: 9, rows: 2, cell: 4cm}}}", "bad-value"),
        ("boards: {b: {size: a4, front: face.svg, grid: {columns: 201, rows: 2, cell: 1mm}}}", "over-limit"),
    ],
)
def test_one_mistake_in_a_game_is_one_diagnostic(tmp_path, text, code):
    assert codes(game(tmp_path, text)) == [code]


def test_one_run_reports_every_problem_and_keeps_what_is_valid(tmp_path):
    text = """\
        nmae: Mine
        decks:
          lost: {cards: gone.csv, size: huge}
          a: {cards: bad.csv}
          b: {cards: bad.csv}
          sound: {cards: cards.csv}
    """
    result = game(tmp_path, text, **{"bad.csv": "name,count\nA,-1\nB,two\n"})
    assert codes(result) == ["unknown-key", "missing-file", "bad-value", "bad-count", "bad-count"]
    assert ([found.name for found in result.game.decks], result.game.damaged) == (
        ["a", "b", "sound"],
        {"lost", "a", "b"},
    )
    assert tmp_path / "my game/gone.csv" in result.files


def test_a_table_that_another_program_holds(tmp_path, monkeypatch):
    def held(path):
        if path.suffix == ".csv":
            raise PermissionError(13, "Permission denied")
        return read_bytes(path)

    read_bytes = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", held)
    result = deck(tmp_path, "total: 3")
    assert (codes(result), result.game.damaged) == (["unreadable-file"], {"d"})


def test_root_admits_a_table_outside_the_folder(tmp_path):
    write_game(tmp_path, {"other.csv": "name\nA\n", "g/game.yaml": "decks: {d: {cards: ../other.csv}}"})
    assert codes(read(tmp_path / "g")) == ["outside-folder"]
    assert codes(read(tmp_path / "g", root=tmp_path)) == []


@pytest.mark.parametrize("link", ["game.yaml", "cards.csv", "type/a.ttf", "icons"])
def test_a_link_does_not_lead_out_of_the_folder(tmp_path, link):
    files = {"game.yaml": DECKS + "fonts: type", "type/a.ttf": "", "icons": "", **FILES}
    outside, folder = write_game(tmp_path / "outside", files), write_game(tmp_path / "g", files)
    (folder / link).unlink()
    try:
        (folder / link).symlink_to(outside / link)
    except OSError:
        pytest.skip("this account cannot make links")
    assert codes(read(folder)) == ["outside-folder"]
