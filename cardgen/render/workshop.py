"""The tools that all of one game's faces are drawn with."""

from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Fault, Span, error
from cardgen.files import GameFiles, shown
from cardgen.model.game import Game
from cardgen.render.face import Stamp
from cardgen.render.figures import Figures
from cardgen.render.gallery import Drawing, Gallery
from cardgen.render.layering import Layering
from cardgen.render.matrix import IDENTITY
from cardgen.render.raster import Raster
from cardgen.render.svg.embedded import Embedded
from cardgen.render.svg.parsing import parse_svg
from cardgen.render.svg.viewport import picture_viewport
from cardgen.render.template.runner import Runner
from cardgen.render.type.fontbook import FontBook
from cardgen.render.type.lines import Typesetter
from cardgen.render.type.shaping import Shaper


class Workshop:
    """`rasters` are pictures that are known to be whole, by file. It adds those that it opens."""

    def __init__(self, game: Game, rasters: dict[Path, Raster] | None = None) -> None:
        self.files = GameFiles(game.folder, game.root)
        self.diagnostics: list[Diagnostic] = []
        self.runaways: set[Path] = set()
        """Templates that passed a limit, and are not run for more cards."""
        embedded = Embedded()
        self.typesetter = Typesetter(Shaper(self._fonts(game)))
        self.runner = Runner(self.files, embedded)
        self.gallery = Gallery(self.files, game.icons, embedded, self._flatten, {} if rasters is None else rasters)
        self.figures = Figures(self.typesetter, self.gallery)

    def _fonts(self, game: Game) -> FontBook:
        fonts = FontBook()
        for path in game.fonts:
            try:
                fonts.add(self.files.read(path, None, limits.BINARY_FILE_BYTES))
            except Fault as fault:
                self.diagnostics.append(fault.diagnostic)
            except ValueError:
                hint = "use a TrueType or OpenType file (.ttf, .otf or .ttc); WOFF is not read"
                self.diagnostics.append(error("bad-font", f"{path.name} is not a font", hint, Span(shown(path))))
        return fonts

    def _flatten(self, svg: str, base: Path) -> Drawing:
        tree = parse_svg(svg)
        viewport = picture_viewport(tree)
        layering = Layering(tree, viewport, IDENTITY, viewport.view, False, self.figures, base / "picture")
        layers, placed = layering.layers(())
        arts = [layer.art for layer in layers if isinstance(layer, Stamp)]
        problems = list(layering.walk.problems)
        for figure, site, _ in placed:
            # How coarse a picture within it prints is judged where the whole is hung.
            own = (it for it in figure.problems if it.diagnostic.code != "low-resolution")
            problems += [it._replace(line=tree.lines[site.element]) for it in own]
        rasters = tuple(raster for art in arts for raster in art.rasters)
        return Drawing("", "".join(art.body for art in arts), viewport.view, rasters, tuple(dict.fromkeys(problems)))
