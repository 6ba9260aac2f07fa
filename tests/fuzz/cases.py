"""One case of the fuzzer: a sound game with a few faults put in, run through the command line."""

import random
import shutil
from pathlib import Path

from cardgen import bundled
from tests.fuzz.mutations import mutate
from tests.support.cli import run

SEEDS = {Path(__file__).parent / "game": 16} | dict.fromkeys(bundled.games().values(), 1)
FORMATS = ["pdf", "pdf", "box", "svg", "png", "press", "tts", "gamecrafter"]
BUILD_SHARE = 0.04


def write_case(seed, folder):
    """Write the case's game, and answer the commands to run on it."""
    chance = random.Random(seed)
    shutil.copytree(chance.choices(list(SEEDS), list(SEEDS.values()))[0], folder)
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    weights = [4 if path.name in ("game.yaml", "card.svg") else 3 if path.suffix == ".csv" else 1 for path in files]
    for path in chance.choices(files, weights, k=chance.choice([1, 1, 2, 4])):
        path.write_bytes(mutate(path.read_bytes(), chance))
    commands = [["validate", folder, *["--json"] * chance.randrange(2)]]
    if chance.random() < BUILD_SHARE:
        commands.append(["build", folder, "--draft", "--dpi", 50, "--to", chance.choice(FORMATS), "-o", folder / "out"])
    if chance.random() < BUILD_SHARE:
        commands += [["list", folder], ["playtest", folder, "--games", 4, "--jobs", 1, "--json", "-o", folder / "out"]]
    return commands


def run_case(seed, folder):
    """The exit code of each command. An exception that would have been a traceback is raised."""
    return [run(*command).code for command in write_case(seed, folder)]
