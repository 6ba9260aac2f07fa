"""Rules in Python on the step-by-step interface: the designer's four functions, and the checks of what they do."""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import chain
from operator import attrgetter
from random import Random
from typing import Any, Self

from cardgen import limits
from cardgen.connectors.tiles import TileSet
from cardgen.diagnostics import Fault, quoted
from cardgen.games.python import display
from cardgen.games.python.cards import CardCopy, RulesCard, disguise, state_of
from cardgen.games.python.changes import ZoneWatcher
from cardgen.games.python.features import FeatureReader, kind_of
from cardgen.games.python.luck import LuckReader
from cardgen.games.python.map import RulesMap
from cardgen.games.python.script import RulesScript
from cardgen.games.python.table import GamePieces, RulesTable, copy_table, deck_cards, with_numbers, zones_of
from cardgen.games.python.takes import TakeReader
from cardgen.model.game import Game
from cardgen.model.scene import Scene
from cardgen.rules.bots import BOT_NAMES, SearchableSimulator
from cardgen.rules.position import UNNAMED_ENDING, Action, GameRecord, Outcome, SeatView, ShownCard
from cardgen.rules.search import Features
from cardgen.rules.simulator import Chooser, Profile
from cardgen.rules.zones import Zone, ZonedPosition

_PASS = object()
_MOST_REPEATS = 4
_REPLAY_ONE_IN = 16
"""Of the games that no bot has thought ahead in. Each of the others is played a second time, as a check."""
_WATCHED_GAMES, _WATCHED_MOVES = 16, 2000


class PythonSimulator(SearchableSimulator["PythonPosition"]):
    """A loaded file of rules, with the cards and settings that it plays with."""

    thinking_steps = 15_000

    def __init__(self, game: Game, script: RulesScript, players: range, deck: str, team: bool) -> None:
        self.script, self._settings, self.replays = script, game.settings.plain() or {}, 0
        self.sizes = {each.name: each.size for each in game.decks}
        tiles = {each.name: TileSet(game, each) for each in game.connectors if each.tile}
        decks, boards = {each.name: deck_cards(each) for each in game.decks}, {each.name: each for each in game.boards}
        self._pieces = GamePieces(decks, tiles, boards)
        self.reader = FeatureReader(chain(*decks.values()))
        events, bots = ("drawn", "played", "stuck"), tuple(dict.fromkeys([*BOT_NAMES, *script.bots]))
        self.profile = Profile(
            deck, bots, players, "moves", {}, (), events, team=team, written_endings=script.endings()
        )
        self._readers: dict[int, tuple[TakeReader, LuckReader]] = {}

    def seats(self, players: int) -> tuple[str, ...]:
        return ("The team",) if self.profile.team and players == 1 else super().seats(players)

    def start(self, seed: int, players: int) -> "PythonPosition":
        return PythonPosition(self, self.script, seed, players)

    def unchecked(self, players: int, seed: int) -> "PythonPosition":
        return PythonPosition(self, self.script.silenced(), seed, players, checked=False)

    def move_steps(self, players: int) -> int:
        """It grows with the table that is copied, with the map, and with the rounds that the rules' loops go."""
        position, rng = self.unchecked(players, 0), Random(0)
        before = self.script.rounds()
        while (seats := position.to_move()) and position.age < 200:
            position.play(seats[0], position.quick_move(seats[0], rng))
        rounds = (self.script.rounds() - before) // (position.age or 1)
        table = position._table
        tiles = len(table.map) if isinstance(vars(table).get("map"), RulesMap) else 0
        return 20 + len(table._layout) + 2 * len(table._copies) + rounds // 2 + 7 * tiles

    def readers(self, players: int) -> tuple[TakeReader, LuckReader]:
        """What tells choice from chance. They learn it from a few games at random, the same ones in every process."""
        if players not in self._readers:
            takes, luck = self._readers[players] = TakeReader(chain(*self._pieces.decks.values())), LuckReader()
            rng, left = Random(0), _WATCHED_MOVES
            # A mistake in the rules is told by a game that can be played again.
            with suppress(Fault):
                for seed in range(_WATCHED_GAMES):
                    position = PythonPosition(self, self.script.silenced(), seed, players)
                    watcher = position._watcher
                    assert watcher
                    while (seats := position.to_move()) and (left := left - 1) > 0:
                        move, known = position.quick_move(seats[0], rng), len(watcher.history)
                        pointed = [*takes.pointed(position._table, seats[0], move)]
                        position.play(seats[0], move)
                        takes.watch(pointed, seats[0], watcher.history[known:])
                    luck.watch(watcher.draws)
        return self._readers[players]

    def bot(self, position: "PythonPosition", seat: int, name: str, rng: Random) -> Chooser:
        if name in BOT_NAMES:
            return super().bot(position, seat, name, rng)
        return partial(position.authors_move, self.script.bots[name], seat, rng)

    def table(self, seed: int, players: int) -> RulesTable:
        return RulesTable(self._pieces, self.profile.deck, with_numbers(self._settings), players, seed)


class PythonPosition(ZonedPosition[object]):
    """A game that the designer's functions play on a RulesTable. What goes wrong in them is raised as a Fault."""

    card_order = attrgetter("_order")

    def __init__(
        self, simulator: PythonSimulator, script: RulesScript, seed: int, players: int, checked: bool = True
    ) -> None:
        self._simulator, self._seed, self._script = simulator, seed, script
        self._table, self.team = simulator.table(seed, players), simulator.profile.team
        self._watcher = ZoneWatcher(self._table) if checked else None
        self.history = self._watcher.history if self._watcher else None
        self._choices: list[tuple[int, int, int]] = []
        """For each turn of a checked game: the seat, which of its moves it made, and of how many."""
        self._moves: Sequence[object] = ()
        self.age = self._length = 0
        self._made: dict[tuple[int, object], int] = {}
        """How often each seat has made each move. Copies share it, so it is replaced and never changed."""
        self._was_copied = False
        self._scores_before: Sequence[int] = ()
        self._copies_before: dict[int, dict[str, object]] = {}
        self._script.call("setup", self._table)
        if checked:
            self._check("setup")
        self._winners = self._result()

    def to_move(self) -> Sequence[int]:
        return (self._table.seat,) if self._winners is None else ()

    def moves(self, seat: int) -> Sequence[object]:
        """The rules are asked once in a turn, however often a bot or a page asks."""
        if not self._moves:
            self._moves = self._script.guarded("moves", self._distinct_moves, seat) or (_PASS,)
        return self._moves

    def _distinct_moves(self, seat: int) -> list[object]:
        moves = self._script.function("moves")(self._table, seat)
        if moves is None:
            raise TypeError("moves returned nothing, and must return a list, which is empty to pass")
        if isinstance(moves, list) and moves and isinstance(moves[0], list | dict):
            raise TypeError("a move cannot be a list or a dict: make it a tuple, in round brackets")
        if len(self._table._copies) < 2 or not (twins := self._twins(seat)):
            return list(dict.fromkeys(moves))
        distinct: dict[object, object] = {}
        for move in moves:
            parts = display.parts_of(move)
            # A move that names one copy twice is not a move that names it and its twin.
            distinct.setdefault((len(set(parts)), *map(twins.get, parts, parts)), move)
        return list(distinct.values())

    def _twins(self, seat: int) -> dict[RulesCard, RulesCard]:
        """Each copy that the seat cannot tell from an earlier one in its zone, with that one."""
        copies = self._table._copies.values()
        if len({card._card for card in copies}) == len(copies):
            return {}
        firsts: dict[object, RulesCard] = {}
        twins = {}
        for number, zone in enumerate(self.zones()):
            for card in zone.cards if zone.is_seen_by(seat) and CardCopy in map(type, zone.cards) else ():
                if (first := firsts.setdefault((number, card._card, *state_of(card).items()), card)) is not card:
                    twins[card] = first
        return twins

    def play(self, seat: int, move: object) -> None:
        table = self._table
        if self._watcher:
            moves = self.moves(seat)
            self._choices.append((seat, moves.index(move), len(moves)))
            self._scores_before, self._watcher.changes = table.scores.copy(), []
            self._copies_before = {serial: vars(card).copy() for serial, card in table._copies.items()}
        table.seat, table._said, self._moves = (seat + 1) % table.players, [], ()
        if type(move) is tuple and (times := self._made.get((seat, move), 0)) < _MOST_REPEATS:
            self._made = self._made | {(seat, move): times + 1}
        if move is not _PASS:
            self._length += 1
            self._script.call("play", table, seat, self._own(move) if table._copies else move)
            if self._watcher:
                self._check("play", seat, move)
        self._winners = self._result()
        self.age += 1
        if self._winners is None and self.age >= limits.RULES_TURNS:
            message = f"the game never ends: it is past the limit of {limits.RULES_TURNS:,} turns"
            cause = "nobody can move" if move is _PASS else "it goes round in circles"
            raise self._script.fault("result", message, f"have `result` name the winners when {cause}")

    def _own(self, move: Any) -> Any:
        """A move that may come from another copy of the game, with this table's cards in it."""
        if isinstance(move, tuple):
            return tuple.__new__(type(move), [self._own(part) for part in move])
        return self._table._copies.get(move._serial, move) if type(move) is CardCopy else move

    def _result(self) -> tuple[int, ...] | None:
        if (result := self._script.call("result", self._table)) is None:
            return None
        seats = range(self._table.players)
        winners = [*result] if isinstance(result, list | tuple | set | range) else [result]
        if not all(type(seat) is int and seat in seats for seat in winners):
            hint = "return None while the game goes on, and then a list of the seats that win"
            raise self._script.fault("result", f"`result` returned {result!r}", hint)
        return tuple(sorted(set(winners)))

    def _check(self, function: str, seat: int = 0, move: object = None) -> None:
        table, named, word = self._table, [], ""
        assert self._watcher
        for part in display.parts_of(move):
            if isinstance(part, RulesCard):
                named.append(part)
            elif not word and isinstance(part, str):
                word = part.strip().partition(" ")[0].lower()
        try:
            self._watcher.update(seat, named, word or "play")
        except (ValueError, TypeError, KeyError) as problem:
            hint = "when a card leaves one zone, add it to another, such as table.zone('discards')"
            raise self._fault(function, str(problem), hint, move) from None
        if isinstance(tiles := vars(table).get("map"), RulesMap) and len(tiles) != len(tiles._index):
            raise self._fault(function, "table.map was changed as a list", "add tiles with table.map.lay", move)
        if type(table.seat) is not int or not 0 <= table.seat < table.players:
            hint = "seats count from 0: use % table.players"
            raise self._fault(function, f"table.seat is {table.seat!r}", hint, move)
        if not isinstance(table.scores, list) or [*map(type, table.scores)] != [int] * table.players:
            raise self._fault(function, f"table.scores is {table.scores!r}", "keep a whole number for each seat", move)

    def _fault(self, function: str, problem: str, hint: str, move: object) -> Fault:
        words = " ".join(map(str, display.parts_of(move)))
        after = "the setup" if function == "setup" else f"move {self._length:,} ({words})"
        return self._script.fault(function, f"after {after}, {problem}", hint)

    def zones(self) -> list[Zone]:
        return zones_of(self._table)

    def shown(self, card: RulesCard) -> ShownCard:
        return card._shown

    def seen_as(self, card: RulesCard, zone: Zone, seat: int | None) -> ShownCard:
        return display.shown_card(card, zone, seat)

    def has_several_decks(self) -> bool:
        return len(self._table._in_use) > 1

    def copy(self) -> Self:
        """Copies of a copy share its dice, but those of the real game are not used up."""
        return self._copy(copy(self._table.random) if self._watcher else self._table.random)

    def _copy(self, rng: Random) -> Self:
        other = object.__new__(type(self))
        self._was_copied = True
        other.__dict__, other._moves = vars(self).copy(), ()
        if self._watcher:
            other._watcher, other.history, other._script = None, None, self._script.silenced()
        other._table = self._script.guarded("play", copy_table, self._table, rng)
        return other

    def redeal(self, seat: int, rng: Random) -> Self:
        # The table's own `random` would show the dice that are to come.
        other = self._copy(rng)
        hidden = [zone for zone in other.zones() if not zone.is_seen_by(seat)]
        holding = [zone.cards for zone in hidden if CardCopy in map(type, zone.cards)] if other._table._copies else ()
        copies = [(cards, at, card) for cards in holding for at, card in enumerate(cards) if type(card) is CardCopy]
        for cards, at, card in copies:
            cards[at] = card._card
        other.deal_again(hidden, rng)
        # The rules expect state in these places, but what it is may be the secret.
        for cards, at, card in copies:
            disguise(card, cards[at])
            cards[at] = card
        return other

    def standing(self) -> tuple[Sequence[int], Sequence[int]]:
        return self._winners or (), self._table.scores

    def features(self, seat: int) -> Features:
        return self._simulator.reader.of_table(self._table, seat)

    def move_kind(self, seat: int, move: object) -> Hashable:
        kind = kind_of(move, self._table) if self._table._copies or "map" in self._table._zones else move
        return kind, self._made.get((seat, move), 0)

    def move_features(self, kind: tuple[Hashable, int]) -> Features:
        return self._simulator.reader.of_move(*kind)

    def key(self) -> Hashable:
        seat = self._table.seat
        cards = (card._order for zone in self.zones() if zone.seen == "all" or zone.seat == seat for card in zone.cards)
        return seat, *self.features(seat).items(), *cards

    def takes(self, seat: int, moves: Sequence[object]) -> Sequence[Sequence[str]]:
        reader = self._simulator.readers(self._table.players)[0]
        return [[*map(self._key, reader.takes(self._table, seat, move))] for move in moves]

    def _key(self, card: RulesCard) -> str:
        return self._simulator.profile.key(card._shown.deck, card.id)

    def authors_move(self, function: str, seat: int, rng: Random, moves: Sequence[object]) -> object:
        """What one of the author's bots chooses, on a table where all that the seat cannot see is dealt again."""
        if moves[0] is _PASS:
            return _PASS
        deal = self.redeal(seat, rng)
        move = self._script.call(function, deal._table, seat, [*map(deal._own, moves)])
        if move not in moves:
            message = f"`{function}` returned {move!r}, which is not one of its moves"
            raise self._script.fault(function, message, "return one of `moves`, unchanged")
        return moves[moves.index(move)]

    def describe(self, seat: int, move: object) -> Action:
        if move is _PASS:
            return Action("pass", "Pass")
        table, parts = self._table, display.parts_of(move)
        cards = [part for part in parts if isinstance(part, RulesCard)]
        lying = {card: self._locate(card, seat, move) for card in cards}
        shown = [display.shown_card(card, zone, seat) if (zone := lying[card]) else card._shown for card in cards]
        secret = {card for card, zone in lying.items() if not (zone and zone.seen == "all")}
        # A card that the move lays open is no secret. Another copy that already lies open gives nothing away.
        for old, new in zip(self.zones(), self._zones_after(seat, move, 0), strict=False) if secret else ():
            if new.seen == "all" and new.cards != old.cards:
                came = Counter(card._card for card in new.cards) - Counter(card._card for card in old.cards)
                secret = {card for card in secret if card._card not in came}
        key = json.dumps(display.in_record(table, move, seat), separators=(",", ":"), ensure_ascii=False)
        if len({part for part in cards if type(part) is CardCopy}) < sum(type(part) is CardCopy for part in cards):
            key += " itself"
        place, spot = display.places_named(table, move)
        label, told = display.in_words(table, move, seat), display.in_words(table, move, seat, secret)
        picks = tuple(card.handle for card in shown if card.handle)
        return Action(key, label, shown[0] if shown else None, place, told if secret else None, picks, spot)

    def _zones_after(self, seat: int, move: object, deal: int) -> list[Zone]:
        ahead = self.redeal(seat, Random(deal))
        ahead.play(seat, move)
        return ahead.zones()

    def _locate(self, card: RulesCard, seat: int, move: object) -> Zone | None:
        """Where a card that a move names lies. Of several zones that have it, that is the one that it leaves."""
        zones, is_copy = self.zones(), type(card) is CardCopy
        found = [at for at, zone in enumerate(zones) if card in zone.cards and (is_copy or zone.is_seen_by(seat))]
        if len(found) > 1:
            # Several deals, since a row may be filled up with the same card.
            deals = [self._zones_after(seat, move, deal) for deal in range(3)]
            left = {
                at: min(after[at].cards.count(card) for after in deals) - zones[at].cards.count(card) for at in found
            }
            found.sort(key=lambda at: (left[at] >= 0, zones[at].seat != seat))
        return zones[found[0]] if found else None

    def view(self, seat: int | None) -> SeatView:
        table, explained = self._table, self._table._explained
        zones = tuple(self.shown_zone(zone, seat) for zone in self.zones() if zone.seen != "all")
        return SeatView(
            zones,
            tuple(table.scores) if any(table.scores) or explained.score else (),
            prompt=self.copy()._prompt() if seat in self.to_move() else "",
            counters=tuple(display.counters(self._with_counters())),
            score_name=explained.score,
            goal=explained.goal,
        )

    def _prompt(self) -> str:
        table, prompt = self._table, self._table._explained.prompt
        name = getattr(prompt, "__name__", "setup")
        text = self._script.guarded(name, prompt, table, table.seat) if callable(prompt) else prompt
        if not isinstance(text, str | None):
            raise self._script.fault(name, f"the prompt is {text!r}", "return a string")
        return text or ""

    def _with_counters(self) -> RulesTable:
        """The table, which must have each counter that the rules name."""
        for name in self._table._explained.counters or ():
            if name not in vars(self._table) or name in self._table._zones:
                message, hint = f"there is no counter {quoted(name)}", f"set table.{name} to a number in `setup`"
                raise self._script.fault("setup", message, hint, self._script.line_of_call("explain"))
        return self._table

    def news(self, seat: int | None) -> Sequence[str]:
        table = self._table
        said = [line for line, to in table._said if to in (None, seat)]
        if said or not (self._watcher and self.age):
            return said
        alike = Counter(display.states_in_words(table, self._watcher.changes, self._copies_before, seat))
        states = [f"{words}{f' (× {copies})' * (copies > 1)}." for words, copies in alike.items()]
        return [*states, *display.changes_in_words(table, self._watcher.changes, self._scores_before, seat)]

    def scene(self) -> Scene:
        return display.table_scene(self._table, self._simulator.sizes)

    def outcome(self) -> Outcome:
        assert self._watcher and self._winners is not None
        self._script.check_nothing_is_kept()
        if self._was_copied or not self._simulator.replays or self._seed % _REPLAY_ONE_IN == 0:
            for again, _, _ in self._replay():
                again._with_counters()
                again._prompt()
        table, key, history = self._table, self._simulator.profile.key, self._watcher.history
        winners, scores = self._winners, tuple(table.scores) if any(table.scores) else ()
        sides = [0 if self.team else seat for seat in range(table.players)]
        if self.team:
            winners, scores = (0,) if winners else (), (sum(scores),) if scores else ()
        got, played, stuck = ([list[str]() for _ in set(sides)] for _ in range(3))
        for event in history:
            (played if event.what == "used" else got)[sides[event.seat]].append(key(event.deck, event.card))
        luck = [defaultdict[str, float](float) for _ in got]
        by_seat, dealt = self._simulator.readers(table.players)[1].luck(self._watcher.opening, self._watcher.draws)
        for side, hand, lucks in zip(sides, table.hands, by_seat, strict=True):
            stuck[side] += map(self._key, hand)
            for card, amount in lucks.items():
                luck[side][self._key(card)] += amount
        copies = (Counter(ours) & Counter(used) for ours, used in zip(got, played, strict=True))
        return Outcome(
            winners,
            self._length,
            self._ending(),
            scores,
            rates=(),
            events=(got, played, stuck),
            luck=luck,
            got_by_chance=[*map(self._key, dealt)],
            plays=[(key(event.deck, event.card), event.move) for event in history if event.what == "used"],
            copies_played=[card for cards in copies for card in cards.elements()],
            history=history,
        )

    def _replay(self) -> Iterator[tuple["PythonPosition", int, object]]:
        """Play the finished game again with no bots, and give each turn before its move is made.

        Raises Fault if the game differs: whatever holds state outside the table, bots that think ahead change it.
        """
        self._simulator.replays += 1
        again = self._simulator.unchecked(self._table.players, self._seed)
        for seat, choice, choices in self._choices:
            if seat not in again.to_move() or len(moves := again.moves(seat)) != choices:
                break
            yield again, seat, moves[choice]
            again.play(seat, moves[choice])
        ours, theirs = ((game.age, game._result_record(), game._zones_record()) for game in (self, again))
        if ours != theirs:
            message = "the same moves give another game when they are played again, so some state is not on the table"
            hint = "keep all that changes in attributes of the table, and take all chance from table.random"
            raise self._script.fault("play", message, hint, self._script.line_of_outside_state())

    def record(self) -> GameRecord:
        """It comes from a replay, since a card that a move named has changed since."""
        dealt = self._simulator.unchecked(self._table.players, self._seed)._zones_record()
        moves = [
            {"seat": seat, "move": display.in_record(again._table, move)}
            for again, seat, move in self._replay()
            if move is not _PASS
        ]
        return {"format": 1, "rules": "python", "zones": dealt, "moves": moves, **self._result_record()}

    def _result_record(self) -> GameRecord:
        return {"winners": list(self._winners or ()), "scores": [*self._table.scores], "ending": self._ending()}

    def _ending(self) -> str:
        return str(self._table.ending or UNNAMED_ENDING)

    def _zones_record(self) -> GameRecord:
        record: GameRecord = {}
        for name, seat, _, cards in self.zones():
            ids = [display.card_id(card) for card in cards]
            record[name] = ids if seat is None else [*record.get(name, ()), ids]
        return record
