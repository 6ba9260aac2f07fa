"""How a long job tells whoever is waiting how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Is called with the name of a step, how much of it is done, and its total."""


def no_progress(step: str, done: int, total: int) -> None:
    """Ignores progress, for work that nobody is watching."""
