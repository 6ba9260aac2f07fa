import io
import os
import re
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from cardgen.cli import console
from cardgen.cli.main import COMMANDS
from tests.support.cli import COMMAND, run, spawn
from tests.support.tiny_game import edit, tiny_game

posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes and terminals")


def test_help_imports_no_library_but_click():
    script = """
import sys
before = set(sys.modules)
from cardgen.cli.main import main
main(["--help"])
print(*set(sys.modules) - before, file=sys.stderr)
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names - {"colorama"} == {"cardgen", "click"}
    stages = {name for name in loaded if re.match(r"cardgen\.(pipeline|spec|render|export|model|games)", name)}
    assert stages == {"cardgen.model", "cardgen.model.card_and_paper_sizes"}  # The help names the papers.


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_listed_and_takes_the_shared_options(name):
    assert re.search(rf"^  {name}  ", run("-h").out, re.MULTILINE)
    result = run(name, "-h")
    assert result.code == 0
    assert all(flag in result.out for flag in (f"cardgen {name}", "--root", "--quiet", "--version"))


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_and_its_options_are_in_the_manual(name):
    docs = Path(__file__).parents[2] / "docs"
    assert f"cardgen {name}" in (docs / "commands.md").read_text(encoding="utf-8")
    manual = "".join(page.read_text(encoding="utf-8") for page in docs.glob("*.md"))
    flags = [flag for option in import_module(f"cardgen.cli.{name}").command.params for flag in option.opts]
    assert [flag for flag in flags if flag.startswith("--") and not re.search(rf"{flag}(?![\w-])", manual)] == []


def test_with_no_command_the_help_is_shown():
    assert run() == run("--help")


@pytest.mark.parametrize("arguments", [["--version"], ["build", "--version"]])
def test_version(arguments):
    result = run(*arguments)
    assert result.code == 0
    assert re.fullmatch(r"cardgen \d+\.\d+\.\d+\n", result.out)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["biuld"], 'did you mean "build"?'),
        (["build", "--papr", "a4"], "--paper"),
        (["build", "line", "--paper"], "requires an argument"),
        (["build", "line", "--paper", "a9000"], "--paper cannot be"),
        (["build", "line", "--to", "pfd"], 'did you mean "pdf"?'),
        (["validate", "lime"], 'did you mean "line"?'),
        (["validate", "line", "--root", "nowhere"], "is not a folder"),
    ],
)
def test_a_job_that_cannot_be_done_exits_with_2(arguments, words):
    result = run(*arguments)
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith("error: ") and words in result.err


@pytest.mark.parametrize("arguments", [["validate", "nowhere"], ["list", "--wrong"]])
def test_with_json_a_failure_is_json_too(arguments):
    result = run(*arguments, "--json")
    assert result.code == 2
    assert result.json["error"]["message"] in result.err


@pytest.fixture
def failing(monkeypatch):
    def fail_with(problem):
        def fail(*arguments):
            raise problem

        monkeypatch.setattr("cardgen.spec.game_yaml.read_game", fail)

    return fail_with


def test_an_unexpected_exception_is_a_short_message_unless_asked_for(failing, monkeypatch):
    failing(ZeroDivisionError("oops"))
    with pytest.raises(ZeroDivisionError):
        run("list", "line")
    monkeypatch.delenv("CARDGEN_DEBUG")
    result = run("list", "line")
    assert (result.code, len(result.err.splitlines())) == (2, 2)
    assert "ZeroDivisionError: oops" in result.err and "CARDGEN_DEBUG" in result.err


def test_ctrl_c_exits_with_130(failing):
    failing(KeyboardInterrupt())
    assert run("list", "line").code == 130


def test_python_is_never_loaded_from_a_game_in_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    traps = {f"{name}.py": "open('ran', 'w')" for name in ("yaml", "click", "jinja2", "typing", "json", "dataclasses")}
    game = tiny_game(tmp_path, traps)
    assert spawn("validate", cwd=game).code == 0
    assert not (game / "ran").exists()


@pytest.mark.parametrize("env", [{"LC_ALL": "C"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}])
def test_spaces_and_accents_work_in_a_c_locale(tmp_path, env):
    game = tiny_game(tmp_path / "mon jeu d'été", {"cards.csv": "name,rules\nCrème brûlée,Miam\n"})
    result = spawn("build", game, "-o", tmp_path / "à imprimer", env=env)
    assert result.code == 0, result
    assert (tmp_path / "à imprimer" / game.name / "main.pdf").is_file()
    assert "creme-brulee" in spawn("list", game, env=env).out
    (game / "cards.csv").rename(game / "pâtés.csv")
    edit(game / "game.yaml", "cards.csv", "pâtés.csv")
    assert "Crème brûlée" in spawn("list", game, env=env).out


@posix
def test_a_current_folder_that_is_gone_gets_a_plain_message(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    result = run("validate", "line")
    assert result.code == 2 and "has been removed" in result.err


@posix
@pytest.mark.parametrize(("arguments", "code"), [(["--help"], 0), (["explain"], 0), (["validate", "."], 1)])
def test_a_closed_pipe_changes_neither_the_exit_code_nor_stderr(tmp_path, arguments, code):
    (tmp_path / "game.yaml").write_text("decks: [")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (code, b"")


def on_a_terminal(*arguments, **env):
    screen, terminal = os.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=terminal, stderr=terminal, env=env):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    return shown.decode()


@posix
def test_color_and_progress_are_for_terminals(tmp_path):
    (tmp_path / "game.yaml").write_text("decks: [")
    color = re.compile(r"\x1b\[[\d;]*3\d[\d;]*m")
    shown = on_a_terminal("validate", tmp_path)
    assert color.search(shown) and "Reading" in shown
    assert re.search(r"Reading.*\n\x1b\[A\x1b\[2K[^\n]*game\.yaml", shown), "the bar is erased before the results"
    assert not color.search(on_a_terminal("validate", tmp_path, NO_COLOR="1"))
    assert "Reading" not in on_a_terminal("validate", tmp_path, "-q")
    piped = run("validate", tmp_path)
    assert "\x1b" not in piped.out and piped.err == ""


@pytest.mark.parametrize(
    ("words", "offered"),
    [("bu", "plain,build"), ("build --paper le", "plain,letter"), ("validate rayr", "plain,rayracers")],
)
def test_shell_completion(monkeypatch, capsys, words, offered):
    from cardgen.cli.main import main

    monkeypatch.setenv("_CARDGEN_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"cardgen {words}")
    monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
    with pytest.raises(SystemExit):
        main([])
    assert offered in capsys.readouterr().out.split()


def test_redirected_output_is_utf_8_on_windows(monkeypatch):
    streams = {name: io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\n") for name in ("stdout", "stderr")}
    with monkeypatch.context() as windows:
        windows.delenv("PYTHONIOENCODING", raising=False)
        windows.setattr(console, "sys", SimpleNamespace(platform="win32", **streams))
        console.Console().say("Café 火")
        console.Console().fail("火")
    assert [stream.buffer.getvalue().decode() for stream in streams.values()] == ["Café 火\n", "error: 火\n"]
