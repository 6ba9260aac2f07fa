"""Whether the box holds enough cards for the most players, in sizes that line up."""

from collections.abc import Iterator

from cardgen.diagnostics import Diagnostic, counted, error, quoted, warning
from cardgen.games.line.components import Components
from cardgen.games.line.pieces import IDENTITY, IDENTITY_COPIES, OBSTACLES, ROUNDS, SLOTS, TRICKS, tricks_needed


def check_supply(box: Components) -> Iterator[Diagnostic]:
    players = box.settings.players[-1]
    fewer = ", or lower players' max in game.yaml's settings" if players > 2 else ""
    tricks, needed = sum(trick.count for trick in box.tricks), tricks_needed(players)
    if TRICKS in box.whole and tricks < needed:
        why = f"{players} players need {needed}: {players + 1} for each of {ROUNDS} drafts"
        yield _too_few(box, TRICKS, counted(tricks, "trick"), why, counted(needed - tricks, "trick") + fewer)
    obstacles = sum(obstacle.count for obstacle in box.obstacles)
    if OBSTACLES in box.whole and obstacles < SLOTS:
        missing = counted(SLOTS - obstacles, "obstacle")
        yield _too_few(box, OBSTACLES, counted(obstacles, "obstacle"), f"a course needs {SLOTS}", missing)
    if IDENTITY in box.whole:
        yield from _check_identities(box, players, fewer)
    yield from _check_widths(box)


def _too_few(box: Components, deck: str, has: str, needs: str, mend: str) -> Diagnostic:
    message = f"the {deck} deck has {has}, but {needs}"
    return error("short-deck", message, f"add {mend}", box.decks[deck].table.span, deck=deck)


def _check_identities(box: Components, players: int, fewer: str) -> Iterator[Diagnostic]:
    if len(box.skaters) < players:
        mend = f"{counted(players - len(box.skaters), 'row')} with a count of {IDENTITY_COPIES}{fewer}"
        yield _too_few(box, IDENTITY, f"cards for {counted(len(box.skaters), 'player')}", f"{players} can play", mend)
    if sum(skater.count >= IDENTITY_COPIES for skater in box.skaters) >= players:
        return
    short = {skater.card: skater.count for skater in box.skaters if skater.count < IDENTITY_COPIES}
    for card in box.decks[IDENTITY].cards:
        if card.id in short:
            has = counted(short[card.id], "copy", "copies")
            message = f"{quoted(card.name)} has {has}, but a player needs {IDENTITY_COPIES} identity cards"
            hint = f"set its count to {IDENTITY_COPIES}: one to keep, one to head a row and one to mark the draft"
            yield error("short-deck", message, hint, card.at("count"), deck=IDENTITY, card=card.id)


def _check_widths(box: Components) -> Iterator[Diagnostic]:
    if box.whole >= {TRICKS, OBSTACLES}:
        tricks, obstacles = box.decks[TRICKS], box.decks[OBSTACLES]
        if abs(tricks.size.width - obstacles.size.width) > 1:
            message = f"the tricks are {tricks.size} and the obstacles {obstacles.size}, so their rows will not line up"
            yield warning("uneven-rows", message, "give both decks one size", obstacles.at("size"), deck=OBSTACLES)
