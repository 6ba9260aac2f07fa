"""What stands at each site of an SVG."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from cardgen.diagnostics import Fault
from cardgen.render.boxes import boxed_text
from cardgen.render.figure import Figure
from cardgen.render.gallery import Gallery, Picture
from cardgen.render.hanging import ASPECTS, hang, picture_art, placeholder, view_of
from cardgen.render.problem import Problem
from cardgen.render.svg.attributes import bad_color, checked_paint, unsupported
from cardgen.render.svg.objects import text_figure
from cardgen.render.svg.setting import Setting
from cardgen.render.svg.walk import Site, Walk
from cardgen.render.template.marks import Mark, PictureMark, TextMark
from cardgen.render.type.lines import Typesetter
from cardgen.render.type.outlines import outlined
from cardgen.units import Rect


class Figures:
    def __init__(self, typesetter: Typesetter, gallery: Gallery) -> None:
        self.typesetter = typesetter
        self.gallery = gallery
        # Art reads its pictures from where the gallery found them, so it is kept only for as long as the gallery is.
        self._art_of = lru_cache(maxsize=1024)(picture_art)

    def marked(self, mark: Mark, setting: Setting, unit: float) -> Figure:
        """What `text`, `icon` or `image` asked for. `unit` is the template's unit in mm."""
        if isinstance(mark, TextMark):
            figure = boxed_text(mark, setting, unit, self.typesetter, lambda icon: self._picture(icon, setting))
        else:
            figure = self._picture(mark, setting)
        return _as_clip(figure, setting)

    def written(self, site: Site, walk: Walk, base: Path) -> Figure:
        """A text or image element. Its links start from the folder `base`."""
        is_image = site.element.tag == "image"
        figure = self._image(site, walk, base) if is_image else text_figure(site, walk, self.typesetter)
        return _as_clip(figure, site.setting)

    def _image(self, site: Site, walk: Walk, base: Path) -> Figure:
        given, setting = walk.attributes(site.element).values, site.setting
        link = given.get("href", "")
        if not link or setting.hidden:
            return Figure()
        wholes = zip(("x", "y", "width", "height"), setting.viewport * 2, strict=True)
        box = Rect(*(setting.length(given.get(name), whole) for name, whole in wholes))
        name = "an embedded picture" if link.startswith("data:") else link
        aspect = given.get("preserveAspectRatio", "")
        return self._hung(lambda: self.gallery.linked(link, base), name, box, aspect, setting, "#000000")

    def _picture(self, mark: PictureMark, setting: Setting) -> Figure:
        if not mark.name or setting.hidden:
            return Figure()
        try:
            color = checked_paint("color", mark.fill.strip()) if mark.fill.strip() else ""
        except ValueError:
            return Figure(problems=(bad_color(mark.fill),))
        color = color or (setting.inherited.get("fill", "") if mark.icon else "")
        color = color if color.startswith(("#", "rgba")) else setting.inherited.get("color", "#000000")
        read = self.gallery.icon if mark.icon else self.gallery.picture
        return self._hung(lambda: read(mark.name), mark.name, mark.box, ASPECTS[mark.fit], setting, color)

    def _hung(
        self, read: Callable[[], Picture], name: str, box: Rect, aspect: str, setting: Setting, color: str
    ) -> Figure:
        scale = setting.matrix.scale
        try:
            picture = read()
        except Fault as fault:
            return placeholder(name, box, scale, self.typesetter, Problem.of_picture(fault, name))
        if not (box.width and box.height):
            _, _, width, height = view_of(picture)
            zoom = box.width / width or box.height / height or 1
            box = box._replace(width=width * zoom, height=height * zoom)
        if not setting.reach:
            return hang(picture, name, box, aspect, scale, color, self._art_of)
        # It may be drawn as large as the page, so it keeps pixels enough for that, and is not blamed for too few.
        figure = hang(
            picture, name, box, aspect, setting.reach / (max(box.width, box.height) or 1), color, self._art_of
        )
        return figure._replace(problems=tuple(it for it in figure.problems if it.diagnostic.code != "low-resolution"))


def _as_clip(figure: Figure, setting: Setting) -> Figure:
    """A clip path can hold no group, so each outline in one carries its own transform."""
    if setting.clip is None:
        return figure
    if figure.stamps or figure.shapes:
        return Figure(problems=(unsupported("a picture or text on a path in a clip path", "use a mask"),))
    outlines = "".join(map(outlined, figure.runs))
    return figure._replace(shapes=outlines.replace("<path", f'<path transform="matrix({setting.clip})"'))
