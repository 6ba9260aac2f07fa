"""Which files of earlier builds a build makes stale, if it does not write them again."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from cardgen.export.formats import FORMATS, PACKED_STEM
from cardgen.export.options import Options
from cardgen.render.result import RenderedGame

_PART_ENDINGS = ("-only", "-only-backs")
_CHANGED_ENDINGS = ("-changed", "-changed-backs")
_OPTIONAL_ENDINGS = ("-backs", *_PART_ENDINGS, *_CHANGED_ENDINGS)


@dataclass(frozen=True)
class BuildScope:
    """What a build with these options covered: `rendered`, which is the whole game if `entire`, and its changes."""

    options: Options
    rendered: RenderedGame
    entire: bool
    some_decks_left_out: bool
    changed: bool

    def supersedes(self, kind: str, name: str) -> bool:
        """Whether this build would have written the file `name`, of the format `kind`, if it were still wanted."""
        if kind not in self.options.formats:
            return False
        if self.entire or not FORMATS[kind].by_piece:
            return self.entire
        stem = name.rpartition(".")[0]
        if kind == "pdf":
            return stem in self._sheet_stems
        if kind == "cut":
            return stem.removeprefix("cut/").rpartition("-")[0] in self._cut_stems
        return stem.replace("press/dielines/", "press/").removeprefix(f"{kind}/").partition("/")[0] in self._stems

    def leftovers(self) -> Iterator[tuple[str, str]]:
        """The files that an option leaves behind, and that would be printed by mistake if they stayed."""
        for stem in PACKED_STEM, *(drawn.deck.name for drawn in self.rendered.decks):
            yield from (("pdf", f"{stem}{ending}.pdf") for ending in ("", *_OPTIONAL_ENDINGS))

    @cached_property
    def _stems(self) -> set[str]:
        decks = (drawn.deck.name + ending for drawn in self.rendered.decks for ending in self._endings(drawn.partial))
        return {*decks, *(drawn.board.name for drawn in self.rendered.boards)}

    @cached_property
    def _sheet_stems(self) -> set[str]:
        if not self.options.pack or not self.rendered.decks:
            return self._stems
        # Some of the decks, packed, replace neither the whole packed file nor any deck's own.
        others = {drawn.board.name for drawn in self.rendered.boards} if self.some_decks_left_out else self._stems
        return others | {PACKED_STEM + ending for ending in self._endings(self.some_decks_left_out)}

    @cached_property
    def _cut_stems(self) -> set[str]:
        return {stem.rpartition("/")[2] for stem in self._sheet_stems}

    def _endings(self, of_a_part: bool) -> tuple[str, ...]:
        return _PART_ENDINGS + _CHANGED_ENDINGS * self.changed if of_a_part else ("", "-box", *_OPTIONAL_ENDINGS)
