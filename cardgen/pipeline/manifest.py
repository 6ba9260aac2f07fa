"""The manifest of an output folder, and other ways to tell which files in it cardgen wrote and may replace."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_FORMAT = 1
_SIGNATURES = {
    ".pdf": rb"/Creator ?\(cardgen",
    ".png": rb"Software\x00cardgen",
    ".jpg": rb"(?s)\xff\xfe..(?:Made by )?cardgen",
    ".svg": rb"<!-- Made by cardgen",
    ".dxf": rb"\A999\r?\nMade by cardgen",
    ".html": rb'<meta name="generator" content="cardgen',
    ".json": rb"Made by cardgen",
    ".vtt": rb"Made by cardgen\Z",
    ".csv": rb"\A(?:\xef\xbb\xbf)?front,back,count\r?\n",
}
# On Windows, a backslash or a drive's colon could lead out of the folder too.
_STEP = r"(?![.\s])[^/\\:\x00-\x1f\ud800-\udfff]{1,255}"
_NAME = re.compile(rf"{_STEP}(?:/{_STEP}){{0,7}}")


class ManifestEntry(NamedTuple):
    """A file that we wrote for the format `kind`. While it is being replaced, it has two digests."""

    kind: str
    digests: tuple[str, ...]


def read_manifest(data: bytes) -> dict[str, ManifestEntry]:
    """The files that a manifest lists, by path from its folder. One that cannot be trusted lists none."""
    try:
        manifest = json.loads(data)
        if manifest["format"] != _FORMAT:
            return {}
        files = manifest["files"].items()
        entries = {name: ManifestEntry(str(file["kind"]), tuple(map(str, file["sha256"]))) for name, file in files}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    return {name: entry for name, entry in entries.items() if _NAME.fullmatch(name)}


def manifest_bytes(entries: Mapping[str, ManifestEntry]) -> bytes:
    files = {name: {"kind": entry.kind, "sha256": entry.digests} for name, entry in sorted(entries.items())}
    return json.dumps({"format": _FORMAT, "files": files}).encode()


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def names_cardgen(path: Path) -> bool:
    """Whether a file's own metadata says that cardgen wrote it."""
    signature = _SIGNATURES.get(path.suffix)
    return signature is not None and re.search(signature, path.read_bytes()) is not None


def cut_short(path: Path, whole: Path) -> bool:
    """Whether a file is just the start of another, as a power cut leaves it. To replace it then loses nothing."""
    return path.stat().st_size < whole.stat().st_size and whole.read_bytes().startswith(path.read_bytes())
