"""A short text that is equal for faces that look the same, in any run."""

import hashlib

from cardgen.render.face import Face, Lettering
from cardgen.render.matrix import number


def fingerprint(face: Face) -> str:
    digest = hashlib.sha256(str(face.size).encode())
    for layer in face.layers:
        if not isinstance(layer, Lettering):
            digest.update(f"{layer.matrix}|{layer.art.body}".encode())
            continue
        for run in layer.runs:
            place = " ".join(number(value) for value in (run.size, run.x, run.y, sum(it.width for it in run.words)))
            font = (run.font.name, run.font.fake_bold, run.font.slant)
            digest.update(f"{layer.matrix}|{font}|{place}|{run.paint.attributes}|{run.text}".encode(errors="replace"))
    return digest.hexdigest()[:24]
