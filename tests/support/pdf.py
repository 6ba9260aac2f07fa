"""Reading a PDF back, through another library than the one that wrote it. All is in mm from a page's top left."""

import ctypes
import io
import math
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import pypdf
import pypdfium2
import pypdfium2.raw as pdfium

from cardgen.units import MM_PER_INCH, MM_PER_POINT, Rect, Size


@dataclass(frozen=True)
class Word:
    """`turn` is clockwise, in degrees."""

    text: str
    box: Rect
    turn: int

    @property
    def center(self):
        return self.box.x + self.box.width / 2, self.box.y + self.box.height / 2


@dataclass(frozen=True)
class Stroke:
    """One straight stretch of a stroked path."""

    start: tuple[float, float]
    end: tuple[float, float]
    width: float
    color: tuple[int, int, int]
    dashed: bool


@dataclass(frozen=True)
class Fill:
    """The box around a filled path, whatever clips it."""

    box: Rect
    color: tuple[int, int, int]


class Pdf:
    """`Pdf(path or bytes).pages` are read as they are asked for; `reader` is pypdf's view of the file."""

    def __init__(self, source):
        self.data = source if isinstance(source, bytes) else Path(source).read_bytes()
        self.reader = pypdf.PdfReader(io.BytesIO(self.data), strict=True)
        self.pages = [Page(self, index) for index in range(len(self.reader.pages))]

    @property
    def text(self):
        """Every page's text, on one line."""
        return " ".join(page.text for page in self.pages)

    @property
    def preferences(self):
        return dict(self.reader.root_object.get("/ViewerPreferences", pypdf.generic.DictionaryObject()).get_object())


class Page:
    def __init__(self, pdf, index):
        self._data, self._index = pdf.data, index
        box = pdf.reader.pages[index].mediabox
        self.size = Size(float(box.width) * MM_PER_POINT, float(box.height) * MM_PER_POINT)
        self._images = {}

    @property
    def text(self):
        """Its words, with one space between them."""
        return " ".join(word.text for word in self.words)

    @cached_property
    def words(self):
        return self._read(self._words)

    @cached_property
    def strokes(self):
        return [shape for shape in self._shapes if isinstance(shape, Stroke)]

    @cached_property
    def fills(self):
        return [shape for shape in self._shapes if isinstance(shape, Fill)]

    def word(self, text):
        """The one word that reads `text`."""
        (found,) = (word for word in self.words if word.text == text)
        return found

    def image(self, dpi=100):
        """An RGB picture of the page."""
        if dpi not in self._images:
            self._images[dpi] = self._read(lambda page: page.render(scale=dpi / 72).to_pil().convert("RGB"))
        return self._images[dpi]

    def color(self, x, y, dpi=100):
        return self.image(dpi).getpixel((int(x * dpi / MM_PER_INCH), int(y * dpi / MM_PER_INCH)))

    @cached_property
    def _shapes(self):
        return self._read(lambda page: list(self._paths(page, None, pypdfium2.PdfMatrix())))

    def _read(self, reader):
        with closing(pypdfium2.PdfDocument(self._data)) as document:
            return reader(document[self._index])

    def _point(self, x, y):
        return x * MM_PER_POINT, self.size.height - y * MM_PER_POINT

    def _words(self, page):
        text, words, letters = page.get_textpage(), [], []
        for index in range(text.count_chars() + 1):
            letter = chr(pdfium.FPDFText_GetUnicode(text, index)) if index < text.count_chars() else " "
            # pdfium puts no space before text that lies to the left of the last.
            jumped = letters and not letter.isspace() and _far_apart(*map(text.get_charbox, (index - 1, index)))
            if letters and (jumped or letter.isspace()):
                boxes = [text.get_charbox(at) for at, _ in letters]
                box = Rect.around([self._point(*corner) for box in boxes for corner in (box[:2], box[2:])])
                turn = round(math.degrees(pdfium.FPDFText_GetCharAngle(text, letters[0][0]))) % 360
                words.append(Word("".join(letter for _, letter in letters), box, turn))
                letters = []
            if not letter.isspace():
                letters.append((index, letter))
        return words

    def _paths(self, page, form, outer):
        for item in page.get_objects(max_depth=1, form=form):
            matrix = item.get_matrix().multiply(outer)
            if item.type == pdfium.FPDF_PAGEOBJ_FORM:
                yield from self._paths(page, item, matrix)
            elif item.type == pdfium.FPDF_PAGEOBJ_PATH:
                yield from self._path(item, matrix)

    def _path(self, path, matrix):
        filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
        pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
        pdfium.FPDFPageObj_GetStrokeWidth(path, width)
        steps = []
        for index in range(pdfium.FPDFPath_CountSegments(path)):
            step, x, y = pdfium.FPDFPath_GetPathSegment(path, index), ctypes.c_float(), ctypes.c_float()
            pdfium.FPDFPathSegment_GetPoint(step, x, y)
            steps.append((pdfium.FPDFPathSegment_GetType(step), self._point(*matrix.on_point(x.value, y.value))))
        if filled.value and steps:
            yield Fill(Rect.around([point for _, point in steps]), _color(pdfium.FPDFPageObj_GetFillColor, path))
        if stroked.value:
            thickness = width.value * math.hypot(matrix.a, matrix.b) * MM_PER_POINT
            color, dashed = _color(pdfium.FPDFPageObj_GetStrokeColor, path), pdfium.FPDFPageObj_GetDashCount(path) > 0
            for (_, start), (kind, end) in pairwise(steps):
                if kind == pdfium.FPDF_SEGMENT_LINETO:
                    yield Stroke(start, end, thickness, color, dashed)


def _far_apart(a, b):
    gap = max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])
    return gap > max(10, a[2] - a[0], a[3] - a[1])


def _color(getter, path):
    channels = [ctypes.c_uint() for _ in range(4)]
    getter(path, *channels)
    return tuple(channel.value for channel in channels[:3])
