"""Rules in Python on the step-by-step interface: the designer's four functions, and the checks of what they do."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from random import Random
from typing import Any, Self

from cardgen import limits
from cardgen.diagnostics import Fault, quoted
from cardgen.games.python.script import RulesScript
from cardgen.games.python.table import (
    RulesCard,
    RulesTable,
    cards_in_use,
    copy_table,
    deck_cards,
    shown_card,
    with_numbers,
    zones_of,
)
from cardgen.model.game import Game
from cardgen.model.scene import Label, PlacedCard, Scene
from cardgen.rules.bots import BOT_NAMES, SearchablePosition, SearchableSimulator
from cardgen.rules.position import Action, GameRecord, Outcome, SeatView, ShownCard, ShownZone
from cardgen.rules.simulator import Profile
from cardgen.units import Rect, Size

_DEFAULT_GAMES = 300
_PASS = object()
_LEAD_WEIGHT = 0.5
"""What `smart` gives for holding all of the points, beside 1 for a win."""
_TEAM_POINTS = 20
"""The score at which a team has half of that. With no rival to lead, each further point must still count."""
_CARDS_ACROSS = 10


class PythonSimulator(SearchableSimulator["PythonPosition"]):
    """A loaded file of rules, with the cards and settings that it plays with."""

    def __init__(self, game: Game, script: RulesScript, players: range, deck: str, team: bool) -> None:
        self._script, self._settings = script, game.settings.plain() or {}
        self._decks = {each.name: deck_cards(each) for each in game.decks}
        self._sizes = {each.name: each.size for each in game.decks}
        events = ("drawn", "played", "stuck")
        self.profile = Profile(
            deck, BOT_NAMES, players, "moves", {}, (), events, games=_DEFAULT_GAMES, team=team, chosen=True
        )

    def seats(self, players: int) -> tuple[str, ...]:
        return ("The team",) if self.profile.team and players == 1 else super().seats(players)

    def start(self, seed: int, players: int) -> "PythonPosition":
        table = RulesTable(self._decks, self.profile.deck, with_numbers(self._settings), players, seed)
        return PythonPosition(self._script, table, self.profile, self._sizes)


class PythonPosition(SearchablePosition[object]):
    """A game that the designer's functions play on a RulesTable. What goes wrong in them is raised as a Fault."""

    budget = 300

    def __init__(self, script: RulesScript, table: RulesTable, profile: Profile, sizes: Mapping[str, Size]) -> None:
        self._script, self._table, self._sizes, self._team = script, table, sizes, profile.team
        self._history: _CardHistory | None = _CardHistory(profile.deck, table.players)
        """A game that is played ahead has none, and is not checked."""
        self._made: list[tuple[int, object]] = []
        self._turns = 0
        script.call("setup", table)
        self._check("setup")
        self._dealt = self._zones_record()
        self._winners = self._result()

    def to_move(self) -> Sequence[int]:
        return (self._table.seat,) if self._winners is None else ()

    def moves(self, seat: int) -> Sequence[object]:
        moves: list[object] = self._script.guarded("moves", self._distinct_moves, seat)
        return moves or (_PASS,)

    def _distinct_moves(self, seat: int) -> list[object]:
        moves = self._script.function("moves")(self._table, seat)
        if moves is None:
            raise TypeError("moves returned nothing, and must return a list, which is empty to pass")
        if isinstance(moves, list) and moves and isinstance(moves[0], list | dict):
            raise TypeError("a move cannot be a list or a dict: make it a tuple, in round brackets")
        # The order of a set differs from run to run.
        return sorted(moves, key=_key) if isinstance(moves, set) else list(dict.fromkeys(moves))

    def play(self, seat: int, move: object) -> None:
        table = self._table
        table.seat = (seat + 1) % table.players
        if move is not _PASS:
            self._script.call("play", table, seat, move)
        if self._history and move is not _PASS:
            self._made.append((seat, move))
            self._check("play", seat, move)
        self._winners = self._result()
        self._turns += 1
        if self._history and self._winners is None and self._turns >= limits.RULES_TURNS:
            message = f"the game never ends: it is past the limit of {limits.RULES_TURNS:,} turns"
            cause = "nobody can move" if move is _PASS else "it goes round in circles"
            raise self._script.fault("result", message, f"have `result` name the winners when {cause}")

    def _result(self) -> tuple[int, ...] | None:
        if (result := self._script.call("result", self._table)) is None:
            return None
        seats = range(self._table.players)
        winners = [*result] if isinstance(result, list | tuple | set | range) else [result]
        if not all(type(seat) is int and seat in seats for seat in winners):
            hint = "return None while the game goes on, and then a list of the seats that win"
            raise self._script.fault("result", f"`result` returned {result!r}", hint)
        return tuple(sorted(set(winners)))

    def _check(self, function: str, seat: int | None = None, move: object = None) -> None:
        table = self._table
        assert self._history
        try:
            self._history.update(table, seat, _cards_in(move))
        except (ValueError, TypeError, KeyError, AttributeError) as problem:
            hint = "when a card leaves one zone, add it to another, such as table.zone('discards')"
            raise self._fault(function, str(problem), hint, move) from None
        if type(table.seat) is not int or not 0 <= table.seat < table.players:
            raise self._fault(
                function, f"table.seat is {table.seat!r}", "seats count from 0: use % table.players", move
            )
        if not isinstance(table.scores, list) or [type(score) for score in table.scores] != [int] * table.players:
            raise self._fault(function, f"table.scores is {table.scores!r}", "keep a whole number for each seat", move)

    def _fault(self, function: str, problem: str, hint: str, move: object) -> Fault:
        after = "the setup" if function == "setup" else f"move {len(self._made):,} ({_words(move)})"
        return self._script.fault(function, f"after {after}, {problem}", hint)

    def copy(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other._table, other._history = self._script.guarded("play", copy_table, self._table), None
        return other

    def redeal(self, seat: int, rng: Random) -> Self:
        other = self.copy()
        # The table's own would show the dice that are to come, and use them up.
        other._table.random = rng
        hidden = [zone for zone in zones_of(other._table) if not zone.is_seen_by(seat)]
        if any(zone.seen == "contents" for zone in hidden):
            for owner in (None, *range(self._table.players)):
                _deal_again([zone.cards for zone in hidden if zone.seat == owner], rng)
        else:
            _deal_again([zone.cards for zone in hidden], rng)
        return other

    def worth(self, seat: int) -> float:
        scores, winners = self._table.scores, self._winners or ()
        if self._team or len(scores) == 1:
            return bool(winners) + _LEAD_WEIGHT * sum(scores) / (sum(map(abs, scores)) + _TEAM_POINTS)
        rivals = max(scores[:seat] + scores[seat + 1 :])
        lead = (scores[seat] - rivals) / (sum(map(abs, scores)) + 1)
        return (seat in winners) / (len(winners) or 1) + _LEAD_WEIGHT * lead

    def describe(self, seat: int, move: object) -> Action:
        if move is _PASS:
            return Action("pass", "Pass")
        cards, ahead = list(_cards_in(move)), self.redeal(seat, Random(0))
        ahead.play(seat, move)
        zones = (zone for position in (self, ahead) for zone in zones_of(position._table))
        secret = set(cards).difference(*(zone.cards for zone in zones if zone.seen == "all"))
        first = shown_card(cards[0]) if cards else None
        return Action(_key(move), _words(move), first, public_label=_words(move, secret) if secret else None)

    def view(self, seat: int | None) -> SeatView:
        zones = []
        for zone in zones_of(self._table):
            cards = map(shown_card, zone.cards)
            if zone.seen != "all":
                seen = cards if zone.is_seen_by(seat) else (ShownCard(card.deck, None) for card in cards)
                zones.append(ShownZone("hand" if zone.name == "hands" else zone.name, zone.seat, tuple(seen)))
        return SeatView(tuple(zones), tuple(self._table.scores) if any(self._table.scores) else ())

    def scene(self) -> Scene:
        """The zones that all can see, each in rows under its name."""
        cards, labels = [], []
        widest = max(size.width for size in self._sizes.values())
        letters, top = widest / 5, 0.0
        for zone in [zone for zone in zones_of(self._table) if zone.seen == "all" and zone.cards]:
            name = zone.name.replace("_", " ") + ("" if zone.seat is None else f": Player {zone.seat + 1}")
            labels.append(Label(name, 0, top + letters, letters, centered=False))
            top += 2 * letters
            for start in range(0, len(zone.cards), _CARDS_ACROSS):
                row, left = list(map(shown_card, zone.cards[start : start + _CARDS_ACROSS])), 0.0
                height = max(self._sizes[card.deck].height for card in row)
                for deck, card, variant, *_ in row:
                    width = self._sizes[deck].width
                    cards.append(PlacedCard(deck, card or "", left + width / 2, top + height / 2, variant))
                    left += width
                top += 1.05 * height
        right = max([_CARDS_ACROSS * widest / 2, *(card.x + widest / 2 for card in cards)])
        return Scene(Rect(0, 0, right, top or letters), tuple(cards), labels=tuple(labels))

    def outcome(self) -> Outcome:
        assert self._history and self._winners is not None
        self._script.check_nothing_is_kept()
        table, history = self._table, self._history
        events = history.events(table)
        scores = tuple(table.scores) if any(table.scores) else ()
        winners, deal = self._winners, history.deal(table)
        if self._team:
            winners, scores = (0,) if winners else (), (sum(scores),) if scores else ()
            events = tuple([list(chain(*seats))] for seats in events)
            deal = [(None if seat is None else 0, card) for seat, card in deal]
        return Outcome(winners, len(self._made), self._ending(), scores, (), events, shared_deal=deal)

    def record(self) -> GameRecord:
        moves = [{"seat": seat, "move": _plain(move)} for seat, move in self._made]
        result = {
            "winners": list(self._winners or ()),
            "scores": [*self._table.scores],
            "ending": self._ending(),
        }
        return {"format": 1, "rules": "python", "zones": self._dealt, "moves": moves, **result}

    def _ending(self) -> str:
        return str(self._table.ending or "finished")

    def _zones_record(self) -> GameRecord:
        record: GameRecord = {}
        for name, seat, _, cards in zones_of(self._table):
            record[name] = _plain(cards) if seat is None else [*record.get(name, ()), _plain(cards)]
        return record


class _CardHistory:
    """Which seat got which card in one game. The rules do not say, so it is read from how the zones change."""

    def __init__(self, deck: str, players: int) -> None:
        self._deck = deck
        self._owned: dict[int | None, Counter[RulesCard]] = {seat: Counter() for seat in (None, *range(players))}
        self._gains: list[tuple[int, RulesCard]] = []

    def update(self, table: RulesTable, seat: int | None = None, named: Iterable[RulesCard] = ()) -> None:
        """Note what has changed, after the setup or a seat's move that names some cards. Raises ValueError."""
        owned: dict[int | None, Counter[RulesCard]] = {owner: Counter() for owner in self._owned}
        for zone in zones_of(table):
            if not isinstance(zone.cards, list) or not all(isinstance(card, RulesCard) for card in zone.cards):
                raise ValueError(f"table.{zone.name} must be a list of cards, and of nothing else")
            owned[zone.seat].update(zone.cards)
        there, due = sum(owned.values(), Counter[RulesCard]()), Counter(cards_in_use(table))
        for card in due - there:
            raise ValueError(f"the card {quoted(card.name)} is lost: it is in no zone")
        for card in there - due:
            raise ValueError(f"the card {quoted(card.name)} is in one place more than it has copies")
        for owner in range(table.players):
            self._gains += [(owner, card) for card in (owned[owner] - self._owned[owner]).elements()]
        if seat is not None:
            # A card that was used where it lay, or went from one shared zone to another, counts for its user too.
            self._gains += [(seat, card) for card in named if not (owned[seat][card] or self._owned[seat][card])]
        self._owned = owned

    def events(self, table: RulesTable) -> tuple[list[list[str]], ...]:
        """For each seat, the ids that it got, those of them that did not end in its hand, and those that did."""
        got = [self._ids(card for owner, card in self._gains if owner == seat) for seat in range(table.players)]
        stuck = [self._ids(hand) for hand in table.hands]
        return (
            got,
            [list((Counter(ids) - Counter(held)).elements()) for ids, held in zip(got, stuck, strict=True)],
            stuck,
        )

    def deal(self, table: RulesTable) -> list[tuple[int | None, str]]:
        """Each copy with the seat that got it first, in that order, and then those that nobody got."""
        left = Counter(self._ids(cards_in_use(table)))
        deal: list[tuple[int | None, str]] = []
        for seat, gained in self._gains:
            deck, card, *_ = shown_card(gained)
            if deck == self._deck and card and left[card]:
                left[card] -= 1
                deal.append((seat, card))
        return deal + [(None, card) for card in left.elements()]

    def _ids(self, cards: Iterable[RulesCard]) -> list[str]:
        return [card.card for card in map(shown_card, cards) if card.deck == self._deck and card.card]


def _deal_again(zones: Sequence[list[RulesCard]], rng: Random) -> None:
    """Shuffle the cards of some zones among them. A card's back shows its deck, so each place keeps that."""
    pools: dict[str, list[RulesCard]] = {}
    # Sorting forgets where each card was.
    for card in sorted(chain(*zones), key=shown_card):
        pools.setdefault(shown_card(card).deck, []).append(card)
    for pool in pools.values():
        rng.shuffle(pool)
    for cards in zones:
        cards[:] = [pools[shown_card(card).deck].pop() for card in cards]


def _cards_in(move: object) -> Iterator[RulesCard]:
    if isinstance(move, RulesCard):
        yield move
    for part in move if isinstance(move, tuple) else ():
        yield from _cards_in(part)


def _plain(move: object) -> Any:
    """As JSON has it. A card is its id, followed by a slash and its variant's if it has one."""
    if isinstance(move, RulesCard):
        return "/".join(filter(None, shown_card(move)[1:3]))
    if isinstance(move, tuple | list):
        return list(map(_plain, move))
    return move if move is None or isinstance(move, int | str) else str(move)


def _key(move: object) -> str:
    return json.dumps(_plain(move), separators=(",", ":"), ensure_ascii=False)


def _words(move: object, secret: set[RulesCard] | None = None) -> str:
    if isinstance(move, tuple):
        return " ".join(_words(part, secret) for part in move)
    return "a card" if secret and move in secret else str(move)
