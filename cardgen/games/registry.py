"""Finds the code for a game's `rules`. No other module imports a game, and each is loaded only when named."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardgen.diagnostics import Fault, error, quoted, suggest
from cardgen.files import GameFiles
from cardgen.model.game import Game
from cardgen.model.quoted_cells import with_quotes_filled

if TYPE_CHECKING:
    from cardgen.rules.engine import LoadedRules

FAMILIES = ("chain", "tiles", "paths")
_WITH_ENGINES = ("rayracers", "line")
NAMES = (*_WITH_ENGINES, *FAMILIES)


def has_engine(game: Game) -> bool:
    """Whether the game's rules come with an Engine, and so can replay a rulebook's examples."""
    return game.rules is not None and game.rules.text().lower() in _WITH_ENGINES


def load_rules(game: Game, files: GameFiles, trust: bool = False) -> LoadedRules | None:
    """Read and check the rules that the game names, if it names any. Raises Fault if there are no such rules.

    A Python file is looked for through `files`, and is run only with `trust`.
    """
    if game.rules is None:
        return None
    rules, game = game.rules, with_quotes_filled(game)
    name = rules.text()
    if name.lower().endswith(".py"):
        from cardgen.games.python.load import load_python

        return load_python(game, rules, files, trust)
    if name.lower() == "rayracers":
        from cardgen.games.rayracers.engine import RayRacersEngine

        return RayRacersEngine(game).loaded()
    if name.lower() == "line":
        from cardgen.games.line.engine import LineEngine

        return LineEngine(game).loaded()
    if name.lower() == "chain":
        from cardgen.games.families.chain import load_chain

        return load_chain(game)
    if name.lower() == "tiles":
        from cardgen.games.families.tiles import load_tiles

        return load_tiles(game)
    if name.lower() == "paths":
        from cardgen.games.families.paths import load_paths

        return load_paths(game)
    raise Fault(error("unknown-rules", f"there are no rules {quoted(name)}", suggest(name, NAMES), rules.span))
