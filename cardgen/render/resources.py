"""The fonts, templates and pictures that all of one game's faces are drawn with."""

from dataclasses import replace
from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Fault, Span, error
from cardgen.files import GameFiles, shown
from cardgen.model.game import Game
from cardgen.model.text_style import NamedStyle
from cardgen.render.images.loader import ImageLoader
from cardgen.render.images.raster import Raster
from cardgen.render.picture_cache import PictureCache
from cardgen.render.template.runner import TemplateRunner
from cardgen.render.text.fonts import DEFAULT_FAMILY, FontSet, unknown_font
from cardgen.render.text.line_breaking import Typesetter
from cardgen.render.text.markup import NamedStyles
from cardgen.svg.attributes import bad_color, checked_paint
from cardgen.svg.parse import EmbeddedPictures


class Resources:
    """One game's fonts, templates and pictures, each loaded once.

    `rasters` holds the pixel pictures that are known to be whole, by file. Those that it opens are added.
    """

    def __init__(self, game: Game, rasters: dict[Path, Raster] | None = None) -> None:
        self.files = GameFiles(game.folder, game.root)
        self.diagnostics: list[Diagnostic] = []
        self.over_limit_templates: set[Path] = set()
        """Templates that passed a limit, and are not run for more cards."""
        embedded = EmbeddedPictures()
        fonts = self._load_fonts(game)
        styles = NamedStyles([self._checked_style(style, fonts) for style in game.styles])
        self.typesetter = Typesetter(fonts, styles, game.language)
        self.runner = TemplateRunner(self.files, embedded, game)
        loader = ImageLoader(self.files, game.icons, embedded, {} if rasters is None else rasters)
        self.images = PictureCache(loader, self.typesetter)

    def _load_fonts(self, game: Game) -> FontSet:
        fonts = FontSet()
        for path in game.fonts:
            try:
                fonts.add(self.files.read(path, None, limits.BINARY_FILE_BYTES))
            except Fault as fault:
                self.diagnostics.append(fault.diagnostic)
            except ValueError:
                hint = "use a TrueType or OpenType file (.ttf, .otf or .ttc); WOFF is not read"
                self.diagnostics.append(error("bad-font", f"{path.name} is not a font", hint, Span(shown(path))))
        return fonts

    def _checked_style(self, style: NamedStyle, fonts: FontSet) -> NamedStyle:
        """The style with its font and fill as text is set with them. Their faults are reported."""
        font, fill = style.font and fonts.family([style.font.strip()]), ""
        if font is None:
            self.diagnostics.append(unknown_font(style.font, fonts.families).diagnostic.at(style.span))
        try:
            fill = style.fill and checked_paint("fill", style.fill)
        except ValueError:
            self.diagnostics.append(bad_color(style.fill).diagnostic.at(style.span))
        return replace(style, font=DEFAULT_FAMILY if font is None else font, fill=fill)
