import errno
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from cardgen.diagnostics import CardgenError
from cardgen.pipeline.atomic_write import replacing
from cardgen.pipeline.output_folder import digest, open_output_folder, save_file

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and signals")
OURS = b"%PDF-1.7 /Creator (cardgen) "


def put(output, files, kind="pdf", leftovers=()):
    """Commit files as a whole build of one format would."""
    with open_output_folder(output, "game") as output_folder:
        for name, data in files.items():
            path = output_folder.stage(kind) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        output_folder.commit(output_folder.plan(lambda earlier, name: earlier == kind, leftovers))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".cardgen" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def state(folder):
    return sorted(path.name for path in (folder / ".cardgen").iterdir() if path.name != "lock")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def game(out):
    return out / "game"


def test_a_second_build_replaces_and_removes_only_its_own_format(out, game):
    put(out, {"a.pdf": b"1", "a-backs.pdf": b"1"})
    put(out, {"png/a/x.png": b"1", "png/b/y.png": b"1"}, "png")
    (game / "png/a/mine.png").write_bytes(b"mine")
    put(out, {"png/c/z.png": b"2"}, "png")
    put(out, {"a.pdf": b"2"})
    assert contents(game) == {"a.pdf": b"2", "png/a/mine.png": b"mine", "png/c/z.png": b"2"}
    assert not (game / "png/b").exists()
    assert state(game) == ["manifest.json"]


@pytest.mark.parametrize("built_before", [False, True])
def test_a_users_file_under_our_name_stops_the_whole_commit(out, game, built_before):
    if built_before:
        put(out, {"a.pdf": b"1"})
    game.mkdir(parents=True, exist_ok=True)
    (game / "rules.pdf").write_bytes(b"%PDF my own notes on cardgen")
    before = contents(game)
    with pytest.raises(CardgenError, match=r"rules\.pdf is not a file that cardgen wrote"):
        put(out, {"a.pdf": b"2", "rules.pdf": b"2"})
    assert contents(game) == before


def test_a_file_of_ours_that_the_user_edited_is_theirs(out, game):
    put(out, {"a.pdf": OURS, "a-changed.pdf": OURS})
    (game / "a-changed.pdf").write_bytes(OURS + b"notes")
    for _ in range(2):
        put(out, {"a.pdf": OURS}, leftovers=[("pdf", "a-changed.pdf")])
    with pytest.raises(CardgenError, match="has been changed since cardgen wrote it"):
        put(out, {"a.pdf": OURS, "a-changed.pdf": OURS})
    assert (game / "a-changed.pdf").read_bytes() == OURS + b"notes"


@pytest.mark.parametrize(
    "manifest",
    [None, b"", b"\xff\x00", b"[]", b"[" * 100_000, b'{"format": 9}', b'{"format": 1, "files": {"a.pdf": 3}}'],
    ids=range(7),
)
def test_without_a_manifest_our_files_are_known_by_their_metadata(out, game, manifest):
    put(out, {"a.pdf": OURS + b"1", "a-backs.pdf": OURS})
    (game / "my copy.pdf").write_bytes(OURS)
    (game / "a-only.pdf").write_bytes(b"mine")
    path = game / ".cardgen/manifest.json"
    path.unlink() if manifest is None else path.write_bytes(manifest)
    put(out, {"a.pdf": OURS + b"2"}, leftovers=[("pdf", "a-backs.pdf"), ("pdf", "a-only.pdf")])
    assert contents(game) == {"a.pdf": OURS + b"2", "my copy.pdf": OURS, "a-only.pdf": b"mine"}


@posix
def test_a_manifest_cannot_name_a_file_outside_the_folder(tmp_path, out, game):
    precious = tmp_path / "precious.pdf"
    precious.write_bytes(OURS)
    put(out, {"a.pdf": b"1"})
    (game / "way").symlink_to(tmp_path)
    (game / "link.pdf").symlink_to(precious)
    names = ["../../precious.pdf", str(precious), "way/precious.pdf", "link.pdf", "x/../../../precious.pdf", "\0", ""]
    files = {name: {"kind": "pdf", "sha256": [digest(precious)]} for name in [*names, "x" * 5000, "x/" * 5000 + "y"]}
    (game / ".cardgen/manifest.json").write_text(json.dumps({"format": 1, "files": files}))
    put(out, {"b.pdf": b"2"})
    assert precious.read_bytes() == OURS
    assert (game / "link.pdf").is_symlink()


@posix
@pytest.mark.parametrize("link", ["game", "game/.cardgen", "game/png", "game/png/a", "game/png/a/x.png"])
def test_nothing_is_written_through_a_link(tmp_path, out, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    (out / link).parent.mkdir(parents=True)
    (out / link).symlink_to(outside / "x.png" if link.endswith(".png") else outside)
    with pytest.raises(CardgenError):
        put(out, {"png/a/x.png": b"1"}, "png")
    assert not list(outside.iterdir())


@posix
@pytest.mark.parametrize("name", ["lock", "stage", "manifest.json"])
def test_links_among_our_own_notes_are_replaced_and_not_followed(tmp_path, out, game, name):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "file").write_bytes(b"mine")
    (game / ".cardgen").mkdir(parents=True)
    (game / ".cardgen" / name).symlink_to(outside if name == "stage" else outside / "file")
    put(out, {"a.pdf": b"1"})
    assert (contents(outside), contents(game)) == ({"file": b"mine"}, {"a.pdf": b"1"})


@posix
def test_the_output_folder_itself_may_be_a_link(tmp_path, out):
    (tmp_path / "disk").mkdir()
    out.symlink_to(tmp_path / "disk")
    put(out, {"png/a/x.png": b"1"}, "png")
    assert contents(tmp_path / "disk") == {"game/png/a/x.png": b"1"}


def test_a_failed_first_build_leaves_no_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), open_output_folder(tmp_path / "new/out", "game") as output_folder:
        (output_folder.stage("pdf") / "a.pdf").write_bytes(b"half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("renames", range(4))
def test_after_a_kill_at_any_rename_each_file_is_whole_and_the_next_build_tidies(out, game, renames):
    put(out, {"a.pdf": b"old", "b.pdf": b"old"})
    script = f"""
import os, pathlib
from tests.pipeline.test_output_folder import put
left, replace = iter(range({renames}, -1, -1)), pathlib.Path.replace
pathlib.Path.replace = lambda path, target: replace(path, target) if next(left) else os._exit(9)
put(pathlib.Path({str(out)!r}), {{"a.pdf": b"new", "b.pdf": b"new"}})
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2]).returncode == 9
    assert sorted(contents(game).values()) == [b"new"] * max(renames - 1, 0) + [b"old"] * min(3 - renames, 2)
    put(out, {"a.pdf": b"next"})
    assert (contents(game), state(game)) == ({"a.pdf": b"next"}, ["manifest.json"])


def test_a_second_build_waits_for_the_first(out, game):
    waiting = threading.Event()

    def second():
        with open_output_folder(out, "game", lambda *step: waiting.set()) as output_folder:
            (output_folder.stage("pdf") / "a.pdf").write_bytes(b"second")
            output_folder.commit(output_folder.plan(lambda kind, name: True))

    thread = threading.Thread(target=second)
    with open_output_folder(out, "game") as output_folder:
        (output_folder.stage("pdf") / "b.pdf").write_bytes(b"first")
        thread.start()
        assert waiting.wait(60)
        output_folder.commit(output_folder.plan(lambda kind, name: True))
        assert contents(game) == {"b.pdf": b"first"}
    thread.join()
    assert contents(game) == {"a.pdf": b"second"}


def test_a_file_that_a_viewer_holds_stops_the_commit_before_any_is_replaced(out, game, monkeypatch):
    put(out, {"a.pdf": b"old", "b.pdf": b"old"})
    real = Path.open

    def held(path, mode="r", *rest, **options):
        if path == game / "b.pdf" and "+" in mode:
            raise PermissionError(errno.EACCES, "The process cannot access the file")
        return real(path, mode, *rest, **options)

    monkeypatch.setattr(Path, "open", held)
    with pytest.raises(CardgenError, match=r"b\.pdf: it is open in another program"):
        put(out, {"a.pdf": b"new", "b.pdf": b"new"})
    assert contents(game) == {"a.pdf": b"old", "b.pdf": b"old"}


@pytest.mark.parametrize(("code", "words"), [(errno.ENOSPC, "the disk is full"), (errno.EROFS, "permission is denied")])
def test_a_disk_that_refuses_gets_a_plain_message(out, game, monkeypatch, code, words):
    save_file(out, "game", "a.html", b"old")

    def refuse(path, data):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "write_bytes", refuse)
    with pytest.raises(CardgenError, match=words):
        save_file(out, "game", "a.html", b"new")
    assert (contents(game), state(game)) == ({"a.html": b"old"}, ["manifest.json"])


def test_a_file_in_the_place_of_the_output_folder_gets_a_plain_message(out):
    out.write_bytes(b"mine")
    with pytest.raises(CardgenError, match="a file stands where a folder is needed"):
        put(out, {"a.pdf": b"1"})


def test_a_single_file_and_a_build_leave_each_other_alone(out, game):
    assert save_file(out, "game", "playtest.html", b"1") == game / "playtest.html"
    assert save_file(out, "", "calibrate.pdf", b"1") == out / "calibrate.pdf"
    put(out, {"a.pdf": b"1"})
    save_file(out, "game", "playtest.html", b"2")
    assert contents(out) == {"calibrate.pdf": b"1", "game/a.pdf": b"1", "game/playtest.html": b"2"}


def test_a_named_file_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "games [1].jsonl"
    (tmp_path / ".games [1].jsonl.77.cardgen-part").write_bytes(b"left by a kill")
    with replacing(path) as part:
        part.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as part:
        part.write_bytes(b"ha")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {path.name: b"old"}


@pytest.mark.parametrize("left", [b"", OURS[:5], OURS + b"who"])
def test_a_file_of_ours_that_was_cut_short_is_replaced(out, game, left):
    put(out, {"a.pdf": OURS + b"whole"})
    (game / "a.pdf").write_bytes(left)
    put(out, {"a.pdf": OURS + b"whole"})
    assert contents(game) == {"a.pdf": OURS + b"whole"}


def test_a_users_empty_file_is_not_taken_for_one_cut_short(out, game):
    put(out, {"a.pdf": OURS})
    (game / "b.pdf").touch()
    with pytest.raises(CardgenError, match="not a file that cardgen wrote"):
        put(out, {"b.pdf": OURS})


@posix
def test_an_output_folder_that_links_to_itself_is_refused(out):
    out.symlink_to(out)
    with pytest.raises(CardgenError, match="cannot write to"):
        put(out, {"a.pdf": OURS})
