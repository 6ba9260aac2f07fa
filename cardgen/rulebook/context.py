"""Gives the rulebook's reader the game's cards, pictures and fonts, and collects its diagnostics."""

import re
from functools import cached_property
from pathlib import Path

from cardgen.diagnostics import Diagnostic, Fault, Span, error
from cardgen.files import GameFiles, shown
from cardgen.render.images.loader import Picture, SvgImage
from cardgen.render.problems import missing_glyphs
from cardgen.render.rendered import RenderedGame
from cardgen.render.resources import Resources
from cardgen.render.text.style import Style, StyledText
from cardgen.rules.engine import Engine

_EMBEDDED = re.compile(r"data:image/[\w+.-]{1,20};base64,[A-Za-z0-9+/=]{1000,}")


class RulebookContext:
    """One rulebook's file and game, with the diagnostics and files that reading it has come to."""

    def __init__(self, rendered: RenderedGame, engine: Engine | None, path: Path) -> None:
        self.rendered, self.engine, self.path = rendered, engine, path
        self.files = GameFiles(rendered.game.folder, rendered.game.root)
        self.diagnostics: list[Diagnostic] = []
        self._name = shown(path)
        self._embedded: dict[str, str] = {}

    def at(self, line: int | None = None) -> Span:
        return Span(self._name, line)

    def add_error(self, code: str, message: str, hint: str, line: int) -> None:
        self.diagnostics.append(error(code, message, hint, self.at(line)))

    def check_glyphs(self, text: str, line: int) -> str:
        """Report any character that no font has, and return the text."""
        typesetter = self.rendered.typesetter
        covered = typesetter.shaper.font(Style()).covers(text)
        if not covered and (missing := typesetter.block([StyledText(text)], 1).missing):
            self.diagnostics.append(missing_glyphs(text, missing).diagnostic.at(self.at(line)))
        return text

    def set_aside_embedded(self, text: str) -> str:
        """The text with a short name for each embedded picture, which `picture` accepts.

        Word processors export pictures as links of megabytes, which are not worth parsing as Markdown.
        """

        def set_aside(link: re.Match[str]) -> str:
            self._embedded[name := f"data:held,{len(self._embedded)}"] = link[0]
            return name

        return _EMBEDDED.sub(set_aside, text)

    def picture(self, link: str, line: int, icon: bool = False) -> Picture | None:
        """The picture that a link names, or the `icon` of that name. None once its error is reported."""
        images = self._resources.images
        try:
            picture = images.icon(link) if icon else images.linked(self._embedded.get(link, link), self.path.parent)
        except Fault as fault:
            self._add(fault.diagnostic, line)
            return None
        finally:
            self.files.seen |= self._resources.files.seen
        for problem in picture.problems if isinstance(picture, SvgImage) else ():
            self._add(problem.diagnostic, line)
        return picture

    @cached_property
    def _resources(self) -> Resources:
        return Resources(self.rendered.game)

    def _add(self, found: Diagnostic, line: int) -> None:
        self.diagnostics.append(found if found.file else found.at(self.at(line)))
