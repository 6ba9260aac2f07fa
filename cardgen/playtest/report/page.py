"""The report: one page that needs no other file and runs no script."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cardgen import limits
from cardgen.playtest import wording
from cardgen.playtest.comparison import Comparison
from cardgen.playtest.figures import CardFigures, Figures
from cardgen.playtest.report import charts
from cardgen.playtest.report.extremes import extremes
from cardgen.playtest.report.heat import heat_map
from cardgen.playtest.report.pictures import Pictures
from cardgen.playtest.report.samples import samples
from cardgen.playtest.verdicts import DEAD_SHARE, SWING, callouts, sways, uneven_seats
from cardgen.render.kit import Kit
from cardgen.rules.simulation import Simulator


class Version(NamedTuple):
    figures: Figures
    kit: Kit
    simulator: Simulator


def report_page(version: Version, comparison: Comparison | None, old_kit: Kit | None) -> str:
    figures, kit, simulator = version
    pictures, deck = Pictures(), figures.profile.deck
    cards = sorted(figures.cards, key=_rank)
    rows = _ends(cards, limits.REPORT_ROWS)
    page = _environment().get_template("page.jinja")
    return page.render(
        figures=figures,
        plan=figures.plan,
        comparison=comparison,
        uneven=uneven_seats(figures),
        callouts=callouts(figures),
        extremes=extremes(figures),
        rows=rows,
        swaying={found.card.id for found in rows if sways(found, figures)},
        heat=heat_map(figures, kit, pictures),
        samples=samples(figures, simulator),
        face=partial(pictures.card, kit, deck),
        old_face=partial(pictures.card, old_kit or kit, deck),
        scene=partial(pictures.scene, kit),
        pictures=pictures,
    )


def _rank(found: CardFigures) -> float:
    return -found.effect.value if found.effect and found.effect.trusted else 0


def _ends(cards: list[CardFigures], most: int) -> list[CardFigures]:
    return cards if len(cards) <= most else cards[: most // 2] + cards[-most // 2 :]


def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(
        say=wording, charts=charts, DEAD_SHARE=DEAD_SHARE, SWING=SWING, MOST_ROWS=limits.REPORT_ROWS
    )
    environment.filters.update(percent=lambda share: f"{100 * min(max(share, 0), 1):.1f}%", grouped="{:,}".format)
    return environment
