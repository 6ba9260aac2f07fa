"""Makes PNG files of shots: each shot once, however many files show it."""

import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from cardgen import limits
from cardgen.diagnostics import CardgenError
from cardgen.export.away.png_stream import PngStream
from cardgen.export.job import Job
from cardgen.export.pixels import Shot, exposures
from cardgen.export.press import Press

_MOST_WAITING = 6


def write_pngs(job: Job, files: Iterable[tuple[str, Shot]], dpi: float, press: Press) -> None:
    """One core draws while another packs and writes. Raises CardgenError, before any work, for a picture too large."""
    names: dict[Shot, list[str]] = {}
    for name, shot in files:
        names.setdefault(shot, []).append(name)
    _refuse_too_large(names, dpi)
    writer = _Writer(job, dpi)
    with closing(writer), _in_turn() as later:
        for done, (shot, strips) in enumerate(zip(names, exposures(list(names), press), strict=True), 1):
            later(partial(writer.start, names[shot][0], shot))
            for strip in strips:
                later(partial(writer.add, strip))
            later(partial(writer.finish, names[shot]))
            job.progress("Drawing pictures", done, len(names))


class _Writer:
    """Writes one file at a time."""

    _stream: PngStream

    def __init__(self, job: Job, dpi: float) -> None:
        self._job, self._dpi = job, dpi
        self._open = ExitStack()

    def start(self, name: str, shot: Shot) -> None:
        file = self._open.enter_context(self._job.create(name).open("wb"))
        self._stream = PngStream(file, shot.width, shot.height, self._dpi)

    def add(self, strip: bytearray) -> None:
        self._stream.add(strip)

    def finish(self, names: Sequence[str]) -> None:
        self._stream.finish()
        self.close()
        for name in names[1:]:
            shutil.copyfile(self._job.stage / names[0], self._job.create(name))

    def close(self) -> None:
        self._open.close()


@contextmanager
def _in_turn() -> Iterator[Callable[[Callable[[], None]], None]]:
    """Runs steps in their order on another thread. The first to fail raises here, and few are ever left waiting."""
    waiting: deque[Future[None]] = deque()
    pool = ThreadPoolExecutor(1)

    def later(step: Callable[[], None]) -> None:
        waiting.append(pool.submit(step))
        if len(waiting) > _MOST_WAITING:
            waiting.popleft().result()

    try:
        yield later
        for step in waiting:
            step.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _refuse_too_large(names: Mapping[Shot, Sequence[str]], dpi: float) -> None:
    largest = max(names, key=lambda shot: shot.width * shot.height, default=None)
    if largest and (pixels := largest.width * largest.height) > limits.OUTPUT_PIXELS:
        raise CardgenError(
            f"{names[largest][0]} would be {largest.width:,} x {largest.height:,} pixels, "
            f"which is more than the limit of {limits.OUTPUT_PIXELS:,} for one picture",
            f"pass --dpi {int(dpi * (limits.OUTPUT_PIXELS / pixels) ** 0.5 * 0.999)} or less, or use --to svg",
        )
