"""Finds the rows and values of a YAML or JSON file in its text, and writes new ones in the manner of the old."""

import json
import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import yaml

from cardgen.diagnostics import CardgenError, Span
from cardgen.model.table import column_key, parse_list
from cardgen.spec.editing.csv_rows import ColumnPlace
from cardgen.spec.editing.source_text import Splice

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_YAML_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_REST_OF_LINE = re.compile(r"[^\r\n]*(?P<ending>\r\n|\r|\n|)")
_COLON, _COMMA = re.compile(r"\s*:"), re.compile(r"\s*,\s*")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_JSON_ONLY = re.compile(r"(?<=\\u)[dD]|[\x00-\x09\x0b\x0c\x0e-\x1f]")
_JSON_WORD = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|true|false")


class _Located(NamedTuple):
    """Where a value or an entry stands in the text.

    `style` is a scalar's quote or block sign, or blank; `[` or `{`; and `-` or `:` for a list or a mapping in lines.
    """

    start: int
    end: int
    style: str
    parts: "tuple[_Located, ...]" = ()
    """A list's items, a mapping's entries, or an entry's key and value."""
    text: str = ""


class TreeRows:
    """Makes the splices that change values, and rows, each of which is named by its span. Raises CardgenError."""

    def __init__(self, text: str, is_json: bool) -> None:
        self._text, self._is_json = text, is_json
        if is_json:  # It is YAML, but for some characters in its strings, whose places are all that matters here.
            text = _JSON_STRING.sub(lambda word: _JSON_ONLY.sub("0", word[0]), text)
            text = _UNPRINTABLE.sub("0", text).replace("\t", " ")
        self._lines = [0, *(end.end() for end in _YAML_LINE_END.finditer(text)), len(text)]
        self._rows: dict[tuple[int | None, int | None], tuple[_Located, int]] = {}
        self._events: Iterator[Any] = yaml.parse(text, _LOADER)
        try:
            documents = [self._read(event) for event in self._events if isinstance(event, yaml.NodeEvent)]
        except yaml.YAMLError:
            raise CardgenError("the file is laid out too unusually to be changed", "edit it as text") from None
        self._top = max(documents, key=lambda document: document.end - document.start)

    def set_value(self, keys: Sequence[str], value: str | list[str]) -> Splice:
        """Sets the value under these keys, and adds those that are missing. A list extends the one that is there."""
        holder, keys = self._top, list(keys)
        while entry := next((entry for entry in holder.parts if entry.text == keys[0]), None):
            keys.pop(0)
            if not keys or entry.parts[1].style not in ("{", ":"):
                break
            holder = entry.parts[1]
        if entry and not keys:
            return self._replace(entry, holder, value) if isinstance(value, str) else self._extend(entry, value)
        new = self._scalar(value, "", True) if isinstance(value, str) else self._list(value)
        new = f"{self._scalar(keys[-1], '', True)}: {new}"
        for key in reversed(keys[:-1]):
            new = f"{self._scalar(key, '', True)}: {{{new}}}"
        return Splice(self._after_colon(entry), entry.end, f" {{{new}}}") if entry else self._append(holder, -1, new)

    def set(self, row: Span, cells: Mapping[ColumnPlace, str]) -> Iterator[Splice]:
        holder, place = self._rows[row.line, row.column]
        old = holder.parts[place]
        if old.style in ("[", "-"):
            texts = {column.position: text for column, text in cells.items()}
            for position in range(max(texts) + 1):
                if position >= len(old.parts):
                    yield self._append(old, -1, self._scalar(texts.get(position, ""), "", old.style == "["))
                elif position in texts:
                    yield self._replace(old.parts[position], old, texts[position])
        elif old.style in ("{", ":"):
            entries = {column_key(entry.text): entry for entry in old.parts}
            for (header, _), text in cells.items():
                if entry := entries.get(column_key(header)):
                    yield self._replace(entry, old, text)
                else:
                    yield self._append(old, -1, self._entry(header, text, old.style == "{"))
        elif old.style == "*":
            raise CardgenError(f"{row.file} repeats this row by an alias", "edit the file as text")
        else:
            yield Splice(old.start, old.end, self._row({ColumnPlace("name", 0): old.text} | dict(cells), old, holder))

    def add(self, after: Span, cells: Mapping[ColumnPlace, str]) -> Splice:
        holder, place = self._rows[after.line, after.column]
        return self._append(holder, place, self._row(cells, holder.parts[place], holder))

    def copy(self, row: Span, after: Span) -> Splice:
        holder, place = self._rows[row.line, row.column]
        text = self._text[holder.parts[place].start : holder.parts[place].end]
        # An anchor may stand only once.
        return self._append(holder, self._rows[after.line, after.column][1], re.sub(r"^&\S+\s+", "", text))

    def delete(self, rows: Sequence[Span]) -> Iterator[Splice]:
        holder = self._rows[rows[0].line, rows[0].column][0]
        places = {self._rows[row.line, row.column][1] for row in rows}
        last_kept = max(set(range(len(holder.parts))) - places, default=0)
        for place in places:
            start, end = holder.parts[place][:2]
            comma = _COMMA.match(self._text, end if place <= last_kept else holder.parts[place - 1].end)
            if holder.style == "-":
                yield Splice(self._line_start(self._text.rfind("-", 0, start)), self._rest_of_line(end).end(), "")
            elif place <= last_kept:
                yield Splice(start, comma.end() if comma else end, "")
            else:
                yield Splice(comma.start() if comma and comma.end() == start else start, end, "")

    def width(self, rows: Sequence[Span]) -> int:
        """How many columns these rows fill, if they are lists."""
        return max(len(holder.parts[place].parts) for holder, place in (self._rows[at.line, at.column] for at in rows))

    def _read(self, event: Any) -> _Located:
        start, end = self._offset(event.start_mark), self._offset(event.end_mark)
        if isinstance(event, yaml.AliasEvent):
            return _Located(start, end, "*")
        if isinstance(event, yaml.ScalarEvent):
            end = start + len(self._text[start:end].rstrip(" \r\n"))
            return _Located(start, end, event.style or "", text=event.value)
        marks, parts = list[Any](), []
        while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
            marks.append(inner.start_mark)
            parts.append(self._read(inner))
        end = self._offset(inner.end_mark) if event.flow_style else parts[-1].end
        if isinstance(event, yaml.MappingStartEvent):
            pairs = zip(parts[::2], parts[1::2], strict=True)
            entries = tuple(_Located(key.start, value.end, "entry", (key, value), key.text) for key, value in pairs)
            return _Located(start, end, "{" if event.flow_style else ":", entries)
        holder = _Located(start, end, "[" if event.flow_style else "-", tuple(parts))
        for place, (mark, part) in enumerate(zip(marks, parts, strict=True)):
            # A list of lists is read as a sheet, whose rows know only their lines.
            self._rows[mark.line + 1, None if part.style in ("[", "-") else mark.column + 1] = holder, place
        return holder

    def _replace(self, part: _Located, holder: _Located, text: str) -> Splice:
        """Replaces a list's item, or an entry's value."""
        old = part.parts[1] if part.style == "entry" else part
        was = self._text[old.start : old.end]
        if was.startswith("&"):
            raise CardgenError(f"other values share this one, by the anchor {was.split()[0]}", "edit the file as text")
        block = re.match(r"[|>][^\r\n]*[\r\n]+ +", was)
        if block and text and all(map(str.isprintable, text.split("\n") if old.style == "|" else [text])):
            indent = block[0].splitlines()[-1]
            return Splice(old.start + block.end(), old.end, re.sub(r"\n(?!\n)", "\n" + indent, text))
        if old.style in ("[", "-") and ", ".join(items := parse_list(text)) == text:
            new = self._list(items)
        else:
            new = self._scalar(text, old.style if old.text else "", holder.style in ("[", "{"))
        if part.style == "entry" and (not was or old.style in ("-", ":")):
            return Splice(self._after_colon(part), old.end, f" {new}")
        return Splice(old.start, old.end, new)

    def _extend(self, entry: _Located, items: Sequence[str]) -> Splice:
        old = entry.parts[1]
        if old.style not in ("[", "-") or not old.parts or any(item.parts for item in old.parts):
            raise CardgenError(f"`{entry.text}` is not a plain list in game.yaml", "add to it where it is written")
        splices = [self._append(old, -1, self._scalar(item, "", True)) for item in items]
        return splices[0]._replace(text="".join(splice.text for splice in splices))

    def _append(self, holder: _Located, after: int, new: str) -> Splice:
        """Puts an item or an entry after one of a list's or a mapping's parts."""
        if not holder.parts:
            return Splice(holder.end - 1, holder.end - 1, new)
        part = holder.parts[after]
        if holder.style in ("[", "{"):
            return Splice(part.end, part.end, self._gap(holder) + new)
        end = self._rest_of_line(part.end).start("ending")
        first = self._text.rfind("-", 0, part.start) if holder.style == "-" else part.start
        indent = " " * (first - self._line_start(first))
        # A comment that is indented further belongs to the part above, where it may be a key that is switched off.
        if comments := re.compile(rf"(?:(?:\r\n|\r|\n){indent} +#[^\r\n]*)+").match(self._text, end):
            end = comments.end()
        return Splice(end, end, "\n" + indent + self._text[first : part.start] + new)

    def _row(self, cells: Mapping[ColumnPlace, str], like: _Located, holder: _Located) -> str:
        filled = {column.header: text for column, text in cells.items() if text or like.style not in ("{", ":")}
        if like.style in ("[", "-"):
            texts = {column.position: text for column, text in cells.items()}
            return self._list([texts.get(place, "") for place in range(max(texts) + 1)])
        if list(filled) == ["name"] and not like.parts:
            return self._scalar(filled["name"], like.style, holder.style == "[")
        entries = [self._entry(header, text, like.style != ":") for header, text in filled.items()]
        if like.style == ":":
            return ("\n" + " " * (like.parts[-1].start - self._line_start(like.parts[-1].start))).join(entries)
        if not like.parts:
            return f"{{{', '.join(entries)}}}"
        opening, closing = self._space_before(like.parts[0].start), self._space_before(like.end - 1)
        return f"{{{opening}{self._gap(like).join(entries)}{closing}}}"

    def _list(self, items: Sequence[str]) -> str:
        return f"[{', '.join(self._scalar(item, '', True) for item in items)}]"

    def _entry(self, key: str, text: str, in_brackets: bool) -> str:
        written = self._scalar(key, '"' if self._is_json else "", in_brackets)
        return f"{written}: {self._scalar(text, '', in_brackets)}"

    def _scalar(self, text: str, style: str, in_brackets: bool) -> str:
        if self._is_json:
            if style != '"' and _JSON_WORD.fullmatch(text):
                return text
        elif style == "'" and text.isprintable():
            return "'" + text.replace("'", "''") + "'"
        elif style != '"' and text.isprintable() and text.lower() not in ("", "null", "~", "<<", "="):
            with suppress(yaml.YAMLError):
                around = f"{{key: {text}, z: z}}" if in_brackets else f"key: {text}\nz: z"
                if text[0] not in "[{" and yaml.load(around, yaml.BaseLoader) == {"key": text, "z": "z"}:
                    return text
        return _UNPRINTABLE.sub(lambda sign: f"\\u{ord(sign[0]):04x}", json.dumps(text, ensure_ascii=False))

    def _gap(self, holder: _Located) -> str:
        """What stands between the parts of a list or a mapping in brackets."""
        return "," + (self._space_before(holder.parts[-1].start) or " ")

    def _space_before(self, place: int) -> str:
        before = self._text[(start := self._line_start(place)) : place]
        return "\n" + before if start and not before.strip() else before[len(before.rstrip()) :]

    def _after_colon(self, entry: _Located) -> int:
        return colon.end() if (colon := _COLON.match(self._text, entry.parts[0].end)) else entry.end

    def _offset(self, mark: Any) -> int:
        return int(self._lines[mark.line] + mark.column)

    def _line_start(self, place: int) -> int:
        return self._lines[bisect(self._lines, place, hi=len(self._lines) - 1) - 1]

    def _rest_of_line(self, place: int) -> re.Match[str]:
        rest = _REST_OF_LINE.match(self._text, place)
        assert rest
        return rest
