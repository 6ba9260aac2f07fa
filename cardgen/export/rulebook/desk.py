"""What a rulebook is read with: the game's cards, pictures and fonts. Its faults gather here."""

import re
from functools import cached_property
from pathlib import Path

from cardgen.diagnostics import Diagnostic, Fault, Span, error
from cardgen.files import GameFiles, shown
from cardgen.render import wording
from cardgen.render.gallery import Drawing, Picture
from cardgen.render.kit import Kit
from cardgen.render.type.style import Piece, Style
from cardgen.render.workshop import Workshop
from cardgen.rules.engine import Engine

_EMBEDDED = re.compile(r"data:image/[\w+.-]{1,20};base64,[A-Za-z0-9+/=]{1000,}")


class Desk:
    def __init__(self, kit: Kit, engine: Engine | None, path: Path) -> None:
        self.kit, self.engine, self.path = kit, engine, path
        self.files = GameFiles(kit.game.folder, kit.game.root)
        self.diagnostics: list[Diagnostic] = []
        self._name = shown(path)
        self._embedded: dict[str, str] = {}

    def at(self, line: int | None = None) -> Span:
        return Span(self._name, line)

    def fault(self, code: str, message: str, hint: str, line: int) -> None:
        self.diagnostics.append(error(code, message, hint, self.at(line)))

    def printable(self, text: str, line: int) -> str:
        """The text, once any character that no font has is reported."""
        typesetter = self.kit.typesetter
        covered = typesetter.shaper.font(Style()).covers(text)
        if not covered and (missing := typesetter.block([Piece(text)], 1).missing):
            self.diagnostics.append(wording.missing_glyphs(text, missing).diagnostic.at(self.at(line)))
        return text

    def without_embedded(self, text: str) -> str:
        """Word processors export pictures as links of megabytes. They are held aside, and not parsed."""

        def held(link: re.Match[str]) -> str:
            self._embedded[name := f"data:held,{len(self._embedded)}"] = link[0]
            return name

        return _EMBEDDED.sub(held, text)

    def picture(self, link: str, line: int) -> Picture | None:
        try:
            picture = self._workshop.gallery.linked(self._embedded.get(link, link), self.path.parent)
        except Fault as fault:
            self._add(fault.diagnostic, line)
            return None
        finally:
            self.files.seen |= self._workshop.files.seen
        for problem in picture.problems if isinstance(picture, Drawing) else ():
            self._add(problem.diagnostic, line)
        return picture

    @cached_property
    def _workshop(self) -> Workshop:
        return Workshop(self.kit.game)

    def _add(self, found: Diagnostic, line: int) -> None:
        self.diagnostics.append(found if found.file else found.at(self.at(line)))
