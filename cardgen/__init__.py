"""cardgen checks a card game and writes it out for printing. These names are the library; all else is private."""

# Nothing is imported here, not even `typing`: under `python -m cardgen` this file runs while the current folder,
# which may be a stranger's game, is still on sys.path.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from cardgen.diagnostics import CardgenError, Diagnostic
    from cardgen.games.python.cards import RulesCard
    from cardgen.games.python.map import MapCell, MapPiece, MapPlace, MapRegion, RulesMap
    from cardgen.games.python.table import RulesTable
    from cardgen.model.game import Board, Deck, Game
    from cardgen.model.table import Card
    from cardgen.pipeline.api import build, load, validate
    from cardgen.pipeline.results import Build, GameError, Output, Report

__all__ = [
    "Board",
    "Build",
    "Card",
    "CardgenError",
    "Deck",
    "Diagnostic",
    "Game",
    "GameError",
    "MapCell",
    "MapPiece",
    "MapPlace",
    "MapRegion",
    "Output",
    "Report",
    "RulesCard",
    "RulesMap",
    "RulesTable",
    "build",
    "load",
    "validate",
]

_MODULES = ("cardgen.diagnostics", "cardgen.model.game", "cardgen.pipeline.results", "cardgen.pipeline.api")
_FOR_RULES = ("cardgen.games.python.table",)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module in () if name not in __all__ else _FOR_RULES if name.startswith(("Rules", "Map")) else _MODULES:
            if found := getattr(import_module(module), name, None):
                return found
        raise AttributeError(f"module 'cardgen' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
