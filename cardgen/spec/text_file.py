"""Reads the text of a table, game.yaml or rulebook, and warns where its letters may be wrong."""

import codecs
import re

from cardgen.diagnostics import DiagnosticCollector, Fault, Span, error, quoted, warning
from cardgen.files import decode_text

_SAVE_AS_UTF8 = "save the file as UTF-8"
_RESAVE = f'{_SAVE_AS_UTF8} (in a spreadsheet, choose "CSV UTF-8", or keep it as XLSX)'
_GARBLED = re.compile("\ufffd|â€|(?<=[a-z])Ã[¡-¼]")
_LETTER = re.compile(r"[^\W\x00-\x7f]")
_SIGN = re.compile(r"[^\x00-\x7f]")
_WORD_END = re.compile(r'[ \t\n,;|"]')
_FENCE = re.compile(r"```\w* *(?=\n)")


def read_text(
    data: bytes, file: str, collector: DiagnosticCollector, encoding: str | None = None, example: str | None = None
) -> str:
    """A file's text, with `\\n` for every line end. Raises Fault if the bytes are not text.

    `encoding` is the one that game.yaml names. `example` shows, for hints, how it could name one for this file.
    """
    found = decode_text(data)
    if encoding:
        text = _tidy(_decode_as(data, encoding, file))
    elif found:
        text = _tidy(found.text)
    else:
        hint = f"{_RESAVE}, or name its encoding, such as cp1250, cp1251 or shift_jis, like {example}"
        message = "the file is neither Unicode nor Windows-1252"
        raise Fault(error("bad-encoding", message, hint if example else _SAVE_AS_UTF8, Span(file)))
    if (place := text.find("\0")) >= 0:
        message = "this line holds a NUL character, as no text file does"
        raise Fault(error("bad-encoding", message, f"remove it, and {_RESAVE}", _line_at(text, place, file)))
    if text.isascii():
        return text
    if encoding and found and found.is_unicode and not codecs.lookup(encoding).name.startswith("utf"):
        # Most likely the file was saved again as UTF-8, and the key stayed.
        word, at = _first_non_ascii_word(text, file)
        message = f"the file looks like Unicode, but game.yaml has it read as {encoding}, which gives {word}"
        collector.add(error("bad-encoding", message, "remove `encoding` from game.yaml", at))
        return text
    if not encoding and found and not found.is_unicode:
        word, at = _first_non_ascii_word(text, file)
        message = f"the file is not Unicode, so it is read as Windows-1252, which gives {word}"
        hint = f"if that is right, write {example}; if not, name its own encoding there, such as cp1250, or {_RESAVE}"
        collector.add(warning("assumed-encoding", message, hint if example else _SAVE_AS_UTF8, at))
    if odd := _GARBLED.search(text):
        message = f"{_text_around(odd)} looks like text that was once opened in the wrong encoding"
        at = _line_at(text, odd.start(), file)
        collector.add(warning("unclear-encoding", message, "retype it, or export the original again", at))
    return text


def without_fence(text: str) -> str:
    """The text inside a Markdown fence, in which a table or game.yaml comes when it is copied from a README."""
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("\n```"):
        return text[fence.end() :].rstrip().removesuffix("```")
    return text


def _decode_as(data: bytes, encoding: str, file: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as problem:
        before = _tidy(data[: problem.start].decode(encoding, "replace"))
        message = f"this line is not in {encoding}, the encoding that game.yaml names for the file"
        hint = f"correct or remove `encoding`, or {_RESAVE}"
        raise Fault(error("bad-encoding", message, hint, _line_at(before, len(before), file))) from None


def _tidy(text: str) -> str:
    # Joined files carry a byte order mark in the middle, and old tools end a file with Ctrl-Z.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _first_non_ascii_word(text: str, file: str) -> tuple[str, Span]:
    """The first word that is not ASCII, quoted, and its line. A letter says more than a dash or a curly quote does."""
    match = _LETTER.search(text) or _SIGN.search(text)
    place = match.start() if match else 0
    before, after = (_WORD_END.split(part) for part in (text[max(0, place - 20) : place], text[place : place + 20]))
    return quoted(before[-1] + after[0]), _line_at(text, place, file)


def _text_around(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 12) : match.start()].rpartition("\n")[2]
    return quoted(before + match.string[match.start() : match.end() + 12].partition("\n")[0])


def _line_at(text: str, place: int, file: str) -> Span:
    return Span(file, text.count("\n", 0, place) + 1)
