"""Exporting one checked game into its store's stage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from cardgen.diagnostics import Diagnostic
from cardgen.export.formats import FORMATS
from cardgen.export.job import Exported, Job
from cardgen.export.options import Options
from cardgen.export.press import Press
from cardgen.model.game import Game
from cardgen.pipeline.checking import Checked, sifted
from cardgen.pipeline.disk import writing_to
from cardgen.pipeline.record import RECORD_FILE, Record, record_bytes
from cardgen.pipeline.reprints import Copy, Reprints, plan_reprints
from cardgen.pipeline.request import Request
from cardgen.pipeline.results import Build, Output
from cardgen.pipeline.selection import Choice, narrowed
from cardgen.pipeline.stale import Scope
from cardgen.pipeline.store import Plan, Store
from cardgen.progress import Progress
from cardgen.render.kit import Bleeds, Kit
from cardgen.render.studio import draw_game
from cardgen.rules.engine import Engine


@dataclass(frozen=True, slots=True)
class Staged:
    """A game whose files are ready to go into place. With no `plan`, it has none."""

    build: Build
    store: Store
    plan: Plan | None = None
    record: Record | None = None

    def commit(self) -> Build:
        if self.plan is None:
            return self.build
        self.store.commit(self.plan)
        if self.record:
            self.store.keep(RECORD_FILE, record_bytes(self.record))
        return replace(self.build, files=tuple(self.store.folder / name for name in self.plan.staged))


@dataclass(frozen=True, slots=True)
class Stager:
    """What the games of one build share."""

    request: Request
    press: Press
    progress: Progress

    def stage(self, checked: Checked, whole: Kit, chosen: Sequence[Choice], store: Store) -> Staged:
        options = self.request.options
        build = unwritten(checked, self.request)
        kit = self._part(whole, chosen)
        if not kit.decks and not kit.boards:
            return Staged(replace(build, notes=(*build.notes, f"there is nothing of {build.name} to write")), store)
        # What a draft could not read is not known to be gone, so its earlier files stay.
        entire = not self.request.only and checked.ok
        copy = Copy(kit, bleeds_for(options), partial(self._redrawn, kit.game, checked.engine, chosen), entire)
        reprints = plan_reprints(store.recall(RECORD_FILE), copy, self.request, date.today())
        job = Job(
            kit=kit,
            options=options,
            press=self.press,
            stage=store.folder,
            folder=store.folder.absolute(),
            engine=checked.engine,
            whole=whole if self.request.only else None,
            changes=reprints.changes,
            progress=self.progress,
        )
        with writing_to(store.folder):
            exports = [FORMATS[to].exporter().export(replace(job, stage=store.stage(to))) for to in options.formats]
        scope = Scope(options.formats, kit, entire, self.request.changed)
        plan = store.plan(scope.supersedes, scope.suspects())
        return Staged(self._summed_up(build, checked, exports, reprints), store, plan, reprints.record)

    def _part(self, whole: Kit, chosen: Sequence[Choice]) -> Kit:
        return narrowed(whole, chosen) if self.request.only else whole

    def _redrawn(self, game: Game, engine: Engine | None, chosen: Sequence[Choice], bleeds: Bleeds) -> Kit:
        low_ink, draft = self.request.options.low_ink, self.request.options.draft
        drawing = draw_game(game, engine, bleeds=bleeds, low_ink=low_ink, draft=draft, progress=self.progress)
        return self._part(drawing.kit, chosen)

    def _summed_up(self, build: Build, checked: Checked, exports: Sequence[Exported], reprints: Reprints) -> Build:
        found = sifted((*checked.diagnostics, *(each for done in exports for each in done.diagnostics)), checked.game)
        notes = (*build.notes, *(note for done in exports for note in done.notes), *reprints.notes)
        written = (each for done in exports for each in done.written)
        return replace(
            build,
            diagnostics=_as_warnings(found) if self.request.options.draft else found,
            notes=tuple(dict.fromkeys(notes)),
            outputs=tuple(Output(build.folder / each.name, each.contents, each.sheets, each.how) for each in written),
            changes=reprints.lines,
        )


def bleeds_for(options: Options) -> Bleeds:
    """The most that any chosen format needs, so that one drawing serves them all."""
    needs = [FORMATS[name].exporter().bleeds(options) for name in options.formats]
    return Bleeds(*map(max, zip(*needs, strict=True)))


def unwritten(checked: Checked, request: Request) -> Build:
    """A game's build before anything is written. A draft's errors are warnings, if any of it could be drawn."""
    kit = checked.kit
    drawable = kit is not None and bool(kit.boards or any(drawn.designs for drawn in kit.decks))
    return Build(
        name=checked.name,
        diagnostics=_as_warnings(checked.diagnostics) if request.options.draft and drawable else checked.diagnostics,
        proved=checked.proved,
        notes=checked.notes,
        folder=request.output / checked.game.slug if checked.game else request.output,
    )


def _as_warnings(diagnostics: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(replace(found, severity="warning") for found in diagnostics)
