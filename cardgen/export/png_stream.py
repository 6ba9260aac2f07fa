"""Writes a PNG file strip by strip, so that a large board is never whole in memory.

Pillow needs the whole picture, and spends most of its time choosing a filter for each row. Flat art compresses as well
with no filter.
"""

import struct
from typing import BinaryIO

from zlib_ng import zlib_ng

from cardgen.units import MM_PER_INCH

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGB, _RGBA, _PER_METER, _PERCEPTUAL = 8, 2, 6, 1, b"\0"
_UNFILTERED = b"\0"
_LEVEL = 2


class PngStream:
    """One PNG file that is being written: sRGB with 8 bits a channel, and opaque unless it has `alpha`."""

    def __init__(self, file: BinaryIO, width: int, height: int, dpi: float, alpha: bool = False) -> None:
        self._file, self._stride = file, (4 if alpha else 3) * width
        self.rows_left = height
        self._compressor = zlib_ng.compressobj(_LEVEL)
        density = round(dpi * 1000 / MM_PER_INCH)
        file.write(_SIGNATURE)
        self._chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, _BITS, _RGBA if alpha else _RGB, 0, 0, 0))
        self._chunk(b"sRGB", _PERCEPTUAL)
        self._chunk(b"pHYs", struct.pack(">IIB", density, density, _PER_METER))
        self._chunk(b"tEXt", b"Software\0cardgen")

    def add(self, strip: bytes) -> None:
        """Write the next whole rows of RGB or RGBA bytes. The last row ends the file."""
        view, stride = memoryview(strip), self._stride
        rows = _UNFILTERED.join([b"", *(view[start : start + stride] for start in range(0, len(strip), stride))])
        if compressed := self._compressor.compress(rows):
            self._chunk(b"IDAT", compressed)
        self.rows_left -= len(strip) // stride
        if not self.rows_left:
            self._chunk(b"IDAT", self._compressor.flush())
            self._chunk(b"IEND", b"")

    def _chunk(self, kind: bytes, data: bytes) -> None:
        check = zlib_ng.crc32(data, zlib_ng.crc32(kind))
        self._file.writelines((struct.pack(">I", len(data)), kind, data, struct.pack(">I", check)))
