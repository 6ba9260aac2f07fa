"""The preview's snapshots of a game, without its server."""

import os
import shutil

import pytest

from cardgen import bundled
from cardgen.export.formats import Options
from cardgen.preview import reload
from cardgen.preview.json_views import game_json
from cardgen.preview.reload import FileWatcher
from cardgen.spec.find_game import locate
from tests.support.browser import PATIENCE
from tests.support.games import write_game
from tests.support.tiny_game import edit


class WatchedGame:
    """A game that is being followed, one snapshot at a time."""

    def __init__(self, folder, files=None, entry="", trust=False):
        self.folder = write_game(folder.resolve(), files or {})
        # Files that were only just written are read twice, in case they changed meanwhile.
        for path in self.folder.rglob("*"):
            os.utime(path, (1e9, 1e9))
        self._snapshots = reload.snapshots(locate(self.folder / entry), None, Options(), trust)
        self.next()

    def next(self):
        # A save that goes unnoticed fails its test.
        wait = FileWatcher.wait
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                FileWatcher,
                "wait",
                lambda watcher, seconds: wait(watcher, min(seconds, PATIENCE)) or seconds < PATIENCE or pytest.fail(),
            )
            self.snapshot = next(self._snapshots)
        self.json = game_json(self.snapshot)
        return self

    def save(self, files):
        write_game(self.folder, files)
        return self.next()

    def edit(self, name, old, new):
        edit(self.folder / name, old, new)
        return self.next()

    @property
    def stale_cards(self):
        return [card["id"] for deck in self.json["decks"] for card in deck["cards"] if card["sides"][0].get("stale")]

    @property
    def sides(self):
        return [card["sides"][0] for deck in self.json["decks"] for card in deck["cards"]]

    @property
    def fronts(self):
        return [side.get("front") for side in self.sides]

    @property
    def stale(self):
        return [side.get("stale") for side in self.sides]

    @property
    def codes(self):
        return [problem.get("code") for problem in self.json["problems"]]


def watched_example(name, folder, trust=False):
    return WatchedGame(shutil.copytree(bundled.examples()[name], folder / name), trust=trust)
