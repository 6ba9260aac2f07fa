"""Writing files so that each is either as it was or whole and new, with a plain message if the system refuses."""

import errno
import glob
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cardgen.diagnostics import CardgenError
from cardgen.files import shown
from cardgen.spec.editing.source_text import FileChange

_PART = ".cardgen-part"


@contextmanager
def writing_to(place: Path) -> Iterator[None]:
    """Turns the system's refusal to write at `place` into a plain message."""
    try:
        yield
    except OSError as problem:
        reason, hint = _reason_and_hint(problem)
        raise CardgenError(f"cannot write to {shown(place)}: {reason}", hint) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path to write to, which becomes `path` if the block ends well. Raises CardgenError."""
    with writing_to(path):
        if path.is_dir():
            raise CardgenError(f"cannot write to {shown(path)}: it is a folder", "name a file")
        if path.exists() and not path.is_file():
            # A rename would put a file in the place of a pipe or a device, such as /dev/null.
            yield path
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        for abandoned in path.parent.glob(f".{glob.escape(path.name)}.*{_PART}"):
            abandoned.unlink(missing_ok=True)
        part = path.with_name(f".{path.name}.{os.getpid()}{_PART}")
        try:
            yield part
            part.replace(path)
        finally:
            with suppress(OSError):
                part.unlink()


def write_changes(changes: Sequence[FileChange]) -> None:
    """Make all of these changes, or none if a file is no longer as it was read. Raises CardgenError."""
    with ExitStack() as renames:
        for path, before, after in changes:
            if before is not None and path.exists() and not os.access(path, os.W_OK):
                raise CardgenError(f"{shown(path)} is read-only", "allow writing to it")
            if after is not None:
                part = renames.enter_context(replacing(path))
                with part.open("wb") as file:
                    if path.exists():
                        shutil.copymode(path, part)
                    file.write(after)
                    file.flush()
                    os.fsync(file.fileno())
        # This comes last, to leave another program the least time in which to save unnoticed.
        for path, before, _ in changes:
            with writing_to(path):
                if (path.read_bytes() if os.path.lexists(path) else None) != before:
                    raise changed_meanwhile(path)
    for path in (change.path for change in changes if change.after is None):
        with writing_to(path):
            path.unlink()


def changed_meanwhile(path: Path) -> CardgenError:
    message = f"{path.name} has changed since it was read, so nothing was overwritten"
    return CardgenError(message, "look at it as it is now, and try again")


def is_folder_or_absent(path: Path) -> bool:
    """Whether a folder, or nothing, is at a path whose parent is already resolved."""
    return not os.path.lexists(path) or (Path(os.path.realpath(path)) == path and path.is_dir())


def is_plain_file(path: Path) -> bool:
    return os.path.isfile(path) and not path.is_symlink()  # noqa: PTH113 (Path.is_file raises on a long name)


def remove_empty(folders: Iterable[Path]) -> None:
    """Remove folders, innermost first, until one is not empty."""
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()


def _reason_and_hint(problem: OSError) -> tuple[str, str]:
    if problem.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full", "make room, or choose a folder on another disk"
    if problem.errno in (errno.ENOTDIR, errno.EEXIST):
        return "a file stands where a folder is needed", "move that file, or choose another folder"
    if problem.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return "permission is denied", "choose a folder that you may write to"
    return (problem.strerror or str(problem)).lower(), "choose another folder"
