"""The progress bar. Importing rich takes a while, so only a terminal pays for it."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

_SECONDS_A_FRAME = 0.1


class Bar:
    """It has no thread of its own, which worker processes could not safely be forked beside."""

    def __init__(self) -> None:
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._progress.add_task("Reading", total=None)
        self._step = ""
        self._due = 0.0

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._progress.stop()

    def show(self, step: str, done: int, total: int) -> None:
        now = time.monotonic()
        if now >= self._due or step != self._step:
            self._step, self._due = step, now + _SECONDS_A_FRAME
            self._progress.update(self._task, description=step, completed=done, total=total, refresh=True)
