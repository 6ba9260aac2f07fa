"""Corrects filters for the PDF converter, which turns what they touch into pixels."""

from xml.etree.ElementTree import Element, SubElement

from cardgen.diagnostics import warning
from cardgen.render.problems import Problem
from cardgen.render.svg.art_tree import ArtElement, ArtTree, measure
from cardgen.render.svg.values import parse_transform
from cardgen.units import MM_PER_INCH, MM_PER_POINT

DPI = 288
MOST_PIXELS = 5_000
"""Both are the converter's own. The second is for the longer side."""
_LONGEST_MM = MOST_PIXELS / DPI * MM_PER_INCH
_LIGHTING = ("feDiffuseLighting", "feSpecularLighting")
_DIRECTED = frozenset(("feDropShadow", "feFlood", "feOffset", "feTile", "feTurbulence", *_LIGHTING))


def correct_filters(tree: ArtTree, problems: list[Problem]) -> bool:
    """The converter forgets a filtered element's blend mode, does not turn the filter with it, takes the units of a
    group with an opacity or a mask for points, and takes a lit surface's height for pixels."""
    look_changes = False
    lit: dict[Element, float] = {}
    for element, places in tree.places.items():
        placed = max(places, key=lambda it: it.matrix.scale)
        if element.get("filter", "none") == "none" or not placed.matrix.scale:
            continue
        definition = tree.linked(element.get("filter"))
        given, steps = ({}, []) if definition is None else tree.resolved(definition)
        dpi = min(DPI, DPI * _LONGEST_MM / (_longer_side(tree, placed, given) or 1))
        if dpi < DPI - 1:
            message = f"what lies under a filter would print at {dpi:.0f} dpi, and not at {DPI}"
            hint = f"keep text and fine lines out of the filter, or filter parts of under {_LONGEST_MM / 1.2:.0f} mm"
            problems.append(Problem(warning("inexact-svg", message, hint, None)))
        lit |= {step: placed.matrix.scale * dpi / MM_PER_INCH for step in steps if step.tag in _LIGHTING}
        own = parse_transform(element.get("transform", ""))
        turned = (own.b or own.c or own.a < 0 or own.d < 0) and any(step.tag in _DIRECTED for step in steps)
        blended = "mix-blend-mode" in element.get("style", "").replace("mix-blend-mode:normal", "")
        coarse = placed.group is not None and placed.group.scale > 1.1 * MM_PER_POINT
        look_changes |= bool(turned or blended or coarse)
        for step in steps:
            look_changes |= _correct_shadow(step, given)
        _set_apart(element, placed.matrix.scale / MM_PER_POINT)
    for step, pixels in lit.items():
        step.set("surfaceScale", f"{measure(step.get('surfaceScale', '1')) * pixels:.6g}")
    return look_changes or bool(lit)


def _correct_shadow(step: Element, given: dict[str, str]) -> bool:
    """The converter lightens the color of a drop shadow in sRGB. In linear RGB only its blending differs, slightly."""
    space = step.get("color-interpolation-filters", given.get("color-interpolation-filters"))
    color = step.get("flood-color", "#000000")
    if step.tag != "feDropShadow" or space != "sRGB" or color.startswith(("#000000", "#ffffff", "rgba(0,0,0,")):
        return False
    step.set("color-interpolation-filters", "linearRGB")
    return True


def _longer_side(tree: ArtTree, placed: ArtElement, given: dict[str, str]) -> float:
    """The longer side of the filter's region, in mm."""
    if given.get("filterUnits") == "userSpaceOnUse":
        sides = [placed.length(side, "120%", given) for side in ("width", "height")]
    else:
        box = tree.bounds(placed, paths=max(tree.size) > _LONGEST_MM / 3)
        sides = [measure(given.get(side, "1.2")) * getattr(box, side, 0) for side in ("width", "height")]
    return max(sides) * placed.matrix.scale


def _set_apart(element: Element, points: float) -> None:
    """Turn the element into groups around a copy of it. The nearest that is drawn apart has points as units."""
    outer = {name: element.attrib.pop(name) for name in list(element.attrib) if name in ("id", "transform", "style")}
    copy = Element(element.tag, element.attrib)
    copy.extend(element)
    element.tag, element.attrib, element[:] = "g", outer, []
    apart = SubElement(element, "g", transform=f"scale({1 / points:.9g})", style="isolation:isolate")
    SubElement(apart, "g", transform=f"scale({points:.9g})").append(copy)
