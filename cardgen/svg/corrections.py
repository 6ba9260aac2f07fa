"""Rewrites the SVG that the PDF converter would draw otherwise than a browser does, into SVG that it draws right.

Each correction is a pass over finished art that names the nodes to replace. Only the converter gets the result.
"""

import cmath
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate, pairwise, product
from typing import Any, NamedTuple

from cardgen.diagnostics import Problem, warning
from cardgen.model.outline import signed_area
from cardgen.model.polygons import Ring, filled
from cardgen.svg.allowlist import MARKERS, SHAPES
from cardgen.svg.matrix import IDENTITY, Matrix
from cardgen.svg.shapes import path_data, path_segments, with_short_curves
from cardgen.svg.tree import Nodes, PlacedNode, Placements, SvgNode, attributes_in, walk, without
from cardgen.svg.values import measure, parse_transform
from cardgen.units import MM_PER_INCH, MM_PER_POINT, Point, Rect, Size

CORRECTED = SvgNode("g", {"data-corrected": "1"})
"""Draws nothing. It is added to art whose look is corrected, so that a card printed uncorrected counts as changed."""

MOST_REPEATS = 64
"""PDFium draws a whole gradient in 256 steps."""
FILTER_DPI = 288
MOST_FILTER_PIXELS = 5_000
"""Both are the converter's own. The second is for the longer side."""

_MOST_STOPS = 100
_STRAY_MM = 0.02
_LONGEST_FILTER_MM = MOST_FILTER_PIXELS / FILTER_DPI * MM_PER_INCH
_GRID = 1_000_000
"""Areas are measured in whole numbers: this many across."""
_PAINT_TRANSFORMS = {
    "linearGradient": "gradientTransform",
    "radialGradient": "gradientTransform",
    "pattern": "patternTransform",
}
_LIGHTING = ("feDiffuseLighting", "feSpecularLighting")
_DIRECTED = frozenset(("feDropShadow", "feFlood", "feOffset", "feTile", "feTurbulence", *_LIGHTING))
_ISOLATED = "isolation:isolate"
_NO_MARKERS = dict.fromkeys(MARKERS, "none")
_USE_BOX = {"x": "0", "y": "0", "width": "100%", "height": "100%"}
_SYMBOL_VIEW = ("viewBox", "preserveAspectRatio", "overflow")
_ZERO = re.compile(r"(?<![^ ,])0*\.?0+(?:px)?(?![^ ,])")


class CorrectedArt(NamedTuple):
    """Art for the converter, whether a correction changed its look, and what could not be corrected."""

    nodes: Nodes
    look_changes: bool
    problems: tuple[Problem, ...]


class _Correction(NamedTuple):
    replacements: Mapping[SvgNode, SvgNode]
    look_changes: bool = False
    problems: tuple[Problem, ...] = ()


def corrected(nodes: Nodes, size: Size) -> CorrectedArt:
    """Run the `_CORRECTIONS` on art of this size in mm."""
    art, look_changes, problems = Placements(nodes, size), False, dict[Problem, None]()
    names = {node.tag for node in art.nodes}.union(*[node.attributes for node in art.nodes])
    for correct in (correct for correct, needs in _CORRECTIONS.items() if not names.isdisjoint(needs)):
        correction = correct(art)
        look_changes |= correction.look_changes
        problems |= dict.fromkeys(correction.problems)
        if correction.replacements:
            art = Placements(art.replaced(correction.replacements), size)
    return CorrectedArt(art.root.children, look_changes, tuple(problems))


def _inexact(message: str, hint: str) -> Problem:
    return Problem(warning("inexact-svg", message, hint, None))


# Gradients and patterns


def _gradients(art: Placements) -> _Correction:
    """The converter inherits no transform, ignores `fr`, never repeats a radial gradient, and repeats a linear one by
    a program that only some viewers run. So the transforms are copied, and the rest is written out as stops."""
    if not any(_repeats(node) or node.get("href") for node in art.nodes if node.tag in _PAINT_TRANSFORMS):
        return _Correction({})
    users: dict[SvgNode, list[PlacedNode]] = {}
    for shape in (placed for placed in art.placed if placed.node.tag in SHAPES):
        for paint in map(art.linked, map(shape.properties.get, ("fill", "stroke"))):
            if paint and paint.tag in _PAINT_TRANSFORMS:
                users.setdefault(paint, []).append(shape)
    whole = {paint: art.with_inherited(paint) for paint in users}
    repeating = {paint for paint in users if paint.tag != "pattern" and _repeats(whole[paint])}
    replacements, look_changes, problems = {}, False, []
    for paint in users:
        name = _PAINT_TRANSFORMS[paint.tag]
        if name not in paint.attributes and parse_transform(whole[paint].get(name)) != IDENTITY:
            replacements[paint], look_changes = paint.updated({name: whole[paint].get(name)}), True
        if paint.tag != "pattern" and art.linked(paint.get("href")) in repeating:
            replacements[paint] = whole[paint]
        if paint.tag != "pattern" and _inherits_past_other_kind(art, paint):
            replacements[paint], look_changes = whole[paint], True
        try:
            if paint in repeating and (stretched := _stretched(whole[paint], users[paint])):
                replacements[paint], look_changes = stretched[0], look_changes or stretched[1]
        except (ArithmeticError, ValueError):
            message = (
                f"a gradient repeats without end or more than {MOST_REPEATS} times, which PDF viewers may not show"
            )
            problems.append(_inexact(message, "use a pattern, or a longer gradient"))
    return _Correction(replacements, look_changes, tuple(problems))


def _inherits_past_other_kind(art: Placements, gradient: SvgNode) -> bool:
    """Whether it links to one of its own kind through one of the other, at which the converter stops."""
    linked = [gradient]
    while (parent := art.linked(linked[-1].get("href"))) and parent not in linked:
        linked.append(parent)
    return any(one.tag != gradient.tag == other.tag for one, other in pairwise(linked))


def _repeats(gradient: SvgNode) -> bool:
    return gradient.get("spreadMethod") in ("reflect", "repeat") or measure(gradient.get("fr", "0")) > 0


def _stretched(gradient: SvgNode, users: list[PlacedNode]) -> tuple[SvgNode, bool] | None:
    """A gradient stretched over all that it paints, and whether the look changes. Raises ValueError if it cannot be."""
    given, stops = dict(gradient.attributes), gradient.children
    in_box = given.get("gradientUnits") != "userSpaceOnUse"

    def length(name: str, default: str) -> float:
        return measure(given.get(name, default)) if in_box else users[0].length(name, default, given)

    points = [point for user in users for point in _painted_points(user, gradient)]
    radial = gradient.tag == "radialGradient"
    if radial:
        names = ("fx", "fy", "fr"), ("cx", "cy", "r")
        end = [length(name, "50%") for name in names[1]]
        start = [length("fx", given.get("cx", "50%")), length("fy", given.get("cy", "50%")), length("fr", "0")]
    else:
        names = ("x1", "y1", ""), ("x2", "y2", "")
        start, end = [length("x1", "0"), length("y1", "0"), 0], [length("x2", "100%"), length("y2", "0"), 0]
    if not points or len(stops) < 2 or start == end:
        return None
    step = [b - a for a, b in zip(start, end, strict=True)]
    shares = [_share(x - start[0], y - start[1], start[2], *step) for x, y in points]
    low, high = -start[2] / step[2] if radial else math.floor(min(shares)), max(math.ceil(max(shares) - 1e-3), 1)
    spread = given.get("spreadMethod", "pad")
    high = 1 if spread == "pad" else high
    if not 0 < high - low <= MOST_REPEATS or len(stops) > _MOST_STOPS:
        raise ValueError(high)
    for share, triple in zip((low, high), names, strict=True):
        given |= {name: f"{a + share * b:.9g}" for name, a, b in zip(triple, start, step, strict=True) if name}
    given |= {"spreadMethod": "pad"} | ({"fr": "0"} if radial else {})
    return SvgNode(gradient.tag, given, _repeated_stops(stops, low, high, spread)), radial and (low, high) != (0, 1)


def _painted_points(user: PlacedNode, gradient: SvgNode) -> Iterator[Point]:
    """Points around all that a shape paints, in the gradient's own units."""
    if not (points := [point for outline in user.outlines() for point in outline]):
        return
    box, reach = Rect.around(points), user.stroke_width
    in_box = gradient.get("gradientUnits") != "userSpaceOnUse"
    matrix = Matrix(box.width, 0, 0, box.height, box.x, box.y) if in_box else IDENTITY
    matrix @= parse_transform(gradient.get("gradientTransform"))
    if matrix.scale:
        back = matrix.inverse()
        yield from (back.apply(x + dx, y + dy) for x, y in points for dx, dy in product({-reach, reach}, repeat=2))


def _share(x: float, y: float, radius: float, dx: float, dy: float, growth: float) -> float:
    """How far along a gradient a point lies. It starts at the origin with `radius`, which stays 0 if it is linear."""
    if not growth:
        return (x * dx + y * dy) / (dx * dx + dy * dy)
    a, b = growth * growth - dx * dx - dy * dy, x * dx + y * dy + radius * growth
    if a <= 0:
        raise ValueError("the focus is outside the circle")
    return (math.sqrt(max(b * b + a * (x * x + y * y - radius * radius), 0)) - b) / a


def _repeated_stops(stops: Nodes, low: float, high: int, spread: str) -> Nodes:
    offsets = accumulate((min(max(measure(stop.get("offset", "0")), 0), 1) for stop in stops), max)
    forward = [(0.0, stops[0]), *zip(offsets, stops, strict=True), (1.0, stops[-1])]
    backward = [(1 - offset, stop) for offset, stop in reversed(forward)]
    return tuple(
        SvgNode("stop", {**stop.attributes, "offset": f"{max((turn + offset - low) / (high - low), 0):.6f}"})
        for turn in range(0 if spread == "pad" else math.floor(low), high)
        for offset, stop in (backward if spread == "reflect" and turn % 2 else forward)
    )


def _patterns(art: Placements) -> _Correction:
    """PDFium misplaces a gradient, a mask or another pattern in a pattern's tile, unless that is drawn apart."""
    replacements = {}
    for pattern in (node for node in art.nodes if node.tag == "pattern"):
        if any(node.tag == "use" or "url(" in "".join(node.attributes.values()) for node in walk((pattern,))):
            apart = SvgNode("g", {"style": _ISOLATED}, pattern.children)
            replacements[pattern] = SvgNode(pattern.tag, pattern.attributes, (apart,))
    return _Correction(replacements)


# Clip paths


def _clipped_blends(art: Placements) -> _Correction:
    """In a browser, what blends within a clipped group blends only with the rest of that group."""
    replacements = {}
    for node in art.nodes if any(map(_blends, art.nodes)) else ():
        is_apart = _blends(node) or _ISOLATED in node.get("style") or node.get("opacity", "1") != "1"
        places = art.places.get(node) if node.get("clip-path", "none") != "none" and not is_apart else None
        if places and any(_blends(inner.node) for inner in art.within(places[0])):
            replacements[node] = node.updated({"style": _ISOLATED})
    return _Correction(replacements, bool(replacements))


def _blends(node: SvgNode) -> bool:
    return "mix-blend-mode" in node.get("style").replace("mix-blend-mode:normal", "")


def _clips(art: Placements) -> _Correction:
    """The converter joins a clip's shapes into one path, in which those that wind opposite ways cancel, and fills a
    clip's own clip by the same rule. A hidden shape with the other rule makes it draw each by itself."""
    if not any(node.children[1:] or node.get("clip-path") for node in art.nodes if node.tag == "clipPath"):
        return _Correction({})
    shapes = {
        clip: [placed for placed in art.within(places[0]) if placed.node.tag in SHAPES]
        for clip, places in art.places.items()
        if clip.tag == "clipPath"
    }
    cancelling = {clip for clip, inside in shapes.items() if len(inside) > 1 and _cancel(inside)}
    hidden = {"width": "1", "height": "1", "visibility": "hidden"}
    both_rules = tuple(SvgNode("rect", hidden | {"clip-rule": rule}) for rule in ("evenodd", "nonzero"))
    replacements = {}
    for clip, inside in shapes.items():
        own = art.linked(clip.get("clip-path"))
        rules = {shape.properties.get("clip-rule") for shape in inside + (shapes.get(own, []) if own else [])}
        if clip in cancelling or own in cancelling or (own and "evenodd" in rules):
            replacements[clip] = SvgNode(clip.tag, clip.attributes, clip.children + both_rules)
    return _Correction(replacements, bool(replacements))


def _cancel(shapes: list[PlacedNode]) -> bool:
    """Whether the converter would join the shapes, and they then cover less than they do one by one."""
    if any(shape.properties.get("clip-rule") == "evenodd" for shape in shapes):
        return False
    drawn = [[[shape.matrix.apply(*point) for point in outline] for outline in shape.outlines()] for shape in shapes]
    if not (points := [point for shape in drawn for outline in shape for point in outline]):
        return False
    box = Rect.around(points)
    zoom = _GRID / (max(box.width, box.height) or 1)
    rings = [[[(int((x - box.x) * zoom), int((y - box.y) * zoom)) for x, y in ring] for ring in own] for own in drawn]

    def nonzero(joined: list[Ring]) -> list[Ring]:
        return filled(joined) + filled([ring[::-1] for ring in joined])

    together = nonzero([ring for own in rings for ring in own])
    apart = filled([ring for own in rings for ring in nonzero(own)])
    return sum(map(signed_area, together)) < sum(map(signed_area, apart)) * 0.9999


# Strokes and markers


def _coarse_strokes(art: Placements) -> _Correction:
    """PDFium follows a curve whose stroke is a gradient or a pattern only to within a part of one of its units.

    The same curve in short pieces has no corners. `_markers` has moved the markers that the pieces would multiply.
    """
    if not any(node.attributes["stroke"].startswith("url") for node in art.nodes if "stroke" in node.attributes):
        return _Correction({})
    replacements = {}
    for shape, places in art.places.items():
        stroked = [placed for placed in places if art.linked(placed.properties.get("stroke")) and placed.matrix.scale]
        if shape.tag not in SHAPES or not stroked or len({placed.viewport for placed in places}) > 1:
            continue
        if shape.tag == "path" and any(placed.properties.get("marker-mid", "none") != "none" for placed in places):
            continue
        stray = _STRAY_MM / max(placed.matrix.scale for placed in stroked)
        with suppress(ValueError):
            if data := with_short_curves(shape.tag, shape.attributes, stroked[0].length, stray):
                unmarked = {} if shape.tag == "path" else _NO_MARKERS
                replacements[shape] = SvgNode("path", {**shape.attributes, **unmarked, "d": data})
    return _Correction(replacements)


def _dashes(art: Placements) -> _Correction:
    """PDFium draws a dash of no length, as in a dotted line, a tenth of a unit long."""
    replacements = {}
    for node in (node for node in art.nodes if "stroke-dasharray" in node.attributes):
        dashes = node.attributes["stroke-dasharray"]
        if _ZERO.search(dashes) and (longest := max(map(measure, re.split("[ ,]+", dashes)))) > 0:
            replacements[node] = node.updated({"stroke-dasharray": _ZERO.sub(f"{longest / 1000:.9f}", dashes)})
    return _Correction(replacements)


def _markers(art: Placements) -> _Correction:
    """The converter turns markers wrongly where a path closes or a curve meets a line, and adds some along an arc.

    Such a path's markers are moved to short unseen lines of their own, one at each corner.
    """
    replacements = {}
    for shape, places in art.places.items():
        used = {tuple(placed.properties.get(name, "none") for name in MARKERS) for placed in places}
        if shape.tag not in ("path", "polygon") or len(used) > 1:
            continue
        links, data = used.pop(), path_data(shape.tag, shape.attributes)
        turning = [marker is not None and "auto" in marker.get("orient") for marker in map(art.linked, links)]
        closed, curved = re.search("[Zz]", data), re.search("[CcSsQqTt]", data)
        is_split = re.search("[Aa]", data) or (curved and art.linked(places[0].properties.get("stroke")))
        if (closed and any(turning)) or (curved and turning[1]) or (links[1] != "none" and is_split):
            with suppress(ValueError), path_segments(data) as segments:
                replacements[shape] = _with_markers_apart(shape, list(_corners(segments)), *links)
    return _Correction(replacements, bool(replacements))


def _with_markers_apart(
    shape: SvgNode, corners: list[tuple[complex, complex]], start: str, middle: str, end: str
) -> SvgNode:
    outline = {name: shape.attributes[name] for name in ("d", "points") if name in shape.attributes}
    children = [SvgNode(shape.tag, outline | _NO_MARKERS)]
    short = max((abs(point) for point, _ in corners), default=0) / 1000 or 1
    for index, (point, heading) in enumerate(corners):
        link = start if not index else end if index == len(corners) - 1 else middle
        # A marker at a start may be reversed, and no other.
        a, b = (point - heading * short, point) if index else (point, point + heading * short)
        line = {"d": f"M{a.real:.9g} {a.imag:.9g}L{b.real:.9g} {b.imag:.9g}", MARKERS[2 if index else 0]: link}
        if link != "none":
            children.append(SvgNode("path", _NO_MARKERS | {"fill-opacity": "0", "stroke-opacity": "0"} | line))
    return SvgNode("g", without(shape.attributes, ("d", "points")), tuple(children))


def _corners(segments: list[Any]) -> Iterator[tuple[complex, complex]]:
    """Each corner, and the direction halfway between those in which the path arrives and leaves."""
    from svgelements import Close, Move

    headings = [(0j, 0j) if isinstance(segment, Move) else _headings(segment) for segment in segments]
    first = 0
    for index, segment in enumerate(segments):
        arrives = headings[index][1] or (headings[index - 1][1] if isinstance(segment, Close) else 0)
        if isinstance(segment, Move):
            later_moves = (at for at in range(index + 1, len(segments)) if isinstance(segments[at], Move))
            first, last = index, next(later_moves, len(segments)) - 1
            arrives = (headings[last][1] or headings[last - 1][1]) if isinstance(segments[last], Close) else 0
        following = first + 1 if isinstance(segment, Close) else index + 1
        leaves = headings[following][0] if following < len(segments) else 0
        turn = cmath.phase(leaves / arrives) / 2 if arrives and leaves else 0
        yield complex(segment.end), cmath.rect(1, cmath.phase(arrives or leaves) + turn)


def _headings(segment: Any) -> tuple[complex, complex]:
    """The directions in which a segment starts and ends."""
    a, b, c, d = (complex(*segment.point(share)) for share in (0, 1e-4, 1 - 1e-4, 1))
    return (b - a, d - c) if abs(b - a) + abs(d - c) > 1e-12 else (0j, 0j)


# Filters


def _filters(art: Placements) -> _Correction:
    """The converter turns what a filter touches into pixels. It forgets the element's blend mode, does not turn the
    filter with it, takes the units of a group with an opacity or a mask for points, and a lit height for pixels."""
    replacements, look_changes, problems = dict[SvgNode, SvgNode](), False, []
    for node, places in art.places.items():
        placed = max(places, key=lambda place: place.matrix.scale)
        if node.get("filter", "none") == "none" or not placed.matrix.scale:
            continue
        definition = art.with_inherited(art.linked(node.get("filter")) or SvgNode("filter", {}))
        dpi = min(FILTER_DPI, FILTER_DPI * _LONGEST_FILTER_MM / (_longer_side(art, placed, definition) or 1))
        if dpi < FILTER_DPI - 1:
            message = f"what lies under a filter would print at {dpi:.0f} dpi, and not at {FILTER_DPI}"
            most = _LONGEST_FILTER_MM / 1.2
            hint = f"keep text and fine lines out of the filter, or filter parts of under {most:.0f} mm"
            problems.append(_inexact(message, hint))
        steps = dict(_corrected_steps(definition, placed.matrix.scale * dpi / MM_PER_INCH))
        own = parse_transform(node.get("transform"))
        is_turned = own.b or own.c or own.a < 0 or own.d < 0
        turned = is_turned and any(step.tag in _DIRECTED for step in definition.children)
        coarse = placed.group is not None and placed.group.scale > 1.1 * MM_PER_POINT
        look_changes |= bool(turned or _blends(node) or coarse or steps)
        replacements |= steps | {node: _set_apart(node, placed.matrix.scale / MM_PER_POINT)}
    return _Correction(replacements, look_changes, tuple(problems))


def _corrected_steps(definition: SvgNode, pixels_a_unit: float) -> Iterator[tuple[SvgNode, SvgNode]]:
    """The converter lightens the color of a drop shadow in sRGB. In linear RGB only its blending differs, slightly."""
    for step in definition.children:
        space = step.get("color-interpolation-filters", definition.get("color-interpolation-filters"))
        is_neutral = step.get("flood-color", "#000000").startswith(("#000000", "#ffffff", "rgba(0,0,0,"))
        if step.tag == "feDropShadow" and space == "sRGB" and not is_neutral:
            yield step, step.updated({"color-interpolation-filters": "linearRGB"})
        elif step.tag in _LIGHTING:
            yield step, step.updated({"surfaceScale": f"{measure(step.get('surfaceScale', '1')) * pixels_a_unit:.6g}"})


def _longer_side(art: Placements, placed: PlacedNode, definition: SvgNode) -> float:
    """The longer side of the filter's region, in mm."""
    if definition.get("filterUnits") == "userSpaceOnUse":
        sides = [placed.length(side, "120%", definition.attributes) for side in ("width", "height")]
    else:
        # Reading paths is slow, and on a small page they cannot matter.
        box = art.bounds(placed, ignored_tag="" if max(art.size) > _LONGEST_FILTER_MM / 3 else "path")
        sides = [measure(definition.get(side, "1.2")) * getattr(box, side, 0) for side in ("width", "height")]
    return max(sides) * placed.matrix.scale


def _set_apart(node: SvgNode, points: float) -> SvgNode:
    """Groups around a copy of the node. The nearest that is drawn apart has points as units."""
    outer = {name: value for name, value in node.attributes.items() if name in ("id", "transform", "style")}
    copy = SvgNode(node.tag, without(node.attributes, tuple(outer)), node.children)
    inner = SvgNode("g", {"transform": f"scale({points:.9g})"}, (copy,))
    apart = SvgNode("g", {"transform": f"scale({1 / points:.9g})", "style": _ISOLATED}, (inner,))
    return SvgNode("g", outer, (apart,))


# Symbols


def _symbols(art: Placements) -> _Correction:
    """The converter misreads percentages on and in a used symbol, and clips it wrongly under a transform.

    Such a use becomes a nested SVG, around a use of a plain group with the symbol's content.
    """
    replacements, groups = {}, {}
    for use in (node for node in art.nodes if node.tag == "use"):
        symbol = art.linked(use.get("href"))
        if symbol is None or symbol.tag != "symbol" or not _is_misdrawn(use, symbol):
            continue
        name = f"{symbol.get('id')}.content"
        groups[name] = SvgNode(
            "g", without(symbol.attributes, (*_USE_BOX, *_SYMBOL_VIEW)) | {"id": name}, symbol.children
        )
        frame = {key: value for key, value in symbol.attributes.items() if key in (*_SYMBOL_VIEW, "width", "height")}
        frame |= {key: value for key, value in use.attributes.items() if key in _USE_BOX}
        nested = SvgNode("svg", _USE_BOX | frame, (SvgNode("use", {"href": f"#{name}"}),))
        replacements[use] = SvgNode("g", without(use.attributes, (*_USE_BOX, "href")), (nested,))
    if groups:
        replacements[art.root] = SvgNode("g", {}, (*art.root.children, SvgNode("defs", {}, tuple(groups.values()))))
    return _Correction(replacements, bool(groups))


def _is_misdrawn(use: SvgNode, symbol: SvgNode) -> bool:
    written = (value for name, value in attributes_in((use, symbol)) if name != "offset")
    own_size = any(name in symbol.attributes and name not in use.attributes for name in ("width", "height"))
    return any("%" in value for value in written) or own_size or {"transform", "opacity"} <= use.attributes.keys()


_CORRECTIONS = {
    _gradients: tuple(_PAINT_TRANSFORMS),
    _clips: ("clipPath",),
    _patterns: ("pattern",),
    _clipped_blends: ("style",),
    _markers: ("marker",),
    _coarse_strokes: tuple(_PAINT_TRANSFORMS),
    _filters: ("filter",),
    _dashes: ("stroke-dasharray",),
    _symbols: ("symbol",),
}
"""In order, each with the tags or attributes of which art must have one to need it."""
