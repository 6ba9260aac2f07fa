"""The time and text that one drawing of a template may use up."""

import re
import time
from collections.abc import Iterable, Iterator, Sized
from typing import Any, TypeVar

from cardgen import limits

T = TypeVar("T")

_MOST_BITS = 256
_HUGE_FIELD = re.compile(r"%(?:\([^()]*\))?[-+ #.\d]*(?:\d{5}|\*)|%\([^()]*\(|\{[^{}:]*:[^{}]*(?:\d{5}|\{)")


class Exhausted(Exception):
    """Its text says which limit was passed."""


class Meter:
    def __init__(self) -> None:
        self._reserve: float = limits.ALL_TEMPLATES_SECONDS
        self.start()

    def start(self) -> None:
        # CPU time, so that a busy machine does not refuse a sound template.
        self._started = time.thread_time()
        self._left = limits.TEMPLATE_OUTPUT_CHARACTERS
        self._next_look = 0.0

    def stop(self) -> None:
        """Slow drawings use the reserve up, and quick ones fill it again."""
        owed = time.thread_time() - self._started - 1 / limits.TEMPLATE_CARDS_A_SECOND
        self._reserve = max(0.0, min(self._reserve - owed, limits.ALL_TEMPLATES_SECONDS))

    def tick(self) -> None:
        if (now := time.monotonic()) > self._next_look:
            self._next_look = now + 0.05
            used = time.thread_time() - self._started
            if used > limits.TEMPLATE_SECONDS:
                raise Exhausted(f"runs for longer than the limit of {limits.TEMPLATE_SECONDS} seconds a card")
            if used > self._reserve + 1 / limits.TEMPLATE_CARDS_A_SECOND:
                allowed = f"{limits.ALL_TEMPLATES_SECONDS} seconds, and 1 for each {limits.TEMPLATE_CARDS_A_SECOND}"
                raise Exhausted(f"is too slow for so many cards: the limit for them all is {allowed} faces")

    def timed(self, value: T) -> T:
        self.tick()
        return value

    def before_reading(self, subject: Any) -> None:
        """A filter or method cannot be stopped half way, and some make an object of each character."""
        if isinstance(subject, str) and len(subject) > (most := limits.TEMPLATE_FILTERED_CHARACTERS):
            raise Exhausted(f"takes apart a text that is longer than the limit of {most:,} characters")

    def afford(self, characters: int) -> None:
        if characters > self._left:
            raise Exhausted(f"makes more than the limit of {limits.TEMPLATE_OUTPUT_CHARACTERS:,} characters a card")

    def spend(self, characters: int) -> None:
        self.afford(characters)
        self._left -= characters

    def charged(self, value: T) -> T:
        """Count a value at its size when written out: a list that holds another twice counts it twice."""
        if isinstance(value, str | bytes):
            self.spend(len(value))
        elif isinstance(value, list | tuple | dict):
            self.spend(8 * len(value))
            self.tick()
            for item in value.items() if isinstance(value, dict) else value:
                if not isinstance(item, float):
                    self.charged(item)
        elif isinstance(value, int) and value.bit_length() > _MOST_BITS:
            raise OverflowError("a number is too large")
        return value

    def paced(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self.tick()
            self.spend(4)
            yield item

    def before_growth(self, name: str, subject: Any, arguments: Iterable[Any]) -> None:
        """Refuse a filter or method that would pad, repeat or multiply its subject past the limit."""
        if name in ("format", "format_map") and _overfills(str(subject)):
            self.afford(limits.TEMPLATE_OUTPUT_CHARACTERS + 1)
        sizes = [abs(it) if isinstance(it, int) else len(it) if isinstance(it, Sized) else 1 for it in arguments]
        if name == "round" and max(sizes, default=0) > _MOST_BITS:
            raise OverflowError("too many decimal places")
        if name in ("center", "ljust", "rjust", "zfill"):
            self.afford(max(sizes, default=0))
        elif name in ("batch", "slice"):
            self.afford(64 * max(sizes, default=0))
        else:
            self.afford((len(subject) if isinstance(subject, Sized) else 1) * max(sizes, default=1))

    def before_arithmetic(self, operator: str, left: Any, right: Any) -> None:
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            if (abs(left).bit_length() - 1) * right > _MOST_BITS:
                raise OverflowError("a number is too large")
        elif operator == "%" and isinstance(left, str):
            self.before_growth("format", left, map(str, right if isinstance(right, tuple) else [right]))
        elif operator == "*":
            for repeated, times in ((left, right), (right, left)):
                if isinstance(repeated, Sized) and isinstance(times, int):
                    self.afford(len(repeated) * times * (1 if isinstance(repeated, str) else 8))


def _overfills(form: str) -> bool:
    """Whether a format may ask for a huge field. One that is too long to search quickly is taken to."""
    return len(form) > limits.TEXT_CHARACTERS or _HUGE_FIELD.search(form) is not None
