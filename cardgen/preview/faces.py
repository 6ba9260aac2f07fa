"""Faces as SVG for a screen, each drawn when the page asks for it."""

import hashlib
from collections import OrderedDict
from dataclasses import replace

from cardgen.diagnostics import Fault
from cardgen.render.face import ID_MARK, Art, Face, Stamp
from cardgen.render.raster import Raster
from cardgen.render.standalone import face_svg

# A picture is embedded at twice these.
SMALL_DPI = 90
LARGE_DPI = 200
_KEPT_CHARACTERS = 48_000_000


class Outdated(Exception):
    """A picture's file is no longer the one that the face was drawn with."""


class Faces:
    """Scaling a photograph is slow, so the latest are kept for other cards and later saves. For one thread."""

    def __init__(self) -> None:
        self._pictures: OrderedDict[tuple[str, float, float], str] = OrderedDict()

    def svg(self, face: Face, bleed: float, dpi: float) -> bytes:
        layers = (it._replace(art=self._embedded(it.art, dpi)) if isinstance(it, Stamp) else it for it in face.layers)
        return face_svg(replace(face, layers=tuple(layers)), bleed, searchable=False).encode(errors="replace")

    def _embedded(self, art: Art, dpi: float) -> Art:
        return Art(art.markup(ID_MARK, dpi, self._data_uri), art.box)

    def _data_uri(self, raster: Raster, width: float, dpi: float) -> str:
        key, pictures = (raster.digest, width, dpi), self._pictures
        if key not in pictures:
            data = unchanged_data(raster)
            pictures[key] = replace(raster, read=lambda: data).data_uri(width, dpi)
            while len(pictures) > 1 and sum(map(len, pictures.values())) > _KEPT_CHARACTERS:
                pictures.popitem(last=False)
        pictures.move_to_end(key)
        return pictures[key]


def unchanged_data(raster: Raster) -> bytes:
    """The browser keeps a face for good, so it must never get another picture under the old name."""
    try:
        data = raster.read()
    except Fault:
        raise Outdated from None
    if not hashlib.sha256(data).hexdigest().startswith(raster.digest.partition("+")[0]):
        raise Outdated
    return data
