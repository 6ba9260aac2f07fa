"""The library's three functions: `load`, `validate` and `build`. docs/library.md describes them."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import TypeAlias

from cardgen.model.game import Game
from cardgen.pipeline.options import BuildRequest, make_options, root_folder, unused_notes
from cardgen.pipeline.results import Build, GameError, Report
from cardgen.spec.find_game import locate
from cardgen.spec.game_yaml import ReadResult, read_game

PathName: TypeAlias = str | PathLike[str]


def load(game: PathName = ".", *, root: PathName | None = None) -> Game:
    """Read a game without judging it.

    `game` is a folder, a game.yaml, a table or a bundled game's name. Raises CardgenError if there is no such game,
    and its subclass GameError if a deck or board cannot be read.
    """
    return whole_game(read_game(locate(game), root_folder(root)))


def validate(game: PathName | Game = ".", *, root: PathName | None = None, trust: bool = False) -> Report:
    """Find every problem in a game's files. Raises CardgenError if there is no such game.

    With `trust`, a Python file of rules is run.
    """
    from cardgen.pipeline.validate import validate_game

    return validate_game(*_source_and_root(game, root), trust=trust, every_language=True).report()


def build(
    game: PathName | Game = ".",
    output: PathName = "output",
    *,
    to: str | Iterable[str] = "pdf",
    only: str | Iterable[str] = (),
    lang: str | None = None,
    paper: str | None = None,
    margin: str | None = None,
    bleed: str | None = None,
    backs: str | None = None,
    flip: str | None = None,
    back_offset: str | None = None,
    marks: str | None = None,
    pack: bool = False,
    low_ink: bool = False,
    dpi: int | None = None,
    draft: bool = False,
    changed: bool = False,
    printed: bool = False,
    stamp: bool = False,
    base_url: str | None = None,
    press_pages: str | None = None,
    profile: PathName | None = None,
    ink_limit: int | None = None,
    bulk_names: bool = False,
    root: PathName | None = None,
    trust: bool = False,
) -> Build:
    """Validate a game and, unless it has errors, write it under `output`.

    The options are those of `cardgen build`, written the same way: `paper="letter"`, `bleed="3mm"`. Raises
    CardgenError if the job cannot be done: a bad option, no such game, unwritable output.
    """
    from cardgen.pipeline.build import build_games

    given = {
        "paper": paper,
        "margin": margin,
        "bleed": bleed,
        "backs": backs,
        "flip": flip,
        "back_offset": back_offset,
        "marks": marks,
        "dpi": dpi,
        "base_url": base_url,
        "press_pages": press_pages,
        "profile": profile and fspath(profile),
        "ink_limit": ink_limit,
    }
    options = replace(make_options(_words(to), **given), pack=pack, low_ink=low_ink, draft=draft, bulk_names=bulk_names)
    source, folder = _source_and_root(game, root)
    request = BuildRequest(
        options=options,
        output=Path(output),
        root=folder,
        trust=trust,
        language=lang,
        only=_words(only),
        changed=changed,
        printed=printed,
        stamp=stamp,
    )
    (built,) = build_games([source], request)
    return replace(built, notes=(*unused_notes(request, given), *built.notes))


def whole_game(reading: ReadResult) -> Game:
    """The game, if every deck and board of it could be read. Raises GameError."""
    if reading.game is None or reading.game.damaged:
        raise GameError([found for found in reading.diagnostics if found.severity == "error"])
    return reading.game


def _source_and_root(game: PathName | Game, root: PathName | None) -> tuple[PathName, Path | None]:
    if isinstance(game, Game):
        return game.source, root_folder(root or game.root)
    return game, root_folder(root)


def _words(words: str | Iterable[str]) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(words)
