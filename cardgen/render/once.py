"""Reading a thing once, whether or not that goes well."""

from collections.abc import Callable
from typing import TypeVar

from cardgen.diagnostics import Fault

K = TypeVar("K")
T = TypeVar("T")


def once(known: dict[K, T | Fault], key: K, read: Callable[[], T]) -> T:
    """What `read` gave the first time. Its Fault is raised anew, so that tracebacks do not pile up on one."""
    if key not in known:
        try:
            known[key] = read()
        except Fault as fault:
            known[key] = fault
    if isinstance(found := known[key], Fault):
        raise Fault(found.diagnostic)
    return found
