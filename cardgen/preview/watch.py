"""Notices saves by looking at each file again and again.

That needs nothing of the system, and so it works alike for saves by renaming, for folders that are deleted and made
again, and on network drives and in containers, where no events arrive.
"""

import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

_Stamp = tuple[int, ...] | None

_PAUSE = 0.025
_PAUSE_PER_SCAN = 10
"""With thousands of pictures, the pause grows to this many times as long as a look at them takes."""
_MOST_FOLDERS = 200
_CLOCK_SLACK_NS = 2_000_000_000


class Watch:
    """A set of files and folders, with a stamp of each as it was last seen."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._stamps = {path: _stamp_of(path) for path in paths}
        self._since = time.time_ns()
        self._pause = _PAUSE

    def follow(self, paths: Iterable[Path]) -> None:
        """Watch just these, which were read after the last `settle`."""
        known, self._stamps = self._stamps, {}
        for path in (inner for outer in paths for inner in _with_folders(outer)):
            self._stamps[path] = known[path] if path in known else self._first_stamp(path)

    def changed(self) -> bool:
        return self._read_stamps() != self._stamps

    def wait(self, seconds: float) -> bool:
        """Whether something changed within about that time."""
        deadline = time.monotonic() + seconds
        while not self.changed():
            if time.monotonic() > deadline:
                return False
            time.sleep(self._pause)
        return True

    def settle(self, seconds: float) -> set[Path]:
        """Wait until the writing stops, or at most that long, and answer what has changed. It then counts as seen."""
        deadline, before = time.monotonic() + seconds, None
        while (now := self._read_stamps()) != before and time.monotonic() < deadline:
            before = now
            time.sleep(_PAUSE)
        changed = {path for path in now if now[path] != self._stamps[path]}
        self._stamps, self._since = now, time.time_ns()
        return changed

    def _read_stamps(self) -> dict[Path, _Stamp]:
        start = time.thread_time()
        stamps = {path: _stamp_of(path) for path in self._stamps}
        self._pause = max(_PAUSE, _PAUSE_PER_SCAN * (time.thread_time() - start))
        return stamps

    def _first_stamp(self, path: Path) -> _Stamp:
        """A file this young may have been saved just after it was read, so it gets a stamp that nothing matches."""
        with suppress(OSError, ValueError):
            if self._since - _CLOCK_SLACK_NS < path.stat().st_mtime_ns < time.time_ns() + _CLOCK_SLACK_NS:
                return ()
        return _stamp_of(path)


def _stamp_of(path: Path) -> _Stamp:
    """A value that differs after any save, also one that restores the old date. None if nothing is there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(status.st_mode):
        return status.st_ino, status.st_mtime_ns
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _with_folders(path: Path) -> list[Path]:
    """The path and the folders under it, since a font may be added at any depth of a folder of fonts."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [path]
    return [path, *(Path(folder) for folder, _, _ in islice(os.walk(path), _MOST_FOLDERS))]
