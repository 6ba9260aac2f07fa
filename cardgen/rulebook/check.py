"""Checks a game's rulebook."""

from pathlib import Path

from cardgen.diagnostics import Diagnostic
from cardgen.render.result import RenderedGame
from cardgen.rulebook.context import RulebookContext
from cardgen.rulebook.parse import read_rulebook
from cardgen.rules.protocols import Engine


def check_rulebook(rendered: RenderedGame, engine: Engine | None) -> tuple[tuple[Diagnostic, ...], frozenset[Path]]:
    """The rulebook's diagnostics, and the files that it reads. With no engine, `play` blocks are not checked."""
    if rendered.game.rulebook is None:
        return (), frozenset()
    context = RulebookContext(rendered, engine, rendered.game.rulebook)
    read_rulebook(context)
    return tuple(dict.fromkeys(context.diagnostics)), frozenset(context.files.seen)
