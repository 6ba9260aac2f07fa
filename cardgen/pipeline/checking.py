"""Validation: read a game, prove its connectors and rules, and draw every face."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from cardgen.connectors.check import check_connectors
from cardgen.connectors.verdict import Verdict
from cardgen.diagnostics import Diagnostic, Fault, counted, has_errors
from cardgen.files import shown
from cardgen.games.registry import engine_for
from cardgen.model.game import Game
from cardgen.pipeline.results import Report
from cardgen.progress import Progress, unwatched
from cardgen.render.kit import Bleeds, Kit
from cardgen.rules.engine import Engine
from cardgen.spec.locate import Source, locate
from cardgen.spec.reader import read_game

if TYPE_CHECKING:
    from cardgen.render.sketchbook import Sketchbook


@dataclass(frozen=True, slots=True, kw_only=True)
class Checked(Report):
    """A report, with as much of the game as could be read and drawn. `files` are all that were looked for."""

    game: Game | None = None
    engine: Engine | None = None
    kit: Kit | None = None
    files: frozenset[Path] = frozenset()

    def report(self) -> Report:
        return Report(name=self.name, diagnostics=self.diagnostics, proved=self.proved, notes=self.notes)


def check_game(
    game: str | PathLike[str] | Source,
    root: Path | None = None,
    *,
    draw: bool = True,
    bleeds: Bleeds | None = None,
    low_ink: bool = False,
    draft: bool = False,
    progress: Progress = unwatched,
    sketchbook: "Sketchbook | None" = None,
) -> Checked:
    """Every problem of a game, root causes first. Raises CardgenError for no such game, or a newer format."""
    source = game if isinstance(game, Source) else locate(game)
    checked = _judged(_read(source, root))
    if draw:
        # An example of play on faulty cards would only repeat their faults.
        referee = None if has_errors(checked.diagnostics) else checked.engine
        checked = _drawn(checked, bleeds or Bleeds(), low_ink, draft, progress, sketchbook)
        checked = _proofread(checked, referee)
    return replace(checked, diagnostics=sifted(checked.diagnostics, checked.game))


def locate_all(games: Iterable[str | PathLike[str]]) -> list[Source]:
    """Each game once. All are found before any is read, so that a mistyped name costs no wait."""
    return list({source.path: source for source in map(locate, games)}.values())


def sifted(diagnostics: Iterable[Diagnostic], game: Game | None) -> tuple[Diagnostic, ...]:
    """Each problem once, errors first, without the warnings that the game ignores."""
    ignored = game.ignore if game else frozenset()
    kept = (found for found in dict.fromkeys(diagnostics) if found.severity == "error" or found.code not in ignored)
    # The sort is stable, so the earlier stages, whose faults cause the later ones, stay in front.
    return tuple(sorted(kept, key=lambda found: found.severity != "error"))


def _read(source: Source, root: Path | None) -> Checked:
    reading = read_game(source, root)
    return Checked(
        name=reading.game.name if reading.game else shown(source.path),
        game=reading.game,
        diagnostics=reading.diagnostics,
        notes=reading.notes,
        files=reading.files,
    )


def _judged(checked: Checked) -> Checked:
    game = checked.game
    if game is None:
        return checked
    checked = _with(checked, check_connectors(game))
    try:
        engine = engine_for(game)
    except Fault as fault:
        return _with(checked, Verdict((fault.diagnostic,)))
    return _with(replace(checked, engine=engine), engine.check()) if engine else checked


def _drawn(
    checked: Checked, bleeds: Bleeds, low_ink: bool, draft: bool, progress: Progress, sketchbook: "Sketchbook | None"
) -> Checked:
    if checked.game is None or (checked.game.rules is not None and checked.engine is None):
        # Templates draw from the engine's facts, so under unknown rules each would only raise a false alarm.
        return checked
    from cardgen.render.studio import draw_game

    drawing = draw_game(
        checked.game,
        checked.engine,
        bleeds=bleeds,
        low_ink=low_ink,
        draft=draft,
        progress=progress,
        sketchbook=sketchbook,
    )
    checked = replace(checked, kit=drawing.kit, files=checked.files.union(drawing.files))
    complete = not has_errors((*checked.diagnostics, *drawing.diagnostics))
    return _with(checked, Verdict(tuple(drawing.diagnostics), (_drew(drawing.kit),) if complete else ()))


def _proofread(checked: Checked, referee: Engine | None) -> Checked:
    if checked.kit is None or checked.kit.game.rulebook is None:
        return checked
    from cardgen.export.rulebook.book import check_rulebook

    diagnostics, files = check_rulebook(checked.kit, referee)
    return _with(replace(checked, files=checked.files | files), Verdict(diagnostics))


def _with(checked: Checked, verdict: Verdict) -> Checked:
    return replace(
        checked, diagnostics=checked.diagnostics + verdict.diagnostics, proved=checked.proved + verdict.proved
    )


def _drew(kit: Kit) -> str:
    designs = [design for drawn in kit.decks for design in drawn.designs]
    cards = counted(sum(drawn.count for drawn in kit.decks), "card")
    boards = f" and {counted(len(kit.boards), 'board')}" if kit.boards else ""
    return f"drew {cards} ({counted(len(designs), 'design')}){boards}"
