"""How a cell's text reads as a column name, a number, a list or a flag."""

import re
import unicodedata

_WHOLE = re.compile(r"\+?([0-9]{1,18})(?:[.,]0{1,2}|\.0{4,})?")
_FLAGS = {"yes": True, "true": True, "1": True, "x": True, "no": False, "false": False, "0": False, "": False}


def column_key(header: str) -> str:
    """The name by which templates and engines know a column: `Main Text` is `main_text`."""
    return "_".join(unicodedata.normalize("NFC", header).lower().split())


def parse_whole(text: str) -> int | None:
    """A whole number of zero or more, also as spreadsheets save it (`3.0`). `1,000` and `1.000` are ambiguous."""
    match = _WHOLE.fullmatch(text.strip())
    return int(match[1]) if match else None


def parse_list(text: str) -> tuple[str, ...]:
    return tuple(word for part in text.split(",") if (word := part.strip()))


def parse_flag(text: str) -> bool | None:
    """Yes or no; None if the text is not a flag."""
    return _FLAGS.get(text.strip().lower())
