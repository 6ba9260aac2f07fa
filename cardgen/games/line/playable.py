"""The validator: every connector has a witness that the engine replays, or a diagnostic that says why not."""

from collections.abc import Iterator, Sequence

from cardgen.connectors.verdict import Verdict
from cardgen.diagnostics import Diagnostic, counted, error, has_errors, listed, quoted, warning
from cardgen.games.line.components import Components
from cardgen.games.line.full_line import Unsettled, full_line
from cardgen.games.line.groups import check_groups
from cardgen.games.line.pieces import OBSTACLES, SLOTS, TRICKS, Obstacle, Trick, places
from cardgen.games.line.settings import RULEBOOK_KINDS
from cardgen.games.line.supply import check_supply
from cardgen.games.line.witnesses import SIDES, Side, Witnesses, colors, facing


def check_playable(box: Components) -> Verdict:
    found = [*box.diagnostics, *_check_blanks(box), *check_supply(box)]
    proved: list[str] = []
    if box.whole >= {TRICKS, OBSTACLES} and box.tricks and box.obstacles:
        witnesses = Witnesses(box.tricks, box.obstacles)
        found += _check_environments(box, witnesses, box.tricks, box.obstacles)
        found += _check_environments(box, witnesses, box.obstacles, box.tricks)
        found += _check_colors(box, witnesses)
        # What follows is true of the deck as a whole, so a trick that is already reported could be its only cause.
        if not box.misread.intersection((*box.tricks, *box.obstacles)) and all(map(witnesses.homes, box.tricks)):
            found += [*_check_unused(box), *check_groups(box, witnesses)]
            proved = _connectors_proved(box) + _check_full_line(box, found)
    found.sort(key=lambda diagnostic: diagnostic.severity != "error")
    return Verdict(tuple(found), () if has_errors(found) or box.whole != box.decks.keys() else tuple(proved))


def _check_blanks(box: Components) -> Iterator[Diagnostic]:
    environments = listed(box.settings.environments.names, "or")
    skateboards = listed(box.settings.skateboards.names, "or")
    for trick in (trick for trick in box.tricks if trick not in box.misread):
        name = quoted(trick.name)
        if not trick.environment:
            message = f"{name} has no environment, so it can never lie face up"
            yield error("bare-trick", message, f"give it {environments}", **box.place(trick, "environment"))
        if not trick.start and not trick.end:
            message = f"{name} has no skateboards, so it can never link"
            yield error("bare-trick", message, f"put {skateboards} in its start and end", **box.place(trick, "start"))
        elif not trick.start or not trick.end:
            side, other = ("end", "follow it") if trick.start else ("start", "come before it")
            message = f"{name} has no {side} color, so no trick can {other}"
            yield warning("bare-side", message, f"put {skateboards} in its {side}", **box.place(trick, side))
    for obstacle in box.obstacles:
        if not obstacle.environment and obstacle not in box.misread:
            message = f"{quoted(obstacle.name)} has no environment, so every card beside it goes face down"
            yield warning("bare-obstacle", message, f"give it {environments}", **box.place(obstacle, "environment"))


def _check_environments(
    box: Components, witnesses: Witnesses, pieces: Sequence[Trick | Obstacle], others: Sequence[Trick | Obstacle]
) -> Iterator[Diagnostic]:
    if any(other in box.misread and not other.environment for other in others):
        # The cell that could not be read may hold the very kind that is missing.
        return
    article, other = ("a", "trick") if isinstance(others[0], Trick) else ("an", "obstacle")
    for piece in pieces:
        for environment in places(piece.environment):
            if witnesses.for_environment(piece, environment) is None:
                kind = box.settings.environments.names[environment]
                message = f"{quoted(piece.name)} has the {kind} environment, but no {other} has it"
                hint = f"add {kind} to {article} {other}'s environment, or change it here"
                yield error("dead-connector", message, hint, **box.place(piece, "environment"))


def _check_colors(box: Components, witnesses: Witnesses) -> Iterator[Diagnostic]:
    unread = {side for side in SIDES for trick in box.tricks if trick in box.misread and not colors(trick, side)}
    for trick in box.tricks:
        for side in (side for side in SIDES if facing(side) not in unread):
            for color in places(colors(trick, side)):
                if witnesses.for_color(trick, side, color) is None:
                    yield from _explain(box, witnesses, trick, side, color)


def _explain(box: Components, witnesses: Witnesses, trick: Trick, side: Side, color: int) -> Iterator[Diagnostic]:
    """Why a color has no witness. Nothing, if it is for want of a place for a trick that is already reported."""
    kind, other = box.settings.skateboards.names[color], facing(side)
    subject = f"{quoted(trick.name)} {side}s on {kind}"
    partners = list(witnesses.partners(trick, side, color))
    if not partners:
        hint = f"add {kind} to another trick's {other}, or remove it here"
        yield error(
            "dead-connector", f"{subject}, but no other trick {other}s on {kind}", hint, **box.place(trick, side)
        )
    elif all(map(witnesses.homes, (trick, *partners))):
        obstacle = quoted(witnesses.homes(trick)[0].name)
        names = [quoted(partner.name) for partner in witnesses.bearers(other, color) if partner is not trick]
        message = (
            f"{subject}, but it can link only with {listed(names, 'or', 3) or 'its own copy'}, "
            f"and both cards would need the one {obstacle} card"
        )
        hint = f"raise the count of {obstacle} to 2, or add {kind} to the {other} of a trick that can lie elsewhere"
        yield error("dead-connector", message, hint, **box.place(trick, side))


def _check_unused(box: Components) -> Iterator[Diagnostic]:
    """A deck may do without one of the rulebook's colors, but a kind that its designer declared was meant for use."""
    skateboards = environments = 0
    for trick in box.tricks:
        skateboards |= trick.start | trick.end
        environments |= trick.environment
    for obstacle in box.obstacles:
        environments |= obstacle.environment
    for family, used in ((box.settings.skateboards, skateboards), (box.settings.environments, environments)):
        for place, (name, at) in enumerate(zip(family.names, family.spans, strict=True)):
            if not used >> place & 1 and name.lower() not in RULEBOOK_KINDS:
                message = f"{quoted(name)} is declared under {family.key}, but no card has it"
                yield warning("unused-kind", message, "put it on some cards, or remove it here", at)


def _connectors_proved(box: Components) -> list[str]:
    skateboards = sum(trick.start.bit_count() + trick.end.bit_count() for trick in box.tricks)
    environments = sum(piece.environment.bit_count() for pieces in (box.tricks, box.obstacles) for piece in pieces)
    tricks = counted(sum(trick.count for trick in box.tricks), "trick")
    obstacles = counted(sum(obstacle.count for obstacle in box.obstacles), "obstacle")
    return [
        f"{tricks} and {obstacles} are enough for {box.settings.players[-1]} players",
        f"{counted(skateboards, 'skateboard connector')} and {counted(environments, 'environment connector')} "
        "each join another card, in a position replayed by the engine",
    ]


def _check_full_line(box: Components, found: list[Diagnostic]) -> list[str]:
    """Adds a warning to `found`, or returns what it proved."""
    if min(sum(piece.count for piece in pieces) for pieces in (box.tricks, box.obstacles)) < SLOTS:
        return []
    try:
        if full_line(box.tricks, box.obstacles):
            return [f"a line of {SLOTS} tricks can lie face up"]
        message = f"no line of {SLOTS} tricks can lie face up, so every player will have a card face down"
    except Unsettled:
        message = f"a long search found no line of {SLOTS} tricks that can lie face up"
    hint = "give more tricks a start and an end that others share, or give the obstacles more environments"
    found.append(warning("no-full-line", message, hint, box.decks[TRICKS].table.span, deck=TRICKS))
    return []
