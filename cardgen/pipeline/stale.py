"""Which files of earlier builds a build makes stale, if it does not write them again."""

from collections.abc import Iterator
from dataclasses import dataclass

from cardgen.export.formats import FORMATS
from cardgen.render.kit import Kit

_PART_ENDINGS = ("-only", "-only-backs")
_CHANGED_ENDINGS = ("-changed", "-changed-backs")
_OPTIONAL_ENDINGS = ("-backs", *_PART_ENDINGS, *_CHANGED_ENDINGS)


@dataclass(frozen=True, slots=True)
class Scope:
    """What a build covered: these formats of `kit`, which is the whole game if `entire`, and its changes."""

    formats: tuple[str, ...]
    kit: Kit
    entire: bool
    changed: bool

    def supersedes(self, kind: str, name: str) -> bool:
        if kind not in self.formats:
            return False
        if self.entire or not FORMATS[kind].by_piece:
            return self.entire
        first, slash, _ = name.removeprefix(f"{kind}/").partition("/")
        return (first if slash else first.rpartition(".")[0]) in self._stems()

    def suspects(self) -> Iterator[tuple[str, str]]:
        """The files that an option leaves behind, and that would be printed by mistake if they stayed."""
        for drawn in self.kit.decks:
            yield from (("pdf", f"{drawn.deck.name}{ending}.pdf") for ending in _OPTIONAL_ENDINGS)

    def _stems(self) -> Iterator[str]:
        yield from (drawn.board.name for drawn in self.kit.boards)
        of_a_part = _PART_ENDINGS + _CHANGED_ENDINGS if self.changed else _PART_ENDINGS
        for drawn in self.kit.decks:
            endings = of_a_part if drawn.partial else ("", "-box", *_OPTIONAL_ENDINGS)
            yield from (drawn.deck.name + ending for ending in endings)
