"""Turns art into PDF drawings, once for all the files of a run."""

import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from cardgen import limits
from cardgen.cores import usable_cores
from cardgen.diagnostics import CardgenError, listed
from cardgen.export.writer import worker
from cardgen.render.face import Art, Face, Stamp
from cardgen.units import MM_PER_POINT

_BATCH_ARTS = 250
_BATCH_CHARACTERS = 30_000_000
_PICTURE_CHARACTERS_PER_PIXEL = 2
_MOST_WORKERS = 4

_Converted = tuple[list[tuple[worker.Parts, bytes]], worker.Objects]


class Press:
    """Pictures are stored at no more than twice `dpi`."""

    def __init__(self, dpi: float = 300) -> None:
        self.dpi = dpi
        self.forms: dict[Art, tuple[worker.Parts, bytes]] = {}
        self.objects: worker.Objects = {}

    def prepare(self, faces: Iterable[Face | None]) -> None:
        """Convert the art of all the faces that several files will need."""
        layers = (layer for face in dict.fromkeys(faces) if face for layer in face.layers)
        self.convert(layer.art for layer in layers if isinstance(layer, Stamp))

    def convert(self, arts: Iterable[Art]) -> None:
        """Make sure that all of these are in `forms`. One call for many is far cheaper than many calls."""
        wanted = [art for art in dict.fromkeys(arts) if art not in self.forms]
        workers = min(usable_cores(), _MOST_WORKERS)
        batches = list(_batches(wanted, workers))
        pool = ThreadPoolExecutor(workers)
        try:
            for batch, (forms, objects) in zip(batches, pool.map(self._converted, batches), strict=True):
                self.forms.update(zip(batch, forms, strict=True))
                self.objects.update(objects)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _converted(self, batch: list[Art]) -> _Converted:
        job = [(art.document(self.dpi), art.box.width / MM_PER_POINT, art.box.height / MM_PER_POINT) for art in batch]
        seconds = limits.CONVERSION_SECONDS + len(batch)
        try:
            # -P keeps the worker's own folder, and the game's, from being searched for Python.
            command = [sys.executable, "-P", worker.__file__]
            done = subprocess.run(command, input=pickle.dumps(job), capture_output=True, timeout=seconds, check=False)
        except subprocess.TimeoutExpired:
            message = f"the art{_origin(batch)} takes longer to convert than the limit of {seconds} seconds"
            raise CardgenError(message, "use fewer or smaller SVG filters, or simpler shapes") from None
        if done.returncode == 0:
            converted: _Converted = pickle.loads(done.stdout)
            return converted
        reason = (done.stderr.decode(errors="replace").strip().splitlines() or ["the converter stopped"])[-1]
        raise CardgenError(f"the art{_origin(batch)} cannot be converted to PDF: {reason[:200]}", "simplify it")


def _batches(arts: list[Art], workers: int) -> Iterator[list[Art]]:
    """How the art is dealt out does not change what comes back."""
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
