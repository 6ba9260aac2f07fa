"""Finds the engine for a game's `rules`. No other module imports an engine, and each is loaded only when named."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardgen.diagnostics import Fault, error, quoted, suggest
from cardgen.files import GameFiles
from cardgen.model.game import Game

if TYPE_CHECKING:
    from cardgen.rules.protocols import Engine

FAMILIES = ("chain", "tiles", "paths")
NAMES = ("rayracers", "line", *FAMILIES)


def engine_for(game: Game, files: GameFiles, trust: bool = False) -> Engine | None:
    """The engine that the game's `rules` names, if it names one. Raises Fault if there is no such engine.

    A Python file is looked for through `files`, and is run only with `trust`.
    """
    if game.rules is None:
        return None
    name = game.rules.text()
    if name.lower().endswith(".py"):
        from cardgen.games.python.engine import python_engine

        return python_engine(game, game.rules, files, trust)
    if name.lower() == "rayracers":
        from cardgen.games.rayracers.engine import RayRacersEngine

        return RayRacersEngine(game)
    if name.lower() == "line":
        from cardgen.games.line.engine import LineEngine

        return LineEngine(game)
    if name.lower() == "chain":
        from cardgen.games.families.chain import chain_engine

        return chain_engine(game)
    if name.lower() == "tiles":
        from cardgen.games.families.tiles import tiles_engine

        return tiles_engine(game)
    if name.lower() == "paths":
        from cardgen.games.families.paths import paths_engine

        return paths_engine(game)
    raise Fault(error("unknown-rules", f"there are no rules {quoted(name)}", suggest(name, NAMES), game.rules.span))
