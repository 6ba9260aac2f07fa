"""Checks a game's rulebook, and writes it."""

from pathlib import Path
from typing import TYPE_CHECKING

from cardgen.diagnostics import Diagnostic
from cardgen.export.rulebook.desk import Desk
from cardgen.export.rulebook.markdown import read_rulebook
from cardgen.render.kit import Kit
from cardgen.rules.engine import Engine

if TYPE_CHECKING:
    from cardgen.export.job import Job, Written


def check_rulebook(kit: Kit, engine: Engine | None) -> tuple[tuple[Diagnostic, ...], frozenset[Path]]:
    """Its faults, and the files that it reads. Without the game's engine, `play` blocks are not judged."""
    if kit.game.rulebook is None:
        return (), frozenset()
    desk = Desk(kit, engine, kit.game.rulebook)
    read_rulebook(desk)
    return tuple(dict.fromkeys(desk.diagnostics)), frozenset(desk.files.seen)


def write_rulebook(job: "Job", rulebook: Path) -> "Written":
    """What is at fault, as in a draft, leaves a labeled gap."""
    # Checking is a part of every validation, which should not wait for the PDF libraries to load.
    from cardgen.export.rulebook.pages import write_pages

    return write_pages(job, read_rulebook(Desk(job.kit, job.engine, rulebook)))
