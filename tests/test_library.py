import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cardgen
from tests.support.tiny_game import CARDS, tiny_game, written


def test_importing_it_loads_nothing_else():
    script = "import sys; before = set(sys.modules); import cardgen; print(*set(sys.modules) - before)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split() == ["cardgen"]


def test_the_public_names_are_there_and_no_others():
    assert [getattr(cardgen, name).__name__ for name in cardgen.__all__] == cardgen.__all__
    assert not hasattr(cardgen, "make_options")


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[1] / "docs/library.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert "tricks 60" in capsys.readouterr().out
    assert (tmp_path / "output/line/obstacles.pdf").is_file()


def test_a_loaded_game_is_validated_and_built_without_a_word(tmp_path, capfd):
    game = cardgen.load(tiny_game(tmp_path / "tiny"))
    assert [(card.name, card.count) for card in game.deck("main").cards] == [("Apple", 2), ("Melon", 1), ("Pear", 3)]
    report = cardgen.validate(game)
    assert type(report) is cardgen.Report and report.ok and report.proved
    built = cardgen.build(game, tmp_path / "out", paper="letter", dpi=200, backs="none", flip="short")
    assert built.ok and built.folder == tmp_path / "out/tiny"
    assert sorted(built.files) == [built.folder / name for name in written(built.folder)]
    assert (built.outputs[0].path.name, built.outputs[0].sheets) == ("main.pdf", 1)
    assert built.notes[0].startswith("--flip has no effect")
    assert capfd.readouterr() == ("", "")


def test_errors_in_a_game_are_values_and_nothing_is_written(tmp_path):
    game = tiny_game(tmp_path / "tiny", {"cards.csv": CARDS + "Fig,two,Peel\n"})
    built = cardgen.build(game, tmp_path / "out")
    assert (built.ok, built.files, built.diagnostics) == (False, (), cardgen.validate(game).diagnostics)
    assert not (tmp_path / "out").exists()
    with pytest.raises(cardgen.GameError, match=r"cards\.csv:5") as raised:
        cardgen.load(game)
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == built.diagnostics


@pytest.mark.parametrize("options", [{"game": "nowhere"}, {"game": "line", "bleed": 3}, {"game": "line", "to": ["x"]}])
def test_a_job_that_cannot_be_done_raises(tmp_path, options):
    with pytest.raises(cardgen.CardgenError):
        cardgen.build(output=tmp_path, **options)


def test_a_build_leaves_reportlabs_settings_alone(tmp_path):
    from reportlab import rl_config

    cardgen.build(tiny_game(tmp_path / "tiny"), output=tmp_path / "out")
    assert rl_config.useA85 == 1
