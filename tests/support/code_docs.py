"""Writes docs/diagnostics.md from the catalog: `python -m tests.support.code_docs`."""

import re
from pathlib import Path

from cardgen.codes.catalog import catalog

PAGE = Path(__file__).parents[2] / "docs" / "diagnostics.md"
_OPENING = """# Diagnostics

Every problem that cardgen reports has a code, which `cardgen explain CODE` describes as this page does. An error stops
a build, unless it is a `--draft`. A warning fails only `validate --strict`, unless its row says otherwise. To accept
one, list its code under `ignore` in `game.yaml`.

This page is made from `cardgen/codes/*.toml` by `python -m tests.support.code_docs`.
"""


def page():
    lines = [_OPENING]
    for severity in ("error", "warning"):
        lines += [f"## {severity.title()}s", "", "| Code | Meaning | Fix |", "|---|---|---|"]
        lines += [
            f"| `{code.name}` | **{_cell(code.summary)}** {_cell(_explanation(code))} | {_cell(code.fix)} |"
            for code in catalog().values()
            if code.severity == severity
        ]
        lines.append("")
    return "\n".join(lines)


def _explanation(code):
    return code.explanation + ("" if code.fails_strict else " It does not fail `--strict`.")


def _cell(text):
    """Outside backticks, Markdown would take `<text>` for HTML."""
    return re.sub(r"`[^`]*`|<", lambda match: "&lt;" if match[0] == "<" else match[0], text).replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
