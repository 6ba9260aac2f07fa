"""Lists the public surface, a fact a line: `python -m tests.releases.surface > tests/releases/VERSION/surface.txt`."""

import inspect
import json
import re
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import cardgen
from cardgen import bundled
from cardgen.codes.catalog import catalog
from tests.support.cli import run

PACKAGE = Path(cardgen.__file__).parent
STORED = Path(__file__).parent.absolute() / "1.1/games"
RULES = {"chain": "harbor", "tiles": "shapes", "paths": "thin-ice", "python": "market"}
TILES = """
decks: {d: {size: 30mm, cards: [{name: A, count: 2, n: a, e: a, s: a, w: a}, {name: B, n: a, e: a, s: a, w: a}]}}
connectors: {c: {kinds: [a, b], sides: [n, e, s, w], tile: square, prove: [distinct, {fill: 2 x 1}]}}
"""


def commands():
    for command in re.findall(r"(?m)^  (\w+)  ", run("--help").out.partition("Commands:")[2]):
        options = run(command, "--help").out.partition("Options:")[2]
        for option in re.split(r"\n  (?=-)", options)[1:]:
            flags = re.match(r"(?:(-\w), )?(--[\w-]+)( \S)?", option)
            yield from (f"flag {command} {flag}{' VALUE' if flags[3] else ''}" for flag in flags.groups()[:2] if flag)
            if default := re.search(r"\[default: (.*?)\]", " ".join(option.split())):
                yield f"default {command} {flags[2]} {default[1]}"


def codes():
    """Each code with its severity. The changelog gives the upgrade step for a warning that became an error."""
    yield from (f"code {' '.join(line.split()[:2])}" for line in run("explain").out.splitlines())
    yield from (f"code {name} warning" for name, code in catalog().items() if code.was_warning)


def fields(value, path):
    """The path and type of each value in a JSON document."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from fields(item, f"{path}.{'N' if key[0].isdigit() else key}")
    elif isinstance(value, list):
        yield from (field for item in value for field in fields(item, f"{path}[]"))
    elif value is not None:
        yield f"json {path} {'number' if type(value) in (int, float) else type(value).__name__}"


def json_fields():
    Path("bad.csv").write_text("name,count\nApple,two\n")
    Path("dead").mkdir()
    Path("dead/game.yaml").write_text(
        "decks: {d: {cards: [{name: A, left: a}]}}\nconnectors: {c: {kinds: [a], sides: [left]}}"
    )
    Path("set").mkdir()
    Path("set/game.yaml").write_text(TILES)
    for name, arguments in [
        ("validate", ["validate", "bad.csv", "dead"]),
        ("failure", ["validate", "nowhere"]),
        ("games", ["list"]),
        ("list", ["list", "rayracers"]),
        ("score", ["score", "line", "kick-flip", "nollie"]),
        ("prove", ["prove", "set"]),
        ("make-up", ["odds", "set"]),
        ("odds", ["odds", "set", "--hand", 2, "--want", "n = a"]),
    ]:
        yield from fields(run(*arguments, "--json").json, name)
    runs = {game: [game, "--games", 40, "--against", game] for game in bundled.games()}
    runs |= {rules: [STORED / game, "--games", 10] for rules, game in RULES.items()}
    for name, arguments in runs.items():
        flags = ["--bots", "random", "--jobs", 1, "--record", "games.jsonl", "--trust", "--json"]
        yield from fields(run("playtest", *arguments, *flags).json, f"playtest:{name}")
        yield from fields(list(map(json.loads, Path("games.jsonl").read_text().splitlines())), f"record:{name}")


def library():
    for name in cardgen.__all__:
        yield f"library {name}"
        if inspect.isfunction(function := getattr(cardgen, name)):
            for place, parameter in enumerate(inspect.signature(function).parameters.values()):
                position = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
                yield f"library {name}({parameter.name}={parameter.default!r}){position}"


def game_files():
    schema = (PACKAGE / "spec/game.schema.json").read_text(encoding="utf-8")
    objects = []
    json.loads(schema, object_hook=lambda found: objects.append(found) or found)
    yield from (f"key {key}" for found in objects for key in found.get("properties", ()))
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
    Path("two").mkdir()
    Path("two/game.yaml").write_text(
        "languages: [en, de]\ndecks: {d: {cards: [a], shape: circle, size: 30mm, front: f.svg, back: f.svg}}"
    )
    shutil.copy("one/f.svg", "two")
    flags = ["--pack", "--backs", "separate", "--press-pages", "separate", "--lang", "de", "--dpi", 20]
    run("build", "two", "-o", "out", "--to", "pdf,cut,press,vtt", *flags)
    # The names of Tabletop Simulator's sheets hold a digest of their pixels.
    paths = (path.as_posix() for path in Path("out").rglob("*.*"))
    return (f"output {path}" for path in paths if not re.search(r"tts/.*(jpg|png)", path))


def surface():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return {fact for part in (commands, codes, json_fields, library, game_files, output_names) for fact in part()}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
