"""An edition as the page's scripts read it. Only they do, so none of this is promised to users."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cardgen.connectors.check import joins
from cardgen.export.home.settings import printer_of
from cardgen.model.table import Card
from cardgen.preview.edition import Edition
from cardgen.preview.last_good import ShownBoard, ShownDeck
from cardgen.render.kit import Design

Json = dict[str, Any]


def game_json(edition: Edition) -> Json:
    report, failure = edition.report, edition.failure
    problems = [asdict(found) | {"file": _short(edition, found.file)} for found in report.diagnostics]
    if failure:
        problems.insert(0, {"severity": "error", "message": failure.message, "hint": failure.hint})
    return {
        "version": edition.version,
        "name": report.name,
        "problems": problems,
        "proved": report.proved,
        "notes": report.notes,
        "bleed": printer_of(edition.options).bleed,
        "decks": [_deck(edition, shown) for shown in edition.decks.values()],
        "boards": [_board(edition, shown) for shown in edition.boards.values()],
    }


def joins_json(edition: Edition, deck_name: str, card_id: str) -> list[Json] | None:
    """None if there is no such card."""
    game = edition.game
    deck = game.deck(deck_name) if game else None
    card = next((card for card in deck.cards if card.id == card_id), None) if deck else None
    if not (game and deck and card):
        return None
    found = (*(edition.engine.joins(deck, card) if edition.engine else ()), *joins(game, deck, card))
    return [
        {"side": deck.table.headers.get(join.side, join.side), "kind": join.kind, "partners": join.partners}
        for join in found
    ]


def _deck(edition: Edition, shown: ShownDeck) -> Json:
    deck = shown.drawn.deck
    designs = {(design.variant and design.variant.id, design.card.id): design for design in shown.drawn.designs}
    variants: list[str | None] = [variant.id for variant in deck.variants] or [None]

    files = {file: _short(edition, file) for file in {card.span.file for card in deck.cards}}

    def sides(design: Design | None) -> Json:
        if design is None:
            return {}
        back = design.back and edition.keys[design.back]
        return {"front": edition.keys[design.front], "back": back, "stale": design.stem in shown.stale}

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
        "columns": list(deck.table.headers.values()),
        "variants": [{"id": variant.id, "name": variant.name} for variant in deck.variants],
        "cards": [row(card) for card in deck.cards],
    }


def _short(edition: Edition, file: str | None) -> str | None:
    """From the game's folder, as the page does not show where the command was typed."""
    # With the current folder deleted, nothing can be made absolute.
    with suppress(OSError, ValueError):
        return file and Path(file).absolute().relative_to(edition.folder).as_posix()
    return file


def _board(edition: Edition, shown: ShownBoard) -> Json:
    board = shown.drawn.board
    return {"name": board.name, "size": board.size, "front": edition.keys[shown.drawn.face], "stale": shown.stale}
