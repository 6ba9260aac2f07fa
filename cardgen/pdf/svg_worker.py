"""Converts SVG documents to PDF drawings, in a process of its own: a batch comes on stdin, and goes to stdout.

It is a process because typst does not give its memory back, and cannot be interrupted. This file imports nothing of
cardgen's, to start fast. Every use of pypdf is here, its private `_data` included: a stream's bytes, still compressed.
"""

import gc
import hashlib
import io
import json
import pickle
import sys
from pathlib import Path
from typing import Any

Parts = tuple[bytes | str, ...]
"""PDF syntax, in which a `str` is the key of another object."""
Objects = dict[str, tuple[Parts, bytes | None]]
"""Each object's syntax and stream, by a digest of both, so that equal objects are one."""

# The source is constant, and the art comes in as data.
_SOURCE = b"""
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#for (svg, width, height) in json(bytes(sys.inputs.arts)) {
  page(width: width * 1pt, height: height * 1pt, place(
    image(bytes(svg), format: "svg", width: width * 1pt, height: height * 1pt, fit: "stretch")
  ))
}
"""


def convert(arts: list[tuple[str, float, float]]) -> tuple[list[tuple[Parts, bytes]], Objects]:
    """For each SVG and its size in points: the entries and content of a form that draws it."""
    import typst

    # typst could read files under its root, which is otherwise the current folder.
    root, inputs = str(Path(__file__).parent), {"arts": json.dumps(arts)}
    compile_pdf: Any = typst.compile  # Its own annotations allow no bytes with a root.
    pdf = compile_pdf(_SOURCE, root=root, ignore_system_fonts=True, sys_inputs=inputs, pdf_tags=False)
    from pypdf import PdfReader, overwrite_configuration

    # pypdf refuses a stream of over 75 MB, which a large board's picture can be.
    overwrite_configuration(maximum_declared_stream_length=len(pdf))
    copier = _ObjectCopier()
    forms = []
    for page in PdfReader(io.BytesIO(pdf)).pages:
        content: Any = page["/Contents"]
        entries = {"/Resources": page.raw_get("/Resources")}
        entries |= {name: content[name] for name in ("/Filter", "/DecodeParms") if name in content}
        forms.append((copier.entries(entries), content._data))
    return forms, copier.objects


class _ObjectCopier:
    """Collects the objects that typst's pages refer to, as plain bytes that can be sent to the parent."""

    def __init__(self) -> None:
        self.objects: Objects = {}
        self._keys: dict[int, str] = {}

    def entries(self, dictionary: Any) -> Parts:
        items = sorted((name, value) for name, value in dict.items(dictionary) if name not in ("/Length", "/ProcSet"))
        return tuple(part for name, value in items for part in (name.encode(), b" ", *self._parts(value)))

    def _parts(self, value: Any) -> Parts:
        if hasattr(value, "idnum"):
            return (self._key(value),)
        if isinstance(value, dict):
            return (b"<<", *self.entries(value), b">>")
        if isinstance(value, list):
            return (b"[", *(part for item in value for part in (*self._parts(item), b" ")), b"]")
        written = io.BytesIO()
        value.write_to_stream(written)
        return (written.getvalue(),)

    def _key(self, reference: Any) -> str:
        if reference.idnum not in self._keys:
            value = reference.get_object()
            stream = getattr(value, "_data", None)
            if stream is not None and "/XStep" in value:
                _keep_tiles_in_place(value["/BBox"])
            parts = self._parts(value) if stream is None else self.entries(value)
            key = hashlib.sha256(repr(parts).encode() + (stream or b"")).hexdigest()[:24]
            self._keys[reference.idnum], self.objects[key] = key, (parts, stream)
        return self._keys[reference.idnum]


def _keep_tiles_in_place(box: Any) -> None:
    """Move the edge of a pattern's tile by a millionth.

    PDFium rounds the step of a pattern whose tiles meet exactly to whole pixels, and so they drift.
    """
    from pypdf.generic import FloatObject

    box[0] = FloatObject(box[0] + max((box[2] - box[0]) / 1e6, 1e-7))


def _set_limits(seconds: int, memory: int) -> None:
    """Limit this process's CPU time and memory. The system enforces that even if the parent is killed."""
    if sys.platform != "win32":
        import resource

        wanted = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds}
        if sys.platform == "linux":
            wanted[resource.RLIMIT_DATA] = memory
        for kind, most in wanted.items():
            soft, hard = resource.getrlimit(kind)
            if not 0 <= soft <= most:
                resource.setrlimit(kind, (most, hard))


if __name__ == "__main__":
    # All that it makes lives until it ends, so a search for cycles, now or at the exit, would only cost time.
    gc.disable()
    # pypdf imports these if it can, for work that is never asked of it here.
    sys.modules.update(dict.fromkeys(("PIL", "fontTools", "cryptography", "Crypto")))  # type: ignore[arg-type]
    _set_limits(*map(int, sys.argv[1:]))
    pickle.dump(convert(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    gc.freeze()
