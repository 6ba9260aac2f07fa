"""A game in one of its languages."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from cardgen.model.game import Deck, Game, Template
from cardgen.model.table import Card

LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,2}")
LANGUAGE_HINT = "write a language's code, like en, de or pt-BR"


def edition(game: Game, language: str) -> Game:
    """The game with its name, cards and rulebook in one of its `languages`. The first is the game itself.

    Ids and counts stay, and each card keeps its `original`, which is what rules and connectors read.
    """
    if language == game.language:
        return game
    kinds = (kind for connector in game.connectors for kind in connector.kinds)
    phrases = {kind.name: name for kind in kinds if (name := _card(kind, language, {}).name) != kind.name}
    translations = {**game.translations, language: {**game.translations.get(language, {}), **phrases}}
    game = replace(game, language=language, slug=f"{game.slug}-{language}", translations=translations)
    return replace(
        game,
        name=game.translate(game.name),
        decks=tuple(_deck(deck, game) for deck in game.decks),
        styles=tuple(replace(style, words=tuple(map(game.translate, style.words))) for style in game.styles),
        rulebook=game.rulebooks.get(language, game.rulebook),
    )


def language_suffix(language: str) -> str:
    """What a translated column's key ends with: `_pt_br`."""
    return "_" + language.lower().replace("-", "_")


def rulebook_name(rulebook: Path, language: str) -> str:
    return f"{rulebook.stem}.{language}{rulebook.suffix}"


def _deck(deck: Deck, game: Game) -> Deck:
    # A template may compare a cell with a word, and so it says itself which cells to `translate`.
    phrases = {} if deck.front or isinstance(deck.back, Template) else game.translations[game.language]
    rows, variants = (tuple(_card(row, game.language, phrases) for row in rows) for rows in (deck.cards, deck.variants))
    return replace(deck, table=replace(deck.table, rows=rows), variants=variants)


def _card(card: Card, language: str, phrases: Mapping[str, str]) -> Card:
    """The row with each translation that is not blank in its column's place. `phrases` are for the other cells."""
    columns = card.translations.get(language, {})
    sources = {key: key for key in card.fields}
    sources |= {key: translated for key, translated in columns.items() if card.fields[translated]}
    fields = {key: card.fields[source] for key, source in sources.items()}
    fields |= {key: phrases[cell] for key, cell in fields.items() if sources[key] == key and phrases.get(cell)}
    return replace(
        card,
        name=fields.get("name") or card.name,
        fields=fields,
        cells={key: card.cells[source] for key, source in sources.items() if source in card.cells},
        emphasis={key: card.emphasis[source] for key, source in sources.items() if source in card.emphasis},
        original=card,
    )
