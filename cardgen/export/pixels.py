"""Faces as pixels. They are drawn from the PDF, and so agree with it."""

import io
from collections.abc import Iterator, Sequence

import pypdfium2
from PIL.Image import Image

from cardgen.export.document import Document
from cardgen.export.press import Press
from cardgen.render.face import Face
from cardgen.units import MM_PER_INCH, Rect


def pictures(faces: Sequence[Face], dpi: float = 300, bleed: float = 0, press: Press | None = None) -> Iterator[Image]:
    """An RGB picture of each face, with `bleed` mm around it."""
    if not faces:
        return
    file = io.BytesIO()
    sizes = [tuple(max(1, round(side / MM_PER_INCH * dpi)) for side in face.size.grown(bleed)) for face in faces]
    with Document(file, press or Press(dpi)) as document:
        for face in faces:
            document.page(page := face.size.grown(bleed))
            document.place(face, Rect(bleed, bleed, *face.size), clip=Rect(0, 0, *page).grown(1))
    with pypdfium2.PdfDocument(file.getvalue()) as pdf:
        for index, (width, height) in enumerate(sizes):
            yield _drawn(pdf[index], width, height)


def picture(face: Face, dpi: float = 300, bleed: float = 0, press: Press | None = None) -> Image:
    return next(iter(list(pictures([face], dpi, bleed, press))))


def _drawn(page: pypdfium2.PdfPage, width: int, height: int) -> Image:
    """pypdfium2's own `render` rounds the size up, and would add a row of white."""
    raw = pypdfium2.raw
    bitmap = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, rev_byteorder=True)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, raw.FPDF_REVERSE_BYTE_ORDER)
    page.close()
    image: Image = bitmap.to_pil()
    return image
