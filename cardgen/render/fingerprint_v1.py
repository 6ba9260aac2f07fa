"""The fingerprint that version 1 of the record of printed cards holds, and all that comparing with it needs.

It hashes the art's SVG text as release 1.0 wrote it, so a card matches such a record only while its nodes and its split
into layers stay as they are. That is as it should be for a card whose look is corrected. A change that keeps the look
belongs where the art is written to a file (`Art.markup`), or must leave this module a way to get the same text, as
`Face.with_whole_groups` does.
"""

import hashlib
from functools import lru_cache

from cardgen.render.face import Art, ArtLayer, Face, GroupLayer, Rasters, TextLayer
from cardgen.svg.tree import Nodes, attribute_text
from cardgen.units import Rect

_ID_MARK, _PICTURE_MARK = "\x01", "\x02"
"""What 1.0 wrote before each id, and around the digest of each pixel picture."""


def fingerprint_v1(face: Face) -> str:
    digest = hashlib.sha256(face.trim_text.encode())
    for layer in face.with_whole_groups() if face.with_whole_groups else face.layers:
        if not isinstance(layer, TextLayer):
            digest.update(_of_art(layer))
            continue
        digest.update(str(layer.matrix).encode())
        for run in layer.runs:
            font, width = run.font, sum([word.width for word in run.words])
            place = f"{run.size:.3f} {run.x + 0.0:.3f} {run.y + 0.0:.3f} {width:.2f}"
            shapes = sum([word.checksum for word in run.words])
            paint = attribute_text(run.paint.attributes).replace("url(#", f"url(#{_ID_MARK}")
            look = f"{shapes} {font.fake_bold} {font.slant} {paint}{' underlined' * run.underlined}"
            digest.update(f"{place}|{look}|{run.text}\n".encode(errors="replace"))
    return digest.hexdigest()[:24]


def picture_digest(nodes: Nodes, rasters: Rasters) -> str:
    """A name for an SVG picture. It starts each of the picture's ids, and so is a part of the text that is hashed."""
    return hashlib.sha256(_text(Art(nodes, Rect(0, 0, 0, 0), rasters))).hexdigest()[:12]


@lru_cache(maxsize=1024)
def _of_art(layer: ArtLayer | GroupLayer) -> bytes:
    return hashlib.sha256(f"{layer.matrix}|".encode() + _text(layer.art)).digest()


def _text(art: Art) -> bytes:
    return art.markup(_ID_MARK, 0, lambda raster, *_: f"{_PICTURE_MARK}{raster.digest}{_PICTURE_MARK}").encode()
