"""Converts SVG to PDF, in a worker: lists of drawings come on stdin as JSON, and a PDF file for each goes to stdout.

It is a process because typst does not give its memory back, and cannot be interrupted. Each build starts one, so it
imports as little as it can.
"""

import marshal
import os
import sys

import typst

from cardgen.pdf import worker

# The source is constant, and the art comes in as data.
_SOURCE = b"""
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#for (svg, width, height) in json(bytes(sys.inputs.arts)) {
  page(width: width * 1pt, height: height * 1pt, place(
    image(bytes(svg), format: "svg", width: width * 1pt, height: height * 1pt, fit: "stretch")
  ))
}
"""


def main() -> None:
    memory, lists = marshal.loads(sys.stdin.buffer.read())
    worker.limit_memory(memory)
    # typst could read files under its root, which is otherwise the current folder.
    root = os.path.dirname(__file__)  # noqa: PTH120
    for seconds, arts in lists:
        worker.limit_time(seconds)
        pdf = typst.compile(_SOURCE, root=root, ignore_system_fonts=True, sys_inputs={"arts": arts}, pdf_tags=False)  # type: ignore[type-var]
        sys.stdout.buffer.write(marshal.dumps(pdf))
        sys.stdout.buffer.flush()
    os._exit(0)
