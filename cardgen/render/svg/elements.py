"""What can be said of one element by itself: its box, its shape as it is written out, or that it is unknown."""

from cardgen.diagnostics import suggest
from cardgen.render.matrix import number
from cardgen.render.problem import Problem
from cardgen.render.svg import vocabulary
from cardgen.render.svg.attributes import Attributes, unsupported, write
from cardgen.render.svg.setting import Setting
from cardgen.units import Rect


def box_of(attributes: Attributes, setting: Setting) -> Rect:
    """With no size of its own, it has the viewport's."""
    (width, height), given = setting.viewport, attributes.values
    x, y = setting.length(given.get("x"), width), setting.length(given.get("y"), height)
    across, down = setting.length(given.get("width"), width, width), setting.length(given.get("height"), height, height)
    return Rect(x, y, across, down)


def shape_attributes(attributes: Attributes, outer: Setting) -> str:
    """Its attributes, with what the output will not hold worked in: the font size, and the groups of a clip path."""
    if not outer.clip and 'em"' not in attributes.written:
        return attributes.written
    setting, given = outer.within(attributes), dict(attributes.values)
    for name in vocabulary.LENGTHS & given.keys():
        given[name] = number(setting.length(given[name]), 5) if given[name].endswith("em") else given[name]
    return write(given | {"transform": f"matrix({setting.clip})"} if setting.clip else given)


def unknown_element(tag: str, line: int) -> Problem:
    if tag in ("script", "set", "foreignObject", "feImage") or tag.startswith(("animate", "mesh", "hatch")):
        mend = "remove it, or draw it with plain shapes, text() or image()"
    else:
        mend = suggest(tag, sorted(vocabulary.SHAPES | {"g", "text", "image", "use"}))
    return unsupported(f"<{tag[:40]}>", mend, line)
