"""The tutorial as steps to run.

A `console` block holds commands after `$ `, each followed by lines that it must print. Any other block is the file that
the paragraph before it names last, or more for that file if the paragraph says "end of". A `diff` block replaces its
`-` lines in that file with its `+` lines.
"""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

DOCUMENT = Path(__file__).parents[2] / "docs" / "tutorial.md"


class Command(NamedTuple):
    words: list[str]
    output: list[str]


class Edit(NamedTuple):
    name: str
    text: str
    append: bool

    def apply(self):
        assert Path(self.name).exists() or not self.append
        with Path(self.name).open("a" if self.append else "w", encoding="utf-8") as file:
            file.write(self.text)


class Change(NamedTuple):
    name: str
    diff: str

    def apply(self):
        old, new = ("".join(line[1:] for line in self.diff.splitlines(True) if line[0] == sign) for sign in "-+")
        text = Path(self.name).read_text("utf-8")
        assert old in text
        Path(self.name).write_text(text.replace(old, new), "utf-8")


def steps(document=DOCUMENT):
    for before, language, block in re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", document.read_text("utf-8")):
        if language == "console":
            for command, *output in (part.splitlines() for part in re.split(r"(?m)^\$ ", block)[1:]):
                yield Command(shlex.split(command), output)
        else:
            said = " ".join(before.split())
            append, name = re.search(r"(end of )?`([\w.]+)`(?: with)?:$", said).groups()
            yield Change(name, block) if language == "diff" else Edit(name, block, bool(append))
