"""Keeping two builds out of one output folder. The system frees the lock of a build that is killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from cardgen.progress import Progress


@contextmanager
def locked(folder: Path, progress: Progress) -> Iterator[None]:
    """Hold `folder`, making it if need be, and waiting for as long as another process holds it."""
    path = folder / "lock"
    if path.is_symlink():
        path.unlink()
    lock = FileLock(path)
    try:
        while not lock.is_locked:
            # A build that fails removes the folders that it made, perhaps while this one waits.
            folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0.25)
            except (Timeout, FileNotFoundError):
                progress("Waiting for another build", 0, 1)
        yield
    finally:
        with suppress(OSError):
            if lock.is_locked and list(folder.iterdir()) == [path]:
                path.unlink()
        lock.release()
