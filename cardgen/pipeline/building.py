"""A build: check every game, export them all to their stages, and only then put the files in place."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date
from os import PathLike

from cardgen.diagnostics import CardgenError, Diagnostic, quoted
from cardgen.export.formats import FORMATS
from cardgen.export.job import Exported, Job
from cardgen.export.options import Options
from cardgen.export.press import Press
from cardgen.files import shown
from cardgen.model.game import Game
from cardgen.pipeline import record
from cardgen.pipeline.checking import Checked, check_game, locate_all, sifted
from cardgen.pipeline.disk import writing_to
from cardgen.pipeline.reprints import Copy, plan_reprints
from cardgen.pipeline.request import Request
from cardgen.pipeline.results import Build, Output, Progress, unwatched
from cardgen.pipeline.selection import Choice, choose, narrowed
from cardgen.pipeline.stale import Scope
from cardgen.pipeline.store import Plan, Store, open_store
from cardgen.render.kit import Bleeds, Kit
from cardgen.render.studio import draw_game
from cardgen.spec.names import folded


@dataclass(frozen=True, slots=True)
class _Staged:
    """A game whose files are ready to go into place."""

    build: Build
    store: Store
    plan: Plan
    record: record.Record | None

    def commit(self) -> Build:
        self.store.commit(self.plan)
        if self.record:
            self.store.keep(record.FILE, record.record_bytes(self.record))
        return replace(self.build, files=tuple(self.store.folder / name for name in self.plan.staged))


def build_games(games: Sequence[str | PathLike[str]], request: Request, progress: Progress = unwatched) -> list[Build]:
    """Build all of the games, or none. Raises CardgenError if the job cannot be done."""
    options = request.options
    bleeds = _bleeds(options)
    checks = [
        check_game(source, request.root, bleeds=bleeds, low_ink=options.low_ink, draft=options.draft, progress=progress)
        for source in locate_all(games)
    ]
    _refuse_shared_folders(checked.game for checked in checks if checked.game)
    builds = [_unwritten(checked, request) for checked in checks]
    kits = [checked.kit for checked in checks if checked.kit]
    if len(kits) < len(checks) or not all(build.ok for build in builds):
        return builds
    choices = choose(request.only, [kit.game for kit in kits])
    with ExitStack() as stack:
        # Locks are always taken in one order, so that two builds cannot wait for each other.
        names = sorted((build.folder.name for build in builds), key=str.casefold)
        stores = {name: stack.enter_context(open_store(request.output, name, progress)) for name in names}
        exporter = _Exporter(request, Press(dpi=options.dpi), progress)
        staged = [
            exporter.stage(build, checked, kit, chosen, stores[build.folder.name])
            for build, checked, kit, chosen in zip(builds, checks, kits, choices, strict=True)
        ]
        if all(each.build.ok for each in staged):
            return [each.commit() if each.build.outputs or each.plan.stale else each.build for each in staged]
    return [
        replace(each.build, outputs=(), changes=(), notes=was.notes) for each, was in zip(staged, builds, strict=True)
    ]


@dataclass(frozen=True, slots=True)
class _Exporter:
    request: Request
    press: Press
    progress: Progress

    def stage(self, build: Build, checked: Checked, whole: Kit, chosen: list[Choice], store: Store) -> _Staged:
        options, only = self.request.options, self.request.only
        kit = narrowed(whole, chosen) if only else whole
        if not (kit.decks or kit.boards):
            idle = replace(build, notes=(*build.notes, f"there is nothing of {build.name} to write"))
            return _Staged(idle, store, store.plan(lambda kind, name: False), None)
        # What a draft could not draw is not known to be gone, so its earlier files stay.
        entire = not only and checked.ok

        def standard() -> Kit:
            if _bleeds(options) == Bleeds():
                return kit
            again = draw_game(kit.game, checked.engine, low_ink=options.low_ink, draft=options.draft).kit
            return narrowed(again, chosen) if only else again

        reprints = plan_reprints(store.recall(record.FILE), Copy(kit, standard, entire), self.request, date.today())
        job = Job(
            kit=kit,
            options=options,
            press=self.press,
            stage=store.folder,
            folder=store.folder.absolute(),
            engine=checked.engine,
            whole=whole if only else None,
            changes=reprints.changes,
            progress=self.progress,
        )
        exports = [_export(name, replace(job, stage=store.stage(name))) for name in options.formats]
        found = sifted((*checked.diagnostics, *(each for done in exports for each in done.diagnostics)), kit.game)
        written = [each for done in exports for each in done.written]
        build = replace(
            build,
            diagnostics=_as_warnings(found) if options.draft and written else found,
            notes=tuple(dict.fromkeys((*build.notes, *(n for done in exports for n in done.notes), *reprints.notes))),
            outputs=tuple(Output(store.folder / each.name, each.contents, each.sheets, each.how) for each in written),
            changes=reprints.lines,
        )
        scope = Scope(options.formats, kit, entire)
        return _Staged(build, store, store.plan(scope.supersedes, scope.suspects()), reprints.record)


def _export(name: str, job: Job) -> Exported:
    with writing_to(job.folder):
        return FORMATS[name].exporter().export(job)


def _bleeds(options: Options) -> Bleeds:
    """The most that any chosen format needs, so that one drawing serves them all."""
    needs = [FORMATS[name].exporter().bleeds(options) for name in options.formats]
    return Bleeds(*map(max, zip(*needs, strict=True)))


def _refuse_shared_folders(games: Iterable[Game]) -> None:
    by_folder: dict[str, Game] = {}
    for game in games:
        other = by_folder.setdefault(folded(game.slug), game)
        if other is not game:
            raise CardgenError(
                f"{shown(other.source)} and {shown(game.source)} would share the output folder {quoted(other.slug)}",
                "build them one at a time, each with its own -o, or rename one",
            )


def _unwritten(checked: Checked, request: Request) -> Build:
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
