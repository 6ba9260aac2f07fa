import pytest

import cardgen
from tests.support.cli import run
from tests.support.pdf import Pdf
from tests.support.tiny_game import tiny_game

pytestmark = pytest.mark.usefixtures("config_home")


def paper_of(path):
    return sorted(round(side) for side in Pdf(path).pages[0].size)


def test_settings_are_saved_one_by_one_shown_and_cleared(config_home):
    assert "No defaults" in run("defaults").out
    run("defaults", "--paper", "letter", "--flip", "long")
    run("defaults", "--back-offset", "-1mm,0.5mm", "--flip", "short")
    assert run("defaults", "-q").out == "--paper letter --flip short --back-offset -1mm,0.5mm\n"
    assert (config_home / "cardgen/defaults.json").is_file()
    assert run("defaults", "--clear").code == 0
    assert "No defaults" in run("defaults").out


def test_a_bad_setting_is_not_saved(config_home):
    assert run("defaults", "--paper", "letter", "--flip", "wide").code == 2
    assert not config_home.exists()


def test_build_uses_them_and_says_so_but_a_flag_wins_and_the_library_ignores_them(tmp_path):
    game, out = tiny_game(tmp_path / "tiny"), tmp_path / "out"
    run("defaults", "--paper", "letter", "--flip", "short")
    assert "saved defaults: --paper letter --flip short\n" in run("build", game, "-o", out).out
    assert paper_of(out / "tiny/main.pdf") == [216, 279]
    assert "saved defaults: --flip short\n" in run("build", game, "-o", out, "--paper", "a3").out
    assert paper_of(out / "tiny/main.pdf") == [297, 420]
    assert "--flip" not in run("build", game, "-o", out, "--backs", "none").out
    cardgen.build(game, out)
    assert paper_of(out / "tiny/main.pdf") == [210, 297]


@pytest.mark.parametrize(
    "text",
    ["", "[1]", '{"format": 2}', '{"format": 1, "paper": 4}', '{"format": 1, "paper": "a"}', '{"format": 1, "x": ""}'],
)
def test_damaged_defaults_stop_a_build_until_they_are_cleared(config_home, tmp_path, text):
    (config_home / "cardgen").mkdir(parents=True)
    (config_home / "cardgen/defaults.json").write_text(text)
    result = run("build", "line", "-o", tmp_path / "out")
    assert result.code == 2 and "cardgen defaults --clear" in result.err
    assert (run("defaults", "--clear").code, run("defaults").code) == (0, 0)
