"""Converting the art of several files at once, which costs far less than once for each."""

from collections.abc import Iterable

from cardgen.export.press import Press
from cardgen.render.face import Face, Stamp
from cardgen.render.kit import Design


def prepare(press: Press, designs: Iterable[Design], boards: Iterable[Face] = ()) -> None:
    faces = dict.fromkeys([*(face for design in designs for face in (design.front, design.back) if face), *boards])
    press.convert(layer.art for face in faces for layer in face.layers if isinstance(layer, Stamp))
