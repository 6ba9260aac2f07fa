"""A line's score, chain by chain, for a person and for JSON."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from cardgen.diagnostics import Fault, Span, counted, error, listed, quoted
from cardgen.games.line.components import Components
from cardgen.games.line.pieces import SLOTS, Slot
from cardgen.games.line.placement import links
from cardgen.games.line.scoring import chain_score, chains, easy_score, face_value
from cardgen.rules.engine import Score


def check_line(box: Components, line: Sequence[Slot], at: Span | None) -> None:
    """Raises Fault for cards that cannot lie in one line."""
    if len(line) > SLOTS:
        message = f"a line has room for {SLOTS} cards, not {len(line)}"
        raise Fault(error("broken-line", message, "give one player's line at a time", at))
    named = box.settings.skateboards.named
    for before, after in pairwise(line):
        if before and after and not links(before, after):
            ends, starts = listed(named(before.end)) or "nothing", listed(named(after.start)) or "nothing"
            message = (
                f"{quoted(before.name)} and {quoted(after.name)} share no color: "
                f"the first ends on {ends}, and the second starts on {starts}"
            )
            hint = "give the cards from left to right, with - for each one that lies face down"
            raise Fault(error("broken-line", message, hint, at))


def scorecard(box: Components, line: Sequence[Slot], easy: bool) -> Score:
    described: list[dict[str, object]] = []
    lines = []
    for chain in sorted(chains(line), key=lambda chain: (chain.first, chain.links, chain.color)):
        color = box.settings.skateboards.names[chain.color]
        tricks = [trick for trick in line[chain.first : chain.first + chain.links + 1] if trick]
        score = chain.links if easy else chain.score
        ids = [trick.id for trick in tricks]
        described.append({"color": color, "cards": ids, "points": chain.points, "links": chain.links, "score": score})
        product = f"{counted(chain.points, 'point')} x {counted(chain.links, 'link')} = {score}"
        names = ", ".join(trick.name for trick in tricks)
        lines.append(f"{color}: {counted(score, 'skateboard') if easy else product} ({names})")
    if easy:
        lines.append(f"face-up cards: {counted(face_value(line), 'point')}")
    elif not lines:
        lines.append("no two cards link, so there is no chain")
    for trick, times in Counter(filter(None, line)).items():
        if times > trick.count:
            lines.append(f"note: the deck has {counted(trick.count, 'copy', 'copies')} of {trick.name}, not {times}")
    return Score(easy_score(line) if easy else chain_score(line), tuple(described), tuple(lines))
