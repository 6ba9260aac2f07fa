"""A build: validate every game, export them all to staging folders, and only then put the files in place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import CardgenError, Diagnostic, Span, error, listed, quoted, warning
from cardgen.export.formats import FORMATS, Options
from cardgen.export.job import Exported, Job
from cardgen.export.pieces import describe_faces, named_faces
from cardgen.files import shown
from cardgen.model.game import Board, Game
from cardgen.pdf.pictures import PictureStore
from cardgen.pdf.svg_converter import FAILURE_HINT, SvgConverter, origin_of
from cardgen.pipeline.atomic_write import writing_to
from cardgen.pipeline.only import Choice, choose, narrowed
from cardgen.pipeline.options import BuildRequest
from cardgen.pipeline.output_folder import BuildScope, CommitPlan, OutputFolder, open_output_folder
from cardgen.pipeline.print_record import RECORD_FILE, record_bytes
from cardgen.pipeline.reprints import CurrentPrint, Reprints, find_revisions, plan_reprints
from cardgen.pipeline.results import Build, Output
from cardgen.pipeline.validate import Validation, filter_diagnostics, locate_all, validate_game
from cardgen.progress import Progress, no_progress
from cardgen.render.face import Art, arts_of
from cardgen.render.render_game import render_game
from cardgen.render.rendered import Bleeds, RenderedGame, Revisions
from cardgen.render.stamp import stamped
from cardgen.spec.file_names import fold_name

_LARGE_PDF_BYTES = 100 * limits.MEGABYTE
_ADVICE_FILE, _MOST_ADVICE = "advice.txt", 200
"""The advice that earlier builds into a folder gave, a line for each."""


def build_games(
    games: Sequence[str | PathLike[str]], request: BuildRequest, progress: Progress = no_progress
) -> list[Build]:
    """Build all of the games, or none. Raises CardgenError if the job cannot be done."""
    options = request.options
    sources, bleeds = locate_all(games), _bleeds_for(options)
    validations = [
        validate_game(
            source,
            request.root,
            trust=request.trust,
            bleeds=bleeds,
            low_ink=options.low_ink,
            draft=options.draft,
            progress=progress,
            language=request.language,
        )
        for source in sources
    ]
    _refuse_shared_folders(game for validation in validations if (game := _edition_of(validation)))
    builds = [_build_before_writing(validation, request) for validation in validations]
    if not all(build.ok for build in builds):
        return builds
    rendered_games = [validation.rendered for validation in validations if validation.rendered]
    choices = choose(request.only, [rendered.game for rendered in rendered_games])
    with ExitStack() as stack:
        # Locks are always taken in one order, so that two builds cannot wait for each other.
        slugs = sorted((rendered.game.slug for rendered in rendered_games), key=fold_name)
        output_folders = {
            slug: stack.enter_context(open_output_folder(request.output, slug, progress)) for slug in slugs
        }
        exporter = _GameExporter(request, progress)
        staged = [
            exporter.stage(validation, rendered, chosen, output_folders[rendered.game.slug])
            for validation, rendered, chosen in zip(validations, rendered_games, choices, strict=True)
        ]
        if all(each.build.ok for each in staged):
            return [each.commit() for each in staged]
    return [replace(build, diagnostics=each.build.diagnostics) for build, each in zip(builds, staged, strict=True)]


class _StagedExport(NamedTuple):
    """A game whose files are ready to go into place. With no `plan`, there was nothing to write."""

    build: Build
    output_folder: OutputFolder
    plan: CommitPlan | None = None
    state: Mapping[str, bytes] = {}
    """The files in `.cardgen/` that later builds will read."""

    def commit(self) -> Build:
        if self.plan is None:
            return self.build
        self.output_folder.commit(self.plan)
        for name, data in self.state.items():
            self.output_folder.write_state(name, data)
        return replace(self.build, files=tuple(self.output_folder.folder / name for name in self.plan.staged))


class _GameExporter(NamedTuple):
    """Exports each validated game of one build, in every chosen format, to its staging folder."""

    request: BuildRequest
    progress: Progress

    def stage(
        self, validation: Validation, whole: RenderedGame, chosen: Sequence[Choice], output_folder: OutputFolder
    ) -> _StagedExport:
        options = self.request.options
        build = _build_before_writing(validation, self.request)
        rendered = self._chosen_part(whole, chosen)
        if not rendered.decks and not rendered.boards_and_pages:
            return _StagedExport(
                replace(build, notes=(*build.notes, f"there is nothing of {build.name} to write")), output_folder
            )
        # What a draft could not read is not known to be gone, so its earlier files stay.
        entire = not self.request.only and validation.ok
        stored, drawings = output_folder.read_state(RECORD_FILE), _Drawings(validation, whole, self)
        is_numbered = self.request.stamp or self.request.printed or whole.shows_revisions
        revisions = find_revisions(stored, drawings.whole, options) if is_numbered else {}
        current = drawings.part(chosen) if self.request.only else drawings.whole(options.low_ink)
        whole, mark_problems = drawings.marked(revisions)
        rendered = self._chosen_part(whole, chosen)
        reprints = plan_reprints(stored, current, rendered, revisions, self.request, date.today())
        pictures = PictureStore(output_folder.state_folder("pictures"), self.progress)
        converter = SvgConverter(options.dpi, pictures, limits.DRAFT_FAILURES if options.draft else 1)
        job = Job(
            rendered=rendered,
            options=options,
            converter=converter,
            stage=output_folder.folder,
            folder=output_folder.folder.absolute(),
            engine=validation.engine,
            whole=whole if self.request.only else None,
            changes=reprints.changes,
            progress=self.progress,
        )
        with writing_to(output_folder.folder):
            stages = tuple(map(output_folder.stage, options.formats))
            exports = [
                FORMATS[to].exporter().export(replace(job, stage=stages[index], staged=stages[:index]))
                for index, to in enumerate(options.formats)
            ]
        if validation.ok:
            pictures.keep_only(raster for art in arts_of(whole.faces()) for raster, _ in art.rasters)
        scope = BuildScope(options, rendered, entire, job.some_decks_left_out, self.request.changed)
        plan = output_folder.plan(scope.supersedes, scope.leftovers())
        found = (
            *mark_problems,
            *_failed_art(rendered, converter.failures),
            *_large_pdfs(plan.staged, output_folder.folder),
        )
        given = (output_folder.read_state(_ADVICE_FILE) or b"").decode(errors="replace").splitlines()
        advice = [note for done in exports for note in done.advice if note not in given]
        exports.append(Exported(diagnostics=found, notes=tuple(advice)))
        state = {_ADVICE_FILE: "\n".join([*given[-_MOST_ADVICE:], *advice]).encode()} if advice else {}
        if reprints.record:
            state[RECORD_FILE] = record_bytes(reprints.record)
        build = self._with_exports(build, validation, exports, reprints)
        if replaced := [name for name in plan.replaced if self.request.only and "-only" in name]:
            note = f"this replaces {listed(replaced, most=3)} from an earlier --only; to keep both, give --only twice"
            build = replace(build, notes=(*build.notes, note))
        return _StagedExport(build, output_folder, plan, state)

    def _chosen_part(self, whole: RenderedGame, chosen: Sequence[Choice]) -> RenderedGame:
        return narrowed(whole, chosen) if self.request.only else whole

    def _with_exports(
        self, build: Build, validation: Validation, exports: Sequence[Exported], reprints: Reprints
    ) -> Build:
        found = filter_diagnostics(
            (*validation.diagnostics, *(each for done in exports for each in done.diagnostics)), validation.game
        )
        notes = (*build.notes, *(note for done in exports for note in done.notes), *reprints.notes)
        written = (each for done in exports for each in done.written)
        return replace(
            build,
            diagnostics=_as_warnings(found) if self.request.options.draft else found,
            notes=tuple(dict.fromkeys(notes)),
            outputs=tuple(Output(build.folder / each.name, each.contents, each.sheets, each.how) for each in written),
            changes=reprints.lines,
        )


class _Drawings:
    """Draws a validated game again: as an earlier build did, to compare with that, or with its revisions."""

    def __init__(self, validation: Validation, rendered: RenderedGame, exporter: _GameExporter) -> None:
        self._validation, self._rendered, self._request = validation, rendered, exporter.request
        options = exporter.request.options
        self._bleeds, self._low_ink = _bleeds_for(options), options.low_ink
        self._render = partial(
            render_game, rendered.game, validation.engine, draft=options.draft, progress=exporter.progress
        )
        self.whole = cache(self._whole)

    def _whole(self, low_ink: bool) -> CurrentPrint:
        def redraw(bleeds: Bleeds) -> RenderedGame:
            return self._render(bleeds=bleeds, low_ink=low_ink).rendered

        rendered = self._rendered if low_ink == self._low_ink else redraw(self._bleeds)
        return CurrentPrint(rendered, self._bleeds, redraw, self._validation.ok, self._validation.engine)

    def part(self, chosen: Sequence[Choice]) -> CurrentPrint:
        def redraw(bleeds: Bleeds) -> RenderedGame:
            return narrowed(self.whole(self._low_ink).with_bleeds(bleeds), chosen)

        return CurrentPrint(redraw(self._bleeds), self._bleeds, redraw, False, self._validation.engine)

    def marked(self, revisions: Revisions) -> tuple[RenderedGame, tuple[Diagnostic, ...]]:
        """The game as it is printed, and its problems: a higher number may not fit where a 1 did."""
        rendered, problems = self._rendered, tuple[Diagnostic, ...]()
        if rendered.shows_revisions and set(revisions.values()) - {1}:
            rendered, problems, _ = self._render(bleeds=self._bleeds, low_ink=self._low_ink, revisions=revisions)
        return stamped(rendered, revisions) if self._request.stamp else rendered, problems


def _bleeds_for(options: Options) -> Bleeds:
    """The most bleed that any chosen format needs, so that one rendering serves them all."""
    needs = [FORMATS[name].exporter().bleeds(options) for name in options.formats]
    return Bleeds(*map(max, zip(*needs, strict=True)))


def _build_before_writing(validation: Validation, request: BuildRequest) -> Build:
    """A game's build before anything is written. A draft's errors are warnings, if any of it could be drawn."""
    rendered = validation.rendered
    drawable = rendered is not None and bool(rendered.boards or any(drawn.designs for drawn in rendered.decks))
    game = _edition_of(validation)
    # Rules in Python draw nothing, so a build lacks nothing without --trust.
    refusal = validation.rules and validation.rules.refusal
    return Build(
        name=game.name if game else validation.name,
        diagnostics=_as_warnings(validation.diagnostics)
        if request.options.draft and drawable
        else validation.diagnostics,
        proved=validation.proved,
        notes=tuple(note for note in validation.notes if not refusal or note != refusal.message),
        folder=request.output / game.slug if game else request.output,
    )


def _edition_of(validation: Validation) -> Game | None:
    return validation.rendered.game if validation.rendered else validation.game


def _as_warnings(diagnostics: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(replace(found, severity="warning") for found in diagnostics)


def _refuse_shared_folders(games: Iterable[Game]) -> None:
    by_folder: dict[str, Game] = {}
    for game in games:
        other = by_folder.setdefault(fold_name(game.slug), game)
        if other is not game:
            raise CardgenError(
                f"{shown(other.source)} and {shown(game.source)} would share the output folder {quoted(other.slug)}",
                "build them one at a time, each with its own -o, or rename one",
            )


def _failed_art(rendered: RenderedGame, failures: Mapping[Art, str]) -> Iterator[Diagnostic]:
    """An error at the first card of each side of a deck, and at each board, that a piece of failed art is on."""
    for art, why in failures.items():
        said = f"art{origin_of([art])} {why}, and is left out"
        for side in named_faces(rendered):
            if faces := [named for named in side if art in arts_of([named.face])]:
                _, piece, _, card = faces[0]
                at = Span(shown(piece.front.path)) if isinstance(piece, Board) else card.span if card else None
                found = error("art-failed", f"on {describe_faces(faces)}, the {said}", FAILURE_HINT, at)
                yield replace(found, deck=piece.name, card=card.id) if card else found
        if art not in arts_of(named.face for side in named_faces(rendered) for named in side):
            yield error("art-failed", f"a picture: its {said}", FAILURE_HINT, rendered.game.span)


def _large_pdfs(staged: Mapping[str, Path], folder: Path) -> Iterator[Diagnostic]:
    for name, path in staged.items():
        if name.endswith(".pdf") and (size := path.stat().st_size) > _LARGE_PDF_BYTES:
            message = f"it is {size / limits.MEGABYTE:,.0f} MB, and many copy shops refuse a file of over 100 MB"
            hint = "--dpi 150 stores pictures at 300 dpi at most; or save art as JPEG, or build it in parts with --only"
            yield warning("large-pdf", message, hint, Span(shown(folder / name)))
