"""Converts SVG art to PDF drawings, in worker processes that can be killed at a limit or on Ctrl-C."""

import pickle
import signal
import subprocess
import sys
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext, suppress
from subprocess import PIPE
from threading import Lock

from cardgen import limits
from cardgen.diagnostics import CardgenError, listed
from cardgen.pdf import svg_worker
from cardgen.processes import usable_cores
from cardgen.render.face import Art, ArtLayer, Face
from cardgen.render.svg.corrections import for_converter
from cardgen.units import MM_PER_POINT

_BATCH_ARTS = 250
_BATCH_CHARACTERS = 30_000_000
_PICTURE_CHARACTERS_PER_PIXEL = 2
_MOST_WORKERS = 4
_CLOCK_FACTOR = 1 if sys.platform == "win32" else 5
"""Where a worker can limit its own CPU time, the clock is only a backstop: a busy machine must not refuse sound art."""
_HUGE_PIXELS = 25_000_000
"""Pictures larger than this are unpacked one at a time, to spare memory."""

_Converted = tuple[list[tuple[svg_worker.Parts, bytes]], svg_worker.Objects]


class SvgConverter:
    """Converts art, and keeps the results for all the files of a run.

    Pictures are stored at no more than twice `dpi`.
    """

    def __init__(self, dpi: float = 300) -> None:
        self.dpi = dpi
        self.forms: dict[Art, tuple[svg_worker.Parts, bytes]] = {}
        self.objects: svg_worker.Objects = {}

    def prepare(self, faces: Iterable[Face | None]) -> None:
        """Convert the art of all the faces that several files will need."""
        layers = (layer for face in dict.fromkeys(faces) if face for layer in face.layers)
        self.convert(layer.art for layer in layers if isinstance(layer, ArtLayer))

    def convert(self, arts: Iterable[Art]) -> None:
        """Make sure that all of these are in `forms`. One call for many is far cheaper than many calls."""
        wanted = [art for art in dict.fromkeys(arts) if art not in self.forms]
        cores = min(usable_cores(), _MOST_WORKERS)
        batches = list(_batches(wanted, cores))
        # The threads silence Pillow, and may restore one another's filters. This restores the caller's.
        with (
            warnings.catch_warnings(action="ignore"),
            ThreadPoolExecutor(cores) as pool,
            closing(_Workers(self.dpi)) as workers,
        ):
            for batch, (forms, objects) in zip(batches, pool.map(workers.convert, batches), strict=True):
                self.forms.update(zip(batch, forms, strict=True))
                self.objects.update(objects)


class _Workers:
    """Runs a process for each batch. Closing it kills them all, so that Ctrl-C or a failure waits for none."""

    def __init__(self, dpi: float) -> None:
        self._dpi, self._closed = dpi, False
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._starting, self._unpacking = Lock(), Lock()

    def close(self) -> None:
        with self._starting:
            self._closed = True
            for process in self._processes:
                process.kill()

    def convert(self, batch: list[Art]) -> _Converted:
        stdin = pickle.dumps([self._svg_and_size(art) for art in batch])
        seconds = limits.CONVERSION_SECONDS + len(batch)
        stdout = stderr = None
        with self._run_worker(seconds) as process, suppress(subprocess.TimeoutExpired):
            stdout, stderr = process.communicate(stdin, timeout=seconds * _CLOCK_FACTOR)
        if stdout is None or stderr is None or (sys.platform != "win32" and process.returncode == -signal.SIGXCPU):
            message = f"the art{_origin(batch)} takes longer to convert than the limit of {seconds} seconds"
            raise CardgenError(message, "use fewer or smaller SVG filters, or simpler shapes")
        if process.returncode == 0:
            converted: _Converted = pickle.loads(stdout)
            return converted
        if b"memory allocation of" in stderr or b"MemoryError" in stderr:
            limit = f"{limits.CONVERSION_BYTES // limits.MEGABYTE} MB"
            message = (
                f"the art{_origin(batch)} takes more memory to convert than there is, or than the limit of {limit}"
            )
            raise CardgenError(message, "use fewer or smaller SVG filters and pictures, or simpler shapes")
        reason = (stderr.decode(errors="replace").strip().splitlines() or ["the converter stopped"])[-1]
        raise CardgenError(f"the art{_origin(batch)} cannot be converted to PDF: {reason[:200]}", "simplify it")

    def _svg_and_size(self, art: Art) -> tuple[str, float, float]:
        huge = any(raster.width * raster.height > _HUGE_PIXELS for raster, _ in art.rasters)
        with self._unpacking if huge else nullcontext():
            if self._closed:
                raise CancelledError
            svg = for_converter(art).document(self._dpi)
        return svg, art.box.width / MM_PER_POINT, art.box.height / MM_PER_POINT

    @contextmanager
    def _run_worker(self, seconds: int) -> Iterator[subprocess.Popen[bytes]]:
        # -P keeps the worker's own folder, and the game's, from being searched for Python.
        command = [sys.executable, "-P", svg_worker.__file__, str(seconds), str(limits.CONVERSION_BYTES)]
        with self._starting:
            if self._closed:
                raise CancelledError
            try:
                process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
            except OSError as problem:
                message = f"cannot start the process that converts art to PDF: {problem.strerror}"
                raise CardgenError(message, "close other programs, and try again") from None
            self._processes.add(process)
        with process:
            try:
                yield process
            finally:
                process.kill()
                with self._starting:
                    self._processes.remove(process)


def _batches(arts: list[Art], workers: int) -> Iterator[list[Art]]:
    """Split the art among the workers. How it is split does not change the result."""
    most = min(_BATCH_ARTS, max(60, -(-len(arts) // workers)))
    batch: list[Art] = []
    size = 0
    for art in arts:
        batch.append(art)
        size += len(art.body) + sum(it.width * it.height * _PICTURE_CHARACTERS_PER_PIXEL for it, _ in art.rasters)
        if len(batch) >= most or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _origin(batch: list[Art]) -> str:
    files = list(dict.fromkeys(art.origin.file for art in batch if art.origin))
    return f" of {listed(files, 'or', 3)}" if files else ""
