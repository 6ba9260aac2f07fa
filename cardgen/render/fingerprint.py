"""A short text that is equal for faces that look the same, in any run."""

import hashlib
from functools import lru_cache

from cardgen.render.face import Face, Lettering, Stamp


def fingerprint(face: Face) -> str:
    digest = hashlib.sha256(str(face.size).encode())
    for layer in face.layers:
        if not isinstance(layer, Lettering):
            digest.update(_of_stamp(layer))
            continue
        digest.update(str(layer.matrix).encode())
        for run in layer.runs:
            font, width = run.font, sum([word.width for word in run.words])
            place = f"{run.size:.3f} {run.x + 0.0:.3f} {run.y + 0.0:.3f} {width:.2f}"
            shapes = sum([word.checksum for word in run.words])
            look = f"{shapes} {font.fake_bold} {font.slant} {run.paint.attributes}"
            digest.update(f"{place}|{look}|{run.text}\n".encode(errors="replace"))
    return digest.hexdigest()[:24]


@lru_cache(maxsize=1024)
def _of_stamp(stamp: Stamp) -> bytes:
    return hashlib.sha256(f"{stamp.matrix}|{stamp.art.body}".encode()).digest()
