"""What to show after a broken save: whatever the save left whole, and the last good drawing of the rest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cardgen.diagnostics import Diagnostic
from cardgen.files import shown
from cardgen.model.game import Deck
from cardgen.pipeline.checking import Checked
from cardgen.render.kit import Design, DrawnBoard, DrawnDeck, design_stem

# After these, a face is not what its files meant. Other errors, like a dead connector or text that overflows, judge
# a true drawing, and the designer needs to see that drawing.
_SPOILING = frozenset(
    {"missing-file", "unreadable-file", "outside-folder", "over-limit", "bad-encoding", "bad-table", "missing-column"}
    | {"bad-yaml", "repeated-key", "unknown-key", "missing-key", "bad-value", "unknown-rules"}
    | {"template-syntax", "template-error", "unknown-column", "unknown-variable", "wrong-proportions"}
    | {"bad-svg", "bad-color", "bad-font", "bad-picture", "unknown-icon"}
)


@dataclass(frozen=True, slots=True)
class ShownDeck:
    """`good` has the stems of the designs that are worth keeping, and `stale` those kept from an earlier save."""

    drawn: DrawnDeck
    good: frozenset[str]
    stale: frozenset[str]
    frozen: bool = False
    """Its table too is from an earlier save."""


@dataclass(frozen=True, slots=True)
class ShownBoard:
    drawn: DrawnBoard
    good: bool
    stale: bool


def decks_to_show(before: Mapping[str, ShownDeck], checked: Checked) -> dict[str, ShownDeck]:
    faults = _spoiling(checked)
    decks = {deck.name: deck for deck in checked.game.decks} if checked.game else {}
    result = {}
    for name in _names(list(before), list(decks), checked):
        old, spoiled = before.get(name), name not in decks or _is_spoiled(name, checked, faults)
        if old and old.good and spoiled:
            result[name] = replace(old, stale=frozenset(design.stem for design in old.drawn.designs), frozen=True)
        elif name in decks:
            drawn = (checked.kit and checked.kit.deck(name)) or DrawnDeck(decks[name], ())
            faulty = {found.card for found in faults if found.deck == name}
            result[name] = ShownDeck(drawn, frozenset(), frozenset()) if spoiled else _mended(drawn, faulty, old)
    return result


def boards_to_show(before: Mapping[str, ShownBoard], checked: Checked) -> dict[str, ShownBoard]:
    faults = _spoiling(checked)
    result = {}
    for name in _names(list(before), [board.name for board in checked.game.boards] if checked.game else [], checked):
        old, drawn = before.get(name), checked.kit and checked.kit.board(name)
        spoiled = not drawn or _is_spoiled(name, checked, faults)
        if old and old.good and spoiled:
            result[name] = replace(old, stale=True)
        elif drawn:
            result[name] = ShownBoard(drawn, good=not spoiled, stale=False)
    return result


def _spoiling(checked: Checked) -> list[Diagnostic]:
    rulebook = checked.game and checked.game.rulebook and shown(checked.game.rulebook)
    errors = (found for found in checked.diagnostics if found.severity == "error" and found.code in _SPOILING)
    return [found for found in errors if not rulebook or found.file != rulebook]


def _names(before: list[str], now: list[str], checked: Checked) -> list[str]:
    """A piece is gone only when a save without errors leaves it out."""
    return now if checked.game and checked.ok else list(dict.fromkeys([*before, *now]))


def _is_spoiled(piece: str, checked: Checked, faults: Sequence[Diagnostic]) -> bool:
    if checked.kit is None or piece in checked.kit.game.damaged:
        return True
    # A fault outside the table may lie on many cards, and names only the first.
    deck = checked.kit.game.deck(piece)
    table = deck and deck.table.span.file
    return any(found.deck in (None, piece) and (found.card is None or found.file != table) for found in faults)


def _mended(drawn: DrawnDeck, faulty: set[str | None], old: ShownDeck | None) -> ShownDeck:
    """Each card that is missing or `faulty` gets its last good faces."""
    fresh = {design.stem: design for design in drawn.designs if design.card.id not in faulty}
    kept = {design.stem: design for design in _keepable(old, drawn.deck) if design.stem not in fresh}
    designs = {design.stem: design for design in drawn.designs} | kept | fresh
    ordered = tuple(designs[stem] for stem in _stems(drawn.deck) if stem in designs)
    return ShownDeck(replace(drawn, designs=ordered), frozenset({*fresh, *kept}), frozenset(kept))


def _keepable(old: ShownDeck | None, deck: Deck) -> Iterator[Design]:
    if old is None or old.drawn.deck.size != deck.size:
        return
    cards, stems = {card.id: card for card in deck.in_play}, old.good.intersection(_stems(deck))
    for design in old.drawn.designs:
        if design.stem in stems and design.card.id in cards:
            yield replace(design, card=cards[design.card.id])


def _stems(deck: Deck) -> Iterator[str]:
    """In printing order."""
    return (design_stem(card, variant) for variant in deck.variants or (None,) for card in deck.in_play)
