"""The report's page."""

import json
from html import escape
from typing import NamedTuple

from cardgen.playtest.as_json import playtest_json
from cardgen.playtest.comparison import Comparison
from cardgen.playtest.figures import Figures
from cardgen.render.kit import Kit
from cardgen.rules.simulation import Simulator


class Version(NamedTuple):
    figures: Figures
    kit: Kit
    simulator: Simulator


def report_page(version: Version, comparison: Comparison | None, old_kit: Kit | None) -> str:
    figures = escape(json.dumps(playtest_json(version.figures, comparison), indent=1))
    return f'<!doctype html><meta charset="utf-8"><meta name="generator" content="cardgen"><pre>{figures}</pre>'
