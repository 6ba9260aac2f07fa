"""What each diagnostic code means. Codes are public, and each has one severity."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Code(NamedTuple):
    """A diagnostic code, with the words that `cardgen explain` prints for it."""

    name: str
    severity: str
    summary: str
    explanation: str
    fix: str
    fails_strict: bool
    """False for a warning that passes_strict.txt lists."""
    was_warning: bool = False
    """True for an error that a release had as a warning, and that stored games may therefore list under `ignore`."""


@cache
def catalog() -> Mapping[str, Code]:
    """Every code by name, in alphabetical order."""
    folder, codes = Path(__file__).parent, {}
    passing = (folder / "passes_strict.txt").read_text(encoding="utf-8").splitlines()
    for file in folder.glob("*.toml"):
        for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items():
            texts = {key: " ".join(entry[key].split()) for key in ("summary", "explanation", "fix")}
            codes[name] = Code(name, fails_strict=name not in passing, **(entry | texts))
    return dict(sorted(codes.items()))
