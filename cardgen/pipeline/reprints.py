"""`--changed` and `--printed`: comparing a build with the last printed version, and recording it as printed.

Faces are compared as drawn in revision 1 with no stamp. What is printed is drawn after that, with `find_revisions`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cardgen.diagnostics import counted, listed
from cardgen.export.formats import PACKED_STEM, Options
from cardgen.export.job import Changes
from cardgen.pipeline.options import BuildRequest, why_unused
from cardgen.pipeline.print_record import (
    NewerRecordError,
    PrintedDesign,
    PrintedPiece,
    PrintRecord,
    printed_designs,
    read_record,
    with_current_fingerprints,
    with_part,
)
from cardgen.pipeline.what_changed import ONLY_THE_LOOK, what_changed
from cardgen.render.rendered import Bleeds, RenderedDeck, RenderedGame, Revisions

if TYPE_CHECKING:
    from cardgen.rules.engine import Engine

_MOST_LOOKS_NAMED = 5


@dataclass(frozen=True, slots=True)
class Reprints:
    """What comparing found. `lines` tell the user, and `record` is to be saved once the files are in place."""

    changes: Mapping[str, Changes] = field(default_factory=dict)
    lines: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    record: PrintRecord | None = None


@dataclass(frozen=True)
class CurrentPrint:
    """What a build prints: `rendered`, which was drawn with `bleeds`. `redraw` draws the same with others."""

    rendered: RenderedGame
    bleeds: Bleeds
    redraw: Callable[[Bleeds], RenderedGame]
    entire: bool
    engine: Engine | None = None
    _renderings: dict[Bleeds, RenderedGame] = field(default_factory=dict, init=False)
    _designs: dict[Bleeds, Mapping[str, tuple[PrintedDesign, ...]]] = field(default_factory=dict, init=False)

    def with_bleeds(self, bleeds: Bleeds) -> RenderedGame:
        if bleeds not in self._renderings:
            self._renderings[bleeds] = self.rendered if bleeds == self.bleeds else self.redraw(bleeds)
        return self._renderings[bleeds]

    def designs(self, piece: str, bleeds: Bleeds) -> tuple[PrintedDesign, ...]:
        if bleeds not in self._designs:
            self._designs[bleeds] = printed_designs(self.with_bleeds(bleeds))
        return self._designs[bleeds].get(piece, ())

    @cached_property
    def rules(self) -> str:
        """The fingerprint of the rulebook's words and pictures. It is empty if there is no rulebook."""
        if (path := self.rendered.game.rulebook) is None:
            return ""
        from cardgen.rulebook.blocks import fingerprint_of_blocks
        from cardgen.rulebook.context import RulebookContext
        from cardgen.rulebook.parse import read_rulebook

        return fingerprint_of_blocks(read_rulebook(RulebookContext(self.rendered, self.engine, path)))

    @property
    def pieces(self) -> dict[str, bool]:
        """Whether each of its decks and boards is whole."""
        decks = {drawn.deck.name: not drawn.partial for drawn in self.rendered.decks}
        return decks | {drawn.board.name: True for drawn in self.rendered.boards_and_pages}


class _Reason(NamedTuple):
    label: str
    why: str


class DeckDifference(NamedTuple):
    """How one deck differs from the printed one."""

    reprint: Mapping[str, int]
    """Copies to print, by stem."""
    take_out: tuple[PrintedDesign, ...]


def find_revisions(stored: bytes | None, drawn_with: Callable[[bool], CurrentPrint], options: Options) -> Revisions:
    """The printing in which each design last changed. If it differs from the `stored` record, that is the next one.

    `drawn_with` gives the whole game with or without low ink, so that a proof has the numbers of the real print.
    """
    record = None
    with suppress(ValueError):
        record = None if stored is None else read_record(stored)
    if record is None:
        return {}
    revisions, sides = {}, 1 if options.backs == "none" else 2
    for name in drawn_with(options.low_ink).pieces:
        piece = record.pieces.get(name)
        current = drawn_with(piece.low_ink if piece else options.low_ink)
        bleeds = piece.bleeds if piece else current.bleeds
        printed = with_current_fingerprints(piece.designs if piece else (), current.with_bleeds(bleeds), name)
        by_look = {(design.front, design.back)[:sides]: design.revision for design in printed}
        own = {(design.stem, (design.front, design.back)[:sides]): design.revision for design in printed}
        coming = record.printing + 1 if piece or record.complete else record.printing
        for design in current.designs(name, bleeds):
            look = (design.front, design.back)[:sides]
            revisions[name, design.stem] = own.get((design.stem, look)) or by_look.get(look, coming)
    return revisions


def plan_reprints(
    stored: bytes | None,
    current: CurrentPrint,
    marked: RenderedGame,
    revisions: Revisions,
    request: BuildRequest,
    today: date,
) -> Reprints:
    """Compare with the record that the output folder holds (`stored`), and update it, as the options ask.

    `marked` is `current` as it is printed, with its `revisions`.
    """
    options = request.options
    comparing = request.changed and not why_unused("changed", options)
    recording = not options.draft and (request.printed or "pdf" in options.formats)
    if not (comparing or recording or request.stamp or marked.shows_revisions):
        return Reprints()
    record, trouble = None, "there is no record of a printed version"
    try:
        record = None if stored is None else read_record(stored)
    except NewerRecordError:
        trouble = "a newer cardgen wrote the record of the last printed version"
        recording = recording and request.printed
    except ValueError:
        trouble = "the record of the last printed version is damaged"
    reprints = _compare(record, current, marked, request) if record and comparing else Reprints()
    updated = _updated_record(record or PrintRecord(), current, revisions, request, today) if recording else None
    notes = list(reprints.notes)
    if record is None and (comparing or stored is not None):
        sequel = "; later changes count from this build" if updated else ""
        notes.append(f"{trouble}, so this is a full build{sequel}")
    if updated and request.printed:
        notes.append(f"this build of {today} is now the last printed version, which --changed compares with")
        notes[-1] += f" (printing {updated.printing})"
    return replace(reprints, notes=tuple(notes), record=updated)


def _updated_record(
    record: PrintRecord, current: CurrentPrint, revisions: Revisions, request: BuildRequest, today: date
) -> PrintRecord | None:
    """The record after this build, or None if it stays as it is."""
    pieces = {} if request.printed and current.entire else dict(record.pieces)
    first = [] if record.complete else [name for name, whole in current.pieces.items() if whole and name not in pieces]
    names = list(current.pieces) if request.printed else first
    if not names:
        return None
    for name in names:
        earlier, whole, no_backs = record.pieces.get(name), current.pieces[name], request.options.backs == "none"
        bleeds = earlier.bleeds if earlier and (no_backs or not whole) else current.bleeds
        designs = tuple(
            design._replace(revision=revisions.get((name, design.stem), record.printing))
            for design in current.designs(name, bleeds)
        )
        if no_backs:  # The printed backs, if it has any, are still the earlier ones.
            backs = {design.stem: design.back for design in earlier.designs} if earlier else {}
            designs = tuple(design._replace(back=design.back and backs.get(design.stem, "")) for design in designs)
        piece = PrintedPiece(today, request.printed, request.options.low_ink, bleeds, designs)
        pieces[name] = with_part(earlier, piece) if earlier and not whole else piece
    game = current.rendered.game
    complete = record.complete or current.entire or all(piece.name in pieces for piece in game.pieces)
    # Copies that come or go make a new printing too, though no design has changed in it.
    recounted = record.complete and _copies(pieces) != _copies(record.pieces)
    printing = max(
        [record.printing + recounted, *(each.revision for piece in pieces.values() for each in piece.designs)]
    )
    return PrintRecord(pieces, complete, current.rules if current.entire else record.rules, printing)


def _copies(pieces: Mapping[str, PrintedPiece]) -> dict[str, list[int]]:
    return {name: sorted(design.copies for design in piece.designs) for name, piece in pieces.items()}


def _compare(record: PrintRecord, current: CurrentPrint, marked: RenderedGame, request: BuildRequest) -> Reprints:
    changes, notes = {}, []
    lines: list[str] = []
    for name in current.pieces:
        piece = record.pieces.get(name)
        if piece is None and not record.complete:
            notes.append(f"there is no record of {name} being printed, so print all of it")
            continue
        drawn = marked.deck(name)
        bleeds = piece.bleeds if piece else current.bleeds
        printed = with_current_fingerprints(piece.designs if piece else (), current.with_bleeds(bleeds), name)
        if drawn and drawn.partial:
            chosen = {design.stem for design in drawn.designs}
            printed = [design for design in printed if design.stem in chosen]
        wanted = current.designs(name, bleeds)
        found = difference(printed, wanted, backs=request.options.backs != "none")
        since = f"since {_origin(piece or _latest(record))}"
        if drawn:
            reasons = _reasons(drawn, printed, wanted, found, backs=request.options.backs != "none")
            if found.reprint or found.take_out:
                changes[name] = _changes(drawn, found, reasons)
            lines.extend(_deck_lines(drawn, since, found, reasons, PACKED_STEM if request.options.pack else name))
        else:
            lines.append(_board_line(name, since, found, sum(design.copies for design in wanted)))
        if piece and piece.low_ink != request.options.low_ink:
            how = "with" if piece.low_ink else "without"
            notes.append(f"the printed {name} was built {how} --low-ink; do the same to compare like with like")
    game = current.rendered.game
    gone = [name for name in record.pieces if current.entire and name not in {piece.name for piece in game.pieces}]
    lines.extend(f"{name}: no longer in the game; take all of it out" for name in gone)
    if current.entire and record.rules is not None and current.rules not in ("", record.rules):
        lines.append("the rulebook changed; print rules.pdf")
    return Reprints(changes, tuple(lines), tuple(notes))


def difference(printed: Sequence[PrintedDesign], wanted: Sequence[PrintedDesign], *, backs: bool) -> DeckDifference:
    """The fewest cards to print and to take out. Cards are told apart by their looks, and by their backs if `backs`."""

    def look(design: PrintedDesign) -> tuple[str, str]:
        return design.front, design.back if backs else ""

    spare = [design.copies for design in printed]
    short = {design.stem: design.copies for design in wanted}
    # A design first keeps its own copies. What is left then serves any design that looks the same, so that changing
    # an id, or moving copies between twin rows, costs no paper.
    for key in (lambda design: (design.stem, look(design)), look):
        by_look = defaultdict(list)
        for index, design in enumerate(printed):
            by_look[key(design)].append(index)
        for design in wanted:
            matches = by_look[key(design)]
            while matches and short[design.stem]:
                taken = min(spare[matches[-1]], short[design.stem])
                spare[matches[-1]] -= taken
                short[design.stem] -= taken
                if not spare[matches[-1]]:
                    matches.pop()
    return DeckDifference(
        {stem: copies for stem, copies in short.items() if copies},
        tuple(design._replace(copies=copies) for design, copies in zip(printed, spare, strict=True) if copies),
    )


def _reasons(
    drawn: RenderedDeck,
    printed: Sequence[PrintedDesign],
    wanted: Sequence[PrintedDesign],
    found: DeckDifference,
    *,
    backs: bool,
) -> dict[str, _Reason]:
    """By stem, why each design that is still in the deck is printed or taken out."""
    before, now = ({design.stem: design for design in designs} for designs in (printed, wanted))
    touched, reasons = {*found.reprint, *(design.stem for design in found.take_out)}, {}
    for design in (design for design in drawn.designs if design.stem in touched):
        old, new = before.get(design.stem), now[design.stem]
        redrawn = old is not None and (old.front != new.front or (backs and old.back != new.back))
        why = what_changed(old, new, design, drawn.deck.table.headers, redrawn) if old else "new"
        reasons[design.stem] = _Reason(" ".join(new.label.split()), why)
    return reasons


def _changes(drawn: RenderedDeck, found: DeckDifference, reasons: Mapping[str, _Reason]) -> Changes:
    designs = tuple(
        design._replace(card=replace(design.card, count=found.reprint[design.stem]))
        for design in drawn.designs
        if design.stem in found.reprint
    )
    why = {stem: f": {reason.why}" for stem, reason in reasons.items()}
    take_out = {design.stem: _take_out_line(design) + why.get(design.stem, "") for design in found.take_out}
    added = (
        f"{copies} x {reasons[stem].label}{why[stem]}" for stem, copies in found.reprint.items() if stem not in take_out
    )
    return Changes(replace(drawn, designs=designs), tuple(take_out.values()), tuple(added))


def _deck_lines(
    drawn: RenderedDeck, since: str, found: DeckDifference, reasons: Mapping[str, _Reason], stem: str
) -> Iterator[str]:
    name = drawn.deck.name
    if drawn.partial:
        since += f", among the chosen {drawn.deck.piece}s"
    if not (found.reprint or found.take_out):
        yield f"{name}: no change {since}"
        return
    pieces = counted(sum(found.reprint.values()), drawn.deck.piece)
    what = f"print {stem}-changed.pdf ({pieces})" if found.reprint else "there is nothing to print"
    yield f"{name}: changed {since}; {what}"
    restyled = [label for label, why in reasons.values() if why == ONLY_THE_LOOK]
    if summed_up := len(restyled) > _MOST_LOOKS_NAMED:
        yield f"{name}: {listed(restyled, most=_MOST_LOOKS_NAMED)}: only their look changed"
    yield from (f"{name}: {label}: {why}" for label, why in reasons.values() if not summed_up or why != ONLY_THE_LOOK)
    yield from (f"{name}: take out {_take_out_line(design)}" for design in found.take_out)


def _board_line(name: str, since: str, found: DeckDifference, copies: int) -> str:
    more, fewer = sum(found.reprint.values()), sum(design.copies for design in found.take_out)
    if more:
        return f"{name}: changed {since}; print {f'{more:,} of the {copies:,} copies in ' * (more < copies)}{name}.pdf"
    if fewer:
        return f"{name}: changed {since}; there is nothing to print, but take out {counted(fewer, 'copy', 'copies')}"
    return f"{name}: no change {since}"


def _take_out_line(design: PrintedDesign) -> str:
    return f"{design.copies} x {' '.join(design.label.split())}"


def _latest(record: PrintRecord) -> PrintedPiece | None:
    return max(record.pieces.values(), key=lambda piece: piece.day, default=None)


def _origin(piece: PrintedPiece | None) -> str:
    if piece is None:
        return "the first build"
    return f"the copy printed on {piece.day}" if piece.confirmed else f"the first build, on {piece.day}"
