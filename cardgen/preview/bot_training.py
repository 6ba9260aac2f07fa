"""Teaches `smart` a game in the background, so that Play answers meanwhile."""

import pickle
import threading
from typing import Any

from cardgen.rules.simulator import Simulator

_EFFORT = 0.4
"""Of a playtest's. A designer who has just saved is waiting, and there is one core to learn on."""


class _Stopped(Exception):
    """Ends learning that nobody waits for any more."""


class BotTraining:
    """One run of learning, which starts at once. It runs a copy of the rules, so the match in hand is left alone."""

    def __init__(self, rules: Simulator[Any], players: int, effort: int) -> None:
        self.asked, self.percent = (players, effort), 0
        self._stopped = False
        self._result: Simulator[Any] | Exception | None = None
        threading.Thread(target=self._learn, args=(pickle.dumps(rules), players, effort), daemon=True).start()

    def _learn(self, rules: bytes, players: int, effort: int) -> None:
        try:
            taught = pickle.loads(rules).taught(players, 1, _EFFORT * effort, progress=self._note)
            # A person may end a game sooner than any bot has.
            taught.strategy.checks_from = 0
            self._result = taught
        except Exception as problem:
            self._result = problem

    def _note(self, step: str, done: int, total: int) -> None:
        if self._stopped:
            raise _Stopped
        self.percent = 100 * done // total

    def stop(self) -> None:
        self._stopped = True

    def taught(self) -> Simulator[Any] | None:
        """The rules with bots that know them, or None while they learn. Raises the Fault that stopped them."""
        if isinstance(self._result, Exception):
            raise self._result
        return self._result
