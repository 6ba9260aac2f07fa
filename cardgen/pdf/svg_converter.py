"""Converts SVG art to PDF forms: typst draws it in workers, and the forms are taken out of the files that it writes.

Pictures stay out of that: a placeholder of a few pixels keeps the place of each.
"""

import hashlib
import io
import json
import marshal
import math
import re
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, suppress
from subprocess import Popen
from threading import Lock

from cardgen import limits
from cardgen.diagnostics import CardgenError, listed
from cardgen.pdf.pictures import PictureStore, SizedPicture
from cardgen.pdf.worker import start_worker, why_stopped
from cardgen.processes import usable_cores
from cardgen.render.face import CONTENT, Art, Face, arts_of, svg_document
from cardgen.render.images.raster import Raster
from cardgen.units import MM_PER_INCH, MM_PER_POINT

Parts = tuple[bytes | str, ...]
"""PDF syntax, in which a `str` is the key of another object."""
Objects = dict[str, tuple[Parts, bytes | None]]
"""Each object's syntax and stream, by a digest of both, so that equal objects are one. A placeholder's is its text."""
_Converted = tuple[list[tuple[Parts, bytes]], Objects]
"""The entries and content of a form for each SVG, and the objects that they use."""

PLACEHOLDER = "placeholder "
"""Starts the pixels of a picture, one row high, whose place another object will take."""
FAILURE_HINT = "use fewer or smaller SVG filters, or simpler shapes"
_BATCH_ARTS = 250
_BATCH_CHARACTERS = 30_000_000
_PICTURE_CHARACTERS_PER_PIXEL = 2
_MOST_WORKERS = 4
_BLANK: tuple[Parts, bytes] = ((b"/Resources<<>>",), b"")
_REFERENCE = re.compile(rb"(\d+) 0 R")
_NOT_COPIED = re.compile(rb"/Length \d+|/ProcSet\[[^]]*]")


class SvgConverter:
    """Converts art, and keeps the results for all the files of a run.

    Pictures are stored at no more than twice `dpi`. Up to `most_failures` pieces of art that cannot be converted are
    left blank, with the reason in `failures`. One more raises CardgenError.
    """

    def __init__(self, dpi: float = 300, pictures: PictureStore | None = None, most_failures: int = 0) -> None:
        self.dpi, self._most_failures = dpi, most_failures
        self.pictures = pictures or PictureStore()
        self.forms: dict[Art, tuple[Parts, bytes]] = {}
        self.objects: Objects = {}
        self.failures: dict[Art, str] = {}

    def at(self, dpi: float) -> "SvgConverter":
        """A converter for another resolution, which shares this one's store of pictures and its failures."""
        if dpi == self.dpi:
            return self
        other = SvgConverter(dpi, self.pictures, self._most_failures)
        other.failures = self.failures
        return other

    def prepare(self, faces: Iterable[Face | None]) -> None:
        """Convert the art of all the faces that several files will need."""
        self.convert(arts_of(faces))

    def convert(self, arts: Iterable[Art]) -> None:
        """Make sure that all of these are in `forms`. One call for many is far cheaper than many calls."""
        wanted = [art for art in dict.fromkeys(arts) if art not in self.forms]
        cores = min(usable_cores(), _MOST_WORKERS)
        with ThreadPoolExecutor(cores) as pool, closing(_Workers(self.dpi)) as workers:
            list(pool.map(lambda batch: self._convert_batch(batch, workers), _batches(wanted, cores)))

    def sized(self, art: Art, detail: float) -> list[SizedPicture]:
        """The pictures for the placeholders in a piece of art, with a share of their resolution."""
        if not art.rasters or art.has_filter:
            return []
        pictures = {}
        for raster, width in sorted(art.rasters, key=lambda picture: picture[1]):
            pixels, shown = raster.pixels_for(width, self.dpi), math.ceil(width * detail / MM_PER_INCH * self.dpi)
            smoothed = pixels < width / MM_PER_INCH * self.dpi / 2 and not raster.pixelated
            pictures[raster] = SizedPicture(raster, pixels, shown if detail < 1 and shown < pixels else 0, smoothed)
        return list(pictures.values())

    def _convert_batch(self, batch: list[Art], workers: "_Workers") -> None:
        """Art with a filter goes alone, and so does other art after a failure, so that the one at fault is known."""
        plain = [art for art in batch if not art.has_filter]
        lists = [plain] * bool(plain) + [[art] for art in batch if art.has_filter]
        while lists:
            results, failure = workers.convert(lists)
            for arts, (forms, objects) in zip(lists, results, strict=False):
                self.forms.update(zip(arts, forms, strict=True))
                self.objects.update(objects)
            failed, *lists = lists[len(results) :] or [[]]
            if len(failed) == 1:
                self.failures[failed[0]], self.forms[failed[0]] = failure, _BLANK
                if len(self.failures) > self._most_failures:
                    raise CardgenError(f"the art{origin_of(failed)} {failure}", FAILURE_HINT)
            else:
                lists += [[art] for art in failed]


def origin_of(arts: Iterable[Art]) -> str:
    """Like ` of card.svg`."""
    files = list(dict.fromkeys(art.origin.file for art in arts if art.origin))
    return f" of {listed(files, 'or', 3)}" if files else ""


class _Workers:
    """Runs a process for each call. Closing it kills them all, so that Ctrl-C or a failure waits for none."""

    def __init__(self, dpi: float) -> None:
        self._dpi, self._closed = dpi, False
        self._processes: list[Popen[bytes]] = []
        self._starting = Lock()

    def close(self) -> None:
        with self._starting:
            self._closed = True
            for process in self._processes:
                process.kill()

    def convert(self, lists: list[list[Art]]) -> tuple[list[_Converted], str]:
        """The result for each list up to the first that fails, and why that one does."""
        work = [
            (limits.CONVERSION_SECONDS + len(arts) - 1, json.dumps([*map(self._svg_and_size, arts)])) for arts in lists
        ]
        with self._starting:
            if self._closed:
                raise CancelledError
            self._processes.append(process := start_worker("cardgen.pdf.svg_worker"))
        stdout, stderr = process.communicate(marshal.dumps((limits.CONVERSION_BYTES, work)))
        results, answers = [], io.BytesIO(stdout)
        with suppress(EOFError):
            while True:
                results.append(_read_forms(marshal.load(answers)))
        if self._closed:
            raise CancelledError
        return results, why_stopped(process.returncode, stderr, limits.CONVERSION_SECONDS)

    def _svg_and_size(self, art: Art) -> tuple[str, float, float]:
        if self._closed:
            raise CancelledError
        link = Raster.data_uri if art.has_filter else lambda raster, *_: _placeholder(raster.digest)
        body = art.for_converter().markup("i", self._dpi, link)
        if (content := f':href="{CONTENT}"') in body:
            body = body.replace(content, f':href="{_placeholder(CONTENT)}"')
        return svg_document(body, art.box), art.box.width / MM_PER_POINT, art.box.height / MM_PER_POINT


def _placeholder(name: str) -> str:
    from PIL import Image

    pixels, file = f"{PLACEHOLDER}{name}".encode(), io.BytesIO()
    Image.frombytes("L", (len(pixels), 1), pixels).save(file, "png")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


def _batches(arts: list[Art], workers: int) -> Iterator[list[Art]]:
    """Split the art among the workers. How it is split does not change the result."""
    most = min(_BATCH_ARTS, max(60, -(-len(arts) // workers)))
    batch: list[Art] = []
    size = 0
    for art in arts:
        batch.append(art)
        size += len(art.body)
        if art.rasters and art.has_filter:
            size += sum(raster.width * raster.height * _PICTURE_CHARACTERS_PER_PIXEL for raster, _ in art.rasters)
        if len(batch) >= most or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_forms(pdf: bytes) -> _Converted:
    """Each page as a form."""
    reader, forms = _TypstPdf(pdf), []
    for page in reader.pages():
        entries, content = reader.read(int(_after(rb"/Contents (\d+)", page)))
        forms.append((reader.parts(_after(rb"(/Resources \d+ 0 R)", page) + entries), content or b""))
    return forms, reader.objects


class _TypstPdf:
    """Collects the `objects` that the pages of a PDF file from typst refer to. Streams stay compressed.

    It reads typst's own plain PDF and no other: a library that reads any takes longer to import than a conversion.
    """

    def __init__(self, pdf: bytes) -> None:
        table = int(pdf[pdf.rindex(b"startxref") :].split()[1])
        starts = [int(offset) for offset in re.findall(rb"(\d{10}) 00000 n", pdf[table:])]
        ends = dict(zip(sorted(starts), [*sorted(starts)[1:], table], strict=True))
        self._bodies = [b"", *(pdf[pdf.index(b"obj", start) + 3 : ends[start]].strip()[:-6] for start in starts)]
        self._keys: dict[int, str] = {}
        self.objects: Objects = {}

    def pages(self) -> list[bytes]:
        tree = next(body for body in self._bodies if body.startswith(b"<</Type/Pages"))
        return [self._bodies[int(number)] for number in _REFERENCE.findall(tree)]

    def read(self, number: int) -> tuple[bytes, bytes | None]:
        """An object's syntax, or a stream's entries and data."""
        syntax, found, rest = self._bodies[number].partition(b">>\nstream\n")
        stream = rest[: int(_after(rb"/Length (\d+)", syntax))] if found else None
        return _NOT_COPIED.sub(b"", syntax[2:] if found else syntax).strip(), stream

    def parts(self, syntax: bytes) -> Parts:
        return tuple(self._key(int(part)) if at % 2 else part for at, part in enumerate(_REFERENCE.split(syntax)))

    def _key(self, number: int) -> str:
        if number not in self._keys:
            syntax, stream = self.read(number)
            parts = self.parts(_with_tiles_in_place(syntax) if b"/XStep" in syntax else syntax)
            key = hashlib.sha256(repr(parts).encode() + (stream or b"")).hexdigest()[:24]
            if stream and b"/Height 1/" in syntax and b"/FlateDecode" in syntax:
                text = zlib.decompress(stream).decode("latin-1")
                key = text if text.startswith(PLACEHOLDER) else key
            self._keys[number], self.objects[key] = key, (parts, stream)
        return self._keys[number]


def _after(pattern: bytes, syntax: bytes) -> bytes:
    found: list[bytes] = re.findall(pattern, syntax)
    return found[0]


def _with_tiles_in_place(pattern: bytes) -> bytes:
    """Move the edge of a pattern's tile by a millionth.

    PDFium rounds the step of a pattern whose tiles meet exactly to whole pixels, and so they drift.
    """
    left, top, right, _ = _after(rb"/BBox\[([^]]*)", pattern).split()
    moved = float(left) + max((float(right) - float(left)) / 1e6, 1e-7)
    return pattern.replace(b"/BBox[%b %b" % (left, top), b"/BBox[%.9f %b" % (moved, top))
