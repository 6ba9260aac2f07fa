"""Undoing what a drawing program does to the Jinja that was typed into it."""

import html
import re
from urllib.parse import unquote

_TAG = r"</?(?:svg:)?(?:tspan|flowSpan|flowPara)\b[^<>]*>"
_TAGS = re.compile(_TAG)
_PARTED_BRACES = re.compile(rf"(\{{)((?:{_TAG}){{1,8}})([{{%])|([%}}])((?:{_TAG}){{1,8}})(\}})")
_JINJA = re.compile(r"\{\{[^{]{0,20000}?\}\}|\{%[^{]{0,20000}?%\}")
_LITERAL = re.compile(r""""[^"]*"|'[^']*'""")
_ENCODED_LINK = re.compile(r"""(href=["'])([^"'<>]*%7B%7B[^"'<>]*)""", re.IGNORECASE)
_OWN_LINKS = re.compile(r"""\s(?:sodipodi:absref|inkscape:export-filename)="[^"\n]*\"""")


def restore_jinja(source: str) -> str:
    """Inkscape writes `"` and `>` as entities, encodes links, and splits a text object wherever a line wrapped."""
    source = _OWN_LINKS.sub("", source)
    source = _ENCODED_LINK.sub(lambda link: link[1] + unquote(link[2]), source)
    source = _PARTED_BRACES.sub(lambda m: m[2] + m[1] + m[3] if m[1] else m[4] + m[6] + m[5], source)
    return _JINJA.sub(_restored, source)


def _restored(match: re.Match[str]) -> str:
    code = match[0]
    outside_strings = _LITERAL.sub("", code)
    if "&" not in outside_strings and not _TAGS.search(outside_strings):
        return code
    # The tags move behind the code, so that they stay balanced and no line changes its number.
    return html.unescape(_TAGS.sub("", code)) + "".join(_TAGS.findall(code))
