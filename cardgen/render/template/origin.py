"""Tells which cells a faulty text was made from, by running the template again with one cell marked."""

import html
import re
from collections.abc import Callable, Mapping
from typing import Any

from cardgen.diagnostics import Problem
from cardgen.render.problems import bare_letters, may_be_at_fault
from cardgen.render.template.runner import TemplateOutput
from cardgen.render.template.variables import Variables

_MARK = "\ue0f1"
_TAG = re.compile("<[^<>]*>")
_MOST_TRIED = 4


def source_cells(
    problem: Problem, variables: Mapping[str, Any], run: Callable[[Mapping[str, Any]], TemplateOutput]
) -> frozenset[str]:
    """The texts of the cells that went into the problem's text. Words that only equal a cell are the template's."""
    rows = {name: row for name in ("card", "variant") if isinstance(row := variables.get(name), Variables)}
    cells = [cell for row in rows.values() for cell in row.fields.values() if isinstance(cell, str)]
    if any(cell is problem.text for cell in cells):
        return frozenset([problem.text])
    suspects = sorted(dict.fromkeys(cell for cell in cells if may_be_at_fault(cell, problem)), key=len, reverse=True)
    for cell in suspects[:_MOST_TRIED]:
        marked = {
            name: Variables(
                name, {key: cell.rstrip() + _MARK if text == cell else text for key, text in row.fields.items()}
            )
            for name, row in rows.items()
        }
        if _is_marked(bare_letters(problem.text), bare_letters(cell), run({**variables, **marked})):
            return frozenset([cell])
    return frozenset()


def _is_marked(whole: str, cell: str, output: TemplateOutput) -> bool:
    """Whether a run gave the text `whole` with a mark in it."""
    svg = output.svg or ""
    texts = [call[0] for call in output.calls] + [call.fill for call in output.calls]
    texts += [problem.text for problem in output.problems]
    texts += [html.unescape(svg), html.unescape(_TAG.sub("", svg))] if _MARK in svg else []
    for text in (bare_letters(text) for text in texts if _MARK in text):
        start = text.replace(_MARK, "").find(whole)
        unmarked = 0
        for piece in text.split(_MARK)[:-1] if start >= 0 else ():
            unmarked += len(piece)
            if start + len(cell) <= unmarked <= start + len(whole):
                return True
    return False
