"""Reading an engine's `settings` so that one run reports every fault, and each only once."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from cardgen.diagnostics import Diagnostic, Fault, nearest
from cardgen.model.node import Node

_HEX = re.compile(r"#(?:[0-9a-f]{3}){1,2}")


@contextmanager
def noting(found: list[Diagnostic]) -> Iterator[None]:
    """A Fault ends the block, and is added to `found`."""
    try:
        yield
    except Fault as fault:
        found.append(fault.diagnostic)


def known_entries(node: Node, keys: tuple[str, ...], found: list[Diagnostic]) -> Mapping[str, Node]:
    """A mistyped key is reported, then read as the one that was meant, so that it causes no further errors."""
    with noting(found):
        found += node.unknown_keys(keys)
        return {nearest(key, keys) or key: value for key, value in node.entries().items()} | dict(node.entries())
    return {}


def hex_color(text: str, named: Mapping[str, str]) -> str | None:
    """As `#rrggbb`, from that, from `#rgb` or from one of the `named`, in any case. None for anything else."""
    color = named.get(text.lower(), text.lower())
    if not _HEX.fullmatch(color):
        return None
    return color if len(color) == len("#rrggbb") else "#" + "".join(digit * 2 for digit in color[1:])
