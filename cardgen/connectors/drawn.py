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

Look = Sequence[float]
"""The red, green and blue of each short stretch along one side."""

# Distances are the root mean square of the differences between two looks, in levels of 255.
_LEAST_APART = 6.0
"""Kinds that are nearer than this look alike."""
_STRANGE = 30.0
"""A side that is further than this from its kind, and _STRANGE_TIMES as far as sides usually are, looks like none."""
_STRANGE_TIMES = 3.5
_TOWARD_OTHER = 0.65
"""A side looks like another kind if it lies this share of the way there, and _BEYOND_NOISE times as far as is usual."""
_BEYOND_NOISE = 4.0
_FEW = 8
"""With fewer sides of a kind, one slip could shift its typical look, and its noise is unknown."""


class DrawnSide(NamedTuple):
    """One side of one design. Only sides of one `group` are compared. `looks` go from the edge inward."""

    card: str
    column: str
    kinds: Kinds
    group: object
    looks: tuple[Look, ...]


_ByKind = Mapping[Kinds, Sequence[tuple[DrawnSide, Look]]]


def prove_drawn(tiles: TileSet, sides: Sequence[DrawnSide]) -> Finding:
    """Whether the art agrees with the table. A side that is wrong on nearly all cards of its kind cannot be told."""
    if len(sides) * len({side.kinds for side in sides}) > limits.DRAWN_COMPARISONS:
        return Finding("undecided", "there are too many sides and kinds to compare", "remove the claim")
    groups: dict[object, list[DrawnSide]] = {}
    for side in sides:
        groups.setdefault(side.group, []).append(side)
    slips: dict[tuple[str, str], str] = {}
    for group in groups.values():
        # A frame round each card hides the kinds at the very edge, so the first depths that show them all are taken.
        depths = [_by_kind(group, depth) for depth in range(len(group[0].looks))]
        if not (telling := [depth for depth in depths if not _alike(depth)]):
            reason = f"{listed([_named(kinds) for kinds in _alike(depths[0])])} look alike at the edge"
            return Finding("fails", reason, "draw each kind differently where tiles meet, or remove the claim")
        # A bush may hide a road at one depth, but a slip shows at the next one too.
        deeper = {side for side, _ in _slips(telling[:2][-1])}
        for side, other in (slip for slip in _slips(telling[0]) if slip[0] in deeper):
            seems = "like no kind" if other is None else f"like {_named(other)}"
            name = quoted(tiles.cards[side.card].name)
            slips[side.card, side.column] = f"{name} has {_named(side.kinds)} on {side.column}, which looks {seems}"
    if not slips:
        return Finding("holds", f"each of the {counted(len(sides), 'side')} is drawn like the others of its kind")
    named = [text for _, text in sorted(slips.items(), key=lambda item: item[0][0])]
    more = f"; and {counted(len(named) - limits.NAMED_SLIPS, 'more side')}" if named[limits.NAMED_SLIPS :] else ""
    hint = "correct the cells, or turn or redraw the picture"
    return Finding("fails", "; ".join(named[: limits.NAMED_SLIPS]) + more, hint)


def _by_kind(sides: Sequence[DrawnSide], depth: int) -> _ByKind:
    by_kind: dict[Kinds, list[tuple[DrawnSide, Look]]] = {}
    for side in sides:
        by_kind.setdefault(side.kinds, []).append((side, side.looks[depth]))
    return by_kind


def _alike(by_kind: _ByKind) -> tuple[Kinds, ...]:
    """Two kinds that cannot be told apart, if there are any. A blank side may look like anything."""
    common = {kinds: _typical(sides) for kinds, sides in by_kind.items() if len(kinds) == 1 and len(sides) > 2}
    return next((pair for pair in combinations(common, 2) if _apart(*map(common.__getitem__, pair)) < _LEAST_APART), ())


def _slips(by_kind: _ByKind) -> Iterator[tuple[DrawnSide, Kinds | None]]:
    """Each side that looks wrong, with the kind that it looks like."""
    typical = {kinds: _typical(sides) for kinds, sides in by_kind.items()}
    usual = median(_apart(look, typical[kinds]) for kinds, sides in by_kind.items() for _, look in sides)
    strange = max(_STRANGE, _STRANGE_TIMES * usual)
    for kinds, sides in by_kind.items():
        # A rare kind's look may be a slip itself, so only a common one is named as what a side looks like.
        others = {
            other: look for other, look in typical.items() if other not in (kinds, ()) and len(by_kind[other]) > 2
        }
        noise = {other: _noise(sides, typical[kinds], look) for other, look in others.items()}
        rest = []
        for side, look in sides:
            own = _typical_without(side, sides) or typical[kinds]
            nearest = min(others, key=lambda other: _apart(look, others[other]), default=None)
            if not nearest:
                is_slip = False
            elif _apart(own, others[nearest]) >= _LEAST_APART:
                is_slip = _toward(look, own, others[nearest]) > max(_TOWARD_OTHER, noise[nearest])
            else:
                is_slip = len(sides) == len(kinds) == 1
            if nearest and is_slip:
                yield side, nearest if _apart(look, others[nearest]) < strange else None
            else:
                rest.append((side, look))
        for side, look in rest if kinds and len(rest) > 1 else ():
            if _apart(look, _typical_without(side, rest) or typical[kinds]) > strange:
                yield side, None


def _typical(sides: Sequence[tuple[DrawnSide, Look]]) -> Look:
    return [median(levels) for levels in zip(*(look for _, look in sides), strict=True)]


def _typical_without(side: DrawnSide, sides: Sequence[tuple[DrawnSide, Look]]) -> Look | None:
    """The look of the other sides, if the kind has a few and an even number. An odd number outvotes one slip."""
    return (
        _typical([pair for pair in sides if pair[0] is not side]) if len(sides) < _FEW and len(sides) % 2 == 0 else None
    )


def _noise(sides: Sequence[tuple[DrawnSide, Look]], own: Look, other: Look) -> float:
    """How far toward another kind a side may stray by chance, going by the rest of its kind."""
    if len(sides) < _FEW or _apart(own, other) < _LEAST_APART:
        return 0
    return _BEYOND_NOISE * median(abs(_toward(look, own, other)) for _, look in sides)


def _apart(a: Look, b: Look) -> float:
    return math.dist(a, b) / math.sqrt(len(a))


def _toward(look: Look, own: Look, other: Look) -> float:
    """How far a look lies along the line from its own kind, at 0, to another, at 1.

    Only what differs between the two kinds counts, such as the middle of a road, so texture elsewhere does not.
    """
    return 0.5 + (math.dist(look, own) ** 2 - math.dist(look, other) ** 2) / (2 * math.dist(own, other) ** 2)


def _named(kinds: Kinds) -> str:
    return listed(kinds) or "nothing"
