"""The one path by which the page changes files: what it may write, and undo and redo."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cardgen import bundled
from cardgen.diagnostics import CardgenError
from cardgen.files import shown
from cardgen.pipeline.atomic_write import write_changes
from cardgen.spec.editing.editor import GameEditor
from cardgen.spec.editing.source_text import FileChange

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif", ".tif", ".tiff", ".bmp", ".svg")
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".yaml", ".yml", ".json", ".svg", ".jinja")
_KEPT_BYTES = 200_000_000


class Edit(NamedTuple):
    """One step of undo. `label` follows the word Undo, and `reply` is what the page gets back."""

    label: str
    changes: Sequence[FileChange]
    reply: Mapping[str, Any] = {}


class EditHistory:
    """Saves the edits of one game, one at a time, and keeps them for undo. Its methods raise CardgenError."""

    def __init__(self, source: Path, root: Path | None, read_only: bool) -> None:
        self._source, self._root = source, root
        self._folder = source.parent.resolve()
        self._lock = threading.Lock()
        self._done: list[Edit] = []
        self._undone: list[Edit] = []
        self.refusal: CardgenError | None = None
        """Why nothing may be changed."""
        if self._folder in (*bundled.games().values(), *bundled.examples().values(), bundled.STARTER):
            hint = f"make your own copy to edit: cardgen new my-{self._folder.name} --from {self._folder.name}"
            self.refusal = CardgenError("this game comes with cardgen, so it is read-only", hint)
        elif read_only:
            self.refusal = CardgenError("this preview is read-only", "start it without --read-only to edit here")

    def editor(self) -> GameEditor:
        """An editor of the files as they are now."""
        return GameEditor(self._source, self._root)

    def save(self, make: Callable[[GameEditor], Edit]) -> Edit:
        """Makes an edit of the files as they are now, and writes it.

        `make` takes its files from game.yaml, never from the request, and refuses if the page has seen other contents.
        """
        if self.refusal:
            raise CardgenError(*self.refusal.args)
        with self._lock:
            edit = make(self.editor())
            if edit.changes:
                for path, before, _ in edit.changes:
                    if path.suffix.lower() not in ((*PICTURE_SUFFIXES, ".jinja") if before is None else _TEXT_SUFFIXES):
                        raise CardgenError(f"the preview does not write files like {path.name}", "edit it as text")
                self._write(edit.changes)
                self._done.append(edit._replace(reply={}))
                self._undone.clear()
                while self._done[1:] and sum(map(_size, self._done)) > _KEPT_BYTES:
                    del self._done[0]
            return edit

    def undo(self) -> Edit:
        return self._reverse(self._done, self._undone, "undo")

    def redo(self) -> Edit:
        return self._reverse(self._undone, self._done, "redo")

    def labels(self) -> dict[str, str | None]:
        """Of the edits that undo and redo would reverse."""
        tops = {"undo": self._done[-1:], "redo": self._undone[-1:]}
        return {verb: top[0].label if top else None for verb, top in tops.items()}

    def _reverse(self, edits: list[Edit], reversed_edits: list[Edit], verb: str) -> Edit:
        with self._lock:
            if not edits:
                raise CardgenError(f"there is nothing to {verb}")
            edit = Edit(edits[-1].label, [FileChange(path, after, before) for path, before, after in edits[-1].changes])
            self._write(edit.changes)
            edits.pop()
            reversed_edits.append(edit)
            return edit

    def _write(self, changes: Sequence[FileChange]) -> None:
        for path, _, _ in changes:
            # A link may have been put in the place of a file or a folder since the path was resolved.
            if Path(os.path.realpath(path)) != path or not path.is_relative_to(self._folder):
                raise CardgenError(f"{shown(path)} is outside the game's folder", "move it there, or edit it as text")
            # Hidden files and folders hold the settings of other programs, some of which run what they say.
            if any(part.startswith(".") for part in path.relative_to(self._folder).parts):
                raise CardgenError(f"the preview does not write hidden files, like {shown(path)}", "edit it as text")
        write_changes(changes)


def _size(edit: Edit) -> int:
    return sum(len(before or b"") + len(after or b"") for _, before, after in edit.changes)
