"""A rulebook's `cards` and `play` blocks, resolved to the game's real faces."""

from collections.abc import Iterable, Sequence

from cardgen.diagnostics import Fault, Span, error, quoted, suggest
from cardgen.export.rulebook.desk import Desk
from cardgen.export.rulebook.parts import Cards, Exhibit, Gap, Part, Play, Spread
from cardgen.model.game import Deck
from cardgen.model.table import Card
from cardgen.render.face import Face

_SPREADS: dict[str, Spread] = {"wide": "wide", "narrow": "narrow"}
_SYNTAX = "write deck/card or deck/variant/card, and then a caption if you like: tricks/melon: A grab"


def read_diagram(desk: Desk, info: str, lines: Sequence[str], first: int) -> Part | None:
    """None if the fence that `info` opens is plain code. `first` is the line of the first of `lines`."""
    kind, _, manner = " ".join(info.lower().split()).partition(" ")
    if kind not in ("cards", "play"):
        return None
    if manner and manner not in _SPREADS:
        desk.fault("bad-diagram", f"a {kind} block cannot be {quoted(manner)}", suggest(manner, _SPREADS), first - 1)
    spread = _SPREADS.get(manner, "auto")
    diagram = _cards(desk, lines, first, spread) if kind == "cards" else _play(desk, lines, first, spread)
    return diagram or Gap(f"{kind} diagram at line {first - 1}")


def _play(desk: Desk, lines: Sequence[str], first: int, spread: Spread) -> Play | None:
    kit = desk.kit
    if kit.game.rules is None:
        hint = "show the cards in a cards block, or set `rules` in game.yaml"
        desk.fault("bad-diagram", "a play block needs a rules engine, and this game has none", hint, first - 1)
    try:
        example = desk.engine and desk.engine.example(lines, desk.at(first))
    except Fault as fault:
        desk.diagnostics.append(fault.diagnostic)
        return None
    if not example:
        return None
    scene = example.scene
    faces = tuple(kit.face(laid) or _blank(desk, laid.deck) for laid in scene.cards)
    for text in (*example.notes, *(label.text for label in scene.labels)):
        desk.printable(text, first)
    board = kit.board(scene.board) if scene.board else None
    return Play(scene, board.face if board else None, faces, example.notes, spread)


def _blank(desk: Desk, name: str) -> Face:
    """A deck with no back is blank paper when it lies face down."""
    return Face(next(deck.size for deck in desk.kit.game.decks if deck.name == name), 0, ())


def _cards(desk: Desk, lines: Sequence[str], first: int, spread: Spread) -> Cards | None:
    rows = [[_exhibit(desk, *item, line) for item in _items(text)] for line, text in enumerate(lines, first)]
    if not any(rows):
        desk.fault("bad-diagram", "this cards block names no card", _SYNTAX, first - 1)
    shown = tuple(own for row in rows if (own := tuple(filter(None, row))))
    return Cards(shown, spread) if shown else None


def _items(text: str) -> list[tuple[str, str]]:
    """Each card and its caption. A comma within a caption is a part of it, unless a deck and a slash follow."""
    items: list[tuple[str, str]] = []
    for piece in filter(str.strip, text.split(",")):
        name, _, caption = piece.partition(":")
        if items and items[-1][1] and "/" not in name:
            items[-1] = items[-1][0], f"{items[-1][1]},{piece.rstrip()}"
        else:
            items.append((name.strip(), caption.strip()))
    return items


def _exhibit(desk: Desk, name: str, caption: str, line: int) -> Exhibit | None:
    """None for a card that is at fault, here or where it is defined."""
    game, at = desk.kit.game, desk.at(line)
    deck_name, _, rest = (word.strip() for word in name.partition("/"))
    if deck_name.casefold() in (damaged.casefold() for damaged in game.damaged):
        return None
    try:
        if not rest:
            raise Fault(error("bad-diagram", f"{quoted(name)} does not name a deck and a card", _SYNTAX, at))
        deck = next((deck for deck in game.decks if deck.name.casefold() == deck_name.casefold()), None)
        if deck is None:
            raise _unknown(f"there is no deck {quoted(deck_name)}", deck_name, (it.name for it in game.decks), at)
        face = _face(desk, deck, rest, at)
    except Fault as fault:
        desk.diagnostics.append(fault.diagnostic)
        return None
    return Exhibit(face, desk.printable(caption, line)) if face else None


def _face(desk: Desk, deck: Deck, name: str, at: Span) -> Face | None:
    variant = None
    if deck.variants and "/" in name and not _row(deck.cards, name):
        word, _, name = name.partition("/")
        if (variant := _row(deck.variants, word)) is None:
            raise _unknown(f"{deck.name} has no variant {quoted(word)}", word, (it.id for it in deck.variants), at)
    back = name.lower().endswith(" back") and not _row(deck.cards, name)
    name = name[: -len(" back")] if back else name
    card = _row(deck.in_play, name)
    if card is None and _row(deck.cards, name):
        message = f"{quoted(name)} has a count of 0, and is not in the game"
        raise Fault(error("unknown-card", message, "show another card, or raise its count", at))
    if card is None:
        raise _unknown(f"{deck.name} has no card {quoted(name)}", name, (it.id for it in deck.in_play), at)
    design = desk.kit.design(deck.name, card.id, variant.id if variant else None)
    if design and back and design.back is None:
        raise Fault(error("bad-diagram", f"{quoted(card.name)} has no back", 'remove the word "back"', at))
    return None if design is None else design.back if back else design.front


def _row(rows: Sequence[Card], word: str) -> Card | None:
    """By its id, or else by its name."""
    wanted = word.strip().casefold()
    by_id = next((row for row in rows if row.id.casefold() == wanted), None)
    return by_id or next((row for row in rows if row.name.casefold() == wanted), None)


def _unknown(message: str, word: str, choices: Iterable[str], at: Span) -> Fault:
    return Fault(error("unknown-card", message, suggest(word, choices), at))
