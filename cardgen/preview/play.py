"""The Play view's JSON: a match as one seat sees it, or sample hands for a game that cannot be played.

The page keeps the seed and the moves. All that is kept here is the last match, to save replaying it.
"""

import weakref
from collections.abc import Mapping
from dataclasses import asdict, replace
from random import Random
from typing import Any, NamedTuple

from cardgen import limits
from cardgen.diagnostics import CardgenError, Fault, counted, listed, quoted
from cardgen.games.registry import FAMILIES
from cardgen.model.scene import Scene, seat_color
from cardgen.model.table import parse_whole
from cardgen.preview.bot_training import BotTraining
from cardgen.preview.json_views import CardFaces, Json
from cardgen.preview.snapshot import Snapshot
from cardgen.rules.bots import SearchableSimulator
from cardgen.rules.match import CODE_LENGTH, Match, move_code
from cardgen.rules.position import Action, ShownCard
from cardgen.rules.simulator import Simulator
from cardgen.units import Rect

_SAMPLE_HAND = 5
_BOT_MOVES_AT_ONCE = 8
_EFFORTS = {"smart": 1, "smart ×4": 4}
"""The bots that learn, in the menu, with their effort."""


class _Seating(NamedTuple):
    """What the address says of a match. With no `seat`, the person only watches."""

    seed: int
    players: int
    seat: int | None
    bot: str


class PlayView:
    """Answers the Play view's requests for one snapshot. Use it from one thread at a time."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self._faces = snapshot, CardFaces(snapshot)
        self._match: Match | None = None
        self._training: BotTraining | None = None
        self._rules: Simulator[Any] | None = None
        self._why_not = (
            f"To play this game, add `rules` to game.yaml: {listed([*FAMILIES, 'a .py file'], 'or')}. "
            "If its cards join end to end, Proofs can do that."
        )
        try:
            if snapshot.failure or not snapshot.report.ok:
                self._why_not = "The game cannot be played until its errors are fixed."
            elif snapshot.validation.rules:
                self._rules = snapshot.validation.rules.simulator()
        except CardgenError as problem:
            self._why_not = f"To play, {problem.hint}: {problem.message}."

    def answer(self, query: Mapping[str, str]) -> Json:
        """The position after the query's `moves` and, with `bots`, after the bots' answer.

        If one of the moves is not legal, it is the position before that one, and `stopped` says why.
        """
        seed = parse_whole(query.get("seed", ""))
        if self._rules is None:
            return {"why": self._why_not, "samples": self._samples(seed or 0)}
        seating, notice, stopped = _read_seating(query, self._rules, seed or 0), "", ""
        try:
            try:
                match, stopped = self._replay(self._rules, seating, query, seed)
            except CardgenError as problem:
                seating, notice = seating._replace(seed=seating.seed + 1), problem.message
                match = Match(self._rules, seating.seed, seating.players)
            learning = self._teach_bots(self._rules, match, seating)
            if "bots" in query and not stopped and learning is None:
                _let_bots_move(match, seating)
            found = self._position(match, seating) | {"notice": notice, "stopped": stopped, "learning": learning}
        except Fault as fault:
            return {"problem": asdict(fault.diagnostic)}
        self._match = match
        return found

    def _teach_bots(self, rules: Simulator[Any], match: Match, seating: _Seating) -> int | None:
        """Give the match bots that have learned the game. Until there are such, how far they are, in percent."""
        if not (isinstance(rules, SearchableSimulator) and seating.bot in _EFFORTS):
            return None
        training, asked = self._training, (seating.players, _EFFORTS[seating.bot])
        if training is None or training.asked != asked:
            if training:
                training.stop()
            training = self._training = BotTraining(rules, *asked)
            # A save replaces this view.
            weakref.finalize(self, training.stop)
        if (taught := training.taught()) is None:
            return training.percent
        match.simulator = taught
        return None

    def _replay(
        self, rules: Simulator[Any], seating: _Seating, query: Mapping[str, str], seed: int | None
    ) -> tuple[Match, str]:
        """The match, and why it stops short if it does. Raises CardgenError if the address is damaged."""
        codes, match, self._match = query.get("moves", ""), self._match, None
        if len(codes) > limits.RULES_TURNS * CODE_LENGTH:
            raise CardgenError(f"its list of moves is past the limit of {limits.RULES_TURNS:,}")
        if seed is None or len(codes) % CODE_LENGTH:
            what = f"seed, {quoted(query.get('seed', ''), 20)}," if seed is None else "list of moves"
            raise CardgenError(f"its {what} is damaged")
        if not (match and (match.seed, len(match.names)) == seating[:2] and codes.startswith(match.codes)):
            match = Match(rules, seed, seating.players)
        if codes and (asked := parse_whole(query.get("players", ""))) and asked != seating.players:
            return Match(rules, seed, seating.players), f"the rules are not for {counted(asked, 'player')}"
        try:
            match.follow(codes[len(match.codes) :])
        except CardgenError as problem:
            return match, problem.message
        return match, ""

    def _position(self, match: Match, seating: _Seating) -> Json:
        position, faces, seat = match.position, self._faces, seating.seat
        view, waiting, profile = position.view(seat), position.to_move(), match.simulator.profile
        actions = [] if seat is None else match.actions(seat)
        own = [index for index, made in enumerate(match.made) if seat in (None, made.seat)]
        zones = [{"name": zone.name, "seat": zone.seat, "cards": [*map(faces.card, zone.cards)]} for zone in view.zones]
        return {
            **seating._asdict(),
            "moves": match.codes,
            "undo": match.codes[: own[-1] * CODE_LENGTH] if own else None,
            "counts": [*profile.players],
            "bot_names": _bot_names(match.simulator),
            "goal": view.goal or profile.goal,
            "names": match.names,
            "colors": [*map(seat_color, range(seating.players))],
            "waiting": [*waiting],
            "step": view.step,
            "prompt": view.prompt,
            "counters": [counter._asdict() for counter in view.counters],
            "scores": [*map(match.score_in_words, view.scores)],
            "standings": view.standings,
            "zones": zones,
            "scene": faces.scene(self._with_room(position.scene(), actions)),
            "actions": [
                {
                    "code": move_code(seat or 0, action),
                    "label": action.label,
                    "card": action.card and faces.card(action.card),
                    "picks": action.picks,
                    "place": action.place and faces.placed(action.place),
                    "spot": action.spot and action.spot._asdict(),
                }
                for action in actions
            ],
            "told": [told._asdict() for told in match.told(seat)],
            "result": None if waiting else match.result(),
            "verdict": "" if waiting or seat is None else match.verdict(seat),
        }

    def _with_room(self, scene: Scene, actions: list[Action]) -> Scene:
        """The scene, widened to hold each place that can be chosen."""
        view = scene.view
        corners = [(view.x, view.y), (view.right, view.bottom)]
        for place in (action.place for action in actions if action.place):
            width, height = self.snapshot.decks[place.deck].drawn.deck.size
            corners += [(place.x + side * width / 2, place.y + side * height / 2) for side in (-1, 1)]
        for x, y, size in (action.spot for action in actions if action.spot):
            corners += [(x + side * size / 2, y + side * size / 2) for side in (-1, 1)]
        return replace(scene, view=Rect.around(corners))

    def _samples(self, seed: int) -> list[Json]:
        hands = []
        for name, shown in self.snapshot.decks.items():
            copies = shown.drawn.copies()
            drawn = Random(f"{seed} {name}").sample(copies, min(_SAMPLE_HAND, len(copies)))
            cards = (ShownCard(name, copy.card.id, copy.variant.id if copy.variant else None) for copy in drawn)
            hands.append({"name": name, "cards": [*map(self._faces.card, cards)]})
        return hands


def _bot_names(rules: Simulator[Any]) -> list[str]:
    return list(dict.fromkeys([*rules.profile.bots, *(_EFFORTS if isinstance(rules, SearchableSimulator) else ())]))


def _read_seating(query: Mapping[str, str], rules: Simulator[Any], seed: int) -> _Seating:
    """A choice that this game does not offer takes its default: two players, the first seat and the first bot."""
    profile = rules.profile
    players, seat = (parse_whole(query.get(key, "")) or 0 for key in ("players", "seat"))
    players = players if players in profile.players else 2 if 2 in profile.players else profile.players[0]
    bot = query["bot"] if query.get("bot") in _bot_names(rules) else profile.bots[0]
    return _Seating(seed, players, None if query.get("seat") == "none" else seat if seat < players else 0, bot)


def _let_bots_move(match: Match, seating: _Seating) -> None:
    """Up to the person's turn, but only so far that they can follow. Choices that are made at once stay together."""
    last = len(match.made) + (1 if seating.seat is None else _BOT_MOVES_AT_ONCE)
    while (seats := match.position.to_move()) and seating.seat not in seats:
        match.bot_move("smart" if seating.bot in _EFFORTS else seating.bot)
        if len(match.made) >= last and not match.made[-1].secret:
            return
