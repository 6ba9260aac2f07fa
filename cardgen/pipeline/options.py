"""A build's options, from the words of the command line or the library's arguments."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from cardgen import limits
from cardgen.diagnostics import CardgenError, listed, nearest, quoted, suggest
from cardgen.export.formats import FORMATS, Options, PressPages
from cardgen.model.card_and_paper_sizes import PAPERS
from cardgen.sheets.printer import Backs, Flip, Marks
from cardgen.units import Size, parse_length, parse_offset, parse_size

_LEAST_INK = 150


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildRequest:
    """What a build was asked for: the exporters' `options`, and those that the pipeline acts on itself."""

    options: Options
    output: Path
    root: Path | None = None
    trust: bool = False
    language: str | None = None
    only: tuple[str, ...] = ()
    changed: bool = False
    printed: bool = False
    stamp: bool = False


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def make_options(to: Iterable[str] = (), /, **given: object) -> Options:
    """Read options as they are typed. None stands for the default. Raises CardgenError for a bad one."""
    values: dict[str, Any] = {name: _read(name, value) for name, value in given.items() if value is not None}
    return Options(formats=_format_names(to), **values)


def _format_names(to: Iterable[str]) -> tuple[str, ...]:
    """Each format once. `pdf,png` means both. `zip` comes after those that it holds, which by default are `pdf`."""
    words = [word for each in to for word in each.split(",")]
    names = dict.fromkeys(_read("to", word) for word in words)
    others = tuple(name for name in names if name != "zip") or Options().formats
    return others + ("zip",) * ("zip" in names)


def root_folder(root: str | os.PathLike[str] | None) -> Path | None:
    """The folder that --root names. Raises CardgenError if it is none."""
    if root is not None and not os.path.isdir(root):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        message = f"--root {quoted(os.fspath(root), 200)} is not a folder"
        raise CardgenError(message, "name a folder that holds the files which the game uses")
    return None if root is None else Path(root)


def why_unused(option: str, options: Options) -> str | None:
    """Why an option makes no difference to a build, if it makes none."""
    if option == "printed":
        return "a draft is never recorded as printed" if options.draft else None
    if not any(option in FORMATS[name].reads for name in options.formats):
        readers = [name for name, known in FORMATS.items() if option in known.reads]
        return f"it is for --to {listed(readers, 'or')}" if readers else "no chosen format uses it"
    if option in ("flip", "back_offset") and options.backs in ("fold", "none"):
        return f"with --backs {options.backs}, nothing is printed on the other side of a sheet"
    if option == "ink_limit" and options.profile is None:
        return "it limits CMYK, and without --profile the file is RGB"
    return None


def unused_notes(request: BuildRequest, given: Mapping[str, object]) -> tuple[str, ...]:
    """A note for each option that was given and makes no difference."""
    names = [name for name, value in given.items() if value is not None]
    switches = {
        "pack": request.options.pack,
        "changed": request.changed,
        "printed": request.printed,
        "bulk_names": request.options.bulk_names,
    }
    names += [name for name, on in switches.items() if on]
    reasons = {name: why_unused(name, request.options) for name in names}
    return tuple(f"{flag(name)} has no effect here: {reason}" for name, reason in reasons.items() if reason)


def _read(option: str, value: object) -> Any:
    try:
        return _READERS[option](str(value))
    except ValueError as hint:
        raise CardgenError(f"{flag(option)} cannot be {quoted(str(value))}", str(hint)) from None


def _choice(text: str, choices: Sequence[str]) -> str:
    word = text.strip().lower()
    if word not in choices:
        raise ValueError(suggest(word, choices))
    return word


def _paper(text: str) -> Size:
    try:
        size = parse_size(text, PAPERS)
    except ValueError as hint:
        match = nearest(text, PAPERS)
        raise ValueError(suggest(text, PAPERS) if match else str(hint)) from None
    if max(size) > limits.SIDE_MM:
        raise ValueError(f"the limit is {limits.SIDE_MM:,} mm a side")
    return size


def _within(length: float, most: int) -> float:
    if abs(length) > most:
        raise ValueError(f"the limit is {most:,} mm")
    return length


def _offset(text: str) -> tuple[float, float]:
    right, down = parse_offset(text)
    return _within(right, limits.BACK_OFFSET_MM), _within(down, limits.BACK_OFFSET_MM)


def _dpi(text: str) -> int:
    if not re.fullmatch(r"\d{1,9}", text.strip()) or not limits.LEAST_DPI <= int(text) <= limits.MOST_DPI:
        raise ValueError(f"write a whole number from {limits.LEAST_DPI} to {limits.MOST_DPI}, like 300")
    return int(text)


def _address(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", text.strip(), re.IGNORECASE):
        raise ValueError("write the address of a folder on the web, like https://example.com/my-game/")
    return text.strip()


def _ink_limit(text: str) -> float:
    match = re.fullmatch(r"(\d{3})\s*%?", text.strip())
    if match is None or not _LEAST_INK <= int(match[1]) <= 400:
        raise ValueError(f"write the most ink that the shop takes, as a percentage from {_LEAST_INK} to 400, like 240")
    return int(match[1])


def _file(text: str) -> Path:
    if not os.path.isfile(text):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        raise ValueError("there is no such file")
    return Path(text)


_READERS: Mapping[str, Callable[[str], object]] = {
    "to": lambda text: _choice(text, list(FORMATS)),
    "paper": _paper,
    "margin": lambda text: _within(parse_length(text), limits.SIDE_MM),
    "bleed": lambda text: _within(parse_length(text), limits.BLEED_MM),
    "backs": lambda text: _choice(text, get_args(Backs)),
    "flip": lambda text: _choice(text, get_args(Flip)),
    "back_offset": _offset,
    "marks": lambda text: _choice(text, get_args(Marks)),
    "dpi": _dpi,
    "base_url": _address,
    "press_pages": lambda text: _choice(text, get_args(PressPages)),
    "profile": _file,
    "ink_limit": _ink_limit,
}
