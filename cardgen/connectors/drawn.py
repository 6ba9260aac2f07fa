"""Decides the claim `drawn`: whether sides of one kind look alike, and unlike the others, at the cards' edges."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from cardgen import limits
from cardgen.connectors.tiles import Kinds, TileSet
from cardgen.connectors.verdicts import Finding
from cardgen.diagnostics import counted, listed, quoted

Colors = Sequence[float]
"""The red, green and blue of each short stretch along one side."""

# Distances are the root mean square of the differences between two looks, in levels of 255.
_MIN_DISTANCE = 6.0
"""Kinds that are nearer than this look alike."""
_OUTLIER = 30.0
"""A side that is further than this from its kind, and _OUTLIER_TIMES as far as sides usually are, looks like none."""
_OUTLIER_TIMES = 3.5
_TOWARD_OTHER = 0.65
"""A side looks like another kind if it lies this share of the way there, and _BEYOND_NOISE times as far as is usual."""
_BEYOND_NOISE = 4.0
_FEW = 8
"""With fewer sides of a kind, one mismatch could shift its typical look, and its noise is unknown."""


class DrawnSide(NamedTuple):
    """One side of one design. Only sides of one `group` are compared. `bands` go from the edge inward."""

    card: str
    column: str
    kinds: Kinds
    group: object
    bands: tuple[Colors, ...]


_ByKind = Mapping[Kinds, Sequence[tuple[DrawnSide, Colors]]]


def prove_drawn(tiles: TileSet, sides: Sequence[DrawnSide]) -> Finding:
    """Whether the art agrees with the table. A side that is wrong on nearly all cards of its kind cannot be told."""
    if len(sides) * len({side.kinds for side in sides}) > limits.DRAWN_COMPARISONS:
        return Finding("undecided", "there are too many sides and kinds to compare", "remove the claim")
    groups: dict[object, list[DrawnSide]] = {}
    for side in sides:
        groups.setdefault(side.group, []).append(side)
    mismatches: dict[tuple[str, str], str] = {}
    for group in groups.values():
        # A frame round each card hides the kinds at the very edge, so the first depths that show them all are taken.
        depths = [_by_kind(group, depth) for depth in range(len(group[0].bands))]
        if not (distinct := [depth for depth in depths if not _alike(depth)]):
            reason = f"{listed([_kind_names(kinds) for kinds in _alike(depths[0])])} look alike at the edge"
            return Finding("fails", reason, "draw each kind differently where tiles meet, or remove the claim")
        # Decoration may hide a side's kind at one depth, but a real mismatch shows at the next one too.
        deeper = {side for side, _ in _mismatches(distinct[:2][-1])}
        for side, other in (mismatch for mismatch in _mismatches(distinct[0]) if mismatch[0] in deeper):
            seems = "like no kind" if other is None else f"like {_kind_names(other)}"
            name = quoted(tiles.cards[side.card].name)
            mismatches[side.card, side.column] = (
                f"{name} has {_kind_names(side.kinds)} on {side.column}, which looks {seems}"
            )
    if not mismatches:
        return Finding("holds", f"each of the {counted(len(sides), 'side')} is drawn like the others of its kind")
    named = [text for _, text in sorted(mismatches.items(), key=lambda item: item[0][0])]
    more = f"; and {counted(len(named) - limits.NAMED_SLIPS, 'more side')}" if named[limits.NAMED_SLIPS :] else ""
    hint = "correct the cells, or turn or redraw the picture"
    return Finding("fails", "; ".join(named[: limits.NAMED_SLIPS]) + more, hint)


def _by_kind(sides: Sequence[DrawnSide], depth: int) -> _ByKind:
    by_kind: dict[Kinds, list[tuple[DrawnSide, Colors]]] = {}
    for side in sides:
        by_kind.setdefault(side.kinds, []).append((side, side.bands[depth]))
    return by_kind


def _alike(by_kind: _ByKind) -> tuple[Kinds, ...]:
    """Two kinds that cannot be told apart, if there are any. A blank side may look like anything."""
    common = {kinds: _median(sides) for kinds, sides in by_kind.items() if len(kinds) == 1 and len(sides) > 2}
    return next(
        (pair for pair in combinations(common, 2) if _distance(*map(common.__getitem__, pair)) < _MIN_DISTANCE), ()
    )


def _mismatches(by_kind: _ByKind) -> Iterator[tuple[DrawnSide, Kinds | None]]:
    """Each side that looks wrong, with the kind that it looks like."""
    typical = {kinds: _median(sides) for kinds, sides in by_kind.items()}
    usual = median(_distance(look, typical[kinds]) for kinds, sides in by_kind.items() for _, look in sides)
    outlier = max(_OUTLIER, _OUTLIER_TIMES * usual)
    for kinds, sides in by_kind.items():
        # A rare kind's look may be a mismatch itself, so only a common one is named as what a side looks like.
        others = {
            other: look for other, look in typical.items() if other not in (kinds, ()) and len(by_kind[other]) > 2
        }
        noise = {other: _noise(sides, typical[kinds], look) for other, look in others.items()}
        rest = []
        for side, look in sides:
            own = _median_without(side, sides) or typical[kinds]
            nearest = min(others, key=lambda other: _distance(look, others[other]), default=None)
            if not nearest:
                is_mismatch = False
            elif _distance(own, others[nearest]) >= _MIN_DISTANCE:
                is_mismatch = _projection(look, own, others[nearest]) > max(_TOWARD_OTHER, noise[nearest])
            else:
                is_mismatch = len(sides) == len(kinds) == 1
            if nearest and is_mismatch:
                yield side, nearest if _distance(look, others[nearest]) < outlier else None
            else:
                rest.append((side, look))
        for side, look in rest if kinds and len(rest) > 1 else ():
            if _distance(look, _median_without(side, rest) or typical[kinds]) > outlier:
                yield side, None


def _median(sides: Sequence[tuple[DrawnSide, Colors]]) -> Colors:
    return [median(levels) for levels in zip(*(look for _, look in sides), strict=True)]


def _median_without(side: DrawnSide, sides: Sequence[tuple[DrawnSide, Colors]]) -> Colors | None:
    """The look of the other sides, if the kind has a few and an even number. An odd number outvotes one mismatch."""
    return (
        _median([pair for pair in sides if pair[0] is not side]) if len(sides) < _FEW and len(sides) % 2 == 0 else None
    )


def _noise(sides: Sequence[tuple[DrawnSide, Colors]], own: Colors, other: Colors) -> float:
    """How far toward another kind a side may stray by chance, going by the rest of its kind."""
    if len(sides) < _FEW or _distance(own, other) < _MIN_DISTANCE:
        return 0
    return _BEYOND_NOISE * median(abs(_projection(look, own, other)) for _, look in sides)


def _distance(a: Colors, b: Colors) -> float:
    return math.dist(a, b) / math.sqrt(len(a))


def _projection(look: Colors, own: Colors, other: Colors) -> float:
    """How far a look lies along the line from its own kind, at 0, to another, at 1.

    Only what differs between the two kinds counts, such as the middle of a road, so texture elsewhere does not.
    """
    return 0.5 + (math.dist(look, own) ** 2 - math.dist(look, other) ** 2) / (2 * math.dist(own, other) ** 2)


def _kind_names(kinds: Kinds) -> str:
    return listed(kinds) or "nothing"
