"""Proves that every connector declared in game.yaml can join some other card."""

from collections.abc import Iterator, Sequence

from cardgen.connectors.groups import Groups
from cardgen.connectors.matching import Design, Matching, Use, kind_key
from cardgen.connectors.verdict import Join, Verdict
from cardgen.diagnostics import Diagnostic, counted, error, listed, nearest, quoted, warning
from cardgen.model.game import Deck, Game, Side
from cardgen.model.table import Card

# Finding the nearest spelling is slow, and a column with more wrong words than this is the wrong column.
_MOST_GUESSES = 200


def check_connectors(game: Game) -> Verdict:
    unknown: list[Diagnostic] = []
    dead: list[Diagnostic] = []
    unused: list[Diagnostic] = []
    sound = []
    matchings = [Matching(game, connector) for connector in game.connectors]
    for matching in matchings:
        guesses = _guesses(matching)
        before = len(unknown) + len(dead)
        unknown += _unknown_kinds(matching, guesses)
        if any(side.deck in game.damaged for side in (*matching.connector.sides, *matching.connector.meets)):
            continue
        dead += _dead_connectors(matching, guesses)
        unused += _unused_kinds(matching, guesses)
        if len(unknown) + len(dead) == before:
            sound.append(matching)
    split = _split_groups(sound) if len(sound) == len(matchings) and not game.damaged else ()
    return Verdict((*unknown, *dead, *unused, *split), tuple(_proved(matching) for matching in sound if matching.uses))


def joins(game: Game, deck: Deck, card: Card) -> tuple[Join, ...]:
    """The cards that each kind on each side of this card can join, in their tables' order. None for a shelved card."""
    order = [(other.name, row.id) for other in game.decks for row in other.in_play]
    found = []
    for connector in game.connectors:
        matching = Matching(game, connector)
        for use in matching.uses:
            if use.design == (deck.name, card.id):
                partners = matching.partners(use)
                kind = matching.names.get(use.kind, use.word)
                found.append(Join(use.side.column, kind, tuple(design for design in order if design in partners)))
    return tuple(found)


def _guesses(matching: Matching) -> dict[str, str]:
    """The kind that each unknown word was probably meant to be."""
    words = list(dict.fromkeys(use.kind for use in matching.uses if use.kind not in matching.names))
    return {word: match for word in words[:_MOST_GUESSES] if (match := nearest(word, matching.names))}


def _unknown_kinds(matching: Matching, guesses: dict[str, str]) -> Iterator[Diagnostic]:
    name = matching.connector.name
    choices = f"use {listed(list(matching.names.values()), 'or')}, or add it to the kinds of {name}"
    for use in matching.uses:
        if use.kind not in matching.names:
            hint = f'did you mean "{matching.names[guesses[use.kind]]}"?' if use.kind in guesses else choices
            if len(parts := _loose_parts(use.kind)) > 1 and all(part in matching.names for part in parts):
                hint = f"separate kinds with commas: {', '.join(parts)}"
            message = f"{quoted(use.card.name)} has {quoted(use.word)} on {use.side.column}, which is no kind of {name}"
            yield _card_error("unknown-kind", message, hint, use)


def _loose_parts(word: str) -> list[str]:
    return word.translate(str.maketrans(";/|+&、，", "       ")).split()


def _meant(word: str, guesses: dict[str, str]) -> list[str]:
    return [*_loose_parts(word), guesses.get(word, word)]


def _dead_connectors(matching: Matching, guesses: dict[str, str]) -> Iterator[Diagnostic]:
    # A kind whose partner is only mistyped is not dead: that would report one slip twice.
    mistyped = {
        pool
        for use in matching.uses
        if use.kind not in matching.names
        for kind in _meant(use.kind, guesses)
        for pool in matching.pools_of(use.side, kind)
    }
    wanted: dict[tuple[Side, str], tuple[str, str] | None] = {}
    for use in matching.uses:
        if use.kind not in matching.names or matching.can_join(use):
            continue
        if (use.side, use.kind) not in wanted:
            facing = (other for pool in matching.pools_of(use.side, use.kind) for other in matching.facing(pool))
            wanted[use.side, use.kind] = _wanted(matching, use) if mistyped.isdisjoint(facing) else None
        if words := wanted[use.side, use.kind]:
            mates, sides = words
            has = f"{quoted(use.card.name)} has {matching.names[use.kind]} on {use.side.column}"
            hint = f"add {mates} to another card's {sides}, or remove {matching.names[use.kind]} here"
            yield _card_error("dead-connector", f"{has}, but no other card has {mates} on {sides}", hint, use)


def _wanted(matching: Matching, use: Use) -> tuple[str, str]:
    """In words, the kinds that would join a use, and the columns where they would."""
    mates = [matching.names[mate] for mate in matching.mates(use.kind)]
    return listed(mates, "or"), listed([_label(side, use.deck) for side in matching.facing_sides(use.side)], "or")


def _label(side: Side, seen_from: Deck) -> str:
    return side.column if side.deck == seen_from.name else f"{side.deck}.{side.column}"


def _card_error(code: str, message: str, hint: str, use: Use) -> Diagnostic:
    return error(code, message, hint, use.card.at(use.side.column), deck=use.deck.name, card=use.card.id)


def _unused_kinds(matching: Matching, guesses: dict[str, str]) -> Iterator[Diagnostic]:
    used = {use.kind for use in matching.uses}
    used |= {kind for word in used - matching.names.keys() for kind in _meant(word, guesses)}
    # The missing half of a pair is already named by the error on the other half.
    used |= {mate for kind in used for mate in matching.mates(kind)}
    for kind in matching.connector.kinds:
        if kind_key(kind.name) not in used:
            message = f"no card in play has the {matching.connector.name} kind {quoted(kind.name)}"
            yield warning("unused-kind", message, "put it on a card, or remove it from the kinds", kind.at("name"))


def _split_groups(matchings: Sequence[Matching]) -> Iterator[Diagnostic]:
    """Cards hang together through any connector, but only those that share one are expected to."""
    first_uses: dict[Design, Use] = {}
    expected: Groups[Design] = Groups()
    for matching in matchings:
        for use in matching.uses:
            first_uses.setdefault(use.design, use)
            expected.join(matching.uses[0].design, use.design)
    joined = Groups(first_uses)
    for matching in matchings:
        for pool, designs in matching.pools.items():
            if others := [
                next(iter(matching.pools[other])) for other in matching.facing(pool) if other in matching.pools
            ]:
                joined.join(*designs, *others)
    families: dict[Design, list[list[Use]]] = {}
    for group in joined.all():
        families.setdefault(expected.leader(group[0]), []).append([first_uses[design] for design in group])
    for largest, *rest in families.values():
        for uses in rest:
            message = f"{_cards(uses)} can never be joined to {_cards(largest)}, even through other cards"
            hint = "add a card with a kind from each group"
            yield warning("split-deck", message, hint, uses[0].card.span, deck=uses[0].deck.name, card=uses[0].card.id)


def _cards(uses: Sequence[Use]) -> str:
    more = [counted(len(uses) - 3, "more card")] if len(uses) > 3 else []
    return listed([*(quoted(use.card.name) for use in uses[:3]), *more])


def _proved(matching: Matching) -> str:
    cards = len({use.design for use in matching.uses})
    what = f"{counted(len(matching.uses), 'connector')} on {counted(cards, 'design')}"
    return f"{matching.connector.name}: {what} can each join another card"
