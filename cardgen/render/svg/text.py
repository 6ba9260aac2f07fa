"""Sets an SVG `<text>` where its positions put it."""

from cardgen.render.svg.spans import TextSpan
from cardgen.render.type import bidi
from cardgen.render.type.lines import Run, set_parts
from cardgen.render.type.shaping import Shaper
from cardgen.render.type.style import Piece

_ANCHORS = {"middle": 0.5, "end": 1.0}
_RIGHT_TO_LEFT_MARK = "\u200f"


def set_spans(spans: list[TextSpan], shaper: Shaper) -> tuple[list[Run], tuple[float, float]]:
    """The runs, and the point from which the first of them hangs."""
    runs: list[Run] = []
    x = y = line_start = lowered = 0.0
    origin = None
    for chunk, after_break in _chunks(spans):
        first = chunk[0]
        if after_break:
            # A line break from a cell also lowers the lines that the template places after it.
            step = first.setting.leading * first.style.scale
            x, y, lowered = line_start, y + step, lowered + step
        x = line_start = first.moves.get("x", x)
        y = first.moves["y"] + lowered if "y" in first.moves else y
        origin = origin or (x, y)
        placed: list[Run] = []
        lead = [Piece(_RIGHT_TO_LEFT_MARK, first.style)] if first.setting.inherited.get("direction") == "rtl" else []
        for stretch in _stretches(chunk):
            x, y = x + stretch[0].moves.get("dx", 0), y + stretch[0].moves.get("dy", 0)
            atoms = shaper.paragraphs(lead + [Piece(span.text, span.style) for span in stretch])[0].atoms
            parts = [part for atom in atoms for part in atom.inside]
            parts = bidi.reorder(parts, [part.level for part in parts])
            if not stretch[0].setting.hidden:
                set_parts(parts, x, y - stretch[0].rise + _baseline(stretch[0], shaper), 1, placed, [])
            x += sum(part.width for part in parts)
        share = anchor_share(first)
        runs += [run._replace(x=run.x - (x - line_start) * share) for run in placed]
        x -= (x - line_start) * share
    return runs, origin or (0, 0)


def anchor_share(span: TextSpan) -> float:
    """How much of a line lies to the left of its anchor."""
    share = _ANCHORS.get(span.setting.inherited.get("text-anchor", ""), 0)
    return 1 - share if span.setting.inherited.get("direction") == "rtl" else share


def _chunks(spans: list[TextSpan]) -> list[tuple[list[TextSpan], bool]]:
    """What is anchored as one, and whether a line break came before it."""
    chunks: list[tuple[list[TextSpan], bool]] = []
    for span in spans:
        for index, line in enumerate(span.text.split("\u2028")):
            moves = {} if index else span.moves
            if index or not chunks or "x" in moves or "y" in moves:
                chunks.append(([], index > 0))
            chunks[-1][0].append(TextSpan(line, span.style, span.setting, span.rise, moves))
    return chunks


def _stretches(chunk: list[TextSpan]) -> list[list[TextSpan]]:
    """What is shaped as one: the pen does not jump within it."""
    stretches: list[list[TextSpan]] = []
    for span in chunk:
        last = stretches[-1][-1] if stretches else None
        if not last or any(span.moves.values()) or (span.rise, span.setting.hidden) != (last.rise, last.setting.hidden):
            stretches.append([])
        stretches[-1].append(span)
    return stretches


def _baseline(span: TextSpan, shaper: Shaper) -> float:
    font = shaper.font(span.style)
    drops = {
        "middle": 0.26,
        "central": (font.ascent - font.descent) / 2,
        "mathematical": font.ascent / 2,
        "hanging": font.ascent * 0.8,
        "text-before-edge": font.ascent,
        "text-top": font.ascent,
        "text-after-edge": -font.descent,
        "text-bottom": -font.descent,
        "ideographic": -font.descent,
    }
    wanted = (span.setting.inherited.get(name, "") for name in ("alignment-baseline", "dominant-baseline"))
    return next((drops[name] for name in wanted if name in drops), 0) * span.style.scale
