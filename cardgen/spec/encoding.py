"""Bytes to text, for files as editors and spreadsheets save them."""

import codecs
import re

from cardgen.diagnostics import Fault, Span, error, quoted, warning
from cardgen.spec.report import Report

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_FENCE = re.compile(r"```\w* *(?=\n)")
_SAMPLE_BYTES = 100_000
_RESAVE = 'save the file as UTF-8 (in a spreadsheet, choose "CSV UTF-8", or keep it as XLSX)'
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5\xce-\xd1][\x80-\xbf]|[\xe2-\xe9][\x80-\xbf]{2}|\xf0\x9f[\x80-\xbf]{2}")
# Every byte decodes as something in an old code page, so only the look of the result can tell a wrong one.
_OTHER_SCRIPT = re.compile(
    r"[À-ÿ]{4}|(?<![A-Za-z])[À-ÿ]{3}(?![A-Za-z])|[ƒ‚][^\s\d][ƒ‚]|(?=.{0,3}[À-ÿ])[¡-ª¬-º¼-ÿ‚ƒ†‡ˆ‰‹ŠŒŽšœžŸ]{4}"
)
_GARBLED = re.compile("\ufffd|â€|(?<=[a-z])Ã[¡-¼]")
_OTHER_LATIN = re.compile(r"[a-z][ŽŠŸŒƒˆ‡‰‚„¹³£¥¿¯¾][a-z]|[a-z][ŽŠŸˆ]|[A-Z][ŽŸ][a-z]")


def decode(data: bytes, file: str, report: Report) -> str:
    """A table's or game.yaml's text. When it is copied from a chat or a README, it comes in a Markdown fence."""
    text = decode_text(data, file, report)
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("\n```"):
        return text[fence.end() :].rstrip().removesuffix("```")
    return text


def decode_text(data: bytes, file: str, report: Report) -> str:
    """The text, with `\\n` for every line end. Raises Fault if the encoding cannot be told."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as problem:
        if encoding or _UTF8_LETTER.search(data, 0, problem.start) or _mostly_utf8(data):
            line = data[: problem.start].decode(encoding or "utf-8", "replace").count("\n") + 1
            message = f"the file is {(encoding or 'utf-8').upper()}, but this line is damaged or in another encoding"
            raise Fault(error("bad-encoding", message, f"retype it, and {_RESAVE}", Span(file, line))) from None
        text = _windows_1252(data, file, report)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        message = "this line holds a NUL character, as no text file does"
        raise Fault(error("bad-encoding", message, f"remove it, and {_RESAVE}", Span(file, line)))
    if not text.isascii() and (odd := _GARBLED.search(text)):
        message = f"{_around(odd)} looks like text that was once opened in the wrong encoding"
        report.add(warning("unclear-encoding", message, "retype it, or export the original again", _line_of(odd, file)))
    # Joined files carry a byte order mark in the middle, and old tools end a file with Ctrl-Z.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _unmarked_utf16(data: bytes) -> str | None:
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) * 20 < len(data[:2000]) or min(even, odd) * 4 >= max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _mostly_utf8(data: bytes) -> bool:
    start = data[:_SAMPLE_BYTES]
    return len(_UTF8_LETTER.findall(start)) >= max(1, start.decode("utf-8", "replace").count("\ufffd"))


def _windows_1252(data: bytes, file: str, report: Report) -> str:
    text = data.decode("cp1252", "replace")
    if odd := re.search("\ufffd", text) or _OTHER_SCRIPT.search(text):
        message = f"the file is neither Unicode nor Windows-1252: it would read {_around(odd)}"
        raise Fault(error("bad-encoding", message, _RESAVE, _line_of(odd, file)))
    if odd := _OTHER_LATIN.search(text):
        message = f"the file is not UTF-8, and as Windows-1252 it reads {_around(odd)}"
        report.add(warning("unclear-encoding", message, _RESAVE, _line_of(odd, file)))
    elif first := re.search(r"[^\x00-\x7f]", text):
        report.note(f"not UTF-8, so read as Windows-1252: {_around(first)}", _line_of(first, file))
    return text


def _around(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 12) : match.start()].rpartition("\n")[2]
    return quoted(before + match.string[match.start() : match.end() + 12].partition("\n")[0])


def _line_of(match: re.Match[str], file: str) -> Span:
    return Span(file, match.string.count("\n", 0, match.start()) + 1)
