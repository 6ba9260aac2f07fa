"""Draws PDF pages as pixels, in a worker: a file and what to draw of it come on stdin, and RGB rows go to stdout.

It is a process because PDFium cannot be interrupted, nor used by two threads. Every use of pypdfium2 is here.
"""

import ctypes
import marshal
import os
import sys
from contextlib import closing
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

from cardgen.pdf import worker


def _show_only(page: pypdfium2.PdfPage, place: int) -> None:
    """Hide all of a page's faces but one. Each is one of the page's objects."""
    for index in range(raw.FPDFPage_CountObjects(page)):
        raw.FPDFPageObj_SetIsActive(raw.FPDFPage_GetObject(page, index), index == place)


def _strip(page: pypdfium2.PdfPage, width: int, height: int, top: int, rows: int) -> bytearray:
    """Some rows of a page at exactly this size. pypdfium2's own `render` rounds up, and would add a row of white."""
    strip = bytearray(b"\xff") * (3 * width * rows)
    buffer = (ctypes.c_ubyte * len(strip)).from_buffer(strip)
    with closing(pypdfium2.PdfBitmap.new_native(width, rows, raw.FPDFBitmap_BGR, buffer=buffer)) as bitmap:
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, -top, width, height, 0, raw.FPDF_REVERSE_BYTE_ORDER)
    return strip


def main() -> None:
    memory, seconds, pdf, strips = marshal.loads(sys.stdin.buffer.read())
    worker.limit_memory(memory)
    document = pypdfium2.PdfDocument(pdf)
    for index, own in groupby(strips, lambda strip: strip[0]):
        worker.limit_time(seconds)
        with closing(document[index]) as page:
            for _, place, *size in own:
                worker.limit_time(seconds)
                if place is not None:
                    _show_only(page, place)
                sys.stdout.buffer.write(_strip(page, *size))
                sys.stdout.buffer.flush()
    os._exit(0)
