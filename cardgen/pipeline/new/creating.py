"""What `cardgen new` does."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from cardgen import bundled
from cardgen.diagnostics import CardgenError, listed
from cardgen.files import GameFiles, shown
from cardgen.model.game import Game
from cardgen.pipeline.checking import check_game
from cardgen.pipeline.new import game_file
from cardgen.pipeline.new.belongings import files_in, used_files, with_neighbors
from cardgen.pipeline.new.folder import Contents, make_folder, require_empty
from cardgen.pipeline.results import GameError, Report
from cardgen.render.default.source import default_face
from cardgen.spec.encoding import decode
from cardgen.spec.keys import SCHEMA
from cardgen.spec.locate import GAME_FILE, Source, locate
from cardgen.spec.report import Report as ReadingReport


@dataclass(frozen=True, slots=True)
class NewGame:
    """`files` are those written, by their place in the folder. `report` is what validating the new game found."""

    files: tuple[Path, ...]
    notes: tuple[str, ...]
    report: Report


def new_game(folder: Path, original: str | None = None, root: Path | None = None) -> NewGame:
    """Raises GameError if the original cannot be read, and CardgenError if the folder cannot be made."""
    folder = Path(os.path.realpath(folder))
    source = Source(bundled.STARTER / GAME_FILE) if original is None else locate(original)
    beside_table = folder == source.path.parent and source.path.name != GAME_FILE
    if not beside_table:
        require_empty(folder)
    checked = check_game(source, root)
    game = checked.game
    if game is None or game.damaged:
        raise GameError(checked.diagnostics)
    used = used_files(game, checked.files)
    notes = [*filter(None, [source.note]), *_shared(game, used, folder)]
    own = {} if beside_table else _own_files(game, used)
    contents = {**own, **_description(game, used, own, folder.name if original is None else None)}
    if game.source.name == GAME_FILE and (left := _left_behind(game, contents, folder)):
        notes.append(f"not copied, since the game does not use them: {listed(left, most=6)}")
    make_folder(folder, contents)
    return NewGame(tuple(sorted(contents)), tuple(notes), check_game(folder, root).report())


def _own_files(game: Game, used: Collection[Path]) -> Contents:
    icons = files_in(game.icons, game.folder) if game.icons else ()
    files = with_neighbors([*used, *icons], game.folder)
    return {name: file for name, file in files.items() if file != game.source or _is_table(game)}


def _description(game: Game, used: Collection[Path], own: Contents, name: str | None) -> Contents:
    """game.yaml, and the files of ours that it names."""
    added: dict[Path, Path | bytes] = {}
    if _is_table(game):
        text = game_file.for_table(game)
        added[Path(game_file.FRONT_FILE)] = default_face(
            game, game.decks[0], GameFiles(game.folder, game.root)
        ).source.encode()
    else:
        data = GameFiles(game.folder).read(game.source, None)
        taken = {place.parts[0].lower() for place in own}
        folder = next(it for n in count(1) if (it := "templates" + (f"-{n}" if n > 1 else "")) not in taken)
        ours = with_neighbors((path for path in used if not path.is_relative_to(game.folder)), bundled.TEMPLATES)
        added.update({folder / place: file for place, file in ours.items()})
        text = game_file.with_own_templates(decode(data, game.span.file, ReadingReport()), game, folder)
    text = game_file.renamed(text, name) if name else text
    if game_file.SCHEMA_MARK not in text or f"={SCHEMA.name}" in text:
        added[Path(SCHEMA.name)] = SCHEMA
    return {**added, Path(GAME_FILE): game_file.with_schema(text).encode()}


def _is_table(game: Game) -> bool:
    return game.span.line is None


def _shared(game: Game, used: Collection[Path], folder: Path) -> list[str]:
    """A note on the files that --root let the game use. Their paths lead to them only from the same parent."""
    homes = (game.folder, bundled.TEMPLATES)
    outside = sorted(shown(path) for path in used if not any(map(path.is_relative_to, homes)))
    if outside and folder.parent != game.folder.parent:
        message = f"the game uses {listed(outside, most=3)} from outside its folder, which the copy would not find"
        raise CardgenError(message, f"make the copy in {shown(game.folder.parent)}, beside the game")
    return [f"the copy shares {listed(outside, most=3)} with the original, and needs --root too"] if outside else []


def _left_behind(game: Game, contents: Contents, folder: Path) -> list[str]:
    copied = {place.parts[0] for place in contents} | {"output"}
    names = (entry.name for entry in game.folder.iterdir() if entry != folder)
    return sorted(name for name in names if name not in copied and not name.startswith("."))
