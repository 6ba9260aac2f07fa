"""`--changed` and `--printed`: comparing a build with the copy on the table, and making it that copy."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from cardgen.diagnostics import counted
from cardgen.export.job import Changes
from cardgen.pipeline.difference import Difference, difference
from cardgen.pipeline.record import Item, NewerRecord, Printing, Record, looks, read_record, with_part
from cardgen.pipeline.request import Request, why_unused
from cardgen.render.kit import Bleeds, DrawnDeck, Kit


@dataclass(frozen=True, slots=True)
class Reprints:
    """`lines` tell the user of the changes. `record` is to be kept once the build's files are in place."""

    changes: Mapping[str, Changes] = field(default_factory=dict)
    lines: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    record: Record | None = None


@dataclass(frozen=True, slots=True)
class Copy:
    """What a build prints: `kit`, which was drawn with `bleeds`. `redraw` draws the same with others."""

    kit: Kit
    bleeds: Bleeds
    redraw: Callable[[Bleeds], Kit]
    entire: bool
    _looks: dict[Bleeds, Mapping[str, tuple[Item, ...]]] = field(default_factory=dict, init=False)

    def looks(self, piece: str, bleeds: Bleeds) -> tuple[Item, ...]:
        if bleeds not in self._looks:
            self._looks[bleeds] = looks(self.kit if bleeds == self.bleeds else self.redraw(bleeds))
        return self._looks[bleeds].get(piece, ())

    @property
    def pieces(self) -> dict[str, bool]:
        """Whether each of its decks and boards is whole."""
        decks = {drawn.deck.name: not drawn.partial for drawn in self.kit.decks}
        return decks | {drawn.board.name: True for drawn in self.kit.boards}


def plan_reprints(stored: bytes | None, copy: Copy, request: Request, today: date) -> Reprints:
    """`stored` is the record that the output folder holds, if any."""
    options = request.options
    comparing = request.changed and not why_unused("changed", options)
    recording = not options.draft and (request.printed or "pdf" in options.formats)
    if not (comparing or recording):
        return Reprints()
    record, trouble = None, "there is no record of a copy on the table"
    try:
        record = None if stored is None else read_record(stored)
    except NewerRecord:
        trouble = "a newer cardgen wrote the record of the copy on the table"
        recording = recording and request.printed
    except ValueError:
        trouble = "the record of the copy on the table is damaged"
    reprints = _compared(record, copy, request) if record and comparing else Reprints()
    updated = _updated(record or Record(), copy, request, today) if recording else None
    notes = list(reprints.notes)
    if record is None and (comparing or stored is not None):
        sequel = "; later changes count from this build" if updated else ""
        notes.append(f"{trouble}, so this is a full build{sequel}")
    if updated and request.printed:
        notes.append(f"this build of {today} is now the copy on the table, which --changed compares with")
    return replace(reprints, notes=tuple(notes), record=updated)


def _updated(record: Record, copy: Copy, request: Request, today: date) -> Record | None:
    """The record after this build, or None if it stays as it is."""
    pieces = {} if request.printed and copy.entire else dict(record.pieces)
    first = [] if record.complete else [name for name, whole in copy.pieces.items() if whole and name not in pieces]
    names = list(copy.pieces) if request.printed else first
    if not names:
        return None
    for name in names:
        earlier = None if copy.pieces[name] else pieces.get(name)
        bleeds = earlier.bleeds if earlier else copy.bleeds
        printing = Printing(today, request.printed, request.options.low_ink, bleeds, copy.looks(name, bleeds))
        pieces[name] = with_part(earlier, printing) if earlier else printing
    game = copy.kit.game
    complete = record.complete or copy.entire or all(piece.name in pieces for piece in (*game.decks, *game.boards))
    return Record(pieces, complete)


def _compared(record: Record, copy: Copy, request: Request) -> Reprints:
    changes, notes = {}, []
    lines: list[str] = []
    for name in copy.pieces:
        printing = record.pieces.get(name)
        if printing is None and not record.complete:
            notes.append(f"there is no record of {name} on the table, so print all of it")
            continue
        drawn = copy.kit.deck(name)
        printed = printing.items if printing else ()
        if drawn and drawn.partial:
            chosen = {design.stem for design in drawn.designs}
            printed = tuple(item for item in printed if item.stem in chosen)
        wanted = copy.looks(name, printing.bleeds if printing else copy.bleeds)
        found = difference(printed, wanted, backs=request.options.backs != "none")
        if drawn and (found.reprint or found.take_out):
            changes[name] = _changes(drawn, found)
        since = f"since {_origin(printing or _latest(record))}"
        lines.extend(_told(name, since, found, drawn))
        if printing and printing.low_ink != request.options.low_ink:
            how = "with" if printing.low_ink else "without"
            notes.append(f"{name} on the table was built {how} --low-ink; do the same to compare like with like")
    game = copy.kit.game
    gone = [name for name in record.pieces if copy.entire and not (game.deck(name) or game.board(name))]
    lines.extend(f"{name}: no longer in the game; take all of it out" for name in gone)
    return Reprints(changes, tuple(lines), tuple(notes))


def _changes(drawn: DrawnDeck, found: Difference) -> Changes:
    designs = tuple(
        replace(design, card=replace(design.card, count=found.reprint[design.stem]))
        for design in drawn.designs
        if design.stem in found.reprint
    )
    return Changes(replace(drawn, designs=designs), tuple(map(_line, found.take_out)))


def _told(name: str, since: str, found: Difference, drawn: DrawnDeck | None) -> Iterator[str]:
    if drawn and drawn.partial:
        since += ", among the chosen cards"
    if not (found.reprint or found.take_out):
        yield f"{name}: no change {since}"
    elif drawn is None:
        yield f"{name}: changed {since}; print {name}.pdf"
    else:
        cards = counted(sum(found.reprint.values()), "card")
        what = f"print {name}-changed.pdf ({cards})" if found.reprint else "there is nothing to print"
        yield f"{name}: changed {since}; {what}"
        yield from (f"{name}: take out {_line(item)}" for item in found.take_out)


def _line(item: Item) -> str:
    return f"{item.copies} x {' '.join(item.label.split())}"


def _latest(record: Record) -> Printing | None:
    return max(record.pieces.values(), key=lambda printing: printing.day, default=None)


def _origin(printing: Printing | None) -> str:
    if printing is None:
        return "the first build"
    return f"the copy printed on {printing.day}" if printing.confirmed else f"the first build, on {printing.day}"
