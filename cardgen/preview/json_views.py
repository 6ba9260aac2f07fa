"""A snapshot as JSON for the page's scripts. Only they read it, so none of this is promised to users."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cardgen.connectors.check import joins
from cardgen.diagnostics import Diagnostic
from cardgen.model.outline import Outline
from cardgen.model.scene import PlacedCard, Scene, seat_color
from cardgen.model.table import Card
from cardgen.preview.snapshot import ShownBoard, ShownDeck, Snapshot
from cardgen.render.rendered import Design
from cardgen.rules.position import ShownCard

Json = dict[str, Any]
BOARD_SAFE = 3
"""In mm. It is only a guide: a board's text is not checked against it."""


class CardFaces:
    """Names a snapshot's faces for the page. Of a card that is face down, it gives only the back."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._designs: dict[ShownCard, Design] = {}
        for deck, shown in snapshot.decks.items():
            for design in reversed(shown.drawn.designs):
                for card in (design.card.id, None):
                    for variant in (design.variant.id if design.variant else None, None):
                        self._designs[ShownCard(deck, card, variant)] = design

    def card(self, card: ShownCard, face_up: bool = True) -> Json:
        """`design` is the page's own key for the card, and `back` a face's key or None for plain paper."""
        design = self._designs.get(ShownCard(card.deck, card.card, card.variant))
        copy = {"deck": card.deck, "state": card.state, "handle": card.handle}
        if design and card.card and face_up:
            variant = design.variant.id if design.variant else None
            return copy | {"design": "/".join(filter(None, (card.deck, variant, card.card)))}
        return copy | {"back": design and design.back and self._snapshot.keys[design.back]}

    def placed(self, laid: PlacedCard) -> Json:
        card = self.card(ShownCard(laid.deck, laid.card, laid.variant, laid.state, laid.handle), laid.face_up)
        return card | {"x": round(laid.x, 2), "y": round(laid.y, 2), "turn": laid.turn}

    def scene(self, scene: Scene) -> Json:
        labels = [[label.text, label.x, label.y, label.size, label.centered] for label in scene.labels]
        pieces = [asdict(piece) | {"color": seat_color(piece.seat)} for piece in scene.pieces]
        cards = [*map(self.placed, scene.cards)]
        return {"view": scene.view, "board": scene.board, "cards": cards, "labels": labels, "pieces": pieces}


def game_json(snapshot: Snapshot) -> Json:
    """The problems, decks and boards. Each face is given by its key."""
    report, failure = snapshot.report, snapshot.failure
    problems = [problem_json(snapshot, found) for found in report.diagnostics]
    if failure:
        problems.insert(0, {"severity": "error", "message": failure.message, "hint": failure.hint})
    return {
        "version": snapshot.version,
        "name": report.name,
        "languages": snapshot.rendered.game.languages if snapshot.rendered else (),
        "language": snapshot.language,
        "problems": problems,
        "proved": report.proved,
        "notes": report.notes,
        "bleed": snapshot.options.printer.bleed,
        "decks": [_deck(snapshot, shown) for shown in snapshot.decks.values()],
        "boards": [_board(snapshot, shown) for shown in snapshot.boards.values()],
    }


def joins_json(snapshot: Snapshot, deck_name: str, card_id: str) -> list[Json] | None:
    """The cards that each of a card's connectors can join. None if there is no such card."""
    shown = snapshot.decks.get(deck_name)
    validation = snapshot.validation if shown and shown.frozen else snapshot.latest
    game, engine = validation.game, validation.engine
    deck = game.deck(deck_name) if game else None
    card = next((card for card in deck.cards if card.id == card_id), None) if deck else None
    if not (game and deck and card):
        return None
    found = (*(engine.joins(deck, card) if engine else ()), *joins(game, deck, card))
    return [
        {
            "side": deck.table.headers.get(join.side, join.side),
            "kind": join.kind,
            "partners": join.partners,
            "order": join.order,
        }
        for join in found
    ]


def _deck(snapshot: Snapshot, shown: ShownDeck) -> Json:
    deck = shown.drawn.deck
    designs = {(design.variant and design.variant.id, design.card.id): design for design in shown.drawn.designs}
    variants: list[str | None] = [variant.id for variant in deck.variants] or [None]
    files = {file: _relative_path(snapshot, file) for file in {card.span.file for card in deck.cards}}
    outlines, bleed = {"front": deck.outline, "back": deck.outline.mirrored()}, snapshot.options.printer.bleed

    def sides(design: Design | None) -> Json:
        if design is None:
            return {}
        back = design.back and snapshot.keys[design.back]
        return {"front": snapshot.keys[design.front], "back": back, "stale": design.stem in shown.stale}

    def row(card: Card) -> Json:
        return {
            "id": card.id,
            "name": card.name,
            "count": card.count,
            "file": files[card.span.file],
            "line": card.span.line,
            "cells": [card.fields.get(column, "") for column in deck.table.headers],
            "sides": [sides(designs.get((variant, card.id))) for variant in variants],
        }

    return {
        "name": deck.name,
        "size": deck.size,
        "safe": deck.safe,
        "piece": deck.piece,
        "about": str(deck.outline),
        "outlines": deck.shape and {side: _outlines(cut, deck.safe, bleed) for side, cut in outlines.items()},
        "columns": list(deck.table.headers.values()),
        "variants": [{"id": variant.id, "name": variant.name} for variant in deck.variants],
        "cards": [row(card) for card in deck.cards],
    }


def _outlines(outline: Outline, safe: float, bleed: float) -> Json:
    """A shaped face's guides as SVG paths in `view`, its picture's box, and what to clip that picture to, as CSS."""
    view, outer = outline.box.grown(bleed), outline.grown(bleed)

    def clip(shape: Outline) -> str:
        shares = (f"{(x - view.x) / view.width:.2%} {(y - view.y) / view.height:.2%}" for x, y in shape.polygon)
        return f"polygon({','.join(shares)})"

    paths = {"bleed": outer.path, "cut": outline.path, "safe": outline.grown(-safe).path}
    return {"view": view, "paths": paths, "trimmed": clip(outline), "whole": clip(outer)}


def _board(snapshot: Snapshot, shown: ShownBoard) -> Json:
    board = shown.drawn.board
    return {
        "name": board.name,
        "size": board.size,
        "count": board.count,
        "safe": BOARD_SAFE,
        "front": snapshot.keys[shown.drawn.face],
        "stale": shown.stale,
    }


def problem_json(snapshot: Snapshot, found: Diagnostic) -> Json:
    return asdict(found) | {"file": _relative_path(snapshot, found.file)}


def _relative_path(snapshot: Snapshot, file: str | None) -> str | None:
    """The path from the game's folder, as the page does not show where the command was typed."""
    # With the current folder deleted, nothing can be made absolute.
    with suppress(OSError, ValueError):
        return file and Path(file).absolute().relative_to(snapshot.folder).as_posix()
    return file
