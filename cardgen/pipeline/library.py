"""The library's three functions. docs/library.md describes them."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from cardgen.model.game import Game
from cardgen.pipeline.request import Request, make_options, root_folder, unused_notes
from cardgen.pipeline.results import Build, GameError, Report
from cardgen.spec.locate import locate
from cardgen.spec.reader import Reading, read_game

Place: TypeAlias = str | PathLike[str]


def load(game: Place = ".", *, root: Place | None = None) -> Game:
    """Read a game without judging it.

    `game` is a folder, a game.yaml, a table or a bundled game's name. Raises CardgenError if there is no such game,
    and its subclass GameError if a deck or board cannot be read.
    """
    return whole_game(read_game(locate(game), root_folder(root)))


def validate(game: Place | Game = ".", *, root: Place | None = None) -> Report:
    """Find every problem in a game's files. Raises CardgenError if there is no such game."""
    from cardgen.pipeline.checking import check_game

    return check_game(*_files_of(game, root)).report()


def build(
    game: Place | Game = ".",
    output: Place = "output",
    *,
    to: str | Iterable[str] = "pdf",
    only: str | Iterable[str] = (),
    paper: str | None = None,
    margin: str | None = None,
    bleed: str | None = None,
    backs: str | None = None,
    flip: str | None = None,
    back_offset: str | None = None,
    low_ink: bool = False,
    dpi: int | None = None,
    draft: bool = False,
    changed: bool = False,
    printed: bool = False,
    base_url: str | None = None,
    root: Place | None = None,
) -> Build:
    """Validate a game and, unless it has errors, write it under `output`.

    The options are those of `cardgen build`, written the same way: `paper="letter"`, `bleed="3mm"`. Raises
    CardgenError if the job cannot be done: a bad option, no such game, unwritable output.
    """
    from cardgen.pipeline.building import build_games

    given = {
        "paper": paper,
        "margin": margin,
        "bleed": bleed,
        "backs": backs,
        "flip": flip,
        "back_offset": back_offset,
        "dpi": dpi,
        "base_url": base_url,
    }
    options = replace(make_options(_words(to), **given), low_ink=low_ink, draft=draft)
    source, folder = _files_of(game, root)
    request = Request(
        options=options, output=Path(output), root=folder, only=_words(only), changed=changed, printed=printed
    )
    (built,) = build_games([source], request)
    return replace(built, notes=(*unused_notes(request, given), *built.notes))


def whole_game(reading: Reading) -> Game:
    """The game, if every deck and board of it could be read. Raises GameError."""
    if reading.game is None or reading.game.damaged:
        raise GameError([found for found in reading.diagnostics if found.severity == "error"])
    return reading.game


def _files_of(game: Place | Game, root: Place | None) -> tuple[Place, Path | None]:
    if isinstance(game, Game):
        return game.source, root_folder(root or game.root)
    return game, root_folder(root)


def _words(words: str | Iterable[str]) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(words)
