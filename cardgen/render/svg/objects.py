"""An SVG's own text objects, of any kind, as figures."""

from xml.etree.ElementTree import Element

from cardgen import limits
from cardgen.diagnostics import warning
from cardgen.render import wording
from cardgen.render.figure import Figure
from cardgen.render.problem import Problem
from cardgen.render.svg.attributes import REFERENCE, unsupported
from cardgen.render.svg.contour import Contour
from cardgen.render.svg.flow import alignment, along_path, flow_inside
from cardgen.render.svg.spans import Spans
from cardgen.render.svg.text import anchor_share, set_spans
from cardgen.render.svg.walk import Site, Walk
from cardgen.render.type.lines import MIN_POINTS, Run, Typesetter
from cardgen.render.type.style import Piece
from cardgen.units import MM_PER_POINT


def text_figure(site: Site, walk: Walk, typesetter: Typesetter) -> Figure:
    element, setting = site.element, site.setting
    given = walk.attributes(element).values
    problems: list[Problem] = []
    path = element.find("textPath")
    guides = [*element.findall("textPath"), *element.findall("flowRegion/*")]
    if len(guides) + given.get("shape-inside", "").count("(") > 1:
        problems.append(unsupported("a second frame or path for one text", "give each its own text object"))
    link = f"{walk.attributes(path).values.get('href', '')})" if path is not None else given.get("shape-inside", "")
    contour = _contour(site, walk, link, problems)
    line_length = setting.length(given.get("inline-size"), setting.viewport.width)
    flowed = path is None and (contour is not None or line_length > 0)
    content = Spans(site, walk, typesetter.shaper.fonts, flowed)
    text, spans = content.text, content.spans
    if len(text) > limits.TEXT_CHARACTERS:
        return Figure(problems=(wording.too_long(text),))
    if not text.strip() or (flowed and setting.hidden):
        return Figure()
    problems += content.problems
    shapes, anchor = "", None
    if flowed and contour:
        points = min(span.style.scale for span in spans) * setting.matrix.scale / MM_PER_POINT
        smallest = min(1, max(MIN_POINTS / max(points, 1e-6), 0.05))
        runs, whole = flow_inside(content, contour, setting.length(given.get("shape-padding")), smallest, typesetter)
        problems += [] if whole else [wording.overflow(text, "its frame", points * smallest)]
    elif flowed:
        anchor = setting.length(given.get("x"), setting.viewport.width), setting.length(given.get("y"))
        runs = _in_lines(content, anchor, line_length, typesetter)
    else:
        runs, anchor = set_spans(spans, typesetter.shaper)
    if path is not None and contour and anchor:
        runs = [run._replace(x=run.x - anchor[0], y=run.y - anchor[1]) for run in runs]
        start = setting.length(path.get("startOffset"), contour.length)
        shapes, whole = along_path(runs, contour, start)
        problems += [] if whole else [wording.overflow(text, "its path")]
        x, y = contour.at(start).apply(0, 0)
        runs = [run._replace(x=run.x + x, y=run.y + y) for run in runs]
    if absent := "".join(word.missing for run in runs for word in run.words):
        problems.append(wording.missing_glyphs(text, absent))
    return Figure(tuple(runs), (), tuple(problems), text, anchor=anchor, shapes=shapes)


def _in_lines(content: Spans, anchor: tuple[float, float], length: float, typesetter: Typesetter) -> list[Run]:
    """Text with an `inline-size`, whose first baseline is at its y."""
    first = content.spans[0]
    block = typesetter.block(
        [Piece(span.text, span.style) for span in content.spans], 1, length, content.leading(first)
    )
    left, top = anchor[0] - length * anchor_share(first), anchor[1] - block.lines[0].baseline
    return block.place(left, top, length, alignment(first, "text-anchor"))[0]


def _contour(site: Site, walk: Walk, link: str, problems: list[Problem]) -> Contour | None:
    shape: Element | None = site.element.find("flowRegion/*")
    if shape is not None and shape.tag == "use":
        link = f"{walk.attributes(shape).values.get('href', '')})"
    if found := REFERENCE.search(link):
        shape = walk.links.by_id.get(found[1])
    if shape is None and link in ("", "none", "auto"):
        return None
    try:
        if shape is not None:
            return Contour(shape, walk.attributes(shape), site.setting)
    except ValueError:
        pass
    message = "the frame or path of this text is missing or empty, so the text does not follow it"
    problems.append(Problem(warning("broken-reference", message, "put the text into a shape again", None)))
    return None
