"""Checks that a game of Line can be played: there are enough cards, and each connector can join another card.

Every connector gets a witness from search.py, or a diagnostic that says why it has none.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from cardgen.connectors.matching import connected_groups
from cardgen.connectors.verdicts import CheckResult
from cardgen.diagnostics import Diagnostic, counted, error, has_errors, listed, quoted, suggest, warning
from cardgen.games.line.cards import (
    IDENTITY,
    IDENTITY_COPIES,
    OBSTACLES,
    ROUNDS,
    SIDES,
    SLOTS,
    TRICKS,
    Kinds,
    Obstacle,
    Trick,
    TrickSide,
    colors,
    facing,
    indexes,
    tricks_needed,
)
from cardgen.games.line.read import RULEBOOK_KINDS, TRICK_KINDS, GameData, trick_kind
from cardgen.games.line.search import SearchGaveUp, WitnessFinder, find_full_line
from cardgen.rules.read import cell_error


def check_game(data: GameData) -> CheckResult:
    """Every problem, root causes first, and what was proved."""
    found = [*data.diagnostics, *_check_blanks(data), *_check_supply(data)]
    proved: list[str] = []
    if data.complete >= {TRICKS, OBSTACLES} and data.tricks and data.obstacles:
        finder = WitnessFinder(data.tricks, data.obstacles)
        found += _check_environments(data, finder, data.tricks, data.obstacles)
        found += _check_environments(data, finder, data.obstacles, data.tricks)
        found += _check_colors(data, finder)
        # What follows is true of the deck as a whole, so a trick that is already reported could be its only cause.
        if not data.misread.intersection((*data.tricks, *data.obstacles)) and all(
            map(finder.obstacles_for, data.tricks)
        ):
            found += [*_check_unused(data), *_check_groups(data, finder)]
            proved = _proof_summary(data) + _check_full_line(data, found)
    found += _check_trick_kinds(data)
    return CheckResult(tuple(found), () if has_errors(found) or data.complete != data.decks.keys() else tuple(proved))


def _check_blanks(data: GameData) -> Iterator[Diagnostic]:
    environments = listed(data.settings.environments.names, "or")
    skateboards = listed(data.settings.skateboards.names, "or")
    for trick in (trick for trick in data.tricks if trick not in data.misread):
        name = quoted(trick.name)
        if not trick.environment:
            message = f"{name} has no environment, so it can never lie face up"
            yield error("bare-trick", message, f"give it {environments}", **data.locate(trick, "environment"))
        if not trick.start and not trick.end:
            message = f"{name} has no skateboards, so it can never link"
            yield error("bare-trick", message, f"put {skateboards} in its start and end", **data.locate(trick, "start"))
        elif not trick.start or not trick.end:
            side, other = ("end", "follow it") if trick.start else ("start", "come before it")
            message = f"{name} has no {side} color, so no trick can {other}"
            yield warning("bare-side", message, f"put {skateboards} in its {side}", **data.locate(trick, side))
    for obstacle in data.obstacles:
        if not obstacle.environment and obstacle not in data.misread:
            message = f"{quoted(obstacle.name)} has no environment, so every card beside it goes face down"
            yield warning("bare-obstacle", message, f"give it {environments}", **data.locate(obstacle, "environment"))


def _check_supply(data: GameData) -> Iterator[Diagnostic]:
    players = data.settings.players[-1]
    fewer = ", or lower players' max in game.yaml's settings" if players > 2 else ""
    tricks, needed = sum(trick.count for trick in data.tricks), tricks_needed(players)
    if TRICKS in data.complete and tricks < needed:
        why = f"{players} players need {needed}: {players + 1} for each of {ROUNDS} drafts"
        yield _too_few(data, TRICKS, counted(tricks, "trick"), why, counted(needed - tricks, "trick") + fewer)
    obstacles = sum(obstacle.count for obstacle in data.obstacles)
    if OBSTACLES in data.complete and obstacles < SLOTS:
        missing = counted(SLOTS - obstacles, "obstacle")
        yield _too_few(data, OBSTACLES, counted(obstacles, "obstacle"), f"a course needs {SLOTS}", missing)
    if IDENTITY in data.complete:
        yield from _check_identities(data, players, fewer)
    yield from _check_widths(data)


def _too_few(data: GameData, deck: str, has: str, needs: str, hint: str) -> Diagnostic:
    message = f"the {deck} deck has {has}, but {needs}"
    return error("short-deck", message, f"add {hint}", data.decks[deck].table.span, deck=deck)


def _check_identities(data: GameData, players: int, fewer: str) -> Iterator[Diagnostic]:
    if len(data.skaters) < players:
        hint = f"{counted(players - len(data.skaters), 'row')} with a count of {IDENTITY_COPIES}{fewer}"
        yield _too_few(data, IDENTITY, f"cards for {counted(len(data.skaters), 'player')}", f"{players} can play", hint)
    if sum(skater.count >= IDENTITY_COPIES for skater in data.skaters) >= players:
        return
    short = {skater.card: skater.count for skater in data.skaters if skater.count < IDENTITY_COPIES}
    for card in data.decks[IDENTITY].cards:
        if card.id in short:
            has = counted(short[card.id], "copy", "copies")
            message = f"{quoted(card.name)} has {has}, but a player needs {IDENTITY_COPIES} identity cards"
            hint = f"set its count to {IDENTITY_COPIES}: one to keep, one to head a row and one to mark the draft"
            yield cell_error("short-deck", message, hint, IDENTITY, card, "count")


def _check_widths(data: GameData) -> Iterator[Diagnostic]:
    if data.complete >= {TRICKS, OBSTACLES}:
        tricks, obstacles = data.decks[TRICKS], data.decks[OBSTACLES]
        if abs(tricks.size.width - obstacles.size.width) > 1:
            message = f"the tricks are {tricks.size} and the obstacles {obstacles.size}, so their rows will not line up"
            yield warning("uneven-rows", message, "give both decks one size", obstacles.at("size"), deck=OBSTACLES)


def _check_environments(
    data: GameData, finder: WitnessFinder, pieces: Sequence[Trick | Obstacle], others: Sequence[Trick | Obstacle]
) -> Iterator[Diagnostic]:
    if any(other in data.misread and not other.environment for other in others):
        # The cell that could not be read may hold the very kind that is missing.
        return
    article, other = ("a", "trick") if isinstance(others[0], Trick) else ("an", "obstacle")
    for piece in pieces:
        for environment in indexes(piece.environment):
            if finder.for_environment(piece, environment) is None:
                kind = data.settings.environments.names[environment]
                message = f"{quoted(piece.name)} has the {kind} environment, but no {other} has it"
                hint = f"add {kind} to {article} {other}'s environment, or change it here"
                yield error("dead-connector", message, hint, **data.locate(piece, "environment"))


def _check_colors(data: GameData, finder: WitnessFinder) -> Iterator[Diagnostic]:
    unread = {side for side in SIDES for trick in data.tricks if trick in data.misread and not colors(trick, side)}
    for trick in data.tricks:
        for side in (side for side in SIDES if facing(side) not in unread):
            for color in indexes(colors(trick, side)):
                if finder.for_color(trick, side, color) is None:
                    yield from _explain_dead_color(data, finder, trick, side, color)


def _explain_dead_color(
    data: GameData, finder: WitnessFinder, trick: Trick, side: TrickSide, color: int
) -> Iterator[Diagnostic]:
    """Say why a color has no witness, unless the cause is a trick that suits no obstacle, which is already reported."""
    kind, other = data.settings.skateboards.names[color], facing(side)
    subject = f"{quoted(trick.name)} {side}s on {kind}"
    partners = list(finder.partners(trick, side, color))
    if not partners:
        hint = f"add {kind} to another trick's {other}, or remove it here"
        yield error(
            "dead-connector", f"{subject}, but no other trick {other}s on {kind}", hint, **data.locate(trick, side)
        )
    elif all(map(finder.obstacles_for, (trick, *partners))):
        obstacle = quoted(finder.obstacles_for(trick)[0].name)
        names = [quoted(partner.name) for partner in finder.tricks_with(other, color) if partner is not trick]
        message = (
            f"{subject}, but it can link only with {listed(names, 'or', 3) or 'its own copy'}, "
            f"and both cards would need the one {obstacle} card"
        )
        hint = f"raise the count of {obstacle} to 2, or add {kind} to the {other} of a trick that can lie elsewhere"
        yield error("dead-connector", message, hint, **data.locate(trick, side))


def _check_unused(data: GameData) -> Iterator[Diagnostic]:
    """Warn of each declared kind that no card has. A deck may do without one of the rulebook's own colors."""
    skateboards = environments = 0
    for trick in data.tricks:
        skateboards |= trick.start | trick.end
        environments |= trick.environment
    for obstacle in data.obstacles:
        environments |= obstacle.environment
    for kind_list, used in ((data.settings.skateboards, skateboards), (data.settings.environments, environments)):
        for index, (name, at) in enumerate(zip(kind_list.names, kind_list.spans, strict=True)):
            if not used >> index & 1 and name.lower() not in RULEBOOK_KINDS:
                message = f"{quoted(name)} is declared under {kind_list.key}, but no card has it"
                yield warning("unused-kind", message, "put it on some cards, or remove it here", at)


def _check_groups(data: GameData, finder: WitnessFinder) -> Iterator[Diagnostic]:
    """Warn of each group of tricks that can never link with the largest group."""
    groups = _linked_groups(data, finder)
    for group in groups[1:]:
        names = listed([quoted(trick.name) for trick in group], most=4)
        others = counted(len(data.tricks) - len(group), "other trick")
        message = f"{names} can never link with the {others}"
        hint = "give one of them a start or end color that links with a trick outside the group"
        yield warning("split-deck", message, hint, **data.locate(group[0], "start"))


def _linked_groups(data: GameData, finder: WitnessFinder) -> list[list[Trick]]:
    """The groups of tricks that link, largest first. One that links with nothing has its own error, and no group."""
    links = []
    for color in range(len(data.settings.skateboards.names)):
        ending, starting = (_by_environment(finder.tricks_with(side, color)) for side in ("end", "start"))
        linking: dict[int, list[Trick]] = {}
        for before, after in product(ending, starting):
            alone = len(before) == 1 and before == after and before[0].count == 1
            if not alone and finder.course_for(before[0], after[0]):
                links.append([before[0], after[0]])
                linking |= {id(before): before, id(after): after}
        links += linking.values()
    return [sorted(group, key=lambda trick: data.rows[trick].span.line or 0) for group in connected_groups(links)]


def _by_environment(tricks: Sequence[Trick]) -> list[list[Trick]]:
    batches: dict[Kinds, list[Trick]] = {}
    for trick in tricks:
        batches.setdefault(trick.environment, []).append(trick)
    return list(batches.values())


def _proof_summary(data: GameData) -> list[str]:
    skateboards = sum(trick.start.bit_count() + trick.end.bit_count() for trick in data.tricks)
    environments = sum(piece.environment.bit_count() for pieces in (data.tricks, data.obstacles) for piece in pieces)
    tricks = counted(sum(trick.count for trick in data.tricks), "trick")
    obstacles = counted(sum(obstacle.count for obstacle in data.obstacles), "obstacle")
    return [
        f"{tricks} and {obstacles} are enough for {data.settings.players[-1]} players",
        f"{counted(skateboards, 'skateboard connector')} and {counted(environments, 'environment connector')} "
        "each join another card, in a position replayed by the engine",
    ]


def _check_full_line(data: GameData, found: list[Diagnostic]) -> list[str]:
    """Search for a whole line that lies face up. Returns what that proved, or adds a warning to `found`."""
    if min(sum(piece.count for piece in pieces) for pieces in (data.tricks, data.obstacles)) < SLOTS:
        return []
    try:
        if find_full_line(data.tricks, data.obstacles):
            return [f"a line of {SLOTS} tricks can lie face up"]
        message = f"no line of {SLOTS} tricks can lie face up, so every player will have a card face down"
    except SearchGaveUp:
        message = f"a long search found no line of {SLOTS} tricks that can lie face up"
    hint = "give more tricks a start and an end that others share, or give the obstacles more environments"
    found.append(warning("no-full-line", message, hint, data.decks[TRICKS].table.span, deck=TRICKS))
    return []


def _check_trick_kinds(data: GameData) -> Iterator[Diagnostic]:
    for trick in data.tricks:
        if (kind := trick_kind(data.rows[trick])) and kind not in TRICK_KINDS:
            message = f"{quoted(trick.name)} is of the kind {quoted(kind)}, which has no pictures"
            yield warning("unknown-trick-kind", message, suggest(kind, TRICK_KINDS), **data.locate(trick, "kind"))
