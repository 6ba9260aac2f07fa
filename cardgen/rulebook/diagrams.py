"""Reads a rulebook's `cards` and `play` diagrams, and finds the faces that they show."""

from collections.abc import Sequence
from dataclasses import replace

from cardgen.diagnostics import Fault, Span, error, quoted, suggest
from cardgen.games.registry import has_engine
from cardgen.render.face import Face
from cardgen.render.find_card import find_design
from cardgen.render.rendered import RenderedGame
from cardgen.rulebook.blocks import Block, CardFigure, CardsBlock, Gap, PlayBlock, Spread
from cardgen.rulebook.context import RulebookContext

_SPREADS: dict[str, Spread] = {"wide": "wide", "narrow": "narrow"}
_SYNTAX_HINT = "write deck/card or deck/variant/card, and then a caption if you like: tricks/melon: A grab"


def read_diagram(context: RulebookContext, info: str, lines: Sequence[str], first: int) -> Block | None:
    """The diagram in a fenced block, or None if it is plain code.

    `info` is the text after the opening fence, and `first` is the number of the first of `lines`.
    """
    kind, _, option = " ".join(info.lower().split()).partition(" ")
    if kind not in ("cards", "play"):
        return None
    if option and option not in _SPREADS:
        context.add_error(
            "bad-diagram", f"a {kind} block cannot be {quoted(option)}", suggest(option, _SPREADS), first - 1
        )
    spread = _SPREADS.get(option, "auto")
    diagram = (
        _cards_block(context, lines, first, spread) if kind == "cards" else _play_block(context, lines, first, spread)
    )
    return diagram or Gap(f"{kind} diagram at line {first - 1}")


def _play_block(context: RulebookContext, lines: Sequence[str], first: int, spread: Spread) -> PlayBlock | None:
    rendered = context.rendered
    if rendered.game.rules is None:
        hint = "show the cards in a cards block, or set `rules` in game.yaml"
        context.add_error("bad-diagram", "a play block needs a rules engine, and this game has none", hint, first - 1)
    elif not has_engine(rendered.game):
        context.add_error("bad-diagram", "these rules have no play blocks", "show the cards in a cards block", first)
    try:
        example = context.engine and context.engine.example(lines, context.at(first))
    except Fault as fault:
        context.diagnostics.append(fault.diagnostic)
        return None
    if not example:
        return None
    translate = rendered.game.translate
    labels = tuple(replace(label, text=translate(label.text)) for label in example.scene.labels)
    scene, notes = replace(example.scene, labels=labels), tuple(map(translate, example.notes))
    faces = tuple(rendered.face(laid) or _blank_back(context, laid.deck) for laid in scene.cards)
    for text in (*notes, *(label.text for label in labels)):
        context.check_glyphs(text, first)
    board = rendered.board(scene.board) if scene.board else None
    return PlayBlock(scene, board.face if board else None, faces, notes, spread)


def _blank_back(context: RulebookContext, name: str) -> Face:
    """Blank paper, which a card with no back shows when it lies face down."""
    deck = next(deck for deck in context.rendered.game.decks if deck.name == name)
    return Face(deck.size, 0, (), deck.shape and deck.shape.mirrored())


def _cards_block(context: RulebookContext, lines: Sequence[str], first: int, spread: Spread) -> CardsBlock | None:
    rows = [[_card_figure(context, *item, line) for item in _parse_row(text)] for line, text in enumerate(lines, first)]
    if not any(rows):
        context.add_error("bad-diagram", "this cards block names no card", _SYNTAX_HINT, first - 1)
    shown = tuple(own for row in rows if (own := tuple(filter(None, row))))
    return CardsBlock(shown, spread) if shown else None


def _parse_row(text: str) -> list[tuple[str, str]]:
    """Each card and its caption. A comma within a caption is a part of it, unless a deck and a slash follow."""
    items: list[tuple[str, str]] = []
    for piece in filter(str.strip, text.split(",")):
        name, _, caption = piece.partition(":")
        if items and items[-1][1] and "/" not in name:
            items[-1] = items[-1][0], f"{items[-1][1]},{piece.rstrip()}"
        else:
            items.append((name.strip(), caption.strip()))
    return items


def _card_figure(context: RulebookContext, name: str, caption: str, line: int) -> CardFigure | None:
    """The card that `name` picks. None if it has an error, here or where it is defined."""
    try:
        face = _find_face(context.rendered, name, context.at(line))
    except Fault as fault:
        context.diagnostics.append(fault.diagnostic)
        return None
    return CardFigure(face, context.check_glyphs(caption, line)) if face else None


def _find_face(rendered: RenderedGame, name: str, at: Span) -> Face | None:
    if not name.partition("/")[2].strip():
        raise Fault(error("bad-diagram", f"{quoted(name)} does not name a deck and a card", _SYNTAX_HINT, at))
    try:
        design = find_design(rendered, name, at)
        return design.front if design else None
    except Fault:
        if not name.lower().endswith(" back"):
            raise
    design = find_design(rendered, name[: -len(" back")], at)
    if design and design.back is None:
        raise Fault(error("bad-diagram", f"{quoted(design.card.name)} has no back", 'remove the word "back"', at))
    return design.back if design else None
