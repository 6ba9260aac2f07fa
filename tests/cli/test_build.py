import re

import pytest

from cardgen.export.formats import FORMATS
from cardgen.pipeline.output_folder import names_cardgen
from cardgen.render.render_game import render_game
from tests.support.cli import run
from tests.support.pdf import Pdf
from tests.support.tiny_game import CARDS, GAME, edit, tiny_game, written

EVERYTHING = ["main.pdf", "mat.pdf", "print-guide.pdf", "tokens.pdf"]


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tiny_game(tmp_path / "tiny")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "output" / "tiny"


def names_in(path):
    return re.findall(r"Apple|Melon|Pear|Coin|Gem|gold|Silver", "".join(page.text for page in Pdf(path).pages))


def test_it_lists_each_file_with_its_sheets_and_how_to_print_it(game, out):
    result = run("build", game)
    assert (result.code, result.err) == (0, "")
    assert list(written(out)) == EVERYTHING
    assert re.search(r"main\.pdf +6 cards.* +1 sheet +.*long edge", result.out)
    assert all(name in result.out for name in EVERYTHING)


def test_the_default_game_is_the_current_folder_and_quiet_prints_nothing(game, monkeypatch):
    monkeypatch.chdir(game)
    assert run("build", "-q") == (0, "", "")
    assert list(written(game / "output/tiny")) == EVERYTHING


def test_an_error_in_any_game_writes_nothing_and_mentions_draft(game, tmp_path):
    bad = tiny_game(tmp_path / "bad", {"cards.csv": CARDS + "Fig,two,Peel\n"})
    result = run("build", game, bad)
    assert result.code == 1 and "cards.csv:5: error" in result.out and "--draft" in result.out
    assert not (tmp_path / "output").exists()


def test_options_that_cannot_work_for_one_game_write_none(game, tmp_path):
    large = tiny_game(tmp_path / "zlarge", {"game.yaml": GAME.replace("30 x 30 mm", "300 x 300 mm")})
    assert run("build", game, large).code == 2
    assert not (tmp_path / "output").exists()


def test_two_games_with_one_output_name_are_refused_but_one_game_twice_is_not(game, tmp_path):
    result = run("build", game, tiny_game(tmp_path / "other/Tiny"))
    assert result.code == 2 and "would share the output folder" in result.err
    assert run("build", game, game / "game.yaml").out.count("main.pdf ") == 1


def test_a_flag_that_the_formats_ignore_earns_a_note(game):
    assert "note: --base-url has no effect" in run("build", game, "--base-url", "https://example.com/").out


@pytest.mark.parametrize(
    ("only", "file", "names"),
    [
        (["MAIN"], "main.pdf", "Apple Apple Melon Pear Pear Pear"),
        (["main/Pear", "main/apple"], "main-only.pdf", "Apple Apple Pear Pear Pear"),
        (["main/apple", "main/melon", "main/pear"], "main.pdf", "Apple Apple Melon Pear Pear Pear"),
        (["tokens/old silver"], "tokens-only.pdf", "Coin Silver Coin Silver Gem Silver"),
        (["tokens/gem"], "tokens-only.pdf", "Gem gold Gem Silver"),
        (["tokens/gold/Gem"], "tokens-only.pdf", "Gem gold"),
        (["mat"], "mat.pdf", ""),
    ],
)
def test_only_chooses_by_name_or_id_and_keeps_the_tables_order(game, out, only, file, names):
    assert run("build", game, *(f"--only={part}" for part in only)).code == 0
    assert written(out).keys() - {"print-guide.pdf"} == {file}
    assert names_in(out / file) == names.split()


@pytest.mark.parametrize(
    ("only", "words"),
    [
        ("mian", 'did you mean "main"?'),
        ("main/mellon", 'did you mean "melon"?'),
        ("tokens/gold/gam", 'did you mean "gem"?'),
        ("melon", "--only main/melon"),
        ("mat/corner", "has no parts"),
        ("main/fig", "count of 0"),
        ("", "use main, tokens or mat"),
    ],
)
def test_only_refuses_what_is_not_there(game, out, only, words):
    edit(game / "cards.csv", "Pear,3", "Fig,0")
    result = run("build", game, "--only", only)
    assert result.code == 2 and words in result.err
    assert not out.exists()


def test_only_may_name_a_part_of_just_one_game(game, tmp_path):
    other = tiny_game(tmp_path / "other", {"cards.csv": "name,rules\nFig,Peel\n"})
    result = run("build", other, game, "--only", "main/melon")
    assert result.code == 0 and "nothing of Tiny to write" in result.out
    assert [path.name for path in (tmp_path / "output").iterdir()] == ["tiny"]


def test_stale_files_go_but_not_what_only_skipped(game, out):
    run("build", game, "--backs", "separate")
    whole = written(out)
    run("build", game, "--only", "main/pear", "--backs", "separate")
    run("build", game, "--only", "main/melon")
    run("build", game, "--only", "tokens")
    assert list(written(out)) == ["main-backs.pdf", "main-only.pdf", *EVERYTHING]
    assert all(written(out)[name] == whole[name] for name in ("main.pdf", "main-backs.pdf"))
    run("build", game, "--only", "main")
    assert list(written(out)) == EVERYTHING
    edit(game / "game.yaml", "tokens:", "chips:")
    run("build", game)
    assert list(written(out)) == ["chips.pdf", *EVERYTHING[:3]]


def test_our_files_are_still_known_when_the_manifest_is_lost(game, out):
    run("build", game, "--backs", "separate")
    (out / ".cardgen/manifest.json").unlink()
    edit(game / "cards.csv", "Melon,1", "Melon,2")
    assert run("build", game).code == 0
    assert list(written(out)) == EVERYTHING


def test_a_draft_prints_what_can_be_drawn_and_lists_errors_as_warnings(game, out):
    run("build", game)
    edit(game / "game.yaml", "[{name: Coin, count: 2}, {name: Gem}]", "gone.csv")
    edit(game / "cards.csv", "Melon,1", "Melon,2")
    result = run("build", game, "--draft")
    assert result.code == 0 and "warning[" in result.out and "error[" not in result.out
    assert names_in(out / "main.pdf").count("Melon") == 2
    assert "tokens.pdf" not in result.out and list(written(out)) == EVERYTHING


def test_a_draft_of_nothing_is_a_failure(game, out):
    (game / "game.yaml").write_text("decks: [")
    result = run("build", game, "--draft")
    assert result.code == 1 and "error[" in result.out and not out.exists()


def test_several_formats_share_one_drawing_with_the_most_bleed_that_any_needs(game, monkeypatch):
    calls, draw = [], render_game
    monkeypatch.setattr(
        "cardgen.render.render_game.render_game",
        lambda *game, **named: calls.append(named["bleeds"]) or draw(*game, **named),
    )
    assert run("build", game, "--to", "svg,press", "--to", "pdf").code == 0
    assert [bleeds.front for bleeds in calls] == [pytest.approx(3.175)]


def test_a_renamed_cards_pictures_go_but_not_other_formats_or_what_only_skipped(game, out):
    run("build", game, "--to", "pdf,svg,png", "--dpi", "20")
    before = written(out).keys()
    edit(game / "cards.csv", "Melon", "Mango")
    edit(game / "game.yaml", "Gem", "Ruby")
    run("build", game, "--to", "svg", "--only", "main/mango")
    assert written(out).keys() == {*before, "svg/main/mango-front.svg", "svg/main/mango-back.svg"}
    run("build", game, "--to", "svg", "--only", "main")
    assert before - written(out).keys() == {"svg/main/melon-front.svg", "svg/main/melon-back.svg"}


@pytest.mark.parametrize("to", FORMATS)
def test_every_file_of_every_format_says_that_it_is_ours(game, out, to):
    edit(game / "game.yaml", "30 x 30 mm", "poker")
    edit(game / "cards.csv", "Melon,1,Slice\nPear,3,Bite\n", "")
    assert run("build", game, "--to", to, "--dpi", "30").code == 0
    assert {name: names_cardgen(out / name) for name in written(out)} == dict.fromkeys(written(out) or ["a file"], True)


def test_only_keeps_a_whole_games_file_that_has_the_chosen_decks_name(game, out):
    edit(game / "game.yaml", "main:", "tiny:")
    run("build", game, "--to", "tts", "--dpi", "20")
    before = written(out)
    run("build", game, "--to", "tts", "--dpi", "20", "--only", "tiny")
    assert "tts/tiny.json" in before and before.items() <= written(out).items()
