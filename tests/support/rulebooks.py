"""A small game with a rulebook."""

import io

from PIL import Image

import cardgen
from tests.support.sheets import Built
from tests.support.tiny_game import GAME, tiny_game


def png(size=(300, 150), color=(200, 0, 200)):
    file = io.BytesIO()
    Image.new("RGB", size, color).save(file, "png")
    return file.getvalue()


def ruled_game(folder, rules, files=None):
    return tiny_game(folder / "tiny", {"game.yaml": GAME + "rulebook: rules.md\n", "rules.md": rules, **(files or {})})


def faults(folder, rules, files=None):
    return cardgen.validate(ruled_game(folder, rules, files)).diagnostics


def printed(folder, rules, *options, files=None):
    """The rules.pdf of a build."""
    return Built(ruled_game(folder, rules, files), *options)["rules"]
