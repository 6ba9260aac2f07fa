"""`pull`: replaces each table that has a `url` with its download, if that can be read and no edit is lost."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from cardgen.diagnostics import CardgenError, Diagnostic, Fault, counted, error, has_errors
from cardgen.files import GameFiles, shown
from cardgen.model.node import Node
from cardgen.pipeline.atomic_write import replacing
from cardgen.pipeline.download import DownloadFailed, download, table_address
from cardgen.spec.collector import DiagnosticCollector, TooManyErrors
from cardgen.spec.find_game import locate
from cardgen.spec.game_yaml import read_game
from cardgen.spec.tables.reader import TableReader, byte_limit, encoding_example
from cardgen.spec.tables.row_types import TableFile

RECORD = ".cardgen-pulled.json"
"""Beside game.yaml: the digest of each file as it was last pulled, by which local edits are told."""
_KEY_CODES = ("bad-yaml", "repeated-key", "unknown-key", "outside-folder")


class Pulled(NamedTuple):
    """What became of each file, in a sentence. If there are errors, no file was written."""

    lines: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]


def pull_game(
    game: str | PathLike[str], root: Path | None, show: Callable[[str], None], may_overwrite: Callable[[Path], bool]
) -> Pulled:
    """Pull all of a game's tables, or none. `show` hears of each address. Raises CardgenError if none has a `url`."""
    source = locate(game)
    reading, files = read_game(source, root), GameFiles(source.path.parent, root)
    paths = dict.fromkeys(table.path for table in reading.tables if table.options.url)
    # A mistyped key may hide a url. Other errors may well be those of the old tables, which the pull fixes.
    misread = tuple(it for it in reading.diagnostics if it.code in _KEY_CODES and it.file == shown(source.path))
    if misread or (not paths and has_errors(reading.diagnostics)):
        return Pulled((), misread or reading.diagnostics)
    if not paths:
        hint = 'give a deck cards: {file: cards.csv, url: "https://..."} in game.yaml'
        raise CardgenError(f"no table of {shown(source.path)} has a url", hint)
    record, collector = _read_record(files.folder / RECORD), DiagnosticCollector()
    fetched: dict[Path, bytes] = {}
    lines = []
    for path in paths:
        tables = [table for table in reading.tables if table.path == path]
        with suppress(TooManyErrors), collector.attempt():
            data = _download(tables, show)
            rows = _count_rows(data, tables, files, collector)
            old = files.read(path, tables[0].at, byte_limit(path, tables[0].at)) if path.exists() else None
            is_edited = old not in (None, data) and record.get(_key(path, files)) != _digest(old or b"")
            if is_edited and not collector.errors and not may_overwrite(path):
                message = f"{path.name} is not as it was last pulled, so pulling it would lose your edits"
                hint = "copy them to the sheet, or keep a copy of the file; then run cardgen pull --force"
                raise Fault(error("local-edits", message, hint, tables[0].at))
            fetched[path] = data
            lines.append(f"{shown(path)}: {'up to date' if old == data else 'pulled'}, {counted(rows, 'row')}")
    if not collector.errors:
        record |= {_key(path, files): _digest(data) for path, data in fetched.items()}
        _write({**fetched, files.folder / RECORD: json.dumps({"format": 1, "files": record}, indent=2).encode()})
    return Pulled(() if collector.errors else tuple(lines), tuple(dict.fromkeys(collector.diagnostics)))


def _download(tables: Sequence[TableFile], show: Callable[[str], None]) -> bytes:
    """The data for one file, which all of these tables name. Raises Fault."""
    path, at = tables[0].path, tables[0].at
    links: list[Node] = [table.options.url for table in tables if table.options.url]
    try:
        most, addresses = byte_limit(path, at), [table_address(link.text(), path.suffix.lower()) for link in links]
        for link, address in zip(links, addresses, strict=True):
            if address != addresses[0]:
                raise link.bad(f"differs from the one that {path.name} has above", "give each url a file of its own")
        return download(addresses[0], most, show)
    except DownloadFailed as failure:
        problem, hint = failure.args
        raise Fault(error("pull-failed", f"cannot pull {path.name}: {problem}", hint, links[0].span)) from None


def _count_rows(data: bytes, tables: Sequence[TableFile], files: GameFiles, collector: DiagnosticCollector) -> int:
    """Read the data as each of these tables would, and count their rows. Raises Fault."""
    reader = TableReader(files, collector)
    read = (reader.read_bytes(data, it.path, it.at, it.options, encoding_example(it.path.name)) for it in tables)
    return sum(len(table.rows) for table in read)


def _write(contents: dict[Path, bytes]) -> None:
    for path, data in contents.items():
        if not path.is_file() or path.read_bytes() != data:
            with replacing(path) as part:
                part.write_bytes(data)


def _read_record(path: Path) -> dict[str, str]:
    """One that cannot be read lists nothing, so every file counts as edited."""
    try:
        return dict(json.loads(path.read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}


def _key(path: Path, files: GameFiles) -> str:
    return Path(os.path.relpath(path, files.folder)).as_posix()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
