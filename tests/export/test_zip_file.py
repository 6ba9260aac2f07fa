from zipfile import ZipFile

from tests.support.sheets import Built
from tests.support.tiny_game import tiny_game, written


def test_the_zip_holds_the_pdfs_guide_first_and_has_the_same_bytes_each_time(tmp_path):
    game = tiny_game(tmp_path / "tiny")
    first, second = (Built(game, "--to", "zip", output=tmp_path / name).folder for name in "ab")
    files = written(first)
    assert files.pop("tiny.zip") == (second / "tiny.zip").read_bytes()
    with ZipFile(first / "tiny.zip") as archive:
        assert archive.namelist() == ["print-guide.pdf", "main.pdf", "mat.pdf", "tokens.pdf"]
        assert {name: archive.read(name) for name in archive.namelist()} == files
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_it_holds_only_what_this_build_asked_for(tmp_path):
    game = tiny_game(tmp_path / "tiny")
    Built(game)
    with ZipFile(Built(game, "--to", "zip,svg", "--only", "mat").folder / "tiny-only.zip") as archive:
        assert archive.namelist() == ["svg/mat.svg"]
