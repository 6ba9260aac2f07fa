"""Makes a folder of files, whole or not at all, and over nothing."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from cardgen.diagnostics import CardgenError, listed
from cardgen.files import shown
from cardgen.pipeline.disk import remove_empty, writing_to
from cardgen.spec.locate import GAME_FILE

Contents = Mapping[Path, Path | bytes]
"""By its place in the new folder, each file's original or its bytes."""

_NEVER = "choose another folder: cardgen new never overwrites"


def require_empty(folder: Path) -> None:
    """Raises CardgenError. Hidden files, such as .git, do not count."""
    with writing_to(folder):
        if os.path.lexists(folder) and not folder.is_dir():
            raise CardgenError(f"{shown(folder)} already exists, and is not a folder", _NEVER)
        names = sorted(entry.name for entry in folder.iterdir()) if folder.is_dir() else []
    if visible := [name for name in names if not name.startswith(".")]:
        raise CardgenError(f"the folder {shown(folder)} already holds {listed(visible, most=3)}", _NEVER)


def make_folder(folder: Path, contents: Contents) -> None:
    """Raises CardgenError."""
    with writing_to(folder):
        exists = folder.is_dir()
        absent = list(takewhile(lambda parent: not os.path.lexists(parent), folder.parents))
        staging = (folder if exists else folder.parent) / f".cardgen-new-{os.getpid()}"
        try:
            for name, content in contents.items():
                (staging / name).parent.mkdir(parents=True, exist_ok=True)
                # The bytes alone are copied: an installed file may be read-only, and the copy is there to be edited.
                (staging / name).write_bytes(content if isinstance(content, bytes) else _read(content))
            if exists:
                _move_in(staging, folder)
            else:
                staging.rename(folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            remove_empty(absent)


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as problem:
        raise CardgenError(f"cannot read {shown(file)}: {problem.strerror}", "check its permissions") from None


def _move_in(staging: Path, folder: Path) -> None:
    """The folder stays, since a shell may be standing in it. It becomes a game last of all."""
    names = sorted((entry.name for entry in staging.iterdir()), key=lambda name: (name == GAME_FILE, name))
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise CardgenError(f"the folder {shown(folder)} already holds {listed(taken)}", _NEVER)
    moved = []
    try:
        for name in names:
            moved.append(name)
            (staging / name).rename(folder / name)
    except BaseException:
        for name in moved:
            with suppress(OSError):
                (folder / name).rename(staging / name)
        raise
