"""Finds, reads and decodes a game's files. Reads stay inside the game's folder, and are recorded for the preview."""

import math
import os
import re
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from cardgen import bundled, limits
from cardgen.diagnostics import Fault, Span, error, nearest, quoted

_LONGEST_NAME = 4_096

K = TypeVar("K")
T = TypeVar("T")


class DecodedText(NamedTuple):
    """A file's text. If it is not Unicode, it was taken for Windows-1252, which nothing in a file can confirm."""

    text: str
    is_unicode: bool


class GameFiles:
    """Finds and reads the files that one game names. Its methods raise Fault."""

    def __init__(self, folder: Path, root: Path | None = None) -> None:
        self.folder = folder.resolve()
        self.root = None if root is None else root.resolve()
        self.seen: set[Path] = set()
        """Every path asked for, found or not."""

    def locate(self, name: str, at: Span | None, base: Path | None = None) -> Path:
        """Where `name` points from `base` (default: the game's folder), whether or not anything is there."""
        if is_remote(name):
            message = f"{quoted(name, 200)} is outside the game's folder, and cardgen never uses the network"
            raise Fault(error("outside-folder", message, "save the file in the game's folder", at))
        base = base or self.folder
        try:
            if len(name) > _LONGEST_NAME:
                raise ValueError(name)
            # Designers on Windows type backslashes, and their games must build everywhere.
            path = base / name.replace("\\", "/")
            real = Path(os.path.realpath(path))
        except (OSError, ValueError):
            raise Fault(error("missing-file", f"{quoted(name)} is not a file name", "correct it", at)) from None
        allowed = [self.folder, self.root, bundled.TEMPLATES if base.is_relative_to(bundled.TEMPLATES) else None]
        # Away from Windows, a drive's letter would pass for a folder of the game's.
        on_a_drive = os.name != "nt" and re.match(r"[A-Za-z]:[/\\]", name)
        if on_a_drive or not any(folder and real.is_relative_to(folder) for folder in allowed):
            hint = "move the file into the game's folder, or pass --root with a folder that holds it"
            raise Fault(error("outside-folder", f"{quoted(name, 200)} is outside the game's folder", hint, at))
        self.seen.update((Path(os.path.normpath(path)), real))
        return real

    def find(self, name: str, at: Span | None, base: Path | None = None) -> Path:
        """The existing file that `name` points at."""
        path = self.locate(name, at, base)
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            raise Fault(error("missing-file", f"there is no file {quoted(name, 200)}", _missing_hint(path), at))
        return path

    def read(self, path: Path, at: Span | None, limit: int = limits.TEXT_FILE_BYTES) -> bytes:
        """The bytes of a file that `find` returned, or of a bundled one."""
        self.seen.add(path)
        at = at or Span(shown(path))
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise Fault(error("unreadable-file", f"{path.name} is not an ordinary file", "name a file", at))
            if status.st_size > limit:
                message = f"{path.name} is larger than the limit of {limit // limits.MEGABYTE} MB for such a file"
                raise Fault(error("over-limit", message, "make the file smaller, or split it", at))
            return path.read_bytes()
        except OSError as problem:
            message = f"cannot read {path.name}: {problem.strerror}"
            raise Fault(error("unreadable-file", message, "check its permissions, or close it elsewhere", at)) from None


def decode_text(data: bytes) -> DecodedText | None:
    """Bytes as Unicode, or else as Windows-1252. None if they are neither."""
    wide = b"\0" in data
    # Nearly every file is UTF-8, and need not wait for the library to be imported.
    if not wide:
        with suppress(UnicodeDecodeError):
            return DecodedText(data.decode("utf-8-sig"), is_unicode=True)
    from charset_normalizer import from_bytes

    # The library prefers the reading that looks most like prose, and would take "{R}: +1/+1" for Chinese in UTF-16.
    # So it gets a sample to judge, and UTF-16 with no mark to choose, only if there are the zero bytes that UTF-16 has.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", *(["utf_16_le", "utf_16_be"] if wide else ["cp1252"])],
        steps=1,
        chunk_size=512 if wide else 0,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else DecodedText(str(match), match.encoding != "cp1252")


def shown(path: Path) -> str:
    """A path as messages give it: from the current folder if it lies below it, else in full."""
    full = Path(os.path.normpath(path.absolute()))
    here = Path.cwd()
    return str(full.relative_to(here) if full.is_relative_to(here) else full)


def is_remote(name: str) -> bool:
    """Whether a name points at another machine. On Windows, even to ask whether it exists would connect to it."""
    return re.match(r"[a-zA-Z][\w+.-]+://|[/\\]{2}|[/\\]\?\?[/\\]", name) is not None


def read_once(known: dict[K, T | Fault], key: K, read: Callable[[], T]) -> T:
    """Call `read` once for each key, and keep its result or its Fault in `known`.

    The Fault is raised anew each time, so that tracebacks do not pile up on one.
    """
    if key not in known:
        try:
            known[key] = read()
        except Fault as fault:
            known[key] = fault
    if isinstance(found := known[key], Fault):
        raise Fault(found.diagnostic)
    return found


def _missing_hint(path: Path) -> str:
    try:
        with os.scandir(path.parent) as entries:
            match = nearest(path.name, sorted(entry.name for entry in entries if entry.is_file()))
    except OSError:
        match = None
    return f'did you mean "{match}"?' if match else f"put it at {shown(path)}, or correct the name"
