"""Finds the template line behind a call, an exception or a line of the SVG."""

import re
import sys
import traceback
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from jinja2 import Template

from cardgen.diagnostics import Span
from cardgen.files import shown

_TEMPLATE = "__jinja_template__"
_TRACE = re.compile("\ue0f0([^\ue0f0]*):(\\d+)\ue0f0")


class TemplateLine(NamedTuple):
    """A line of a template's compiled code. Few are ever asked for their line in the source."""

    template: Template
    code_line: int

    def span(self) -> Span:
        return Span(shown(Path(self.template.filename or "")), self.template.get_corresponding_lineno(self.code_line))


def current_line() -> TemplateLine | None:
    """The line of the template that is running, if one is."""
    frame: FrameType | None = sys._getframe(2)
    while frame and _TEMPLATE not in frame.f_globals:
        frame = frame.f_back
    return TemplateLine(frame.f_globals[_TEMPLATE], frame.f_lineno) if frame else None


def line_of_error(failure: BaseException) -> TemplateLine | None:
    """The innermost template line that an exception passed through."""
    for frame, line in reversed(list(traceback.walk_tb(failure.__traceback__))):
        if template := frame.f_globals.get(_TEMPLATE):
            return TemplateLine(template, line)
    return None


def trace_marker(file: str, line: int) -> str:
    """Text that says where the SVG after it was written, for `traced_lines` to read."""
    return f"\ue0f0{file}:{line}\ue0f0"


def traced_lines(svg: str, start: Span) -> list[Span]:
    """For each line of an SVG with trace markers in it, where its first words were written."""
    spans, at = [], start
    for line in svg.split("\n"):
        first, *rest = _TRACE.split(line)
        own = at if first.strip() else None
        for file, number, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            at = Span(file, int(number))
            own = own or (at if text.strip() else None)
        spans.append(own or at)
    return spans
