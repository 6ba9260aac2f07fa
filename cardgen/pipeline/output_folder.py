"""One game's output folder: which files in it are cardgen's, which a build makes stale, and how they are replaced.

Files are written in a staging folder, and renamed into place once all are whole.
"""

import hashlib
import json
import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from cardgen import limits
from cardgen.diagnostics import CardgenError, listed
from cardgen.export.formats import FORMATS, PACKED_STEM, Options
from cardgen.files import shown
from cardgen.pipeline.atomic_write import is_folder_or_absent, is_plain_file, remove_empty, writing_to
from cardgen.progress import Progress, no_progress
from cardgen.render.rendered import RenderedGame

_STATE = ".cardgen"
_MANIFEST = "manifest.json"
_ELSEWHERE = "or write to another folder with -o"
_MANIFEST_FORMAT = 1
_SIGNATURES = {
    ".pdf": rb"/Creator ?\(cardgen",
    ".png": rb"Software\x00cardgen",
    ".jpg": rb"(?s)\xff\xfe..(?:Made by )?cardgen",
    ".svg": rb"<!-- Made by cardgen",
    ".dxf": rb"\A999\r?\nMade by cardgen",
    ".html": rb'<meta name="generator" content="cardgen',
    ".json": rb"Made by cardgen",
    ".vtt": rb"Made by cardgen\Z",
    ".zip": rb"Made by cardgen\Z",
    ".csv": rb"\A(?:\xef\xbb\xbf)?front,back,count\r?\n",
}
# On Windows, a backslash or a drive's colon could lead out of the folder too.
_STEP = r"(?![.\s])[^/\\:\x00-\x1f\ud800-\udfff]{1,255}"
_NAME = re.compile(rf"{_STEP}(?:/{_STEP}){{0,7}}")
_PART_ENDINGS = ("-only", "-only-backs")
_CHANGED_ENDINGS = ("-changed", "-changed-backs")
_OPTIONAL_ENDINGS = ("-backs", *_PART_ENDINGS, *_CHANGED_ENDINGS)


class _ManifestEntry(NamedTuple):
    """A file that we wrote for the format `kind`. While it is being replaced, it has two digests."""

    kind: str
    digests: tuple[str, ...]


class CommitPlan(NamedTuple):
    """What a commit will do. Names are paths from the output folder, with `/`."""

    staged: Mapping[str, Path]
    stale: tuple[str, ...]
    during: Mapping[str, _ManifestEntry]
    after: Mapping[str, _ManifestEntry]

    @property
    def replaced(self) -> list[str]:
        """The files that are there already, with other contents."""
        return [name for name in self.staged if len(set(self.during[name].digests)) > 1]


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
        return {*decks, *(drawn.board.name for drawn in self.rendered.boards_and_pages)}

    @cached_property
    def _sheet_stems(self) -> set[str]:
        if not self.options.pack or not self.rendered.decks:
            return self._stems
        # Some of the decks, packed, replace neither the whole packed file nor any deck's own.
        others = (
            {drawn.board.name for drawn in self.rendered.boards_and_pages} if self.some_decks_left_out else self._stems
        )
        return others | {PACKED_STEM + ending for ending in self._endings(self.some_decks_left_out)}

    @cached_property
    def _cut_stems(self) -> set[str]:
        return {stem.rpartition("/")[2] for stem in self._sheet_stems}

    def _endings(self, of_a_part: bool) -> tuple[str, ...]:
        return _PART_ENDINGS + _CHANGED_ENDINGS * self.changed if of_a_part else ("", "-box", *_OPTIONAL_ENDINGS)


class OutputFolder:
    """An output folder that this process holds the lock of. Its methods raise CardgenError."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._real = Path(os.path.realpath(folder))
        self._state = folder / _STATE
        self._stage = self._state / "stage"
        self._direct: dict[str, bool] = {}

    def stage(self, kind: str) -> Path:
        """The folder in which to write the files of one format."""
        stage = self._stage / "files" / kind
        with writing_to(self.folder):
            stage.mkdir(parents=True, exist_ok=True)
        return stage

    def state_folder(self, name: str) -> Path:
        """A folder in `.cardgen/`, which may not be there yet. A link or file in its place is removed."""
        if not is_folder_or_absent(self._real / _STATE / name):
            with writing_to(self._state / name):
                (self._state / name).unlink()
        return self._state / name

    def read_state(self, name: str) -> bytes | None:
        """A file in `.cardgen/`: None if there is none, and empty if it cannot be read."""
        path = self._state / name
        try:
            status = path.lstat()
            fit = stat.S_ISREG(status.st_mode) and status.st_size <= limits.BINARY_FILE_BYTES
            return path.read_bytes() if fit else b""
        except FileNotFoundError:
            return None
        except OSError:
            return b""

    def write_state(self, name: str, data: bytes) -> None:
        """Write a file in `.cardgen/`, for later builds."""
        with writing_to(self._state / name):
            self._stage.mkdir(exist_ok=True)
            (self._stage / name).write_bytes(data)
            (self._stage / name).replace(self._state / name)

    def plan(self, superseded: Callable[[str, str], bool], leftovers: Iterable[tuple[str, str]] = ()) -> CommitPlan:
        """Make sure that the staged files can all go into place, and find the stale ones. It changes nothing.

        `superseded(kind, name)` says whether an earlier file would have been staged again if it were still wanted.
        `leftovers` are the (kind, name) of files to look for even if the manifest has lost them.
        """
        with writing_to(self.folder):
            known = _read_manifest(self.read_state(_MANIFEST) or b"")
            staged = dict(self._staged())
            fresh = {name: _ManifestEntry(kind, (digest(path),)) for name, (kind, path) in staged.items()}
            during = known | {
                name: self._transition_entry(name, staged[name][1], fresh[name], known.get(name)) for name in fresh
            }
            self._refuse_foreign_files([name for name in fresh if not during[name].digests], known)
            earlier = {name: kind for kind, name in leftovers} | {name: entry.kind for name, entry in known.items()}
            gone = [name for name, kind in earlier.items() if name not in fresh and superseded(kind, name)]
            stale = tuple(name for name in gone if self._is_ours(name, known.get(name)))
        for name in (*stale, *fresh):
            self._refuse_locked(name)
        # A stale file that the user has edited stays listed: its metadata alone would make it look like ours.
        forgotten = {*stale, *(name for name in gone if not os.path.lexists(self.folder / name))}
        after = {name: known[name] for name in known.keys() - forgotten} | fresh
        return CommitPlan({name: path for name, (_, path) in staged.items()}, stale, during, after)

    def plan_single(self, name: str, data: bytes) -> CommitPlan:
        """Stage one file that belongs to no format and makes no other stale, and plan for it."""
        with writing_to(self.folder):
            (self.stage("single") / name).write_bytes(data)
        return self.plan(lambda kind, name: False)

    def commit(self, plan: CommitPlan) -> None:
        # With both digests on record, each file is known as ours wherever the renames are cut short.
        self.write_state(_MANIFEST, _manifest_bytes(plan.during))
        # Stale files go first: where case is ignored, one may be the same file as a new one.
        for name in plan.stale:
            with self._changing(name) as path:
                path.unlink(missing_ok=True)
            remove_empty(self.folder / parent for parent in Path(name).parents[:-1])
        for name, staged in plan.staged.items():
            with writing_to(self.folder):
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            with self._changing(name) as path:
                staged.replace(path)
        self.write_state(_MANIFEST, _manifest_bytes(plan.after))

    def clear_stage(self) -> None:
        with suppress(OSError):
            self._stage.unlink()
        shutil.rmtree(self._stage, ignore_errors=True)

    def _staged(self) -> Iterator[tuple[str, tuple[str, Path]]]:
        for stage in sorted(self._stage.glob("files/*")):
            for path in sorted(filter(Path.is_file, stage.rglob("*"))):
                yield path.relative_to(stage).as_posix(), (stage.name, path)

    def _transition_entry(
        self, name: str, staged: Path, fresh: _ManifestEntry, known: _ManifestEntry | None
    ) -> _ManifestEntry:
        """The entry that covers a file before and after it is replaced. It has no digest if the file is not ours."""
        path = self.folder / name
        if not self._reached_directly(name):
            message = f"{shown(path.parent)} is not an ordinary folder, and cardgen writes only to such"
            raise CardgenError(message, f"remove the link or file that stands in its way, {_ELSEWHERE}")
        if not os.path.lexists(path):
            return fresh
        if is_plain_file(path):
            present = digest(path)
            ours = (present in known.digests or _is_truncated(path, staged)) if known else names_cardgen(path)
            if ours or present in fresh.digests:
                return _ManifestEntry(fresh.kind, (present, *fresh.digests))
        return _ManifestEntry(fresh.kind, ())

    def _is_ours(self, name: str, known: _ManifestEntry | None) -> bool:
        path = self.folder / name
        if not self._reached_directly(name) or not is_plain_file(path):
            return False
        return digest(path) in known.digests if known else names_cardgen(path)

    def _reached_directly(self, name: str) -> bool:
        """Whether the way to a file leads through no link and no other file."""
        parent = name.rpartition("/")[0]
        if parent not in self._direct:
            self._direct[parent] = not parent or (
                self._reached_directly(parent) and is_folder_or_absent(self._real / parent)
            )
        return self._direct[parent]

    def _refuse_foreign_files(self, names: list[str], known: Mapping[str, _ManifestEntry]) -> None:
        if not names:
            return
        why = "has been changed since cardgen wrote it" if names[0] in known else "is not a file that cardgen wrote"
        others = f" (the same goes for {listed(names[1:], most=4)})" if names[1:] else ""
        message = f"{shown(self.folder / names[0])} {why}, so it will not be replaced{others}"
        raise CardgenError(message, f"move, rename or delete it, {_ELSEWHERE}")

    def _refuse_locked(self, name: str) -> None:
        """Learn of a locked file before any is replaced, so that fronts and backs stay a matching set."""
        with self._changing(name) as path, suppress(FileNotFoundError):
            path.open("r+b").close()

    @contextmanager
    def _changing(self, name: str) -> Iterator[Path]:
        path = self.folder / name
        with writing_to(path):
            try:
                yield path
            except PermissionError:
                if not os.access(path.parent, os.W_OK):
                    raise
                message = f"cannot replace {shown(path)}: it is open in another program, or read-only"
                raise CardgenError(message, "close it in your viewer, and try again") from None


@contextmanager
def open_output_folder(output: Path, name: str, progress: Progress = no_progress) -> Iterator[OutputFolder]:
    """Lock the folder `name` of `output`, waiting for any other build that holds it."""
    folder = output / name
    state = folder / _STATE
    with ExitStack() as stack:
        with writing_to(folder):
            for path in (folder, state) if name else (state,):
                if not is_folder_or_absent(Path(os.path.realpath(output)) / path.relative_to(output)):
                    message = f"{shown(path)} is not an ordinary folder, and cardgen writes only to such"
                    raise CardgenError(message, f"remove the link or file of that name, {_ELSEWHERE}")
            # If nothing comes to be written, no trace is left.
            stack.callback(remove_empty, [path for path in (state, *state.parents) if not os.path.lexists(path)])
            stack.enter_context(_locked(state, progress))
            output_folder = OutputFolder(folder)
            output_folder.clear_stage()
        stack.callback(output_folder.clear_stage)
        yield output_folder


def save_file(output: Path, folder: str, name: str, data: bytes) -> Path:
    """Write one file into the folder `folder` of `output`, with the same care as a build's."""
    with open_output_folder(output, folder) as output_folder:
        output_folder.commit(output_folder.plan_single(name, data))
    return output_folder.folder / name


@contextmanager
def _locked(folder: Path, progress: Progress) -> Iterator[None]:
    """Lock `folder`, making it if need be, and waiting for any other process. The system frees a killed one's lock."""
    path = folder / "lock"
    if path.is_symlink():
        path.unlink()
    lock = FileLock(path)
    try:
        while not lock.is_locked:
            # A build that fails removes the folders that it made, perhaps while this one waits.
            folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0.25)
            except (Timeout, FileNotFoundError):
                progress("Waiting for another build", 0, 1)
        yield
    finally:
        with suppress(OSError):
            if lock.is_locked and list(folder.iterdir()) == [path]:
                path.unlink()
        lock.release()


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def names_cardgen(path: Path) -> bool:
    """Whether a file's own metadata says that cardgen wrote it."""
    signature = _SIGNATURES.get(path.suffix)
    return signature is not None and re.search(signature, path.read_bytes()) is not None


def _is_truncated(path: Path, whole: Path) -> bool:
    """Whether a file is just the start of another, as a power cut leaves it. To replace it then loses nothing."""
    return path.stat().st_size < whole.stat().st_size and whole.read_bytes().startswith(path.read_bytes())


def _read_manifest(data: bytes) -> dict[str, _ManifestEntry]:
    """The files that a manifest lists, by path from its folder. One that cannot be trusted lists none."""
    try:
        manifest = json.loads(data)
        if manifest["format"] != _MANIFEST_FORMAT:
            return {}
        files = manifest["files"].items()
        entries = {name: _ManifestEntry(str(file["kind"]), tuple(map(str, file["sha256"]))) for name, file in files}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    return {name: entry for name, entry in entries.items() if _NAME.fullmatch(name)}


def _manifest_bytes(entries: Mapping[str, _ManifestEntry]) -> bytes:
    files = {name: {"kind": entry.kind, "sha256": entry.digests} for name, entry in sorted(entries.items())}
    return json.dumps({"format": _MANIFEST_FORMAT, "files": files}).encode()
