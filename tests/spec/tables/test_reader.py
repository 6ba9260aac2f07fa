"""`where`: one table for several decks."""

from cardgen.pipeline.validate import validate_game
from tests.support.games import read, write_game

TABLE = "name,type,count\nOrc,Unit,2\nHill,Place,{}\nElf,unit,1\n"


def game(folder, *conditions, count=3):
    decks = "".join(f"  d{n}: {{cards: {{file: t.csv, where: {where}}}}}\n" for n, where in enumerate(conditions))
    return write_game(folder, {"game.yaml": f"decks:\n{decks}", "t.csv": TABLE.format(count)})


def test_each_deck_keeps_its_rows(tmp_path):
    validation = validate_game(game(tmp_path, "type = unit", "type != unit and count > 1"))
    assert [[card.name for card in deck.cards] for deck in validation.game.decks] == [["Orc", "Elf"], ["Hill"]]
    assert (validation.diagnostics, validation.notes) == ((), ())


def test_an_error_names_the_rows_own_line_once(tmp_path):
    (found,) = read(game(tmp_path, "type = unit", "type = place", count="many")).diagnostics
    assert (found.file[-5:], found.line) == ("t.csv", 3)


def test_a_row_that_no_deck_keeps_is_named(tmp_path):
    (note,) = validate_game(game(tmp_path, "type = unit")).notes
    assert '"Hill"' in note


def test_a_condition_that_keeps_nothing_lists_the_values(tmp_path):
    (found,) = read(game(tmp_path, "type = units")).diagnostics
    assert (found.code, found.line, '"Place"' in found.hint) == ("empty-table", 2, True)


def test_an_unknown_column_gets_the_nearest_spelling(tmp_path):
    (found,) = read(game(tmp_path, "tpye = unit")).diagnostics
    assert (found.line, '"type"' in found.hint) == (2, True)


def test_a_value_that_no_row_has_is_asked_about(tmp_path):
    (found,) = read(game(tmp_path, '"type != unit, place"')).diagnostics
    assert (found.code, found.line, found.hint) == ("unknown-value", 2, "for any of them, write unit or place")
    assert not read(game(tmp_path, "type != unit or '' and count < 7")).diagnostics
