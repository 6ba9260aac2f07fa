import json

import pytest

from cardgen.playtest.tuning import race
from tests.support.cli import run, spawn
from tests.support.games import write_game
from tests.support.tables import ods, ods_cell, ods_row
from tests.support.tuning import EVEN, RULES, quickly, showdown, with_quirks

PLANTED = EVEN.replace("Cat,3,0", '"Cat",3,45').replace("\n", "\r\n")
EVEN_SEATS = ("--aim", "seats.0.win_share=40%..60%")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "game"


def tune(folder, *flags, budget=6000):
    return quickly("tune", folder, "--budget", budget, *flags)


def changes(result):
    return {change["target"]: (change["from"], change["to"]) for change in result.json["changes"]}


def test_it_finds_the_smallest_setting_that_evens_the_seats_and_writes_only_that(folder):
    before = (showdown(folder, edge=45) / "game.yaml").read_text()
    result = tune(folder, "--vary", "settings.edge=-25,-1,0,25,45", *EVEN_SEATS, "--write", "--json")
    assert result.code == 0 and changes(result) == {"settings.edge": ("45", "0")}
    assert result.json["aims"] == [{"aim": EVEN_SEATS[1], "met_before": False, "met": True}]
    share = result.json["after"]["seats"][0]["win_share"]
    assert 0.4 < share["low"] < share["high"] < 0.6 and result.json["after"]["seed"] != 1
    assert result.json["games"] <= 6000 and result.json["written"]
    assert (folder / "game.yaml").read_text() == before.replace("45", "0")


def test_it_repairs_the_one_planted_card_among_many_targets(folder):
    showdown(folder, PLANTED, more="aims: [cards]\n")
    flags = ("--vary", "cards/*.power=0,25,45", "--vary", "cards/*.weight=1..3")
    result = tune(folder, *flags, "--write", budget=15000)
    assert result.code == 0 and "The aims are met with 1 change\n  Cat: power 45 to 0\n" in result.out
    assert (folder / "cards.csv").read_bytes() == PLANTED.replace("45", "0").encode()
    page = (folder.parent / "output/game/tune.html").read_text()
    assert "Cat: effect, by power" in page and page.count('<svg class="face"') == 2
    assert quickly("playtest", folder, "--strict", "--games", 300, "--seed", 7).code == 0


def test_by_default_counts_vary_and_the_deck_keeps_its_size(folder):
    """With 3 copies of each, 40% of games are ties. With 4 and 2 it is 47%, and with 5 and 1 it is 67%."""
    showdown(folder, "name,count,power\nAnt,3,0\nBee,3,1\n")
    result = tune(folder, "--aim", "endings.tie.share=0.57..1", "--json")
    assert result.code == 0 and sorted(changes(result).values()) == [("3", "1"), ("3", "5")]


def test_a_game_that_meets_its_aims_is_left_alone(folder):
    result = tune(showdown(folder, edge=1), "--vary", "settings.edge=0..1", *EVEN_SEATS, "--json", "--write")
    assert (result.code, result.json["changes"], result.json["written"]) == (0, [], False)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_where_no_change_matters_the_luckiest_version_is_not_proposed(folder, seed):
    """Other counts shuffle otherwise, so each version has its own luck, and the truth lies just outside the aim."""
    flags = ("--aim", "seats.0.win_share=0.3..0.6", "--seed", seed, "--json")
    result = tune(showdown(folder, edge=11), *flags, budget=3000)
    assert (result.code, result.json["met"], result.json["changes"]) == (1, False, [])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_nor_is_a_version_whose_bots_happened_to_learn_it_otherwise(folder, monkeypatch, seed):
    showdown(folder, edge=18)
    (folder / "game.yaml").write_text((folder / "game.yaml").read_text() + "  color: 0\n")
    flags = ("--vary", "settings.color=0..9", *EVEN_SEATS, "--seed", seed, "--json")
    result = tune(folder, *flags, *with_quirks(monkeypatch, 20))
    assert (result.code, result.json["changes"]) == (1, [])


def test_where_learners_disagree_more_of_them_confirm_the_answer(folder, monkeypatch):
    flags = ("--vary", "settings.edge=0,35", *EVEN_SEATS, "--json", *with_quirks(monkeypatch, 15))
    result = tune(showdown(folder, edge=35), *flags, budget=12000)
    assert result.code == 0 and changes(result) == {"settings.edge": ("35", "0")}
    assert result.json["after"]["learners"] > 4


def test_a_saved_game_that_misses_by_little_is_played_until_the_change_is_clearly_better(folder):
    result = tune(showdown(folder, edge=19), "--vary", "settings.edge=0,19", *EVEN_SEATS, "--json", "--seed", 2)
    assert result.code == 0 and changes(result) == {"settings.edge": ("19", "0")}


def test_an_aim_that_is_out_of_reach_does_not_make_the_change_larger(folder):
    """Any step under 1 meets the aim on ties. The lower one also brings the seats from 95% to 89%."""
    rules = RULES.replace("first - second", "first - second + min(0, table.settings['step'])")
    rules = rules.replace('"tie" if first == second', '"tie" if table.settings["step"] < 1')
    showdown(folder, edge=45, rules=rules, more="  step: 2\n")
    result = tune(folder, "--vary", "settings.step=-6,0", *EVEN_SEATS, "--aim", "endings.tie.share=0.5..1", "--json")
    assert result.code == 1 and changes(result) == {"settings.step": ("2", "0")}


def test_a_card_that_stands_out_is_named_though_it_was_not_varied(folder):
    result = tune(showdown(folder, PLANTED, edge=30), "--vary", "settings.edge=0,30", *EVEN_SEATS, "--aim", "cards")
    assert result.code == 0 and "Cards that were not tuned stand out. Dominant: Cat." in result.out


def test_it_gives_the_nearest_version_and_writes_nothing(folder):
    before = (showdown(folder, edge=48) / "game.yaml").read_text()
    flags = ("--vary", "settings.edge=20,48", *EVEN_SEATS, "--write")
    result = tune(folder, *flags, budget=3000)
    assert result.code == 1 and "The nearest has 1 change\n  Settings: edge 48 to 20" in result.out
    assert result.out.count("missed") == 2 and (folder / "game.yaml").read_text() == before
    assert tune(folder, *flags, budget=3000) == result


def test_a_version_that_breaks_the_rules_or_cannot_be_drawn_is_passed_over(folder):
    showdown(folder, "name,count,power\nAnt,3,0\nBee,3,9\n", deck="cards: cards.csv, front: front.svg")
    face = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63 88"><!--{{ 1 / (card.count - 1) }}--></svg>'
    (folder / "front.svg").write_text(face)
    flags = ("--vary", "cards/bee.count=0..3", "--vary", "cards/bee.power=9,x", "--aim", "endings.tie.share=0.46..1")
    result = tune(folder, *flags, "--vary", "cards/bee.count=0,1,3")
    assert result.code == 0 and "Bee: count 3 to 0" in result.out and "did not pass the checks" in result.out


def test_a_change_may_not_leave_a_card_nearly_dead(folder):
    rules = RULES.replace('["Show"]', '[("Show", card) for card in table.hands[0] if card.weight < 5] or ["Show"]')
    rules = rules.replace("hand[0].power", "hand[0].power * (hand[0].weight < 5)")
    result = tune(showdown(folder, PLANTED, rules=rules), "--vary", "cards/cat.weight=1,9", "--aim", "cards")
    assert result.code == 1 and "The aims are met" not in result.out


def test_nor_does_shelving_a_card_repair_it(folder):
    result = tune(showdown(folder, PLANTED), "--vary", "cards/cat.count=0,3", "--aim", "cards", "--write")
    assert result.code == 1 and (folder / "cards.csv").read_bytes() == PLANTED.encode()


@pytest.mark.parametrize(("aim", "words"), [("cards", "nothing to judge"), ("cards.cat.taken=0..5%", "does not have")])
def test_aims_that_cannot_be_judged_are_refused_and_not_called_met(folder, aim, words):
    result = tune(showdown(folder, PLANTED), "--vary", "settings.edge=0,10", "--aim", aim)
    assert result.code == 2 and words in result.err


def test_a_setting_that_is_left_out_changes_least_from_its_default(tmp_path):
    bones = [{"name": f"{low}-{high}", "a": low, "b": high} for high in range(7) for low in range(high + 1)]
    game = {"rules": "chain", "settings": {"players": 2}, "decks": {"bones": {"cards": bones}}}
    game["connectors"] = {"pips": {"kinds": [*range(7)], "sides": ["a", "b"]}}
    folder = write_game(tmp_path / "game", {"game.yaml": json.dumps(game)})
    result = tune(folder, "--vary", "settings.hand=2..9", "--aim", "length.mean=..9", "--json", budget=3000)
    assert changes(result) == {"settings.hand": ("7", "6")}


def test_a_blank_cell_changes_least_from_0(folder):
    showdown(folder, EVEN.replace("Cat,3,0", "Cat,3,"))
    result = tune(folder, "--vary", "cards/cat.power=5,10,20", "--aim", "endings.tie.share=..0.8", "--json")
    assert changes(result) == {"cards/cat.power": ("", "5")}


def test_a_search_too_large_for_its_budget_says_so(folder):
    result = tune(showdown(folder, edge=40), "--vary", "cards/*.weight=1..50", *EVEN_SEATS, budget=600)
    assert result.code == 1 and "too large for its budget" in result.out


def before_confirming(monkeypatch, act):
    confirm = race.VersionSearch._confirm
    monkeypatch.setattr(
        race.VersionSearch, "_confirm", lambda self, version: (version and act(), confirm(self, version))[1]
    )


def test_ctrl_c_keeps_the_best_so_far(folder, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    before_confirming(monkeypatch, interrupt)
    result = tune(showdown(folder, edge=45), "--vary", "settings.edge=0,45", *EVEN_SEATS, "--write", "--json")
    assert (result.code, result.json["met"], result.json["after"]) == (130, False, None)
    assert changes(result) == {"settings.edge": ("45", "0")} and "edge: 45" in (folder / "game.yaml").read_text()
    assert "not confirmed" in (folder.parent / "output/game/tune.html").read_text()


def test_ctrl_c_in_the_first_race_keeps_its_leader(folder, monkeypatch):
    play = race.VersionSearch._play_briefly

    def play_once(self, *arguments):
        if self.found.tried:
            raise KeyboardInterrupt
        return play(self, *arguments)

    monkeypatch.setattr(race.VersionSearch, "_play_briefly", play_once)
    result = tune(showdown(folder, edge=45), "--vary", "settings.edge=0,45,49", *EVEN_SEATS, "--json")
    assert (result.code, changes(result)) == (130, {"settings.edge": ("45", "0")})


def test_ctrl_c_keeps_what_the_saved_game_has_shown(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(race.VersionSearch, "_longer", interrupt)
    result = tune(showdown(folder), "--aim", "seats", "--json")
    assert (result.code, result.json["changes"], result.json["before"]["games"]) == (130, [], 100)


def test_a_file_that_is_saved_meanwhile_is_not_overwritten(folder, monkeypatch):
    before_confirming(monkeypatch, lambda: (folder / "cards.csv").write_text(EVEN + "Eel,1,0,1\n"))
    result = tune(showdown(folder, edge=45), "--vary", "settings.edge=0,45", *EVEN_SEATS, "--write")
    assert result.code == 2 and "cards.csv has changed" in result.err
    assert "edge: 45" in (folder / "game.yaml").read_text()


def test_a_pulled_table_gets_a_list_of_cells_to_type(folder):
    showdown(folder, PLANTED, deck="cards: {file: cards.csv, url: 'https://example.com/cards.csv'}")
    result = tune(folder, "--vary", "cards/Cat.power=0,45", "--aim", "endings.tie.share=0.9..1", "--write")
    assert result.code == 0 and "cards.csv, C4: 0" in result.out
    assert (folder / "cards.csv").read_bytes() == PLANTED.encode()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--vary", "card/cat.power=1..3"), 'did you mean "cards"'),
        (("--vary", "cards/catt.power=1..3"), 'did you mean "cat"'),
        (("--vary", "cards/cat.powr=1..3"), 'did you mean "power"'),
        (("--vary", "settings.egde=1..3"), 'did you mean "edge"'),
        (("--vary", "cards/cat.power"), "is not DECK/CARD.COLUMN=VALUE"),
        (("--vary", "cards/cat.power=3..1"), "gives no values"),
        (("--vary", "cards/cat.power=1..999999999"), "limit of 200"),
        (("--vary", "cards/cat.count=a,b"), "no numbers of copies"),
        (("--vary", "cards/cat.power=0"), "only the saved values"),
        (("--vary", "settings.players=2,3"), "--players"),
        (("--aim", "endings.tie.share=..0"), "0..1%"),
        (("--aim", "seat"), 'did you mean "seats"'),
        (("--aim", "lenght.mean=1..2"), 'did you mean "length.mean"'),
        (("--aim", "endings.tei.share=0..1"), 'did you mean "tie"'),
        (("--aim", "endings.tie.share=5..10"), "write 0.05 or 5%"),
        (("--aim", "seats.2.win_share=0..1"), "use 0 or 1"),
        (("--aim", "cards except dgo"), 'did you mean "dog"'),
        (("--aim", "length.mean=20"), "is no range"),
    ],
)
def test_what_does_not_exist_is_refused_before_any_game(folder, flags, words):
    result = tune(showdown(folder, rules=RULES.replace("table.done = False", "raise ValueError")), *flags)
    assert result.code == 2 and words in result.err


def test_with_single_copies_the_default_has_nothing_to_try(folder):
    result = tune(showdown(folder, EVEN.replace(",3,", ",1,")))
    assert result.code == 2 and "--vary cards/ant.count=0..3" in result.err


@pytest.mark.parametrize(
    ("flags", "words"), [(("--write",), "copy it first"), (("--vary", "settings.playrs=2,3"), '"players"')]
)
def test_a_bundled_game_is_not_written_and_knows_its_settings(tmp_path, flags, words):
    result = run("tune", "rayracers", "-o", tmp_path, *flags)
    assert result.code == 2 and words in result.err


def test_a_workbook_is_tuned_on_the_right_sheet_and_gets_a_list_of_cells_to_type(folder):
    rows = "".join(ods_row(*map(ods_cell, line.split(","))) for line in EVEN.replace("Cat,3,0", "Cat,3,45").split())
    showdown(folder, deck="cards: {file: all.ods, sheet: Main}}\n  spare: {cards: {file: all.ods, sheet: Spare}")
    (folder / "all.ods").write_bytes(ods(Spare=rows, Main=rows))
    flags = ("--vary", "spare/cat.power=0,45", "--vary", "cards/cat.power=0,45", "--aim", "endings.tie.share=0.9..1")
    result = tune(folder, *flags, "--write", "--json", budget=2000)
    assert (result.code, result.json["to_type"], result.json["written"]) == (0, ["all.ods, Main!C4: 0"], False)


def test_bots_that_learn_give_the_same_answer_for_any_jobs(folder):
    showdown(folder, edge=45, rules=RULES.replace('["Show"]', '["Show", "Wave"]'))
    flags = ("tune", folder, "--trust", "--effort", 0.01, "--budget", 1200, "--json", "-o", folder.parent / "output")
    flags += ("--vary", "settings.edge=0,45", "--aim", "seats.0.win_share=..0.75")
    alone, shared = run(*flags, "--jobs", 1), spawn(*flags, "--jobs", 2, env={"PYTHONHASHSEED": "7"})
    assert alone.out == shared.out and changes(alone) == {"settings.edge": ("45", "0")}


def test_a_saved_game_that_is_close_may_have_the_whole_budget_to_show_that_it_is_fair(folder):
    result = tune(showdown(folder), "--aim", "seats.0.win_share=45%..55%", "--json", budget=3000)
    assert (result.code, result.json["changes"]) == (0, []) and result.json["before"]["games"] > 3000 / 4
