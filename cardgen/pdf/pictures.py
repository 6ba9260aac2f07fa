"""Prepares pixel pictures for PDF files, on all cores, and keeps them for later files and builds."""

import hashlib
import io
import os
import struct
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from cardgen.processes import usable_cores
from cardgen.progress import Progress, no_progress
from cardgen.render.images.raster import Raster, open_image

_VERSION = 2
"""Raise it when a prepared picture's bytes change, so that those of earlier builds are not used."""
_MOST_THREADS = 8
_MOST_SIZES = 8
"""Of one picture, in the folder."""
_HEAD = struct.Struct(">32sQ")
"""A stored file starts with a digest of its name and the rest, and the length of its colors."""
_PNG_START = 8


class SizedPicture(NamedTuple):
    """A picture that prints `pixels` wide. A `reduced` one is shown smaller, and is stored at that many pixels."""

    raster: Raster
    pixels: int
    reduced: int = 0
    smoothed: bool = False
    """Whether viewers and printers are asked to blend its pixels, which are large enough to show."""


class PictureFiles(NamedTuple):
    """A picture's colors as a JPEG or PNG file, and its opacity as a gray PNG file, which is empty if it is opaque."""

    colors: bytes
    opacity: bytes


class PictureStore:
    """Prepared pictures, kept in `folder` or else in memory. What the folder holds is checked each time it is read."""

    def __init__(self, folder: Path | None = None, progress: Progress = no_progress) -> None:
        self._folder, self._progress = folder, progress
        self._in_memory: dict[SizedPicture, PictureFiles] = {}
        self._opaque: dict[SizedPicture, bool] = {}

    @property
    def bytes_in_memory(self) -> int:
        return sum(len(file) for files in self._in_memory.values() for file in files)

    def prepare(self, pictures: Iterable[SizedPicture]) -> None:
        """Have these ready for `files`."""
        wanted = [picture for picture in dict.fromkeys(pictures) if picture not in self._opaque]
        pool = ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS))
        try:
            for done, opaque in enumerate(pool.map(lambda picture: not self.files(picture).opacity, wanted)):
                self._opaque[wanted[done]] = opaque
                self._progress("Preparing pictures", done + 1, len(wanted))
        finally:
            pool.shutdown(cancel_futures=True)

    def is_opaque(self, prepared: SizedPicture) -> bool:
        return self._opaque[prepared]

    def files(self, picture: SizedPicture) -> PictureFiles:
        """Raises CardgenError if its file has changed, or takes too long to unpack."""
        if found := self._in_memory.get(picture) or self._load(picture):
            return found
        if picture.reduced:
            colors, opacity = self.files(picture._replace(reduced=0))
            made = PictureFiles(
                _reduced(colors, picture.reduced, "jpeg"), opacity and _reduced(opacity, picture.reduced)
            )
        else:
            made = PictureFiles(*picture.raster.for_pdf(picture.pixels))
        if self._folder is None:
            self._in_memory[picture] = made
        elif made.opacity or not picture.raster.has_data(made.colors):
            self._save(picture, made)
        return made

    def keep_only(self, rasters: Iterable[Raster]) -> None:
        """Clear the folder of all pictures but these and those in use, and of all but their latest sizes."""
        with suppress(OSError):
            files = sorted(self._folder.iterdir()) if self._folder else []
            digests = {raster.digest for raster in (*rasters, *(picture.raster for picture in self._opaque))}
            for digest, sizes in groupby(files, lambda file: file.name.partition("-")[0]):
                latest = sorted(sizes, key=lambda file: -file.lstat().st_mtime)
                for file in latest[_MOST_SIZES * (digest in digests) :]:
                    file.unlink()

    def _load(self, picture: SizedPicture) -> PictureFiles | None:
        path = self._folder and self._folder / _name(picture)
        with suppress(OSError, struct.error):
            if path and path.is_file():
                data = path.read_bytes()
                check, length = _HEAD.unpack_from(data)
                files = PictureFiles(data[_HEAD.size : _HEAD.size + length], data[_HEAD.size + length :])
                return files if check == _check(path.name, files) else None
        return None

    def _save(self, picture: SizedPicture, files: PictureFiles) -> None:
        """One that cannot be saved is made again when it is next needed."""
        assert self._folder
        path = self._folder / _name(picture)
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            if os.path.lexists(path):
                path.unlink()
            with path.open("xb") as file:
                file.writelines((_HEAD.pack(_check(path.name, files), len(files.colors)), *files))


def image_stream(file: bytes) -> tuple[bytes, bytes]:
    """The entries and data of a PDF image that holds a JPEG or PNG file's pixels, still compressed."""
    with open_image(file) as image:
        space = {"L": b"/DeviceGray", "1": b"/DeviceGray"}.get(image.mode, b"/DeviceRGB")
        entries = b"/Type/XObject/Subtype/Image/Width %d/Height %d" % image.size
        if image.format != "PNG":
            return entries + b"/ColorSpace %b/BitsPerComponent 8/Filter/DCTDecode" % space, file
    chunks: dict[bytes, list[bytes]] = {}
    at = _PNG_START
    while b"IEND" not in chunks and at + 8 <= len(file):
        length, kind = struct.unpack_from(">I4s", file, at)
        chunks.setdefault(kind, []).append(file[at + 8 : at + 8 + length])
        at += length + 12
    if image.mode == "P":
        space = b"[/Indexed/DeviceRGB 255<%b>]" % chunks[b"PLTE"][0].ljust(768, b"\0").hex().encode()
    bits = b"/BitsPerComponent %d" % chunks[b"IHDR"][0][8]
    rows = b"/Predictor 15/Colors %d/Columns %d" % (len(image.getbands()), image.width)
    encoding = b"/ColorSpace %b%b/Filter/FlateDecode/DecodeParms<<%b%b>>" % (space, bits, rows, bits)
    return entries + encoding, b"".join(chunks[b"IDAT"])


def _reduced(file: bytes, width: int, kind: str = "png") -> bytes:
    with open_image(file) as image:
        size = width, max(1, round(image.height * width / image.width))
        image.draft(None, size)
        smaller = image.convert("RGB" if kind == "jpeg" else "L").resize(size, reducing_gap=2)
    smaller.save(saved := io.BytesIO(), kind, quality=85, subsampling=0)
    return saved.getvalue()


def _name(picture: SizedPicture) -> str:
    return f"{picture.raster.digest}-{picture.pixels}-{picture.reduced}"


def _check(name: str, files: PictureFiles) -> bytes:
    from PIL import __version__ as pillow

    digest = hashlib.sha256(f"{_VERSION} {pillow} {name} {len(files.colors)}".encode())
    digest.update(files.colors)
    digest.update(files.opacity)
    return digest.digest()
