import pytest

from cardgen.games.line.engine import LineEngine
from tests.support.cli import run
from tests.support.games import codes, read
from tests.support.line import ALL, OBSTACLES, PURPLE, TRICKS, YELLOW, engine, obstacles, tricks, write_line

FILLER = ("Filler", 55, 1, "red", "red", "red")
LOT = ("Lot", 9, "red")


@pytest.fixture
def check(tmp_path):
    return lambda *tables, **edits: engine(write_line(tmp_path, *tables, **edits)).check()


def only(result):
    (diagnostic,) = result.diagnostics
    return diagnostic


def test_the_bundled_game_is_proved_playable():
    result = run("validate", "line", "--strict")
    assert result.code == 0
    assert "60 tricks and 15 obstacles are enough for 4 players" in result.out
    assert "186 skateboard connectors and 87 environment connectors" in result.out
    assert "a line of 9 tricks can lie face up" in result.out


def test_a_deck_of_other_names_needs_no_other_edit(tmp_path):
    deck = tricks(("Zap", 30, 1, "red", "blue", "red"), ("Zip & <Zop>", 30, 12, "blue", "red", "red, blue"))
    result = run("validate", write_line(tmp_path, deck, obstacles(("Moon", 9, "red, blue"))), "--strict")
    assert result.code == 0, result.out


@pytest.mark.parametrize(
    ("row", "column", "message"),
    [
        (("Melon", 1, 2, "red", "blue", "red"), 5, '"Melon" ends on blue, but no other trick starts on blue'),
        (("Melon", 1, 2, "blue", "red", "red"), 4, '"Melon" starts on blue, but no other trick ends on blue'),
        (("Melon", 1, 2, "red", "red", "blue"), 6, '"Melon" has the blue environment, but no obstacle has it'),
        (("Melon", 1, 2, "red", "red", "red, blue"), 6, '"Melon" has the blue environment, but no obstacle has it'),
    ],
)
def test_a_dead_connector_is_named_at_its_cell(check, row, column, message):
    result = check(tricks(FILLER, row), obstacles(LOT))
    found = only(result)
    assert (found.code, found.message, found.card, found.deck) == ("dead-connector", message, "melon", "tricks")
    assert (found.file.endswith("tricks.csv"), found.line, found.column) == (True, 3, column)
    assert "blue" in found.hint
    assert result.proved == ()


def test_an_obstacles_environment_must_be_on_a_trick(check):
    found = only(check(tricks(FILLER), obstacles(LOT, ("Rail", 1, "blue"))))
    assert (found.code, found.deck, found.card, found.line) == ("dead-connector", "obstacles", "rail", 3)


@pytest.mark.parametrize(("count", "expected"), [(0, []), (1, ["dead-connector"] * 2), (2, [])])
def test_a_trick_links_with_its_copy_but_not_with_itself(check, count, expected):
    assert codes(check(tricks(FILLER, ("Twin", count, 1, "red, blue", "red, blue", "red")), obstacles(LOT))) == expected


def test_a_shelved_trick_is_no_partner(check):
    deck = tricks(FILLER, ("Out", 1, 1, "red", "blue", "red"), ("In", 0, 1, "blue", "red", "red"))
    assert only(check(deck, obstacles(LOT))).card == "out"


@pytest.mark.parametrize(("rails", "faulty"), [(1, ["out", "in"]), (2, [])])
def test_two_tricks_cannot_share_one_obstacle_card(check, rails, faulty):
    deck = tricks(FILLER, ("Out", 1, 1, "red", "blue", "blue"), ("In", 1, 1, "blue", "red", "blue"))
    found = check(deck, obstacles(LOT, ("Rail", rails, "blue"))).diagnostics
    assert [diagnostic.card for diagnostic in found] == faulty
    assert all('the one "Rail" card' in problem.message and '"Rail" to 2' in problem.hint for problem in found)


@pytest.mark.parametrize(
    ("environment", "code"), [("green", "dead-connector"), ("", "bare-trick"), ("lava", "unknown-kind")]
)
def test_one_unplaceable_trick_is_one_error(check, environment, code):
    partners = [(f"Partner {n}", 1, 1, "blue", "red", "red") for n in range(20)]
    found = only(check(tricks(FILLER, ("Hub", 1, 1, "red", "blue", environment), *partners), obstacles(LOT)))
    assert (found.code, found.card) == (code, "hub")


@pytest.mark.parametrize(("typed", "hint"), [("bleu", 'did you mean "blue"?'), ("blue green", "blue, green")])
def test_a_mistyped_color_is_one_error(check, typed, hint):
    deck = tricks(FILLER, ("Out", 1, 1, "red", typed, "red"), ("In", 2, 1, "blue, green", "red, green", "red"))
    found = only(check(deck, obstacles(LOT)))
    assert found.code == "unknown-kind"
    assert hint in found.hint


def test_case_spaces_and_repeats_in_a_cell_do_not_matter(check):
    assert codes(check(tricks(("Loud", 55, "2.0", " RED ,red,", "Red", "rEd")), obstacles(LOT))) == []


@pytest.mark.parametrize(
    ("row", "code"),
    [
        (("Odd", 1, 1, "", "", "red"), "bare-trick"),
        (("Odd", 1, 1, "", "red", "red"), "bare-side"),
        (("Odd", 1, 1, "red", "", "red"), "bare-side"),
        (("Odd", 1, "two", "red", "red", "red"), "bad-value"),
        (("Odd", 1, -1, "red", "red", "red"), "bad-value"),
        (("Odd", 1, "", "red", "red", "red"), "bad-value"),
    ],
)
def test_blank_and_bad_cells(check, row, code):
    assert codes(check(tricks(FILLER, row), obstacles(LOT))) == [code]


def test_a_shelved_row_may_be_unfinished(check):
    assert codes(check(tricks(FILLER, ("Idea", 0, "?", "mauve", "", "")), obstacles(LOT))) == []


def test_an_obstacle_with_no_environment_is_a_warning(check):
    result = check(tricks(FILLER), obstacles(LOT, ("Wall", 1, "")))
    assert codes(result) == ["bare-obstacle"]
    assert result.proved


@pytest.mark.parametrize(("count", "most", "short"), [(54, 4, True), (55, 4, False), (33, 2, False), (32, 2, True)])
def test_the_most_players_need_enough_tricks(check, count, most, short):
    result = check(tricks(("Filler", count, *FILLER[2:])), obstacles(LOT), edits=[("max: 4", f"max: {most}")])
    assert codes(result) == ["short-deck"] * short
    assert all(
        f"has {count} tricks" in problem.message and "add 1 trick" in problem.hint for problem in result.diagnostics
    )


def test_a_course_needs_nine_obstacles(check):
    assert "has 8 obstacles" in only(check(tricks(FILLER), obstacles(("Lot", 8, "red")))).message


@pytest.mark.parametrize(("count", "words"), [(0, "cards for 3 players"), (2, '"Skater 4" has 2 copies')])
def test_each_player_needs_three_identity_cards(check, count, words):
    edit = ("Skater 4, count: 3", f"Skater 4, count: {count}")
    assert words in only(check(edits=[edit])).message
    assert codes(check(edits=[edit, ("max: 4", "max: 3")])) == []


def test_groups_that_never_link_are_a_warning_until_a_trick_bridges_them(check):
    rows = [FILLER, ("Also", 1, 1, "red", "red", "red"), ("Loner", 2, 1, "blue", "blue", "red")]
    found = only(check(tricks(*rows), obstacles(LOT)))
    assert (found.code, found.card) == ("split-deck", "loner")
    assert codes(check(tricks(*rows, ("Bridge", 1, 1, "red", "blue", "red")), obstacles(LOT))) == []


@pytest.mark.parametrize(("middles", "expected"), [(6, ["no-full-line"]), (7, [])])
def test_a_line_of_nine_needs_enough_physical_cards(check, middles, expected):
    rows = [("In", 30, 1, "", "red", "red"), ("On", middles, 1, "red", "red", "red"), ("Out", 30, 1, "red", "", "red")]
    result = check(tricks(*rows), obstacles(LOT))
    assert codes(result) == ["bare-side", "bare-side", *expected]
    assert any("line of 9" in line for line in result.proved) != bool(expected)


def test_a_line_of_nine_needs_an_obstacle_for_each_trick(check):
    deck = tricks(FILLER, ("Grind", 1, 1, "red", "red", "blue"))
    assert codes(check(deck, obstacles(("Lot", 7, "red"), ("Rail", 5, "blue")))) == ["no-full-line"]
    assert codes(check(deck, obstacles(("Lot", 8, "red"), ("Rail", 5, "blue")))) == []


def test_one_run_reports_every_problem_root_causes_first(tmp_path):
    rows = [("Half", 1, 1, "", "red", "red"), ("Dead", 1, 1, "red", "blue", "red"), ("Typo", 1, 1, "rde", "red", "red")]
    game = write_line(tmp_path, tricks(*rows, ("Filler", 9, *FILLER[2:])), obstacles(LOT))
    found = run("validate", game, "--json").json["diagnostics"]
    assert [problem["code"] for problem in found] == ["unknown-kind", "short-deck", "dead-connector", "bare-side"]


def test_a_missing_column_or_deck_is_one_error(check):
    found = only(check(TRICKS.replace("environment", "enviroment")))
    assert (found.code, found.hint) == ("missing-column", 'rename the column "enviroment" to environment')
    found = only(check(edits=[("  obstacles:\n", "  obstacle:\n")]))
    assert (found.code, found.hint) == ("missing-key", 'rename the deck "obstacle" to obstacles')


def test_a_table_that_could_not_be_read_causes_no_further_errors(tmp_path):
    game = write_line(tmp_path)
    (game / "obstacles.csv").unlink()
    reading = read(game)
    assert codes(reading) == ["missing-file"]
    result = LineEngine(reading.game).check()
    assert (result.diagnostics, result.proved) == ((), ())


def test_decks_of_different_widths_are_a_warning(check):
    edit = ("obstacles.csv\n    size: poker", "obstacles.csv\n    size: ")
    assert codes(check(edits=[(edit[0], edit[1] + "mini")])) == ["uneven-rows"]
    assert codes(check(edits=[(edit[0], edit[1] + "small-square")])) == []


@pytest.mark.parametrize(("kind", "expected"), [("Grind", []), ("", []), ("grnd", ["unknown-trick-kind"])])
def test_the_kind_column_is_optional_and_checked(check, kind, expected):
    deck = f"name,count,points,start,end,environment,kind\nFiller,55,1,red,red,red,{kind}\n"
    assert codes(check(deck, obstacles(LOT))) == expected


def test_a_fourth_kind_must_be_declared_and_used(check):
    more = TRICKS + f'Carve,2,1,"{ALL}, yellow",yellow,purple\n', OBSTACLES + "Bowl,2,purple\n"
    assert codes(check(*more)) == ["unknown-kind"] * 4
    assert codes(check(*more, edits=[YELLOW, PURPLE])) == []
    assert codes(check(edits=[YELLOW, PURPLE])) == ["unused-kind"] * 2


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("players:", "player:", "unknown-key"),
        ("max: 4", "max: many", "bad-value"),
        ("min: 2", "min: 1", "bad-value"),
        ("pattern: dots", "pattern: dotts", "bad-value"),
        ("pattern: dots", "patern: dots", "unknown-key"),
        ("pattern: dots", "pattern: stripes", "same-look"),
        ('"#1fa84f", pattern', '"#e5322d", pattern', "same-look"),
        ('"#1fa84f", terrain', '"url(x)", terrain', "bad-value"),
        ("pattern: checks}\n", "pattern: checks}\n    RED: {}\n", "bad-value"),
        ("pattern: checks}\n", "pattern: checks}\n" + "".join(f"    c{n}:\n" for n in range(6)), "over-limit"),
    ],
)
def test_a_bad_setting_is_one_diagnostic_in_game_yaml(check, old, new, code):
    found = only(check(edits=[(old, new)]))
    assert (found.code, found.file.endswith("game.yaml"), found.line > 1) == (code, True, True)
