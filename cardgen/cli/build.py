"""`cardgen build`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import click
from click.exceptions import Exit

from cardgen.cli.console import Console, problem_count, table
from cardgen.cli.defaults import SETTINGS, with_saved
from cardgen.cli.shared_options import (
    completing,
    flip_option,
    games_argument,
    offset_option,
    output_option,
    paper_option,
)
from cardgen.diagnostics import counted
from cardgen.export.formats import FORMATS, PressPages
from cardgen.files import shown
from cardgen.model.card_and_paper_sizes import PAPERS, size_name
from cardgen.pipeline.options import BuildRequest, make_options, unused_notes, why_unused
from cardgen.pipeline.results import Build
from cardgen.sheets.printer import Backs, Marks


@click.command("build")
@games_argument
@output_option
@click.option(
    "--to",
    multiple=True,
    metavar="FORMAT",
    shell_complete=completing(lambda: FORMATS),
    help=f"{', '.join(FORMATS)}. May be repeated.  [default: pdf]",
)
@click.option(
    "--only",
    multiple=True,
    metavar="PART",
    help="Only this DECK, DECK/VARIANT, DECK/CARD, BOARD or PAGE, by name or id. May be repeated.",
)
@click.option("--lang", metavar="CODE", help="Build the edition in this language.  [default: the game's first]")
@paper_option
@click.option("--margin", metavar="LENGTH", help="The edge of the paper that stays blank.  [default: 5mm]")
@click.option(
    "--bleed", metavar="LENGTH", help="Art past each cut.  [default: 1.5mm on sheets, 0.125in on press, else 0]"
)
@click.option(
    "--backs",
    metavar="HOW",
    shell_complete=completing(lambda: get_args(Backs)),
    help="duplex, fold (beside the fronts), separate (in their own file) or none.  [default: duplex]",
)
@flip_option
@offset_option
@click.option(
    "--marks",
    metavar="KIND",
    shell_complete=completing(lambda: get_args(Marks)),
    help="crop, to cut by hand, or silhouette, for that cutting machine.  [default: crop]",
)
@click.option("--pack", is_flag=True, help="Put all decks on shared sheets, in packed/decks.pdf.")
@click.option("--low-ink", is_flag=True, help="Draw on white grounds, where the templates can.")
@click.option("--dpi", metavar="N", help="The resolution of pictures.  [default: 300]")
@click.option("--draft", is_flag=True, help="Write whatever can be drawn, in spite of errors.")
@click.option("--changed", is_flag=True, help="Also write just the cards that differ from the last printed version.")
@click.option("--printed", is_flag=True, help="Record this build as the last printed version.")
@click.option("--stamp", is_flag=True, help="Mark each card with the printing in which it last changed.")
@click.option("--base-url", metavar="URL", help="Where you will host the sheets of --to tts.")
@click.option(
    "--press-pages",
    metavar="ORDER",
    shell_complete=completing(lambda: get_args(PressPages)),
    help="front-back, back-front, or separate (backs in their own file), for --to press.  [default: front-back]",
)
@click.option("--profile", metavar="FILE", help="The shop's ICC profile, which makes --to press CMYK PDF/X-1a.")
@click.option("--ink-limit", metavar="PERCENT", help="The most ink on any spot.  [default: the profile's own]")
@click.option("--bulk-names", is_flag=True, help="Name the files of --to gamecrafter for its bulk upload.")
@click.pass_obj
def command(
    console: Console,
    /,
    games: tuple[str, ...],
    output: Path,
    to: tuple[str, ...],
    only: tuple[str, ...],
    lang: str | None,
    pack: bool,
    low_ink: bool,
    draft: bool,
    changed: bool,
    printed: bool,
    stamp: bool,
    bulk_names: bool,
    **given: str | None,
) -> None:
    """Check each GAME and, if none has errors, write their files under the output folder.

    GAME is a folder, a game.yaml, a table, or a bundled game's name. The default is the current folder.
    """
    typed = make_options(to, **given)
    printer = {name: given[name] for name in SETTINGS if not why_unused(name, typed)}
    options = make_options(to, **given | with_saved(console, **printer))
    options = replace(options, pack=pack, low_ink=low_ink, draft=draft, bulk_names=bulk_names)
    request = BuildRequest(
        options=options,
        output=output,
        root=console.root,
        trust=console.trust,
        language=lang,
        only=only,
        changed=changed,
        printed=printed,
        stamp=stamp,
    )
    console.notes(unused_notes(request, given))

    from cardgen.pipeline.build import build_games

    with console.progress() as progress:
        builds = build_games(games or (".",), request, progress)
    if not all(build.ok for build in builds):
        _show_errors(console, builds, draft)
        raise Exit(1)
    for number, build in enumerate(builds):
        if number:
            console.tell()
        _summarize(console, build, draft)
    if any(output.sheets for build in builds for output in build.outputs):
        paper = (size_name(options.paper, PAPERS) or str(options.paper)).capitalize()
        console.tell(f'\nPrint on {paper} paper at 100% ("Actual size"), never "Fit to page".')


def _show_errors(console: Console, builds: Sequence[Build], draft: bool) -> None:
    for build in builds:
        console.notes(build.notes)
        console.diagnostics(build.diagnostics)
        console.tell(f"{build.name}: {problem_count(build.diagnostics)}", bold=True)
    sequel = "Even a draft needs these errors fixed." if draft else "To print whatever can be drawn, add --draft."
    console.tell(f"Nothing was written. {sequel}")


def _summarize(console: Console, build: Build, draft: bool) -> None:
    console.diagnostics(build.diagnostics)
    if build.outputs:
        warnings = f", with {problem_count(build.diagnostics)}" if build.diagnostics else ""
        console.tell(
            f"{build.name}: wrote {'a draft to ' if draft else 'to '}{shown(build.folder)}{warnings}", bold=True
        )
        rows = [
            (
                output.path.relative_to(build.folder).as_posix() + ("/" if output.path.is_dir() else ""),
                output.contents,
                "" if output.sheets is None else counted(output.sheets, "sheet"),
                output.how,
            )
            for output in build.outputs
        ]
        console.tell(table(rows))
    if build.changes:
        console.tell("\n".join(("", *build.changes)))
    console.notes(build.notes)
