"""The proof that every card can be laid, by every color, in each of its uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardgen.connectors.verdict import Verdict
from cardgen.diagnostics import Diagnostic, counted, error, listed, quoted, warning
from cardgen.games.rayracers.box import Box
from cardgen.games.rayracers.pieces import BREAKTHRU, FORWARD, LEFT, RIGHT, Piece
from cardgen.games.rayracers.search import BUDGET, NoWitness, find_witness
from cardgen.games.rayracers.setup import DECK, Setup
from cardgen.games.rayracers.stock import Stock, stock_of
from cardgen.games.rayracers.track import COVER, PLAY
from cardgen.games.rayracers.witness import CROSS, Goal, Witness
from cardgen.model.game import Deck
from cardgen.model.table import Card

_USES = {PLAY: "be played", COVER: "be laid as a cover", CROSS: "be laid across a Forward"}


def uses(piece: Piece) -> tuple[str, ...]:
    return (CROSS,) if piece.move == BREAKTHRU else (PLAY, COVER) if piece.reverse else (PLAY,)


def without_forward(box: Box) -> list[Diagnostic]:
    """The one proof that needs no board, so it is given even when the rest must wait."""
    designs = box.cards.designs
    if not (box.deck and box.cards.whole) or any(piece.move == FORWARD for piece in designs.values()):
        return []
    reason = "a Breakthru goes only on a Forward card, and the deck has none"
    return [
        _unplayable(card, f"{quoted(card.name)} can never be laid: {reason}", "add a card whose move is forward")
        for card in box.deck.in_play
        if designs[card.id].move == BREAKTHRU
    ]


def prove(box: Box, deck: Deck, setup: Setup, budget: int = BUDGET) -> Verdict:
    """Cards with the same move and icon are alike to the rules, and share their sequences."""
    stock = stock_of(setup.pieces)
    kinds = {piece.kind: piece for piece in setup.pieces if piece.move != BREAKTHRU or stock.count(FORWARD)}
    seats = range(setup.players[-1])
    answers = {
        (kind, use): [find_witness(setup, Goal(seat, piece, use), budget) for seat in seats]
        for kind, piece in kinds.items()
        for use in uses(piece)
    }
    report = _Report(box, setup, stock)
    plays = [by_seat for (_, use), by_seat in answers.items() if use == PLAY]
    doomed = [seat for seat in seats if plays and plays[0][seat] is NoWitness.IMPOSSIBLE]
    if doomed:
        # No card of theirs is at fault, and the others' cards cannot be judged with such rivals.
        return Verdict((report.doomed(doomed),))
    found, sound = [], []
    for card in deck.in_play:
        piece = box.cards.designs[card.id]
        if piece.kind in kinds and card.id not in box.cards.misread:
            faults = [fault for use in uses(piece) for fault in report.faults(card, use, answers[piece.kind, use])]
            found += faults
            sound += [] if faults else [card]
    witnesses = [answer for by_seat in answers.values() for answer in by_seat if isinstance(answer, Witness)]
    return Verdict(tuple(found), report.proved(deck, sound, witnesses) if sound else ())


def _unplayable(card: Card, message: str, hint: str, column: str = "move") -> Diagnostic:
    return error("unplayable", message, hint, card.at(column), deck=DECK, card=card.id)


@dataclass(frozen=True, slots=True)
class _Report:
    """Puts the search's answers into words."""

    box: Box
    setup: Setup
    stock: Stock

    def names(self, seats: Sequence[int], joiner: str = "and") -> str:
        return listed([self.box.colors[self.setup.seats[seat].color].name for seat in seats], joiner)

    def doomed(self, seats: Sequence[int]) -> Diagnostic:
        message = f"{self.names(seats)} can lay no card: each first card collides with another color's"
        at = self.box.settings.spans[self.setup.seats[seats[-1]].color]
        return error("no-safe-start", message, "move or add arrows, so that each color has a cell of its own", at)

    def faults(self, card: Card, use: str, answers: Sequence[Witness | NoWitness]) -> Iterator[Diagnostic]:
        never, undecided = ([seat for seat, got in enumerate(answers) if got is failure] for failure in NoWitness)
        column = "reverse" if use == COVER else "move"
        if never:
            reason, hint = self._cause(use)
            who = "" if len(never) == len(answers) else f" by {self.names(never, 'or')}"
            yield _unplayable(card, f"{quoted(card.name)} can never {_USES[use]}{who}: {reason}", hint, column)
        elif undecided:
            message = f"found no way for {quoted(card.name)} to {_USES[use]} by {self.names(undecided, 'or')}"
            hint = "it is at best very rare in play; add Forwards and turns, or bring the arrows nearer each other"
            message += ", and no proof that there is none"
            yield warning("unproven", message, hint, card.at(column), deck=DECK, card=card.id)

    def proved(self, deck: Deck, sound: Sequence[Card], witnesses: Sequence[Witness]) -> tuple[str, ...]:
        arena, designs = self.setup.arena, self.box.cards.designs
        cards = sum(card.count for card in sound)
        share = f"all {deck.count:,}" if cards == deck.count else f"{cards:,} of {deck.count:,}"
        lines = [
            f"{share} racer cards ({counted(len(sound), 'design')}) can be laid by each of "
            f"{self.names(range(self.setup.players[-1]))} on the {arena.columns} x {arena.rows} grid"
        ]
        for use, noun, proof in ((COVER, "Reverse card", "also cover a card"), (CROSS, "Breakthru", "cross a Forward")):
            if number := sum(card.count for card in sound if use in uses(designs[card.id])):
                lines.append(f"{counted(number, noun)} can {proof}")
        longest = max(len(witness.script) for witness in witnesses)
        replayed = f"the engine replayed {counted(len(witnesses), 'legal sequence')} from the setup"
        return (
            lines[0],
            *(["; ".join(lines[1:])] if lines[1:] else []),
            f"{replayed}, of up to {counted(longest, 'act')}",
        )

    def _cause(self, use: str) -> tuple[str, str]:
        """Why a cover or a crossing is impossible, and the mend. Any card can be played from a safe start."""
        arena, stock = self.setup.arena, self.stock
        if stock.cards == 1:
            needs = "under it" if use == COVER else "before and after it"
            return f"it needs a card of its own color {needs}, and the deck has too few", "add Forwards or turns"
        if use == COVER:
            return "the rivals always collide in the first act, which ends the game", "move their arrows apart"
        if max(arena.columns, arena.rows) < 3:
            return "a crossing takes three cells in a row, and the grid is smaller", "enlarge the grid"
        if not stock.count(LEFT) + stock.count(RIGHT) and len({seat.edge & 1 for seat in self.setup.seated}) == 1:
            return "with no turns, all lines run side by side", "add turns, or seat a color on a neighboring edge"
        reason = "no legal sequence brings its line to a Forward at right angles, with a card and a free cell to go on"
        return reason, "add Forwards and turns, or change the grid or the arrows"
