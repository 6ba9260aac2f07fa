"""`pull`: replaces each table that has a `url` with its download, if that can be read and no edit is lost.

Nothing else in cardgen uses the network.
"""

import hashlib
import json
import os
import re
import ssl
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from http.client import HTTPException
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import parse_qsl, quote, urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, HTTPSHandler, Request, build_opener

import truststore

from cardgen import limits
from cardgen.diagnostics import (
    CardgenError,
    Diagnostic,
    DiagnosticCollector,
    Fault,
    TooManyErrors,
    counted,
    error,
    has_errors,
    listed,
    quoted,
)
from cardgen.files import GameFiles, shown
from cardgen.model.node import Node
from cardgen.pipeline.atomic_write import replacing
from cardgen.spec.find_game import locate
from cardgen.spec.game_yaml import read_game
from cardgen.spec.tables.reader import TableReader, byte_limit, encoding_example
from cardgen.spec.tables.row_types import TableFile

_RECORD = ".cardgen-pulled.json"
"""Beside game.yaml: the digest of each file as it was last pulled, by which local edits are told."""
_KEY_CODES = ("bad-yaml", "repeated-key", "unknown-key", "outside-folder")
_GOOGLE_SHEET = re.compile(r"(?:/a/[^/]+)?/spreadsheets(?:/u/\d+)?/d/(?P<published>e/)?(?P<id>[\w-]+)(?:/.*)?")
_GOOGLE_FORMATS = (".csv", ".tsv", ".xlsx", ".ods")
_CELLS = re.compile(r"[A-Za-z]*\d*:[A-Za-z]*\d*")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_PAGE_TYPE = re.compile(r"text/html|.+[/+]xml")
_PAGE_START = re.compile(r"<(?:[!?]|(?:html|head|body|script|meta|title|style|link|div|h1|table)[\s>])", re.IGNORECASE)
_HEADER = re.compile(r"[^<\n,;\t]*[,;\t][^<\n]*\n[^\n,;\t]*[,;\t]")
"""Two lines of several cells, the first with no tag."""
_TAB_HINT = "open the tab in Google Sheets, and copy the address from the browser: it ends in gid= and a number"
_SHARE_HINT = (
    'in Google Sheets, choose Share, then General access, then "Anyone with the link"; '
    "elsewhere, use the address of the file itself, which needs no sign-in"
)


class Pulled(NamedTuple):
    """What became of each file, in a sentence. If there are errors, no file was written."""

    lines: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]


class DownloadFailed(Exception):
    """A table could not be downloaded. Its arguments are the problem and the hint."""


def pull_game(
    game: str | PathLike[str], root: Path | None, show: Callable[[str], None], may_overwrite: Callable[[Path], bool]
) -> Pulled:
    """Pull all of a game's tables, or none. `show` hears of each address. Raises CardgenError if none has a `url`."""
    source = locate(game)
    reading, files = read_game(source, root), GameFiles(source.path.parent, root)
    paths = dict.fromkeys(table.path for table in reading.tables if table.options.url)
    # A mistyped key may hide a url. Other errors may well be those of the old tables, which the pull fixes.
    misread = tuple(
        found for found in reading.diagnostics if found.code in _KEY_CODES and found.file == shown(source.path)
    )
    if misread or (not paths and has_errors(reading.diagnostics)):
        return Pulled((), misread or reading.diagnostics)
    if not paths:
        hint = 'give a deck cards: {file: cards.csv, url: "https://..."} in game.yaml'
        raise CardgenError(f"no table of {shown(source.path)} has a url", hint)
    record, collector = _read_record(files.folder / _RECORD), DiagnosticCollector()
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
        _write({**fetched, files.folder / _RECORD: json.dumps({"format": 1, "files": record}, indent=2).encode()})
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
        return _fetch_in_time(addresses[0], most, show)
    except DownloadFailed as failure:
        problem, hint = failure.args
        raise Fault(error("pull-failed", f"cannot pull {path.name}: {problem}", hint, links[0].span)) from None


def _count_rows(data: bytes, tables: Sequence[TableFile], files: GameFiles, collector: DiagnosticCollector) -> int:
    """Read the data as each of these tables would, and count their rows. Raises Fault."""
    reader = TableReader(files, collector)
    read = (
        reader.read_bytes(data, table.path, table.at, table.options, encoding_example(table.path.name))
        for table in tables
    )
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


def table_address(link: str, suffix: str) -> str:
    """The address to ask for a file with this suffix. Raises DownloadFailed if the link is none that may be used."""
    if not _is_allowed(link := quote(link.strip(), safe="%/:=&?~#+!$,;'@()*[]"), allow_plain=True):
        raise DownloadFailed(f"{quoted(link, 200)} is not an https address", "paste the whole link, from https:// on")
    parts = urlsplit(link)
    sheet = _GOOGLE_SHEET.fullmatch(parts.path) if parts.hostname == "docs.google.com" else None
    if sheet is None:
        return parts._replace(fragment="").geturl()
    if suffix not in _GOOGLE_FORMATS:
        hint = f"let `file` end in {listed(_GOOGLE_FORMATS, 'or')}"
        raise DownloadFailed(f"Google Sheets gives no {suffix} file", hint)
    # The fragment follows the tab that was open when the link was copied.
    given = dict(parse_qsl(parts.query) + parse_qsl(parts.fragment))
    query = _tab_and_range(given, suffix)
    if sheet["published"]:
        query |= {"single": "true"} if "gid" in query else {}
        path, query = f"e/{sheet['id']}/pub", query | {"output": suffix[1:]}
    else:
        path, query = f"{sheet['id']}/export", {"format": suffix[1:]} | query
    query |= {key: value for key, value in given.items() if key == "resourcekey"}
    return f"https://docs.google.com/spreadsheets/d/{path}?{urlencode(query)}"


def _tab_and_range(given: dict[str, str], suffix: str) -> dict[str, str]:
    """The part of a Google Sheet that a link's parameters name. Raises DownloadFailed if it cannot be asked for."""
    is_one_tab = suffix in (".csv", ".tsv")
    # Only the service for charts takes these. It blanks each cell whose type is not that of most of its column.
    if "tq" in given:
        raise DownloadFailed("a link's query, tq=, cannot be run", "remove it, and choose the rows with `where`")
    if "sheet" in given or "!" in given.get("range", ""):
        hint = _TAB_HINT if is_one_tab else "take the tab's name out of the link, and write it as `sheet` beside `url`"
        raise DownloadFailed("a tab cannot be fetched by its name", hint)
    if "rangeid" in given or ("range" in given and not (is_one_tab and _CELLS.fullmatch(given["range"]))):
        hint = "take the range out of the link, or write one like range=A3:F40 and pull into a .csv file"
        raise DownloadFailed(f"the link's range cannot be fetched as a {suffix} table", hint)
    return {key: given[key] for key in ("gid", "range") if key in given and is_one_tab}


def _fetch_in_time(address: str, most: int, show: Callable[[str], None]) -> bytes:
    """At most `most` bytes. `show` hears of each address before it is asked. Raises DownloadFailed."""
    result: Future[bytes] = Future()

    def fetch() -> None:
        try:
            result.set_result(_fetch(address, most, show))
        except Exception as problem:
            result.set_exception(problem)

    show(address)
    # A socket's own timeout starts again with each byte, so a slow server could keep it waiting for ever.
    threading.Thread(target=fetch, daemon=True).start()
    try:
        return result.result(limits.PULL_SECONDS)
    except TimeoutError:
        message = f"the download passes the limit of {limits.PULL_SECONDS} seconds"
        raise DownloadFailed(message, "try again, or save the table by hand") from None
    except HTTPError as refusal:
        refusal.close()
        hint = _SHARE_HINT if refusal.code in (401, 403) else "check the link in a browser, or try again later"
        raise DownloadFailed(f"the server answers {refusal.code} {quoted(str(refusal.reason))}", hint) from None
    except (OSError, HTTPException, ValueError) as problem:
        reason = problem.reason if isinstance(problem, URLError) else problem
        if isinstance(reason, ssl.SSLCertVerificationError):
            hint = "check the link and this computer's clock; on a company's network, install its certificate"
            raise DownloadFailed(f"the server's certificate is not trusted: {reason.verify_message}", hint) from None
        raise DownloadFailed(f"the download failed: {reason}", "check the link, and that you are online") from None


def _fetch(address: str, most: int, show: Callable[[str], None]) -> bytes:
    request = Request(address, headers={"User-Agent": "cardgen"})
    https = HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    with build_opener(https, _Redirects(show)).open(request, timeout=limits.PULL_SECONDS) as response:
        data: bytes = response.read(most + 1) if (response.length or 0) <= most else b""
        if len(data) + (response.length or 0) > most:
            message = f"the table is larger than the limit of {most // limits.MEGABYTE} MB for such a file"
            raise DownloadFailed(message, "make it smaller, or split it")
        if response.length:
            raise DownloadFailed("the download broke off", "try again")
    if _is_web_page(data, response.headers.get_content_type()):
        raise DownloadFailed(
            "the answer is a web page and no table, as when a private sheet asks to sign in", _SHARE_HINT
        )
    return data


def _is_web_page(data: bytes, content_type: str) -> bool:
    """Whether a reply starts like a page, or is said to be one and is not plainly a table, as scripts often send."""
    # Without its zeros, the markup in UTF-16 reads as it does in other encodings.
    start = data[:4096].decode("ascii", "ignore").replace("\0", "").strip()
    if _PAGE_START.match(start):
        return True
    has_header = bool(_HEADER.match(start)) or data.startswith(b"PK\x03\x04")
    return bool(_PAGE_TYPE.fullmatch(content_type)) and not has_header


class _Redirects(HTTPRedirectHandler):
    """Shows each address that a server leads on to, and refuses one that is less safe."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show

    def redirect_request(self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Request | None:
        was_local, is_local = (urlsplit(url).hostname in _THIS_MACHINE for url in (req.full_url, newurl))
        if not _is_allowed(newurl, allow_plain=req.type == "http") or is_local > was_local:
            fp.close()
            raise DownloadFailed(f"the server leads on to {quoted(newurl, 200)}", "use an address that stays on https")
        self._show(newurl)
        return super().redirect_request(req, fp, code, msg, headers, newurl)


def _is_allowed(address: str, allow_plain: bool) -> bool:
    """Whether it is https. Plain http may be allowed on this machine, where nobody can listen in."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    is_plain = allow_plain and parts.scheme == "http" and parts.hostname in _THIS_MACHINE
    return bool(parts.hostname) and (parts.scheme == "https" or is_plain)
