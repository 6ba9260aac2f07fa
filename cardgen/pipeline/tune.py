"""Runs `tune`: from a validated game to the changes that meet its aims, their report, and the edited files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cardgen import bundled
from cardgen.diagnostics import CardgenError, Fault
from cardgen.model.game import Game
from cardgen.pipeline.atomic_write import changed_meanwhile, write_changes
from cardgen.pipeline.output_folder import open_output_folder, save_file
from cardgen.pipeline.validate import Validation
from cardgen.pipeline.versions import validate_version
from cardgen.playtest.aims import check_aims
from cardgen.playtest.report.tune_page import tune_page
from cardgen.playtest.simulate import Plan, assign_bots
from cardgen.playtest.tuning.race import Tuning, VersionSearch
from cardgen.playtest.tuning.space import SAVED, Space, Version
from cardgen.processes import open_pool, usable_cores
from cardgen.progress import Progress
from cardgen.rules.simulator import Simulator
from cardgen.spec.aims import parse_aim
from cardgen.spec.editing.editor import GameEditor
from cardgen.spec.overrides import Override

_REPORT = "tune.html"


@dataclass(frozen=True, slots=True, kw_only=True)
class TuneRequest:
    """The options of `cardgen tune`."""

    vary: Sequence[str]
    aims: Sequence[str]
    budget: int
    players: int | None
    bots: Sequence[str]
    effort: float
    seed: int
    jobs: int | None
    write: bool
    output: Path
    trust: bool


class TuneResult(NamedTuple):
    """What a search found. Its `after` is None if Ctrl-C ended it before any version was confirmed."""

    tuning: Tuning
    changes: Sequence[Override]
    report: Path
    interrupted: bool


class Tuner:
    """Tunes one game, which has been drawn without errors. Whatever is wrong with the request raises CardgenError."""

    def __init__(self, saved: Validation, request: TuneRequest) -> None:
        assert saved.game and saved.rules
        self._game, self._request, self._drawn = saved.game, request, {SAVED: saved}
        game, profile = saved.game, saved.rules.simulator().profile
        if request.write and game.folder in (*bundled.games().values(), *bundled.examples().values()):
            raise CardgenError(f"{game.name} comes with cardgen", f"copy it first: cardgen new DIR --from {game.slug}")
        self._space, self._editor = Space(game, request.vary, saved.rules.defaults), GameEditor(game.source, game.root)
        self.aims = [parse_aim(text, game.decks) for text in request.aims] or game.aims
        self.aims = self.aims or [parse_aim(text, game.decks) for text in ("seats", "cards")]
        bots = assign_bots(request.bots, request.players, game.name, profile)
        self._plan = Plan(request.budget, bots, request.seed, profile.team)
        check_aims(self.aims, profile, self._plan)
        for target, values in self._space.values.items():
            if target.card is None:
                validate_version(game.source, [Override(target, values[-1])], game.root, request.trust, draw=False)
        tables = [self._editor.table(deck.name).path for deck in game.decks]
        sources = {game.source, *tables, *(path for path in saved.files if path.suffix.lower() == ".py")}
        self._sources = {path: path.read_bytes() for path in sources}

    def run(self, progress: Progress, on_best: Callable[[Version], object]) -> TuneResult:
        """Searches, and writes the report. Ctrl-C ends the search early. Raises Fault if the saved rules break."""
        request, found, interrupted = self._request, Tuning(), False
        with open_output_folder(request.output, self._game.slug, progress) as output:
            output.plan_single(_REPORT, b"a trial")
        try:
            with open_pool(request.jobs or usable_cores()) as pool:
                search = VersionSearch(
                    self._space, self.aims, self._load, self._plan, request.effort, pool, progress, found
                )
                search.run(on_best)
        except KeyboardInterrupt:
            if found.before is None:
                raise
            interrupted = True
        with suppress(Fault):
            self._load(found.best, draw=True)
        changes = self.in_order(found.best)
        old, new = (self._drawn[version].rendered for version in (SAVED, found.best))
        assert old
        page = tune_page(found, changes, old, new or old).encode(errors="replace")
        return TuneResult(found, changes, save_file(request.output, self._game.slug, _REPORT, page), interrupted)

    def in_order(self, version: Version) -> list[Override]:
        """Its changes, as their targets were named."""
        return sorted(version, key=lambda change: list(self._space.values).index(change.target))

    def write(self, changes: Sequence[Override]) -> list[str]:
        """Makes all the changes, or none if a table is edited elsewhere. Then it lists the cells to type."""
        editor, decks = self._editor, dict[str, dict[tuple[int, str], str]]()
        self._check_sources()
        for target, text in changes:
            if target.card:
                row = [card.id for card in editor.table(target.deck).cards].index(target.card.id)
                decks.setdefault(target.deck, {})[row, target.key] = text
        settings = [(target.name, text) for target, text in changes if target.card is None]
        if any(editor.table(deck).locked for deck in decks):
            return [
                f"{editor.table(deck).path.name}, {cell}"
                for deck, cells in decks.items()
                for cell in editor.cells_to_type(deck, cells)
            ] + [f"{self._game.source.name}, {name}: {text}" for name, text in settings]
        for deck, cells in decks.items():
            editor.set_cells(deck, cells)
        for name, text in settings:
            editor.set_value(name.split("."), text)
        write_changes(editor.changes())
        return []

    def _load(self, version: Version, draw: bool) -> tuple[Game, Simulator[Any]]:
        if (validation := self._drawn.get(version)) is None:
            self._check_sources()
            game = self._game
            validation = validate_version(game.source, self.in_order(version), game.root, self._request.trust, draw)
            self._drawn |= {version: validation} if draw else {}
        if problem := next((found for found in validation.diagnostics if found.severity == "error"), None):
            raise Fault(problem)
        assert validation.game and validation.rules
        return validation.game, validation.rules.simulator()

    def _check_sources(self) -> None:
        """Each version is read from the files, so after a save it would be a version of another game."""
        for path, data in self._sources.items():
            if not path.is_file() or path.read_bytes() != data:
                raise changed_meanwhile(path)
