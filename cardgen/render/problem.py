"""A diagnostic found while drawing, before it is known which cell or template line it belongs to."""

from typing import NamedTuple

from cardgen.diagnostics import Diagnostic, Fault


class Problem(NamedTuple):
    """`text` is the value at fault, which may have come from a cell. `line` counts in the SVG that a template gave."""

    diagnostic: Diagnostic
    text: str = ""
    line: int | None = None
    character: str = ""
    """The one in `text` that is at fault, if one is."""
    lost: str = ""
    """The end of `text` that was left out, if any was."""

    @staticmethod
    def of_picture(fault: Fault, name: str) -> "Problem":
        """A fault within the picture's file stays there. Any other is the fault of whatever named it."""
        return Problem(fault.diagnostic, "" if fault.diagnostic.file else name)


class Refusal(Exception):
    """Carries a problem out of a drawing that cannot go on."""

    def __init__(self, diagnostic: Diagnostic, line: int | None = None) -> None:
        super().__init__(diagnostic)
        self.problem = Problem(diagnostic, line=line)
