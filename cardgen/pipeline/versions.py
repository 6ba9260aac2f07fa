"""Reads a game with some cells and settings changed, for `playtest --set` and `tune`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cardgen.diagnostics import CardgenError
from cardgen.model.game import Game
from cardgen.pipeline.check_claims import claims_result, decide_claims
from cardgen.pipeline.validate import Validation, validate_game
from cardgen.progress import no_progress
from cardgen.spec.find_game import Source
from cardgen.spec.overrides import Override, read_assignment


def read_overrides(assignments: Sequence[str], game: Game) -> list[Override]:
    """What `--set` asks for. A later one replaces an earlier one. Raises CardgenError."""
    read = [read_assignment(typed, game) for typed in assignments]
    return [*map(Override._make, {target: text for targets, text in read for target in targets}.items())]


def validate_version(
    source: Path, overrides: Iterable[Override], root: Path | None, trust: bool, draw: bool = True
) -> Validation:
    """All of `validate`, or all that needs no faces. Raises CardgenError for a setting that the rules do not have."""
    changed = Source(source, overrides=tuple(overrides))
    validation = validate_game(changed, root, trust=trust, draw=draw, every_language=draw)
    for found in validation.diagnostics:
        if found.code == "unknown-key":
            raise CardgenError(found.message, found.hint)
    if draw or not (validation.ok and validation.game):
        return validation
    claims = claims_result(decide_claims(validation.game, None, validation.diagnostics, no_progress))
    return replace(validation, diagnostics=validation.diagnostics + claims.diagnostics)
