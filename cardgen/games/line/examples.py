"""Replays a rulebook's `play` block by the rules. docs/line.md gives its syntax."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from cardgen.diagnostics import CardgenError, Fault, Span, counted, error, listed, quoted, suggest
from cardgen.games.line.cards import REPLACING_AT, SLOTS, LineSlot, Obstacle, group_copies
from cardgen.games.line.find_card import (
    FACE_DOWN,
    check_line,
    find_line,
    find_obstacle,
    find_trick,
    missing_copies,
)
from cardgen.games.line.read import GameData
from cardgen.games.line.rules import GameState, Player, face_value, scorecard, suits
from cardgen.games.line.scene import SceneLayout
from cardgen.games.line.search import SearchGaveUp, Witness, find_full_line
from cardgen.model.table import parse_list, parse_whole
from cardgen.rules.engine import Example
from cardgen.rules.position import IllegalMove


class _Step(NamedTuple):
    """One line of a `play` block."""

    name: str
    words: Sequence[str]
    at: Span


def replay_example(data: GameData, lines: Sequence[str], at: Span) -> Example:
    """Replay a block whose first line is at `at`. Raises Fault if it breaks the rules and cannot be adapted."""
    steps = []
    for offset, text in enumerate(lines):
        name, _, rest = (part.strip() for part in text.partition(":"))
        if text.strip() and not name.startswith("#"):
            steps.append(_Step(name.lower(), parse_list(rest), replace(at, line=at.line and at.line + offset)))
    try:
        return _ExampleTable(data).run(steps, at)
    except Fault:
        if not any(step.name == "adapt" for step in steps):
            raise
    return _ExampleTable(data).run(_adapt_steps(data, steps), at)


class _ExampleTable:
    """The cards that an example has laid out so far, and its notes."""

    def __init__(self, data: GameData) -> None:
        self._at: Span | None = None
        self._data = data
        self._course: list[Obstacle] = []
        self._lines: list[list[LineSlot]] = []
        self._draft: GameState | None = None
        self._identities = False
        self._notes: list[str] = []

    def _fault(self, message: str, hint: str) -> Fault:
        return Fault(error("bad-line-example", message, hint, self._at))

    def run(self, steps: Sequence[_Step], at: Span) -> Example:
        readers: dict[str, Callable[[Sequence[str]], None]] = {
            "course": self._read_course,
            "line": self._read_line,
            "replace": self._read_replace,
            "score": self._read_score,
            "draft": self._read_draft,
            "picks": self._read_picks,
            "identity": self._read_identity,
            "adapt": lambda words: None,
        }
        for step in steps:
            self._at = step.at
            if step.name not in readers:
                raise self._fault(f"there is no step {quoted(step.name)}", suggest(step.name, readers))
            try:
                readers[step.name](step.words)
            except CardgenError as problem:
                raise self._fault(problem.message, problem.hint) from None
        self._at = at
        return self._finish()

    def _finish(self) -> Example:
        if bool(self._draft) + bool(self._course or self._lines) + self._identities != 1 or not self._data.tricks:
            message = "a play block shows either a draft or a table, or else the identity cards"
            raise self._fault(message, "write draft:, or course: and line:, or identity")
        layout, notes = SceneLayout.of(self._data), (*self._falls(), *self._notes)
        if self._identities:
            return Example(layout.identities(), notes)
        if self._draft:
            return Example(layout.draft([trick.id for trick in self._draft.column], self._draft.markers), notes)
        # Backs are all alike, so any trick can stand for a face-down card.
        rows = [[((trick or self._data.tricks[0]).id, trick is not None) for trick in line] for line in self._lines]
        return Example(layout.table([obstacle.id for obstacle in self._course], rows), notes)

    def _read_identity(self, words: Sequence[str]) -> None:
        if words or not self._data.skaters:
            raise self._fault("identity shows a card of each player's", "write the word alone, with an identity deck")
        self._identities = True

    def _read_course(self, words: Sequence[str]) -> None:
        if self._course or self._lines or not 0 < len(words) <= SLOTS:
            raise self._fault(f"a block has one course of 1 to {SLOTS} obstacles", "write it once, before any line")
        self._course = [find_obstacle(self._data, word) for word in words]

    def _read_line(self, words: Sequence[str]) -> None:
        line, room = find_line(self._data, words), len(self._course) or SLOTS
        if not 0 < len(line) <= room:
            raise self._fault(f"this line has room for 1 to {room} cards", "give at most one card for each obstacle")
        check_line(self._data, line, self._at)
        for trick, obstacle in zip(line, self._course, strict=False):
            if trick and not suits(trick, obstacle):
                message = f"{quoted(trick.name)} shares no environment with {quoted(obstacle.name)}"
                raise self._fault(message, "choose another trick or obstacle, or write - for a face-down card")
        self._lines.append(line)

    def _read_replace(self, words: Sequence[str]) -> None:
        line = self._last_line("replace")
        if len(words) != 2 or not (slot := parse_whole(words[0])):
            raise self._fault("replace takes a place in the line and a trick", "write it like replace: 2, Melon")
        trick, state = find_trick(self._data, words[1]), GameState(1)
        state.players[0] = Player([trick], line, [card or trick for card in line])
        for obstacle in self._course[: len(line) + 1]:
            state.reveal(obstacle)
        old = line[slot - 1] if slot <= len(line) else None
        if len(state.course) != len(line) + 1 or not state.players[0].may_replace:
            message = f"a card is replaced at obstacle {listed([str(n) for n in REPLACING_AT], 'or')}, before playing"
            raise self._fault(message, "end the line one card short of such an obstacle")
        try:
            state.replace(0, slot - 1, trick)
        except IllegalMove:
            message = f"{quoted(trick.name)} does not fit at place {slot}"
            raise self._fault(message, "it must match its obstacle and both face-up neighbors") from None
        self._notes.append(f"{trick.name} replaces {old.name if old else 'the face-down card'} at place {slot}.")

    def _read_score(self, words: Sequence[str]) -> None:
        easy = [word.lower() for word in words] == ["easy"]
        if words and not easy:
            raise self._fault(f"there is no scoring {quoted(', '.join(words))}", "write score, or score: easy")
        score = scorecard(self._data, self._last_line("score"), easy)
        if easy:
            points = face_value(self._lines[-1])
            boards = counted(score.total - points, "skateboard")
            self._notes.append(f"Easy scoring: {counted(points, 'point')} + {boards} = {score.total}.")
        else:
            lines = [*score.lines, *missing_copies(self._lines[-1]), f"total: {score.total}"]
            self._notes += [f"{line[0].upper()}{line[1:]}." for line in lines]

    def _read_draft(self, words: Sequence[str]) -> None:
        if self._draft or len(words) - 1 not in self._data.settings.players:
            raise self._fault("a block has one draft, of one more trick than there are players", "list them as dealt")
        self._draft = GameState(len(words) - 1)
        self._draft.deal(find_trick(self._data, word) for word in words)

    def _read_picks(self, words: Sequence[str]) -> None:
        state = self._draft
        if state is None or state.markers or len(words) != len(state.players):
            raise self._fault("picks follows a draft, with one trick for each player", "list them in players' order")
        names = [self._player_name(seat) for seat in range(len(words))]
        for seat, word in enumerate(words):
            trick = find_trick(self._data, word)
            slots = [slot for slot in state.picks() if state.column[slot] is trick]
            if not slots:
                raise self._fault(f"{quoted(trick.name)} is not left in the column", "pick one of the draft's tricks")
            state.pick(seat, slots[0])
            self._notes.append(f"{names[seat]} takes {trick.name}.")
        self._notes.append(f"{state.column[state.picks()[0]].name} is out of the game.")
        self._notes.append(f"Next round's order: {', '.join(names[seat] for seat in state.next_order())}.")

    def _falls(self) -> Iterator[str]:
        """A caption for each player who has a card face down at an obstacle."""
        for seat, line in enumerate(self._lines):
            if fell := [obstacle.name for trick, obstacle in zip(line, self._course, strict=False) if not trick]:
                cards = "that trick lies" if len(fell) == 1 else "those tricks lie"
                yield f"{self._player_name(seat)} fell at {listed(fell)}, so {cards} face down."

    def _player_name(self, seat: int) -> str:
        skaters = self._data.skaters
        return (skaters[seat].name if seat < len(skaters) else "") or f"Player {seat + 1}"

    def _last_line(self, step: str) -> list[LineSlot]:
        if not self._lines:
            raise self._fault(f"{step} needs a line", "write a line: step above it")
        return self._lines[-1]


def _adapt_steps(data: GameData, steps: Sequence[_Step]) -> list[_Step]:
    """Steps for the same kind of example with cards that the deck has, as far as it allows."""
    if any(step.name == "draft" for step in steps):
        return list(_adapt_draft(data, steps))
    length = max((len(step.words) for step in steps if step.name in ("course", "line")), default=0)
    for size in range(min(length, SLOTS), 0, -1):
        with suppress(SearchGaveUp):
            if witness := find_full_line(data.tricks, data.obstacles, size):
                return list(_adapt_table(witness, steps, full_length=size == length))
    return list(steps)


def _adapt_draft(data: GameData, steps: Sequence[_Step]) -> Iterator[_Step]:
    players = data.settings.players[0]
    groups = group_copies(data.tricks, attrgetter("points"), players + 1)
    # One of each value first, to show how a column is sorted.
    dealt = [trick.id for trick in [group[0] for group in groups] + [trick for group in groups for trick in group[1:]]]
    words = {"draft": dealt[: players + 1], "picks": dealt[players:0:-1]}
    return (step._replace(words=words.get(step.name, step.words)) for step in steps)


def _adapt_table(witness: Witness, steps: Sequence[_Step], full_length: bool) -> Iterator[_Step]:
    """The steps with the witness's cards in them. Only the first line is kept, since the witness has cards for one."""
    tricks, lines = [trick.id for trick in witness.tricks], 0
    for step in steps:
        lines += step.name == "line"
        if lines > 1:
            return
        if step.name == "course":
            yield step._replace(words=[obstacle.id for obstacle in witness.course[: len(step.words)]])
        elif step.name == "line":
            pairs = zip(step.words, tricks, strict=False)
            yield step._replace(words=[word if word == FACE_DOWN else trick for word, trick in pairs])
        elif step.name != "replace":
            yield step
        elif full_length and step.words and 0 < (slot := parse_whole(step.words[0]) or 0) <= len(tricks):
            yield step._replace(words=[step.words[0], tricks[slot - 1]])
