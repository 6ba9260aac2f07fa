import pytest

from cardgen.pipeline.versions import read_overrides, validate_version
from cardgen.spec.find_game import locate
from cardgen.spec.game_yaml import read_game
from tests.support.tiny_game import written
from tests.support.tuning import EVEN, quickly, showdown


def changed(folder, *assignments):
    game = read_game(locate(folder)).game
    return validate_version(game.source, read_overrides(assignments, game), None, trust=True, draw=False)


def rows(game):
    return [[(card.id, card.count, dict(card.fields)) for card in deck.cards] for deck in game.decks]


@pytest.mark.parametrize(
    ("saved", "assignments", "typed"),
    [
        ("name,Qty,power\nSt. Ant,3,0\n", ["cards/st. ant.count=5"], "name,Qty,power\nSt. Ant,5,0\n"),
        ("name,Qty,power\nAnt,3,0\n", ["cards/ant.Qty=5", "cards/ant.name=Bee"], "name,Qty,power\nBee,5,0\n"),
        ("name,power\nAnt,0\nBee,0\n", ["cards/bee.count=2"], "name,power,count\nAnt,0,\nBee,0,2\n"),
        ("name,power\nAnt,0\nBee,0\n", ["cards/*.power=2", "cards/ant.power=a=b"], "name,power\nAnt,a=b\nBee,2\n"),
    ],
)
def test_a_changed_cell_reads_as_a_typed_one(tmp_path, saved, assignments, typed):
    tried = changed(showdown(tmp_path / "saved", saved), *assignments)
    assert rows(tried.game) == rows(changed(showdown(tmp_path / "typed", typed)).game)


def test_totals_and_conditions_see_the_change(tmp_path):
    folder = showdown(tmp_path / "game", deck="cards: {file: cards.csv, where: weight = 1}, total: 12")
    assert changed(folder).ok
    assert [found.code for found in changed(folder, "cards/ant.weight=2").diagnostics] == ["wrong-total"]


def test_set_plays_as_the_edited_game_would_with_its_quoted_cells(tmp_path):
    quoting = EVEN.replace("Cat,3,0,1", "Cat,3,{card.weight},1")
    saved, typed = showdown(tmp_path / "saved", quoting), quoting.replace("},1", "},40")
    files, flags = written(saved), ("--games", 100, "--json")
    tried = quickly("playtest", saved, "--set", "cards/cat.weight=40", "--set", "settings.edge=5", *flags)
    edited = quickly("playtest", showdown(tmp_path / "typed", typed, edge=5), "--against", saved, *flags)
    assert tried.json | {"name": ""} == edited.json | {"name": ""} and tried.json["against"]["changed"] == ["cat"]
    assert tried.json["strongest"] == "cat" and written(saved) == files
    assert "Settings: edge 0 to 5" in (tmp_path / "output/saved/playtest.html").read_text()


def test_set_plays_nothing_if_the_change_is_an_error(tmp_path):
    result = quickly("playtest", showdown(tmp_path / "game"), "--set", "cards/cat.count=many")
    assert result.code == 1 and "error[bad-count]" in result.out and "with --set nothing was played" in result.out
