"""How a long job tells whoever is waiting how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Hears the name of a step, how much of it is done, and of how much."""


def unwatched(step: str, done: int, total: int) -> None:
    """The progress of work that nobody is watching."""
