"""A game in one of its languages."""

import re
from dataclasses import replace
from pathlib import Path

from cardgen.model.game import Deck, Game
from cardgen.model.table import Card

LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,2}")
LANGUAGE_HINT = "write a language's code, like en, de or pt-BR"


def edition(game: Game, language: str) -> Game:
    """The game with its name, cards and rulebook in one of its `languages`. The first is the game itself.

    Ids and counts stay, and each card keeps its `original`, which is what rules and connectors read.
    """
    if language == game.language:
        return game
    game = replace(game, language=language, slug=f"{game.slug}-{language}")
    return replace(
        game,
        name=game.translate(game.name),
        decks=tuple(_deck(deck, language) for deck in game.decks),
        styles=tuple(replace(style, words=tuple(map(game.translate, style.words))) for style in game.styles),
        rulebook=game.rulebooks.get(language, game.rulebook),
    )


def language_suffix(language: str) -> str:
    """What a translated column's key ends with: `_pt_br`."""
    return "_" + language.lower().replace("-", "_")


def rulebook_name(rulebook: Path, language: str) -> str:
    return f"{rulebook.stem}.{language}{rulebook.suffix}"


def _deck(deck: Deck, language: str) -> Deck:
    rows, variants = (tuple(_card(row, language) for row in rows) for rows in (deck.cards, deck.variants))
    return replace(deck, table=replace(deck.table, rows=rows), variants=variants)


def _card(card: Card, language: str) -> Card:
    """The row with each translation that is not blank in its column's place."""
    columns = card.translations.get(language, {})
    sources = {key: key for key in card.fields}
    sources |= {key: translated for key, translated in columns.items() if card.fields[translated]}
    fields = {key: card.fields[source] for key, source in sources.items()}
    return replace(
        card,
        name=fields.get("name") or card.name,
        fields=fields,
        cells={key: card.cells[source] for key, source in sources.items() if source in card.cells},
        emphasis={key: card.emphasis[source] for key, source in sources.items() if source in card.emphasis},
        original=card,
    )
