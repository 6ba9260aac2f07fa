"""The only module that names a game."""

from cardgen.diagnostics import Fault, error, quoted, suggest
from cardgen.model.game import Game
from cardgen.rules.engine import Engine

NAMES = ("rayracers", "line")


def engine_for(game: Game) -> Engine | None:
    """The engine that the game's `rules` names, if it names one. Raises Fault if there is no such engine."""
    if game.rules is None:
        return None
    name = game.rules.text()
    if name.lower() == "rayracers":
        from cardgen.games.rayracers.rules import RayRacers

        return RayRacers(game)
    if name.lower() == "line":
        from cardgen.games.line.rules import Line

        return Line(game)
    raise Fault(error("unknown-rules", f"there are no rules {quoted(name)}", suggest(name, NAMES), game.rules.span))
