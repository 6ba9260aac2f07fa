"""Checks that a game of RayRacers can be played: every color can lay every card, and no seat is favored.

Every use of a card gets a witness from search.py, or a diagnostic that says why it has none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from cardgen.connectors.verdicts import CheckResult
from cardgen.diagnostics import Diagnostic, counted, error, listed, quoted, warning
from cardgen.games.rayracers.cards import BREAKTHRU, DECK, FORWARD, LEFT, RIGHT, Arena, Seat, Setup
from cardgen.games.rayracers.read import GameData
from cardgen.games.rayracers.rules import COVER, PLAY
from cardgen.games.rayracers.search import (
    CROSS,
    MOST_POSITIONS,
    Goal,
    NoWitness,
    UnplayedCards,
    Witness,
    find_witness,
    unplayed_cards,
    uses_of,
)
from cardgen.model.game import Deck
from cardgen.model.table import Card
from cardgen.rules.read import cell_error

USE_WORDS = {PLAY: "be played", COVER: "be laid as a cover", CROSS: "be laid across a Forward"}


def check_game(data: GameData, budget: int = MOST_POSITIONS) -> CheckResult:
    """Every problem, root causes first, and what was proved. `budget` limits each search, in positions."""
    proof = _check_playable(data, data.deck, data.setup, budget) if data.deck and data.setup else CheckResult()
    found = [*data.diagnostics, *_check_has_forward(data), *proof.diagnostics, *_check_fairness(data)]
    if any(diagnostic.code == "no-safe-start" for diagnostic in found):
        found = [diagnostic for diagnostic in found if diagnostic.code != "shared-start"]
    return CheckResult(tuple(found), proof.proved)


def _check_has_forward(data: GameData) -> list[Diagnostic]:
    """Report Breakthrus in a deck with no Forward. This needs no board, so it runs even when the search cannot."""
    designs = data.cards.designs
    if not (data.deck and data.cards.complete) or any(piece.move == FORWARD for piece in designs.values()):
        return []
    reason, hint = "a Breakthru goes only on a Forward card, and the deck has none", "add a card whose move is forward"
    return [
        cell_error("unplayable", f"{quoted(card.name)} can never be laid: {reason}", hint, DECK, card, "move")
        for card in data.deck.in_play
        if designs[card.id].move == BREAKTHRU
    ]


def _check_playable(data: GameData, deck: Deck, setup: Setup, budget: int) -> CheckResult:
    """Search for a witness for each card, use and seat. Cards with the same move and icon share theirs."""
    unplayed = unplayed_cards(setup.pieces)
    kinds = {piece.kind: piece for piece in setup.pieces if piece.move != BREAKTHRU or unplayed.count(FORWARD)}
    seats = range(setup.players[-1])
    answers = {
        (kind, use): [find_witness(setup, Goal(seat, piece, use), budget) for seat in seats]
        for kind, piece in kinds.items()
        for use in uses_of(piece)
    }
    explainer = _Explainer(data, setup, unplayed)
    plays = [by_seat for (_, use), by_seat in answers.items() if use == PLAY]
    stuck = [seat for seat in seats if plays and plays[0][seat] is NoWitness.IMPOSSIBLE]
    if stuck:
        # No card of theirs is at fault, and the others' cards cannot be checked with such rivals.
        return CheckResult((explainer.no_safe_start(stuck),))
    found, playable = [], []
    for card in deck.in_play:
        piece = data.cards.designs[card.id]
        if piece.kind in kinds and card.id not in data.cards.misread:
            faults = [
                fault for use in uses_of(piece) for fault in explainer.faults(card, use, answers[piece.kind, use])
            ]
            found += faults
            playable += [] if faults else [card]
    witnesses = [answer for by_seat in answers.values() for answer in by_seat if isinstance(answer, Witness)]
    return CheckResult(tuple(found), explainer.proof_summary(deck, playable, witnesses) if playable else ())


@dataclass(frozen=True, slots=True)
class _Explainer:
    """Puts the search's answers into words."""

    data: GameData
    setup: Setup
    unplayed: UnplayedCards

    def names(self, seats: Sequence[int], joiner: str = "and") -> str:
        return listed([self.data.colors[self.setup.seats[seat].color].name for seat in seats], joiner)

    def no_safe_start(self, seats: Sequence[int]) -> Diagnostic:
        message = f"{self.names(seats)} can lay no card: each first card collides with another color's"
        at = self.data.settings.spans[self.setup.seats[seats[-1]].color]
        return error("no-safe-start", message, "move or add arrows, so that each color has a cell of its own", at)

    def faults(self, card: Card, use: str, answers: Sequence[Witness | NoWitness]) -> Iterator[Diagnostic]:
        never, undecided = ([seat for seat, got in enumerate(answers) if got is failure] for failure in NoWitness)
        column = "reverse" if use == COVER else "move"
        if never:
            reason, hint = self._cause(use)
            who = "" if len(never) == len(answers) else f" by {self.names(never, 'or')}"
            message = f"{quoted(card.name)} can never {USE_WORDS[use]}{who}: {reason}"
            yield cell_error("unplayable", message, hint, DECK, card, column)
        elif undecided:
            message = f"found no way for {quoted(card.name)} to {USE_WORDS[use]} by {self.names(undecided, 'or')}"
            hint = "it is at best very rare in play; add Forwards and turns, or bring the arrows nearer each other"
            message += ", and no proof that there is none"
            yield warning("unproven", message, hint, card.at(column), deck=DECK, card=card.id)

    def proof_summary(self, deck: Deck, playable: Sequence[Card], witnesses: Sequence[Witness]) -> tuple[str, ...]:
        arena, designs = self.setup.arena, self.data.cards.designs
        cards = sum(card.count for card in playable)
        share = f"all {deck.count:,}" if cards == deck.count else f"{cards:,} of {deck.count:,}"
        lines = [
            f"{share} racer cards ({counted(len(playable), 'design')}) can be laid by each of "
            f"{self.names(range(self.setup.players[-1]))} on the {arena.columns} x {arena.rows} grid"
        ]
        for use, noun, proof in ((COVER, "Reverse card", "also cover a card"), (CROSS, "Breakthru", "cross a Forward")):
            if number := sum(card.count for card in playable if use in uses_of(designs[card.id])):
                lines.append(f"{counted(number, noun)} can {proof}")
        longest = max(len(witness.script) for witness in witnesses)
        replayed = f"the engine replayed {counted(len(witnesses), 'legal sequence')} from the setup"
        return (
            lines[0],
            *(["; ".join(lines[1:])] if lines[1:] else []),
            f"{replayed}, of up to {counted(longest, 'act')}",
        )

    def _cause(self, use: str) -> tuple[str, str]:
        """Why a cover or a crossing is impossible, and the fix. Any card can be played from a safe start."""
        arena, unplayed = self.setup.arena, self.unplayed
        if unplayed.cards == 1:
            needs = "under it" if use == COVER else "before and after it"
            return f"it needs a card of its own color {needs}, and the deck has too few", "add Forwards or turns"
        if use == COVER:
            return "the rivals always collide in the first act, which ends the game", "move their arrows apart"
        if max(arena.columns, arena.rows) < 3:
            return "a crossing takes three cells in a row, and the grid is smaller", "enlarge the grid"
        if not unplayed.count(LEFT) + unplayed.count(RIGHT) and len({seat.edge & 1 for seat in self.setup.seated}) == 1:
            return "with no turns, all lines run side by side", "add turns, or seat a color on a neighboring edge"
        reason = "no legal sequence brings its line to a Forward at right angles, with a card and a free cell to go on"
        return reason, "add Forwards and turns, or change the grid or the arrows"


def _check_fairness(data: GameData) -> Iterator[Diagnostic]:
    yield from _check_turns(data)
    if data.arena and data.settings.complete:
        seated = data.settings.seats[: data.settings.players[-1]]
        shared = list(_check_shared_starts(data, data.arena, seated))
        # Moving an arrow off a shared cell is the first fix for both.
        yield from shared or _check_equal_seats(data, data.arena, seated)


def _check_turns(data: GameData) -> Iterator[Diagnostic]:
    if not (data.deck and data.cards.complete) or data.cards.misread:
        return
    lefts, rights = (
        [card for card in data.deck.in_play if data.cards.designs[card.id].move == move] for move in (LEFT, RIGHT)
    )
    left, right = (sum(card.count for card in cards) for cards in (lefts, rights))
    if left != right:
        card = (lefts or rights)[0] if left < right else (rights or lefts)[0]
        message = f"the deck has {counted(left, 'left turn')} but {counted(right, 'right turn')}"
        hint = "make the counts equal, so that lines do not drift to one side"
        yield warning("unequal-turns", message, hint, card.at("count"), deck=DECK, card=card.id)


def _check_shared_starts(data: GameData, arena: Arena, seats: tuple[Seat, ...]) -> Iterator[Diagnostic]:
    for first, second in combinations(seats, 2):
        if cells := sorted(set(first.first_cells(arena)) & set(second.first_cells(arena))):
            names = " and ".join(quoted(data.colors[seat.color].name) for seat in (first, second))
            places = listed([str(list(arena.coordinates(cell))) for cell in cells])
            message = f"the arrows of {names} both point at {places}, where they would collide on their first card"
            hint = "move one of the arrows; a cell is [column, row], from 0"
            yield warning("shared-start", message, hint, data.settings.spans[second.color])


def _check_equal_seats(data: GameData, arena: Arena, seats: tuple[Seat, ...]) -> Iterator[Diagnostic]:
    """Warn of unequal seats. Two are equal if turning or mirroring the board takes one's arrows to the other's."""

    def arrow_pattern(seat: Seat) -> tuple[int, tuple[int, ...]]:
        mirrored = tuple(sorted(arena.edge_length(seat.edge) - 1 - at for at in seat.arrows))
        return arena.edge_length(seat.edge), min(seat.arrows, mirrored)

    patterns = [arrow_pattern(seat) for seat in seats]
    usual = max(seats, key=lambda seat: patterns.count(arrow_pattern(seat)))
    usual_name = quoted(data.colors[usual.color].name)
    for seat in seats:
        if arrow_pattern(seat) == arrow_pattern(usual):
            continue
        name, at = quoted(data.colors[seat.color].name), data.settings.spans[seat.color]
        if arena.edge_length(seat.edge) != arena.edge_length(usual.edge):
            message = (
                f"{name} starts from an edge of {arena.edge_length(seat.edge)} cells, and {usual_name} from one of"
            )
            hint = "make the grid square, or seat two players on opposite edges"
            yield warning("unequal-seats", f"{message} {arena.edge_length(usual.edge)}", hint, at)
            return
        message = f"{name} has arrows at {list(seat.arrows)}, unlike those of {usual_name} at {list(usual.arrows)}"
        yield warning("unequal-seats", message, "give every color the same places, or their mirror image", at)
