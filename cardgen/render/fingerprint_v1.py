"""The fingerprint that version 1 of the record of printed cards holds, kept so that those records can be compared.

It hashes the art's SVG text, so a card matches such a record only while `Art.body` and the split into layers stay as
they are for it. That is as it should be for a card whose look is corrected. A change that keeps the look belongs where
the art is written to a file (`Art.markup`), or must leave this function a way to get the same text, as drawing
with `whole_groups` does.
"""

import hashlib
from functools import lru_cache

from cardgen.render.face import ArtLayer, Face, GroupLayer, TextLayer


def fingerprint_v1(face: Face) -> str:
    digest = hashlib.sha256(face.trim_text.encode())
    for layer in face.layers:
        if not isinstance(layer, TextLayer):
            digest.update(_of_art(layer))
            continue
        digest.update(str(layer.matrix).encode())
        for run in layer.runs:
            font, width = run.font, sum([word.width for word in run.words])
            place = f"{run.size:.3f} {run.x + 0.0:.3f} {run.y + 0.0:.3f} {width:.2f}"
            shapes = sum([word.checksum for word in run.words])
            look = f"{shapes} {font.fake_bold} {font.slant} {run.paint.attributes}{' underlined' * run.underlined}"
            digest.update(f"{place}|{look}|{run.text}\n".encode(errors="replace"))
    return digest.hexdigest()[:24]


@lru_cache(maxsize=1024)
def _of_art(layer: ArtLayer | GroupLayer) -> bytes:
    return hashlib.sha256(f"{layer.matrix}|{layer.art.body}".encode()).digest()
