"""Puts what `tune` found into words and charts, and writes its page."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import NamedTuple

from cardgen.diagnostics import counted, listed
from cardgen.playtest import wording
from cardgen.playtest.aims import Figure
from cardgen.playtest.findings import callouts
from cardgen.playtest.report.face_images import FaceImages
from cardgen.playtest.report.page import page_environment
from cardgen.playtest.tuning.race import Tuning
from cardgen.playtest.tuning.trial import Trial
from cardgen.render.rendered import RenderedGame
from cardgen.spec.overrides import Override


class _Chart(NamedTuple):
    """One figure at each value of a target, on an axis from `bottom` to `top`."""

    change: Override
    points: Mapping[str, Figure]
    bottom: float
    top: float

    def place(self, value: float) -> float:
        return (value - self.bottom) / (self.top - self.bottom)


def tune_page(found: Tuning, changes: Sequence[Override], old: RenderedGame, new: RenderedGame) -> str:
    charts = [_chart(change, found.charts.get(change.target, {})) for change in changes]
    variables = {"found": found, "changes": changes, "old": old, "new": new, "pictures": FaceImages()}
    words = {"headline": headline(found), "remarks": remarks(found), "value_charts": list(filter(None, charts))}
    return page_environment().get_template("tune.jinja").render(variables | words)


def headline(found: Tuning) -> str:
    changes = counted(len(found.best), "change")
    if found.after is None:
        return f"Interrupted. The best so far, not confirmed, has {changes}" if found.best else "Interrupted"
    if found.after.met:
        return f"The aims are met with {changes}" if found.best else "The game meets its aims already"
    if not (found.best or found.after.miss):
        return "The saved game may meet the aims, but these games could not show it"
    nearest = f"The nearest has {changes}" if found.best else "None is clearly nearer than the saved game"
    return f"No version was shown to meet the aims. {nearest}"


def remarks(found: Tuning) -> list[str]:
    """What was tried, and what was not."""
    sentences = [f"Tried {counted(found.tried, 'other version')}, in about {counted(found.games, 'simulated game')}."]
    for version, reason in list(found.refused.items())[:1]:
        example = f"{listed(sorted(map(str, version)))}, since {reason}"
        sentences.append(f"{counted(len(found.refused), 'version')} did not pass the checks, like {example}.")
    if found.untried and (found.tried or not found.before or found.before.miss):
        sentences.append(
            f"The search is too large for its budget, which left {counted(found.untried, 'nearby version')} "
            "unsettled. Vary less, or raise --budget."
        )
    if found.after and any(aim.verdict == "close" for aim in found.after.aims):
        sentences.append("An aim that is close may be met: a larger --budget would narrow its interval.")
    if found.after:
        judged = {figure.card for figure in found.after.figures}
        if others := [callout for callout in callouts(found.after.results) if callout.card.key not in judged]:
            sentences.append(f"Cards that were not tuned stand out. {wording.list_callouts(others)}")
    return sentences


def _chart(change: Override, trials: Mapping[str, Trial]) -> _Chart | None:
    """Of the figure that this change brought nearest to its aim, compared with the saved value."""
    figures = {text: {each.label: each for each in trial.figures if each.estimate} for text, trial in trials.items()}
    old, new = figures.get(change.target.saved, {}), figures.get(change.text, {})
    gains = {
        label: max(0, old[label].miss) - new[label].miss / 100 - max(0, new[label].miss)
        for label in old
        if label in new
    }
    if not gains:
        return None
    label = max(gains, key=gains.__getitem__)
    points = {text: known[label] for text, known in figures.items() if label in known}
    ends = [end for point in points.values() if point.estimate for end in point.estimate.interval() or ()]
    ends += filter(isfinite, (new[label].low, new[label].high))
    margin = (max(ends) - min(ends)) / 12 or 1
    return _Chart(change, points, min(ends) - margin, max(ends) + margin)
