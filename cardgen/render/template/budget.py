"""Limits the CPU time and the text that one run of a template may use up."""

import functools
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, TypeVar

from cardgen import limits
from cardgen.render.template.cell_operators import checked_items
from cardgen.render.template.variables import without_address

T = TypeVar("T")

_MOST_BITS = 256
_HUGE_FIELD = re.compile(r"%(?:\([^()]*\))?[-+ #.\d]*(?:\d{5}|\*)|%\([^()]*\(|\{[^{}:]*:[^{}]*(?:\d{5}|\{)")

# The size of their result, or the time that they take, is a product of their subject and an argument.
_GROWING = frozenset(
    ("batch", "center", "format", "format_map", "indent", "join", "ljust", "replace", "rjust", "round", "slice")
) | {"zfill", "wordwrap", "tojson", "trim", "strip", "lstrip", "rstrip", "rfind", "rindex", "rsplit", "rpartition"}
# These are quick on a text of any length, such as a whole drawing.
_QUICK = frozenset(("safe", "string", "length", "count", "default", "d", "e", "escape", "trim", "strip", "replace"))


class BudgetExceeded(Exception):
    """A template passed a limit. Its text says which."""


class Budget:
    """Counts time and characters from `start` to `stop`, and raises BudgetExceeded past a limit.

    Besides the limit for each run, all runs share a reserve of time.
    """

    def __init__(self) -> None:
        self._reserve: float = limits.ALL_TEMPLATES_SECONDS
        self.start()

    def start(self) -> None:
        # CPU time, so that a busy machine does not refuse a sound template.
        self._started = time.thread_time()
        self._left = limits.TEMPLATE_OUTPUT_CHARACTERS
        self._next_check = 0.0

    def stop(self) -> None:
        """End a run. Slow runs use the reserve up, and quick ones fill it again."""
        owed = time.thread_time() - self._started - 1 / limits.TEMPLATE_CARDS_A_SECOND
        self._reserve = max(0.0, min(self._reserve - owed, limits.ALL_TEMPLATES_SECONDS))

    def check_time(self) -> None:
        if (now := time.monotonic()) > self._next_check:
            self._next_check = now + 0.05
            used = time.thread_time() - self._started
            if used > limits.TEMPLATE_SECONDS:
                raise BudgetExceeded(f"runs for longer than the limit of {limits.TEMPLATE_SECONDS} seconds a card")
            if used > self._reserve + 1 / limits.TEMPLATE_CARDS_A_SECOND:
                allowed = f"{limits.ALL_TEMPLATES_SECONDS} seconds, and 1 for each {limits.TEMPLATE_CARDS_A_SECOND}"
                raise BudgetExceeded(f"is too slow for so many cards: the limit for them all is {allowed} faces")

    def spend(self, characters: int) -> None:
        self._check_room(characters)
        self._left -= characters

    def charge(self, value: T) -> T:
        """Spend the size that a value has when written out, and return it.

        A list that holds another twice pays twice.
        """
        if isinstance(value, (str, bytes)):
            self.spend(len(value))
        elif isinstance(value, (list, tuple, dict)):
            self.spend(8 * len(value))
            self.check_time()
            for item in value.items() if isinstance(value, dict) else value:
                if not isinstance(item, float):
                    self.charge(item)
        elif isinstance(value, int) and value.bit_length() > _MOST_BITS:
            raise OverflowError("a number is too large")
        return value

    def charge_each(self, items: Iterable[T]) -> Iterator[T]:
        """The same items, each charged and timed as it is taken."""
        for item in items:
            self.check_time()
            self.spend(4)
            yield item

    def before_arithmetic(self, operator: str, left: Any, right: Any) -> None:
        """Refuse a power, a format or a repetition whose result would be too large."""
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            if (abs(left).bit_length() - 1) * right > _MOST_BITS:
                raise OverflowError("a number is too large")
        elif operator == "%" and isinstance(left, str):
            self._check_growth("format", left, map(str, right if isinstance(right, tuple) else [right]))
        elif operator == "*":
            for repeated, times in ((left, right), (right, left)):
                if isinstance(repeated, Sized) and isinstance(times, int):
                    self._check_room(len(repeated) * times * (1 if isinstance(repeated, str) else 8))

    def before_method(self, method: Any, args: tuple[Any, ...], keyword_values: Iterable[Any]) -> tuple[Any, ...]:
        """Check a call, and return the arguments to make it with: an iterator becomes a list, to be measured."""
        name = getattr(method, "__name__", "")
        subject = getattr(getattr(method, "__wrapped__", method), "__self__", "")
        self._check_length(name, subject)
        if name in _GROWING:
            args = tuple(list(arg) if isinstance(arg, Iterator) else arg for arg in args)
            self._check_growth(name, subject, (*args, *keyword_values))
        return args

    def limit_filter(self, name: str, function: Callable[..., Any], subject: int) -> Callable[..., Any]:
        """The filter, kept within this budget. `subject` is the index of the argument that it filters."""

        @functools.wraps(function)
        def limited(*args: Any, **kwargs: Any) -> Any:
            self.check_time()
            self._check_length(name, args[subject])
            if name == "sum":  # Of lists, it copies them all at each step.
                args = (args[0], self.charge_each(checked_items(args[1])), *args[2:])
            if name in _GROWING:
                if type(args[subject]) is not float:
                    args = tuple(list(self.charge_each(arg)) if isinstance(arg, Iterator) else arg for arg in args)
                self._check_growth(name, args[subject], (*args[subject + 1 :], *kwargs.values()))
            result = function(*args, **kwargs)
            if type(result) is float:
                return result
            if isinstance(result, Iterator):
                return self.charge_each(result)
            return self.charge(without_address(result, args))

        return limited

    def _check_room(self, characters: int) -> None:
        if characters > self._left:
            raise BudgetExceeded(
                f"makes more than the limit of {limits.TEMPLATE_OUTPUT_CHARACTERS:,} characters a card"
            )

    def _check_length(self, name: str, subject: Any) -> None:
        """Refuse a long text: a filter or method cannot be stopped half way, and some make an object of each letter."""
        most = limits.TEMPLATE_FILTERED_CHARACTERS
        if isinstance(subject, str) and len(subject) > most and name not in _QUICK:
            raise BudgetExceeded(f"takes apart a text that is longer than the limit of {most:,} characters")

    def _check_growth(self, name: str, subject: Any, arguments: Iterable[Any]) -> None:
        """Refuse a filter or method that would pad, repeat or multiply its subject past the limit."""
        if name in ("format", "format_map") and _may_overflow(str(subject)):
            self._check_room(limits.TEMPLATE_OUTPUT_CHARACTERS + 1)
        sizes = [
            abs(arg) if isinstance(arg, int) else len(str(arg)) if isinstance(arg, Sized) else 1 for arg in arguments
        ]
        if name == "round" and max(sizes, default=0) > _MOST_BITS:
            raise OverflowError("too many decimal places")
        if name in ("center", "ljust", "rjust", "zfill"):
            self._check_room(max(sizes, default=0))
        elif name in ("batch", "slice"):
            self._check_room(64 * max(sizes, default=0))
        else:
            self._check_room((len(subject) if isinstance(subject, Sized) else 1) * max(sizes, default=1))


def _may_overflow(pattern: str) -> bool:
    """Whether a format may ask for a huge field. One that is too long to search quickly is assumed to."""
    return len(pattern) > limits.TEXT_CHARACTERS or _HUGE_FIELD.search(pattern) is not None
