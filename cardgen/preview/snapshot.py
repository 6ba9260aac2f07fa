"""All that the page shows after one save, with the last good version of whatever the save broke."""

import hashlib
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardgen.diagnostics import CardgenError
from cardgen.export.formats import Options
from cardgen.model.game import Connector, Deck, Game, Pictures
from cardgen.pipeline.results import Report
from cardgen.pipeline.validate import Validation
from cardgen.render.face import Face
from cardgen.render.fingerprint import fingerprint
from cardgen.render.rendered import Design, RenderedBoard, RenderedDeck, RenderedGame, design_stem

# After these, a face is not what its files meant. Other errors, like a dead connector or text that overflows, are
# about a face that was drawn as written, and the designer needs to see that face.
_BREAKING_CODES = frozenset(
    {"missing-file", "unreadable-file", "outside-folder", "over-limit", "bad-encoding", "missing-column", "bad-value"}
    | {"template-syntax", "template-error", "unknown-column", "unknown-variable", "wrong-proportions"}
    | {"bad-svg", "bad-color", "bad-font", "bad-picture", "unknown-icon", "unknown-card"}
)


@dataclass(frozen=True, slots=True)
class ShownDeck:
    """A deck on the page.

    `good` has the stems of the designs that are worth keeping, and `stale` those kept from an earlier save.
    """

    drawn: RenderedDeck
    good: frozenset[str]
    stale: frozenset[str]
    frozen: bool = False
    """Its table too is from an earlier save."""


@dataclass(frozen=True, slots=True)
class ShownBoard:
    """A board on the page. It is `good` if worth keeping, and `stale` if kept from an earlier save."""

    drawn: RenderedBoard
    good: bool
    stale: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """The game as the page shows it after one save."""

    run: str
    """Tells this process from earlier ones, whose pictures a browser may still hold."""
    number: int
    folder: Path
    options: Options
    report: Report
    failure: CardgenError | None
    """Why the check itself could not be done."""
    decks: Mapping[str, ShownDeck]
    boards: Mapping[str, ShownBoard]
    keys: Mapping[Face, str]
    """A name for each face that changes just when its look does."""
    rendered: RenderedGame | None
    """The decks and boards as they are shown, the last good ones among them."""
    validation: Validation
    """The one that answers for the cards as they are shown, which is an earlier save's if a table is broken."""
    latest: Validation
    """This save's own, whatever it broke."""
    connectors: tuple[Connector, ...]
    """With those of an earlier save that an error has left unread."""
    first_playable: Validation | None
    """The first that had rules and no errors, against which a playtest shows what the edits have done."""
    language: str = ""
    """Blank for the first."""
    editions: "Mapping[str, Snapshot]" = field(default_factory=dict)
    """The same in each other language."""

    @property
    def version(self) -> str:
        return f"{self.run}-{self.number}{self.language}"


def next_snapshot(
    before: Snapshot | None, validation: Validation, failure: CardgenError | None, folder: Path, options: Options
) -> Snapshot:
    """The snapshot of a new validation. Whatever is broken in it keeps its last good faces from `before`."""
    run = before.run if before else secrets.token_hex(4)
    first = _one_language(before, validation, run, failure, folder, options)
    earlier, editions = before.editions if before else {}, {}
    for language in validation.editions if validation.rendered else earlier:
        rendered = validation.editions.get(language)
        translated = replace(validation, rendered=rendered, name=rendered.game.name if rendered else validation.name)
        own = _one_language(earlier.get(language), translated, run, failure, folder, options)
        editions[language] = replace(own, number=first.number, language=language)
    return replace(first, editions=editions)


def _one_language(
    before: Snapshot | None,
    validation: Validation,
    run: str,
    failure: CardgenError | None,
    folder: Path,
    options: Options,
) -> Snapshot:
    decks = _decks_to_show(before.decks if before else {}, validation)
    boards = _boards_to_show(before.boards if before else {}, validation)
    rendered = validation.rendered or (before.rendered if before else None)
    if rendered:
        rendered = replace(rendered, decks=tuple(deck.drawn for deck in decks.values()))
        drawn = [board.drawn for board in boards.values()]
        rendered = replace(rendered, boards=tuple(each for each in drawn if each.board.kind == "board"))
        rendered = replace(rendered, pages=tuple(each for each in drawn if each.board.kind == "page"))
    source = before.validation if before and any(deck.frozen for deck in decks.values()) else validation
    is_playable = validation.ok and validation.rules and not validation.rules.refusal
    known = before.keys if before else {}
    faces = dict.fromkeys(rendered.faces() if rendered else ())
    return Snapshot(
        run=run,
        number=before.number + 1 if before else 1,
        folder=folder,
        options=options,
        report=replace(
            validation.report(), name=before.report.name if before and not validation.game else validation.name
        ),
        failure=failure,
        decks=decks,
        boards=boards,
        keys={face: known.get(face) or key_of(run, fingerprint(face)) for face in faces},
        rendered=rendered,
        validation=source,
        latest=validation,
        first_playable=(before and before.first_playable) or (validation if is_playable else None),
        connectors=_connectors_to_show(before.connectors if before else (), validation.game),
    )


def key_of(*parts: object) -> str:
    """A short hash of the parts, for a picture's URL."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def _decks_to_show(before: Mapping[str, ShownDeck], validation: Validation) -> dict[str, ShownDeck]:
    decks = {deck.name: deck for deck in validation.game.decks} if validation.game else {}
    result = {}
    for name in _names_to_show(list(before), list(decks), validation):
        old, drawn = before.get(name), validation.rendered and validation.rendered.deck(name)
        if drawn and not _is_misread(drawn.deck, old, validation):
            result[name] = _with_last_good(drawn, old)
        elif old and old.good:
            result[name] = replace(old, stale=frozenset(design.stem for design in old.drawn.designs), frozen=True)
        elif name in decks:
            result[name] = ShownDeck(drawn or RenderedDeck(decks[name], ()), frozenset(), frozenset())
    return result


def _boards_to_show(before: Mapping[str, ShownBoard], validation: Validation) -> dict[str, ShownBoard]:
    result = {}
    boards = [board.name for board in (*validation.game.boards, *validation.game.pages)] if validation.game else []
    damaged = validation.game.damaged if validation.game else ()
    for name in _names_to_show(list(before), boards, validation):
        old, drawn = before.get(name), validation.rendered and validation.rendered.board(name)
        broken = not drawn or name in damaged or drawn.errors & _BREAKING_CODES
        if old and old.good and broken:
            result[name] = replace(old, stale=True)
        elif drawn:
            result[name] = ShownBoard(drawn, good=not broken, stale=False)
    return result


def _connectors_to_show(before: tuple[Connector, ...], game: Game | None) -> tuple[Connector, ...]:
    if game and not game.connectors_damaged:
        return game.connectors
    return tuple({connector.name: connector for connector in (*before, *(game.connectors if game else ()))}.values())


def _names_to_show(before: list[str], now: list[str], validation: Validation) -> list[str]:
    """A piece is gone when a save without errors leaves it out, or when a new name may be its own."""
    return (
        now if validation.game and (validation.ok or set(now) - set(before)) else list(dict.fromkeys([*before, *now]))
    )


def _is_misread(deck: Deck, old: ShownDeck | None, validation: Validation) -> bool:
    """Whether an error has cost the whole deck its table, its outline or a template, and not just one of its rows."""
    assert validation.game
    errors = [found for found in validation.diagnostics if found.severity == "error"]
    in_yaml = any(found.file == validation.game.span.file for found in errors)
    if old and in_yaml and _setup(deck) != _setup(old.drawn.deck):
        return True
    return deck.name in validation.game.damaged and not all(found.card for found in errors)


def _setup(deck: Deck) -> object:
    sides = [side.column if isinstance(side, Pictures) else side and side.path for side in (deck.front, deck.back)]
    return deck.outline, sides, [variant.id for variant in deck.variants]


def _with_last_good(drawn: RenderedDeck, old: ShownDeck | None) -> ShownDeck:
    """Each design that is missing or broken gets its last good faces."""
    fresh = {design.stem: design for design in drawn.designs if not design.errors & _BREAKING_CODES}
    kept = {design.stem: design for design in _last_good_designs(old, drawn.deck) if design.stem not in fresh}
    designs = {design.stem: design for design in drawn.designs} | kept | fresh
    ordered = tuple(designs[stem] for stem in _stems(drawn.deck) if stem in designs)
    return ShownDeck(replace(drawn, designs=ordered), frozenset({*fresh, *kept}), frozenset(kept))


def _last_good_designs(old: ShownDeck | None, deck: Deck) -> Iterator[Design]:
    if old is None or old.drawn.deck.outline != deck.outline:
        return
    cards, stems = {card.id: card for card in deck.in_play}, old.good.intersection(_stems(deck))
    for design in old.drawn.designs:
        if design.stem in stems and design.card.id in cards:
            yield design._replace(card=cards[design.card.id])


def _stems(deck: Deck) -> Iterator[str]:
    """In printing order."""
    return (design_stem(card, variant) for variant in deck.variants or (None,) for card in deck.in_play)
