"""The fonts, templates and pictures that all of one game's faces are drawn with."""

from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Fault, Span, error
from cardgen.files import GameFiles, shown
from cardgen.model.game import Game
from cardgen.render.images.loader import ImageLoader
from cardgen.render.images.raster import Raster
from cardgen.render.layers import PictureCache
from cardgen.render.svg.parse import EmbeddedPictures
from cardgen.render.template.runner import TemplateRunner
from cardgen.render.text.fonts import FontSet
from cardgen.render.text.wrap import Typesetter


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
        self.typesetter = Typesetter(self._load_fonts(game))
        self.runner = TemplateRunner(self.files, embedded)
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
