import re
import shutil

import pytest

from cardgen import bundled
from cardgen.diagnostics import Fault, Span
from cardgen.model.scene import PlacedCard
from cardgen.units import Rect
from tests.support.cli import run
from tests.support.rayracers import CARDS, cards_csv, load_game, write_rayracers

THREE = "forward, forward, forward"


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    _, engine = load_game(write_rayracers(tmp_path_factory.mktemp("game")))
    return lambda text: engine.example(text.splitlines(), Span("rules.md", 10))


def test_cards_lie_in_their_cells_turned_to_fit(play):
    example = play("Blue at 2:  left-turn, forward")
    assert example.scene.cards == (
        PlacedCard("racer", "left-turn", 123, 39, "blue", 180),
        PlacedCard("racer", "forward", 165, 39, "blue", 90),
    )
    assert (example.scene.view, example.scene.board, example.notes) == (Rect(102, 0, 84, 60), "arena", ())


def test_a_view_names_its_corner_cells(play):
    assert play("view 1,1 to 9,2\n\nblue at 2: forward").scene.view == Rect(60, 60, 396, 84)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("blue at 2: forward, left-turn, left-turn, left-turn, forward", "Blue crosses with 1 Breakthru"),
        ("blue at 2: forward, cover left-turn-reverse", "now heads east"),
        ("blue at 2: forward, forward, forward & red at 2: forward, forward, forward", "Blue and Red collide"),
        ("blue at 2: left-turn, left-turn", "only a Reverse can save it"),
        ("blue at 2: left-turn, forward, cover left-turn-reverse", "it will crash"),
    ],
)
def test_the_engine_says_what_happened(play, text, note):
    assert note in play(text).notes[-1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("forward", "cannot read"),
        ("gren at 2: forward", 'did you mean "green"'),
        ("green: forward", "where N is 2, 5 or 7"),
        ("blue at 4: forward", "already started"),
        ("blue: foward", 'did you mean "forward"'),
        ("blue: breakthru", "laid as they are needed"),
        ("blue: left-turn, left-turn, left-turn, left-turn, left-turn, left-turn, left-turn", "blocked"),
        ("blue: cover forward", "cannot cover"),
        ("blue: forward-reverse, forward-reverse, forward-reverse", "only 2 copies"),
        ("blue: forward & blue: forward", "two cards in one act"),
        ("view 0,0 to 10,3", "not on the grid"),
    ],
)
def test_a_bad_line_is_reported_where_it_stands(play, line, words):
    with pytest.raises(Fault) as raised:
        play(f"blue at 2: forward\n{line}")
    fault = raised.value.diagnostic
    assert (fault.code, fault.line) == ("bad-race-example", 11)
    assert words in str(fault)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "lays no card"),
        (f"blue at 2: {THREE}, forward & red at 2: {THREE}", "crashed"),
    ],
)
def test_an_impossible_example_is_refused(play, text, words):
    with pytest.raises(Fault, match=words):
        play(text)


def test_deck_shows_each_design_with_its_count(play):
    scene = play("deck").scene
    assert [label.text for label in scene.labels] == ["× 14", "× 8", "× 8", "× 2", "× 2", "× 2", "× 4", "Back"]
    assert [card.face_up for card in scene.cards] == [True] * 7 + [False]
    assert all(20 <= card.x <= scene.view.right - 20 for card in scene.cards)


def test_deck_keeps_cards_of_one_move_apart_and_is_all_in_one_color(tmp_path):
    _, engine = load_game(write_rayracers(tmp_path, cards=CARDS + "Turbo,2,forward,no\n"))
    example = engine.example(["deck"], Span("r.md", 1))
    shown = [(card.card, label.text) for card, label in zip(example.scene.cards, example.scene.labels, strict=True)]
    assert (shown[0], shown[-2]) == (("forward", "× 14"), ("turbo", "× 2"))
    assert {card.variant for card in example.scene.cards} == {"blue"}
    assert example.notes == ("Each color has these 42 cards.",)


def test_adapt_finds_the_nearest_color_arrow_and_card_and_says_where_it_stops(tmp_path):
    _, engine = load_game(write_rayracers(tmp_path, {"blue": "teal"}, cards_csv(forward=5, left_shift=1, breakthru=1)))
    example = engine.example(
        ["view 0,0 to 30,30", "blue at 5: forward, left-turn, right-turn", "adapt"], Span("r.md", 1)
    )
    assert [(card.variant, card.card, card.x) for card in example.scene.cards] == [
        ("teal", "forward", 207),
        ("teal", engine.simulator().setup.pieces[5].id, 207),
    ]
    assert "cannot show all" in example.notes[-1]


def test_adapt_does_not_excuse_a_line_that_cannot_be_read(play):
    with pytest.raises(Fault, match="cannot read"):
        play("adapt\nblue forward")


def test_the_bundled_examples_need_no_adapting():
    text = (bundled.DECKS / "rayracers" / "rules.md").read_text(encoding="utf-8")
    engine = load_game()[1]
    blocks = [block.replace("adapt", "").splitlines() for block in re.findall(r"```play.*\n([^`]*)```", text)]
    notes = " ".join(note for lines in blocks for note in engine.example(lines, Span("rules.md", 1)).notes)
    assert all(word in notes for word in ("collide", "crosses", "blocked", "covers"))


@pytest.mark.parametrize(
    ("changes", "cards"),
    [
        ({}, cards_csv(forward=36, breakthru=4)),
        ({"columns: 10, rows: 10": "columns: 3, rows: 3", "[2, 4, 7]": "[1]", "[2, 5, 7]": "[1]"}, CARDS),
        ({"blue": "teal", " red": " pink"}, cards_csv(forward=1, left=3, right=3, breakthru=1)),
    ],
)
def test_the_bundled_rulebook_does_not_stand_in_the_way_of_a_changed_game(tmp_path, changes, cards):
    folder = write_rayracers(tmp_path, changes | {"format: 1": "format: 1\nrulebook: rules.md"}, cards)
    shutil.copy(bundled.DECKS / "rayracers" / "rules.md", folder)
    result = run("validate", folder, "--strict", "--json")
    assert (result.code, result.json["diagnostics"]) == (0, [])
