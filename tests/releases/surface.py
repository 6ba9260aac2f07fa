"""Lists the public surface, a fact a line: `python -m tests.releases.surface > tests/releases/VERSION/surface.txt`."""

import inspect
import json
import re
import tempfile
from contextlib import chdir
from pathlib import Path

import cardgen
from cardgen import bundled
from tests.support.cli import run

PACKAGE = Path(cardgen.__file__).parent


def commands():
    for command in re.findall(r"(?m)^  (\w+)  ", run("--help").out.partition("Commands:")[2]):
        options = run(command, "--help").out.partition("Options:")[2]
        for option in re.split(r"\n  (?=-)", options)[1:]:
            flags = re.match(r"(?:(-\w), )?(--[\w-]+)( \S)?", option)
            yield from (f"flag {command} {flag}{' VALUE' if flags[3] else ''}" for flag in flags.groups()[:2] if flag)
            if default := re.search(r"\[default: (.*?)\]", " ".join(option.split())):
                yield f"default {command} {flags[2]} {default[1]}"


def codes():
    return (f"code {' '.join(line.split()[:2])}" for line in run("explain").out.splitlines())


def fields(value, path):
    """The path and type of each value in a JSON document."""
    if isinstance(value, dict):
        for key, it in value.items():
            yield from fields(it, f"{path}.{'N' if key[0].isdigit() else key}")
    elif isinstance(value, list):
        yield from (field for it in value for field in fields(it, f"{path}[]"))
    elif value is not None:
        yield f"json {path} {'number' if type(value) in (int, float) else type(value).__name__}"


def json_fields():
    Path("bad.csv").write_text("name,count\nApple,two\n")
    Path("dead").mkdir()
    Path("dead/game.yaml").write_text(
        "decks: {d: {cards: [{name: A, left: a}]}}\nconnectors: {c: {kinds: [a], sides: [left]}}"
    )
    for name, arguments in [
        ("validate", ["validate", "bad.csv", "dead"]),
        ("failure", ["validate", "nowhere"]),
        ("games", ["list"]),
        ("list", ["list", "rayracers"]),
        ("score", ["score", "line", "kick-flip", "nollie"]),
    ]:
        yield from fields(run(*arguments, "--json").json, name)
    for game in bundled.games():
        flags = ["--games", 40, "--bots", "random", "--jobs", 1, "--record", "games.jsonl", "--against", game]
        yield from fields(run("playtest", game, *flags, "--json").json, f"playtest:{game}")
        yield from fields(list(map(json.loads, Path("games.jsonl").read_text().splitlines())), f"record:{game}")


def library():
    for name in cardgen.__all__:
        yield f"library {name}"
        if inspect.isfunction(function := getattr(cardgen, name)):
            for place, it in enumerate(inspect.signature(function).parameters.values()):
                yield f"library {name}({it.name}={it.default!r}){'' if it.kind is it.KEYWORD_ONLY else f' at {place}'}"


def game_files():
    schema = (PACKAGE / "spec/game.schema.json").read_text(encoding="utf-8")
    objects = []
    json.loads(schema, object_hook=lambda it: objects.append(it) or it)
    yield from (f"key {key}" for it in objects for key in it.get("properties", ()))
    yield from (f"template builtin:{name}" for name in bundled.templates())
    yield from (f"icon {file.stem}" for file in bundled.ICONS.iterdir())


def output_names():
    Path("one").mkdir()
    Path("one/f.svg").write_text('<svg><text x="9" y="9" font-size="4">A</text></svg>')
    Path("one/rules.md").write_text("Play.")
    Path("one/game.yaml").write_text(
        "rulebook: rules.md\ndecks: {d: {cards: [a], variants: [v], front: f.svg, back: f.svg}}\n"
        "boards: {b: {size: 90 x 90 mm, front: f.svg}}"
    )
    formats = "pdf,box,svg,png,gamecrafter,makeplayingcards,press,tts"
    run("build", "one", "-o", "out", "--to", formats, "--backs", "separate", "--dpi", 20)
    # The names of Tabletop Simulator's sheets hold a digest of their pixels.
    return (
        f"output {it.as_posix()}" for it in Path("out").rglob("*.*") if not re.search(r"tts/.*(jpg|png)", it.as_posix())
    )


def surface():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return {fact for part in (commands, codes, json_fields, library, game_files, output_names) for fact in part()}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
