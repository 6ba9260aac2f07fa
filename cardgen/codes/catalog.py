"""What each diagnostic code means. Codes are public, and each has one severity."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Code:
    name: str
    severity: str
    summary: str
    explanation: str
    mend: str


@cache
def catalog() -> Mapping[str, Code]:
    codes = {}
    for file in Path(__file__).parent.glob("*.toml"):
        for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items():
            codes[name] = Code(name, **{key: " ".join(text.split()) for key, text in entry.items()})
    return dict(sorted(codes.items()))
