"""A build: check every game, export them all to their stages, and only then put the files in place."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike

from cardgen.diagnostics import CardgenError, quoted
from cardgen.export.press import Press
from cardgen.files import shown
from cardgen.model.game import Game
from cardgen.pipeline.checking import check_game, locate_all
from cardgen.pipeline.request import Request
from cardgen.pipeline.results import Build
from cardgen.pipeline.selection import choose
from cardgen.pipeline.staging import Stager, bleeds_for, unwritten
from cardgen.pipeline.store import open_store
from cardgen.progress import Progress, unwatched
from cardgen.spec.names import folded


def build_games(games: Sequence[str | PathLike[str]], request: Request, progress: Progress = unwatched) -> list[Build]:
    """Build all of the games, or none. Raises CardgenError if the job cannot be done."""
    options = request.options
    sources, bleeds = locate_all(games), bleeds_for(options)
    checks = [
        check_game(source, request.root, bleeds=bleeds, low_ink=options.low_ink, draft=options.draft, progress=progress)
        for source in sources
    ]
    _refuse_shared_folders(checked.game for checked in checks if checked.game)
    builds = [unwritten(checked, request) for checked in checks]
    if not all(build.ok for build in builds):
        return builds
    kits = [checked.kit for checked in checks if checked.kit]
    choices = choose(request.only, [kit.game for kit in kits])
    with ExitStack() as stack:
        # Locks are always taken in one order, so that two builds cannot wait for each other.
        slugs = sorted((kit.game.slug for kit in kits), key=folded)
        stores = {slug: stack.enter_context(open_store(request.output, slug, progress)) for slug in slugs}
        stager = Stager(request, Press(dpi=options.dpi), progress)
        staged = [
            stager.stage(checked, kit, chosen, stores[kit.game.slug])
            for checked, kit, chosen in zip(checks, kits, choices, strict=True)
        ]
        if all(each.build.ok for each in staged):
            return [each.commit() for each in staged]
    return [replace(build, diagnostics=each.build.diagnostics) for build, each in zip(builds, staged, strict=True)]


def _refuse_shared_folders(games: Iterable[Game]) -> None:
    by_folder: dict[str, Game] = {}
    for game in games:
        other = by_folder.setdefault(folded(game.slug), game)
        if other is not game:
            raise CardgenError(
                f"{shown(other.source)} and {shown(game.source)} would share the output folder {quoted(other.slug)}",
                "build them one at a time, each with its own -o, or rename one",
            )
