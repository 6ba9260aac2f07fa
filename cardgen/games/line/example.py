"""A rulebook's `play` block, replayed by the engine. docs/line.md gives its syntax."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cardgen.diagnostics import CardgenError, Fault, Span, counted, error, listed, quoted, suggest
from cardgen.games.line.components import Components
from cardgen.games.line.layout import Layout
from cardgen.games.line.names import find_line, find_obstacle, find_trick
from cardgen.games.line.pieces import REPLACING_AT, SLOTS, Obstacle, Slot
from cardgen.games.line.placement import suits
from cardgen.games.line.scorecard import check_line, scorecard
from cardgen.games.line.scoring import face_value
from cardgen.games.line.stand_ins import Step, with_stand_ins
from cardgen.games.line.table import IllegalMove, Seat, Table
from cardgen.model.cells import parse_list, parse_whole
from cardgen.rules.engine import Example


def replay(box: Components, lines: Sequence[str], at: Span) -> Example:
    steps = []
    for offset, text in enumerate(lines):
        name, _, rest = (part.strip() for part in text.partition(":"))
        if text.strip() and not name.startswith("#"):
            steps.append(Step(name.lower(), parse_list(rest), replace(at, line=at.line and at.line + offset)))
    try:
        return _Script(box).run(steps, at)
    except Fault:
        if not any(step.name == "adapt" for step in steps):
            raise
    return _Script(box).run(with_stand_ins(box, steps), at)


class _Script:
    def __init__(self, box: Components) -> None:
        self.at: Span | None = None
        self._box = box
        self._course: list[Obstacle] = []
        self._lines: list[list[Slot]] = []
        self._draft: Table | None = None
        self._identities = False
        self._notes: list[str] = []

    def fault(self, message: str, hint: str) -> Fault:
        return Fault(error("bad-line-example", message, hint, self.at))

    def run(self, steps: Sequence[Step], at: Span) -> Example:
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
            self.at = step.at
            if step.name not in readers:
                raise self.fault(f"there is no step {quoted(step.name)}", suggest(step.name, readers))
            try:
                readers[step.name](step.words)
            except CardgenError as problem:
                raise self.fault(problem.message, problem.hint) from None
        self.at = at
        return self._finish()

    def _finish(self) -> Example:
        if bool(self._draft) + bool(self._course or self._lines) + self._identities != 1 or not self._box.tricks:
            message = "a play block shows either a draft or a table, or else the identity cards"
            raise self.fault(message, "write draft:, or course: and line:, or identity")
        layout, notes = Layout.of(self._box), tuple(self._notes)
        if self._identities:
            return Example(layout.identities(), notes)
        if self._draft:
            return Example(layout.draft([trick.id for trick in self._draft.column], self._draft.markers), notes)
        # Backs are all alike, so any trick can stand for a face-down card.
        rows = [[((trick or self._box.tricks[0]).id, trick is not None) for trick in line] for line in self._lines]
        return Example(layout.table([obstacle.id for obstacle in self._course], rows), notes)

    def _read_identity(self, words: Sequence[str]) -> None:
        if words or not self._box.skaters:
            raise self.fault("identity shows a card of each player's", "write the word alone, with an identity deck")
        self._identities = True

    def _read_course(self, words: Sequence[str]) -> None:
        if self._course or self._lines or not 0 < len(words) <= SLOTS:
            raise self.fault(f"a block has one course of 1 to {SLOTS} obstacles", "write it once, before any line")
        self._course = [find_obstacle(self._box, word) for word in words]

    def _read_line(self, words: Sequence[str]) -> None:
        line, room = find_line(self._box, words), len(self._course) or SLOTS
        if not 0 < len(line) <= room:
            raise self.fault(f"this line has room for 1 to {room} cards", "give at most one card for each obstacle")
        check_line(self._box, line, self.at)
        for trick, obstacle in zip(line, self._course, strict=False):
            if trick and not suits(trick, obstacle):
                message = f"{quoted(trick.name)} shares no environment with {quoted(obstacle.name)}"
                raise self.fault(message, "choose another trick or obstacle, or write - for a face-down card")
        self._lines.append(line)

    def _read_replace(self, words: Sequence[str]) -> None:
        line = self._last_line("replace")
        if len(words) != 2 or not (slot := parse_whole(words[0])):
            raise self.fault("replace takes a place in the line and a trick", "write it like replace: 2, Melon")
        trick, table = find_trick(self._box, words[1]), Table(1)
        table.seats[0] = Seat([trick], line, [card or trick for card in line])
        for obstacle in self._course[: len(line) + 1]:
            table.reveal(obstacle)
        old = line[slot - 1] if slot <= len(line) else None
        if len(table.course) != len(line) + 1 or not table.seats[0].may_replace:
            message = f"a card is replaced at obstacle {listed([str(n) for n in REPLACING_AT], 'or')}, before playing"
            raise self.fault(message, "end the line one card short of such an obstacle")
        try:
            table.replace(0, slot - 1, trick)
        except IllegalMove:
            message = f"{quoted(trick.name)} does not fit at place {slot}"
            raise self.fault(message, "it must match its obstacle and both face-up neighbors") from None
        self._notes.append(f"{trick.name} replaces {old.name if old else 'the face-down card'} at place {slot}.")

    def _read_score(self, words: Sequence[str]) -> None:
        easy = [word.lower() for word in words] == ["easy"]
        if words and not easy:
            raise self.fault(f"there is no scoring {quoted(', '.join(words))}", "write score, or score: easy")
        score = scorecard(self._box, self._last_line("score"), easy)
        if easy:
            points = face_value(self._lines[-1])
            boards = counted(score.total - points, "skateboard")
            self._notes.append(f"Easy scoring: {counted(points, 'point')} + {boards} = {score.total}.")
        else:
            self._notes += [f"{line[0].upper()}{line[1:]}." for line in score.lines] + [f"Total: {score.total}."]

    def _read_draft(self, words: Sequence[str]) -> None:
        if self._draft or len(words) - 1 not in self._box.settings.players:
            raise self.fault("a block has one draft, of one more trick than there are players", "list them as dealt")
        self._draft = Table(len(words) - 1)
        self._draft.deal(find_trick(self._box, word) for word in words)

    def _read_picks(self, words: Sequence[str]) -> None:
        table = self._draft
        if table is None or table.markers or len(words) != len(table.seats):
            raise self.fault("picks follows a draft, with one trick for each player", "list them in players' order")
        names = [skater.name for skater in self._box.skaters] + [""] * len(words)
        names = [name or f"Player {player + 1}" for player, name in enumerate(names)]
        for player, word in enumerate(words):
            trick = find_trick(self._box, word)
            slots = [slot for slot in table.picks() if table.column[slot] is trick]
            if not slots:
                raise self.fault(f"{quoted(trick.name)} is not left in the column", "pick one of the draft's tricks")
            table.pick(player, slots[0])
            self._notes.append(f"{names[player]} takes {trick.name}.")
        self._notes.append(f"{table.column[table.picks()[0]].name} is out of the game.")
        self._notes.append(f"Next round's order: {', '.join(names[player] for player in table.next_order())}.")

    def _last_line(self, step: str) -> list[Slot]:
        if not self._lines:
            raise self.fault(f"{step} needs a line", "write a line: step above it")
        return self._lines[-1]
