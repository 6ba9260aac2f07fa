"""Finds the part of an SVG's plane that is the card or the picture."""

from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element

from cardgen.diagnostics import error, quoted, warning
from cardgen.render.problems import Problem, RenderError
from cardgen.render.svg import values
from cardgen.render.svg.parse import Tree
from cardgen.units import Rect, Size

_TOLERANCE = 0.01


class Viewport(NamedTuple):
    """The rectangle that shows, and how many of the SVG's units a length of `1mm` is."""

    view: Rect
    per_mm: float
    problems: tuple[Problem, ...] = ()


def picture_viewport(tree: Tree) -> Viewport:
    """The viewport of an SVG picture. Raises RenderError if it has no size."""
    view = _view_box(tree) or _page(tree.root)
    if view is None:
        hint = 'give its <svg> a viewBox, like viewBox="0 0 100 100"'
        raise RenderError(
            error("bad-svg", "the SVG does not say how large it is", hint, None), line=tree.lines[tree.root]
        )
    return Viewport(view, values.PX_PER_MM)


def template_viewport(tree: Tree, size: Size) -> Viewport:
    """The viewport of a template, checked against the face's size.

    With no viewBox a unit is 1 mm, except in a drawing program's file, where it is a pixel.
    """
    root, line = tree.root, tree.lines[tree.root]
    view, page = _view_box(tree), _page(root)
    problems = []
    if (stated := view or page) and abs(stated.width / stated.height * size.height / size.width - 1) > _TOLERANCE:
        written = f"{stated.width:g} x {stated.height:g}" if view else f"{root.get('width')} x {root.get('height')}"
        message = f"the page is {written}, which has other proportions than {size}"
        hint = f'make the page {size} (viewBox="0 0 {size.width:g} {size.height:g}") with any bleed drawn outside it'
        problems.append(Problem(error("wrong-proportions", message, hint + ", or change `size`", None), line=line))
    if view := view or (page if "xmlns:inkscape" in root.attrib else None):
        return Viewport(view, values.PX_PER_MM, tuple(problems))
    in_pixels = page and not values.has_real_unit(root.get("width", ""))
    if page and in_pixels and not problems and abs(page.width / size.width - 1) > _TOLERANCE:
        message = f"the page is {page.width:g} wide, but with no viewBox a unit is 1 mm, and the face is {size}"
        hint = f'add viewBox="0 0 {page.width:g} {page.height:g}" to the <svg>'
        problems.append(Problem(warning("no-viewbox", message, hint, None), line=line))
    return Viewport(Rect(0, 0, *size), 1.0, tuple(problems))


def _view_box(tree: Tree) -> Rect | None:
    written = tree.root.get("viewBox", tree.root.get("viewbox"))
    try:
        return None if written is None else values.parse_view_box(written)
    except ValueError:
        hint = 'write four numbers, like viewBox="0 0 63 88"'
        found = error("bad-svg", f"viewBox cannot be {quoted(written or '')}", hint, None)
        raise RenderError(found, line=tree.lines[tree.root]) from None


def _page(root: Element) -> Rect | None:
    with suppress(ValueError):
        width, height = (values.parse_measure(root.get(side, "")) for side in ("width", "height"))
        return Rect(0, 0, width, height) if min(width, height) > 1e-6 else None
    return None
