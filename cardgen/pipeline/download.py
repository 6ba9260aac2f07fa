"""Downloads a table from the link that a designer would paste. Nothing else in cardgen uses the network."""

import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import parse_qsl, quote, urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from cardgen import limits
from cardgen.diagnostics import listed, quoted

_GOOGLE_SHEET = re.compile(r"(?:/a/[^/]+)?/spreadsheets(?:/u/\d+)?/d/(?P<published>e/)?(?P<id>[\w-]+)(?:/.*)?")
_GOOGLE_FORMATS = (".csv", ".tsv", ".xlsx", ".ods")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|script|meta|!--)", re.IGNORECASE)
_SHARE_HINT = (
    'in Google Sheets, choose Share, then General access, then "Anyone with the link"; '
    "elsewhere, use the address of the file itself, which needs no sign-in"
)


class DownloadFailed(Exception):
    """Its arguments are the problem and the hint."""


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
    query = {"gid": given["gid"]} if "gid" in given and suffix in (".csv", ".tsv") else {}
    if sheet["published"]:
        path, query = f"e/{sheet['id']}/pub", query | ({"single": "true"} if query else {}) | {"output": suffix[1:]}
    else:
        path, query = f"{sheet['id']}/export", {"format": suffix[1:]} | query
    query |= {key: value for key, value in given.items() if key == "resourcekey"}
    return f"https://docs.google.com/spreadsheets/d/{path}?{urlencode(query)}"


def download(address: str, most: int, show: Callable[[str], None]) -> bytes:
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
        raise DownloadFailed(f"the download failed: {reason}", "check the link, and that you are online") from None


def _fetch(address: str, most: int, show: Callable[[str], None]) -> bytes:
    request = Request(address, headers={"User-Agent": "cardgen"})
    with build_opener(_Redirects(show)).open(request, timeout=limits.PULL_SECONDS) as response:
        data: bytes = response.read(most + 1) if (response.length or 0) <= most else b""
        if len(data) + (response.length or 0) > most:
            message = f"the table is larger than the limit of {most // limits.MEGABYTE} MB for such a file"
            raise DownloadFailed(message, "make it smaller, or split it")
        if response.length:
            raise DownloadFailed("the download broke off", "try again")
    if _WEB_PAGE.match(data):
        raise DownloadFailed(
            "the answer is a web page and no table, as when a private sheet asks to sign in", _SHARE_HINT
        )
    return data


class _Redirects(HTTPRedirectHandler):
    """Shows each address that a server leads on to, and refuses one that is less safe."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show

    def redirect_request(self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Request | None:
        was_local, is_local = (urlsplit(it).hostname in _THIS_MACHINE for it in (req.full_url, newurl))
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
