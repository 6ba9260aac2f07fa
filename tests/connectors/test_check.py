"""`connectors` in game.yaml, from its keys to the result of the check."""

import pytest

from cardgen.connectors.check import check_connectors, joins
from cardgen.connectors.verdicts import Join
from tests.support.games import codes, read, write_game

PLAIN = "kinds: [red, blue], sides: [left, right]"


def read_tiles(tmp_path, rows, connector=PLAIN, more=""):
    text = f"decks: {{tiles: {{cards: t.csv, {more}}}}}\nconnectors:\n  edge: {{{connector}}}\n"
    return read(write_game(tmp_path, {"game.yaml": text, "t.csv": "name,count,Left,Right\n" + rows}))


def check(*args, **options):
    found = read_tiles(*args, **options)
    assert codes(found) == []
    return check_connectors(found.game)


def test_a_valid_deck_says_what_was_proved(tmp_path):
    found = check(tmp_path, 'A,1,RED,"blue, red"\nB,1,Blue,red\nBlank,1,,\n')
    assert (codes(found), found.proved) == ([], ("edge: 5 connectors on 2 designs can each join another card",))


def test_a_dead_connector_names_its_card_cell_and_fix(tmp_path):
    found = check(tmp_path, 'A,2,red,red\nMelon,1,red,"red, blue"\n', "kinds: [red, blue], sides: right, meets: left")
    (problem,) = found.diagnostics
    assert (problem.code, problem.line, problem.column, problem.deck, problem.card) == (
        "dead-connector",
        3,
        4,
        "tiles",
        "melon",
    )
    assert problem.message == '"Melon" has blue on right, but no other card has blue on left'
    assert found.proved == ()


@pytest.mark.parametrize(
    ("rows", "more", "dead"),
    [
        ("A,1,red,red\n", "", 2),
        ("A,2,red,\n", "", 0),
        ("A,1,red,\n", "variants: [x, y]", 0),
        ("A,1,red,\nB,0,red,junk\n", "", 1),
    ],
)
def test_only_another_physical_card_counts(tmp_path, rows, more, dead):
    assert codes(check(tmp_path, rows, "kinds: [red], sides: [left, right]", more)) == ["dead-connector"] * dead


def test_a_paired_kind_joins_its_partner_and_not_itself(tmp_path):
    paired = PLAIN + ", pairs: [[Red, blue]]"
    assert codes(check(tmp_path, "A,2,red,\n", paired)) == ["dead-connector"]
    assert codes(check(tmp_path, "A,1,red,\nB,1,,blue\n", paired)) == []


@pytest.mark.parametrize(("cell", "hint"), [("bleu", 'did you mean "blue"?'), ("red/blue", "commas: red, blue")])
def test_a_mistyped_kind_is_one_error(tmp_path, cell, hint):
    (problem,) = check(tmp_path, f"A,2,red,\nB,1,red,blue\nC,1,red,{cell}\n").diagnostics
    assert (problem.code, hint in problem.hint) == ("unknown-kind", True)


def test_an_unused_kind(tmp_path):
    found = check(tmp_path, "A,2,red,\nB,0,blue,\n")
    assert (codes(found), len(found.proved)) == (["unused-kind"], 1)


def test_groups_that_never_meet(tmp_path):
    rows = "A,1,red,\nB,1,red,\nC,2,blue,\n"
    (problem,) = check(tmp_path, rows).diagnostics
    assert (problem.code, problem.card) == ("split-deck", "c")
    assert codes(check(tmp_path, rows + "Bridge,1,red,blue\n")) == []


def test_groups_may_meet_through_another_connector_and_unrelated_decks_need_not(tmp_path):
    text = """\
        decks:
          tiles: {cards: [{count: 2, a: red, b: x}, {count: 2, a: blue, b: x}]}
          bones: {cards: [{count: 2, c: x}]}
        connectors:
          color: {kinds: [red, blue], sides: [tiles.a]}
          shape: {kinds: [x], sides: [tiles.b]}
          pips: {kinds: [x], sides: [bones.c]}
    """
    found = check_connectors(read(write_game(tmp_path, {"game.yaml": text})).game)
    assert (codes(found), len(found.proved)) == ([], 3)


def test_nothing_follows_from_a_count_that_could_not_be_read(tmp_path):
    found = check_connectors(read_tiles(tmp_path, "A,two,red,blue\n").game)
    assert (found.diagnostics, found.proved) == ((), ())


def test_joins(tmp_path):
    game = read_tiles(tmp_path, "A,1,red,blue\nB,2,blue,\nC,1,Red,blue\n").game
    (deck,) = game.decks
    assert joins(game, deck, deck.cards[0]) == (
        Join("left", "red", (("tiles", "c"),)),
        Join("right", "blue", (("tiles", "b"), ("tiles", "c"))),
    )


@pytest.mark.parametrize(
    ("connector", "code", "words"),
    [
        ("kinds: [red], sides: [lefft, right]", "missing-column", 'did you mean "left"?'),
        ("kinds: [red], sides: [tile.left]", "bad-value", 'did you mean "tiles"?'),
        ("kinds: [red], sides: []", "bad-value", "no column"),
        ("kinds: [red], sides: [left], meet: [right]", "unknown-key", 'did you mean "meets"?'),
        ("sides: [left]", "missing-key", "kinds"),
        ("kinds: [red, Red], sides: [left]", "bad-value", "twice"),
        ("kinds: ['a, b'], sides: [left]", "bad-value", "comma"),
        ("kinds: [{color: red}], sides: [left]", "missing-column", "name"),
        (PLAIN + ", pairs: [red, blue]", "bad-value", "[[plug, socket]]"),
        (PLAIN + ", pairs: [[red, bleu]]", "unknown-kind", 'did you mean "blue"?'),
    ],
)
def test_a_faulty_connector_is_one_error_and_is_not_checked(tmp_path, connector, code, words):
    found = read_tiles(tmp_path, "A,1,red,blue\n", connector)
    assert (codes(found), found.game.connectors) == ([code], ())
    assert words in str(found.diagnostics[0])


def test_a_side_names_its_deck_when_there_are_two(tmp_path):
    text = "decks: {a: {cards: [{l: x}]}, b: {cards: [{l: x}]}}\nconnectors: {c: {kinds: [x], sides: [l]}}"
    (problem,) = read(write_game(tmp_path, {"game.yaml": text})).diagnostics
    assert problem.hint == "write it like a.l"
