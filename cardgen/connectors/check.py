"""Checks that every connector declared in game.yaml can join some other card, and lists the cards that it can."""

from collections.abc import Iterator, Sequence

from cardgen.connectors.matching import CardKey, Matching, Use, connected_groups, kind_key
from cardgen.connectors.tiles import parse_groups, parse_paths
from cardgen.connectors.verdicts import CheckResult, Join
from cardgen.diagnostics import Diagnostic, counted, error, listed, nearest, quoted, warning
from cardgen.model.game import Connector, Deck, Game, Side
from cardgen.model.table import Card

# Finding the nearest spelling is slow, and a column with more wrong words than this is the wrong column.
_MOST_GUESSES = 200


def check_connectors(game: Game) -> CheckResult:
    """Every problem of the game's `connectors`, root causes first, and what was proved."""
    unknown: list[Diagnostic] = []
    dead: list[Diagnostic] = []
    unused: list[Diagnostic] = []
    error_free = []
    matchings = [Matching(game, connector) for connector in game.connectors]
    for matching in matchings:
        guesses = _guess_kinds(matching)
        before = len(unknown) + len(dead)
        unknown += _unknown_kinds(matching, guesses)
        unknown += _bad_paths(game, matching.connector)
        unknown += _bad_regions(game, matching.connector)
        if any(side.deck in game.damaged for side in matching.connector.columns):
            continue
        dead += _dead_connectors(matching, guesses)
        unused += _unused_kinds(matching, guesses)
        if len(unknown) + len(dead) == before:
            error_free.append(matching)
    split = _split_groups(error_free) if 0 < len(error_free) == len(matchings) and not game.damaged else ()
    proved = tuple(line for matching in error_free for line in _proof_summary(matching))
    return CheckResult((*unknown, *dead, *unused, *split), proved)


def joins(game: Game, deck: Deck, card: Card) -> tuple[Join, ...]:
    """The cards that each kind on each side of this card can join, in their tables' order. None for a shelved card."""
    order = [(other.name, row.id) for other in game.decks for row in other.in_play]
    found = []
    for connector in game.connectors:
        matching = Matching(game, connector)
        for use in matching.uses:
            if use.card_key == (deck.name, card.id):
                partners = matching.partners(use)
                kind = matching.names.get(use.kind, use.word)
                when = (
                    ("before" if use.side in connector.meets else "after")
                    if connector.meets and connector.has_tiles
                    else ""
                )
                found.append(Join(use.side.column, kind, tuple(key for key in order if key in partners), when))
    return tuple(found)


def _guess_kinds(matching: Matching) -> dict[str, str]:
    """The kind that each unknown word was probably meant to be."""
    words = list(dict.fromkeys(use.kind for use in matching.uses if use.kind not in matching.names))
    return {word: match for word in words[:_MOST_GUESSES] if (match := nearest(word, matching.names))}


def _unknown_kinds(matching: Matching, guesses: dict[str, str]) -> Iterator[Diagnostic]:
    name = matching.connector.name
    choices = f"use {listed(list(matching.names.values()), 'or')}, or add it to the kinds of {name}"
    for use in matching.uses:
        if use.kind not in matching.names:
            hint = f'did you mean "{matching.names[guesses[use.kind]]}"?' if use.kind in guesses else choices
            if len(parts := _split_on_separators(use.kind)) > 1 and all(part in matching.names for part in parts):
                hint = f"separate kinds with commas: {', '.join(parts)}"
            message = f"{quoted(use.card.name)} has {quoted(use.word)} on {use.side.column}, which is no kind of {name}"
            yield _card_error("unknown-kind", message, hint, use)


def _bad_paths(game: Game, connector: Connector) -> Iterator[Diagnostic]:
    if connector.paths is None or (deck := game.deck(connector.paths.deck)) is None:
        return
    column, ports = connector.paths.column, connector.ports * connector.side_count
    example = ", ".join(f"{port}-{port + ports // 2}" for port in range(1, ports // 2 + 1))
    for card in deck.in_play:
        try:
            parse_paths(card.fields[column], connector)
        except ValueError as problem:
            message, hint = f"{quoted(card.name)} {problem}", f"use each port from 1 to {ports} once, like {example}"
            yield error("bad-path", message, hint, card.at(column), deck=deck.name, card=card.id)


def _bad_regions(game: Game, connector: Connector) -> Iterator[Diagnostic]:
    if connector.regions is None or (deck := game.deck(connector.regions.deck)) is None:
        return
    hint = "join sides with + and separate regions with commas, like {} + {}, {}".format(
        *(side.column for side in connector.sides)
    )
    for card in deck.in_play:
        try:
            parse_groups(card.fields, connector)
        except ValueError as problem:
            at = card.at(connector.regions.column)
            yield error("bad-value", f"{quoted(card.name)} {problem}", hint, at, deck=deck.name, card=card.id)


def _split_on_separators(word: str) -> list[str]:
    return word.translate(str.maketrans(";/|+&、，", "       ")).split()


def _likely_kinds(word: str, guesses: dict[str, str]) -> list[str]:
    """The kinds that an unknown word may stand for: its parts, or its nearest spelling."""
    return [*_split_on_separators(word), guesses.get(word, word)]


def _dead_connectors(matching: Matching, guesses: dict[str, str]) -> Iterator[Diagnostic]:
    # A kind whose partner is only mistyped is not dead: that would report one mistake twice.
    mistyped = {
        pool
        for use in matching.uses
        if use.kind not in matching.names
        for kind in _likely_kinds(use.kind, guesses)
        for pool in matching.pools_of(use.side, kind)
    }
    wanted: dict[tuple[Side, str], tuple[str, str] | None] = {}
    for use in matching.uses:
        if use.kind not in matching.names or matching.can_join(use):
            continue
        if (use.side, use.kind) not in wanted:
            facing = (other for pool in matching.pools_of(use.side, use.kind) for other in matching.facing(pool))
            wanted[use.side, use.kind] = _describe_partner(matching, use) if mistyped.isdisjoint(facing) else None
        if words := wanted[use.side, use.kind]:
            joining_kinds, sides = words
            has = f"{quoted(use.card.name)} has {matching.names[use.kind]} on {use.side.column}"
            hint = f"add {joining_kinds} to another card's {sides}, or remove {matching.names[use.kind]} here"
            yield _card_error("dead-connector", f"{has}, but no other card has {joining_kinds} on {sides}", hint, use)


def _describe_partner(matching: Matching, use: Use) -> tuple[str, str]:
    """In words, the kinds that would join a use, and the columns where they would."""
    joining_kinds = [matching.names[other_kind] for other_kind in matching.joining_kinds(use.kind)]
    return listed(joining_kinds, "or"), listed(
        [_column_label(side, use.deck) for side in matching.facing_sides(use.side)], "or"
    )


def _column_label(side: Side, seen_from: Deck) -> str:
    return side.column if side.deck == seen_from.name else f"{side.deck}.{side.column}"


def _card_error(code: str, message: str, hint: str, use: Use) -> Diagnostic:
    return error(code, message, hint, use.card.at(use.side.column), deck=use.deck.name, card=use.card.id)


def _unused_kinds(matching: Matching, guesses: dict[str, str]) -> Iterator[Diagnostic]:
    used = {use.kind for use in matching.uses}
    used |= {kind for word in used - matching.names.keys() for kind in _likely_kinds(word, guesses)}
    # The missing half of a pair is already named by the error on the other half.
    used |= {other_kind for kind in used for other_kind in matching.joining_kinds(kind)}
    for kind in matching.connector.kinds:
        if kind_key(kind.name) not in used:
            message = f"no card in play has the {matching.connector.name} kind {quoted(kind.name)}"
            yield warning("unused-kind", message, "put it on a card, or remove it from the kinds", kind.at("name"))


def _split_groups(matchings: Sequence[Matching]) -> Iterator[Diagnostic]:
    """Warn of groups of cards that can never be joined to each other.

    Cards may be joined through any connector, but only those that share one are expected to be.
    """
    first_uses: dict[CardKey, Use] = {}
    links = []
    for matching in matchings:
        for use in matching.uses:
            first_uses.setdefault(use.card_key, use)
        for pool, card_keys in matching.pools.items():
            facing = [matching.pools[other] for other in matching.facing(pool) if other in matching.pools]
            if facing:
                links.append([*card_keys, *(next(iter(other_keys)) for other_keys in facing)])
    expected = connected_groups([use.card_key for use in matching.uses] for matching in matchings)
    expected_group = {card_key: number for number, group in enumerate(expected) for card_key in group}
    by_expected_group: dict[int, list[list[Use]]] = {}
    for group in connected_groups(links, first_uses):
        by_expected_group.setdefault(expected_group[group[0]], []).append([first_uses[card_key] for card_key in group])
    for largest, *rest in by_expected_group.values():
        for uses in rest:
            message = f"{_card_names(uses)} can never be joined to {_card_names(largest)}, even through other cards"
            hint = "add a card with a kind from each group"
            yield warning("split-deck", message, hint, uses[0].card.span, deck=uses[0].deck.name, card=uses[0].card.id)


def _card_names(uses: Sequence[Use]) -> str:
    more = [counted(len(uses) - 3, "more card")] if len(uses) > 3 else []
    return listed([*(quoted(use.card.name) for use in uses[:3]), *more])


def _proof_summary(matching: Matching) -> Iterator[str]:
    if cards := len({use.card_key for use in matching.uses}):
        what = f"{counted(len(matching.uses), 'connector')} on {counted(cards, 'design')}"
        yield f"{matching.connector.name}: {what} can each join another card"
    if matching.connector.paths:
        yield f"{matching.connector.name}: every tile's paths use each port once"
