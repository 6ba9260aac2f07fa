"""Turns a parsed SVG into the layers of a face, with its texts and pictures filled in.

An SVG picture can hold texts and pictures itself, so the three classes here call each other in a circle: a LayerBuilder
asks its _SlotFiller for the content of each slot, the filler asks the PictureCache for pictures, and the cache flattens
an SVG picture with a LayerBuilder of its own. `_MOST_NESTED` bounds that recursion.
"""

import hashlib
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, NoReturn

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error, warning
from cardgen.files import read_once, shown
from cardgen.render.face import Art, ArtCount, ArtLayer, GroupLayer, Layer, SlotContent, TextLayer, content_image
from cardgen.render.images.fit import ASPECTS, fit_image, picture_art, placeholder, view_of
from cardgen.render.images.loader import ImageLoader, Picture, SvgFile, SvgImage
from cardgen.render.images.raster import Raster
from cardgen.render.matrix import IDENTITY, Matrix
from cardgen.render.problems import Problem, RenderError
from cardgen.render.svg.allowlist import SLOT
from cardgen.render.svg.attributes import REFERENCE, bad_color, checked_paint, unsupported
from cardgen.render.svg.corrections import reviewed
from cardgen.render.svg.inherited import InheritedStyle
from cardgen.render.svg.parse import Tree, parse_svg, refuse_size
from cardgen.render.svg.percentages import in_view, with_defaults_in_view
from cardgen.render.svg.split import SLOT_MARKER, GroupStep, Slot, Step, SvgSplitter
from cardgen.render.svg.text import text_content
from cardgen.render.svg.values import css_color
from cardgen.render.svg.viewport import Viewport, picture_viewport
from cardgen.render.template.functions import DrawCall, ImageCall, TextCall
from cardgen.render.text.checks import borrowed_letter
from cardgen.render.text.line_breaking import InlineIcon, Run, Typesetter
from cardgen.render.text.outlines import outlined
from cardgen.render.text.style import Paint
from cardgen.render.text_box import TextBox
from cardgen.units import Rect, Size

_MOST_NESTED = 8
_MOST_CACHED_SLOTS = 2_000


class FilledSlot(NamedTuple):
    """A slot and its content. `call` is the number of the template's call that asked for it, if one did."""

    content: SlotContent
    slot: Slot
    call: int | None


class LayerBuilder:
    """Makes layers from one parsed SVG, for any calls in its slots. Raises RenderError past a limit."""

    def __init__(
        self,
        tree: Tree,
        viewport: Viewport,
        matrix: Matrix,
        box: Rect,
        split: bool,
        pictures: "PictureCache",
        source: Path,
        whole_groups: bool = False,
    ) -> None:
        """`matrix` goes from the SVG's units to mm, and only `box` will show. With no `split`, all art is one layer."""
        style = InheritedStyle(Size(*viewport.view[2:]), viewport.per_mm, matrix)
        self.splitter = SvgSplitter(tree, style, split, whole_groups)
        self.viewport, self._is_picture = viewport, box is viewport.view
        self._matrix, self._box, self._origin = matrix, box, Span(source.name)
        self._filler = _SlotFiller(self.splitter, pictures, source.parent, matrix.scale)
        self._constant: dict[str, ArtLayer] = {}
        self._budget = _FaceBudget()

    def build(self, calls: Sequence[DrawCall]) -> tuple[list[Layer], list[FilledSlot]]:
        """The layers, bottom first, and the slots that went into them."""
        filled: list[FilledSlot] = []
        self._budget = _FaceBudget()
        return self._layers(self.splitter.steps, calls, filled), filled

    def _layers(self, steps: Sequence[Step], calls: Sequence[DrawCall], filled: list[FilledSlot]) -> list[Layer]:
        layers: list[Layer] = []
        for step in steps:
            if isinstance(step, GroupStep):
                effect, *_ = self._layers([self._effect_fragment(step)], calls, filled)
                assert isinstance(effect, ArtLayer)
                layers.append(GroupLayer(effect.art, tuple(self._layers(step.steps, calls, filled))))
            elif isinstance(step, int):
                filled.append(self._filler.fill(step, calls, self._budget))
                self._add_slot_layers(filled[-1], layers)
            elif step in self._constant:
                layers.append(self._constant[step])
            else:
                inside: list[FilledSlot] = []
                layers.append(layer := self._art_layer(step, calls, inside))
                self._budget.add(SlotContent(arts=(layer,)))
                if not inside:
                    self._constant[step] = layer
                texts = (it for it in inside if it.slot.shown and it.content.runs)
                layers += [TextLayer(it.content.runs, it.slot.inherited.matrix, False) for it in texts]
                filled += inside
        return layers

    def _effect_fragment(self, group: GroupStep) -> str:
        """The group's effect in its own units, around its content, which is in the face's."""
        content = f'<g transform="matrix({group.matrix.inverse().exact})">{content_image(self._box)}</g>'
        return f'<g transform="matrix({(self._matrix.inverse() @ group.matrix).exact})"{group.effect}>{content}</g>'

    def _add_slot_layers(self, filled: FilledSlot, layers: list[Layer]) -> None:
        content, matrix = filled.content, filled.slot.inherited.matrix
        for art, place in content.arts:
            layers.append(ArtLayer(art, _product(matrix, place)))
        for plain, group in groupby(content.runs, lambda run: _is_plain(run) and not content.shapes):
            runs = tuple(group)
            if not plain:
                shapes = content.shapes or "".join(map(outlined, runs))
                body = self._complete(f'<g transform="matrix({matrix})">{shapes}</g>', (), [])
                layers.append(self._face_layer(body, IDENTITY))
            layers.append(TextLayer(runs, matrix, plain))

    def _art_layer(self, fragment: str, calls: Sequence[DrawCall], inside: list[FilledSlot]) -> ArtLayer:
        body = self._complete(fragment, calls, inside)
        body = in_view(body, self.viewport.view) if "%" in body else body
        widths: dict[Raster, float] = {}
        for raster, width_mm in (it for filled in inside for art, _ in filled.content.arts for it in art.rasters):
            widths[raster] = max(width_mm, widths.get(raster, 0))
        if self._is_picture:  # It is reviewed where it is drawn, at its printed size.
            return ArtLayer(Art(body, self._box, tuple(widths.items()), self._origin), IDENTITY)
        return self._face_layer(body, self._matrix, tuple(widths.items()))

    def _face_layer(self, body: str, matrix: Matrix, rasters: tuple[tuple[Raster, float], ...] = ()) -> ArtLayer:
        """A layer of a face, from art whose units `matrix` turns into mm."""
        body = with_defaults_in_view(body, self.viewport.view, matrix)
        body = body if matrix == IDENTITY else f'<g transform="matrix({matrix})">{body}</g>'
        art, problems = reviewed(Art(body, self._box, rasters, self._origin))
        self.splitter.problems += [it for it in problems if it not in self.splitter.problems]
        return ArtLayer(art, IDENTITY)

    def _complete(self, fragment: str, calls: Sequence[DrawCall], inside: list[FilledSlot]) -> str:
        """A fragment of SVG with its slots filled and its definitions added. The slots are appended to `inside`."""
        size = 0

        def slot_markup(index: int) -> str:
            nonlocal size
            inside.append(self._filler.fill(index, calls, self._budget))
            content = inside[-1].content
            pictures = "".join(f'<g transform="matrix({place})">{art.body}</g>' for art, place in content.arts)
            markup = pictures + (content.shapes or "".join(map(outlined, content.runs)))
            size += len(markup)
            if size > limits.TEMPLATE_OUTPUT_CHARACTERS:
                refuse_size(None)
            return markup

        pieces, wanted = [fragment], set()
        for at, piece in enumerate(pieces):
            pieces[at] = SLOT_MARKER.sub(lambda marker: slot_markup(int(marker[1])), piece)
            for token in REFERENCE.findall(pieces[at]):
                if token not in wanted:
                    wanted.add(token)
                    pieces.append(self.splitter.definition(token)[0])
        return f"<defs>{''.join(pieces[1:])}</defs>{pieces[0]}" if wanted else pieces[0]


class _SlotFiller:
    """Makes the content of one SVG's slots. Its links start from the folder `base`, and its unit is `unit` mm."""

    def __init__(self, splitter: SvgSplitter, pictures: "PictureCache", base: Path, unit: float) -> None:
        self._splitter, self._pictures, self._base, self._unit = splitter, pictures, base, unit
        self._typesetter = pictures.typesetter
        self._known: dict[tuple[int, DrawCall | None], SlotContent] = {}
        self._boxes: dict[object, TextBox] = {}

    def fill(self, index: int, calls: Sequence[DrawCall], budget: "_FaceBudget") -> FilledSlot:
        slot = self._splitter.slots[index]
        written = slot.element.get("n", "") if slot.element.tag == SLOT else ""
        number = int(written) if written.isdecimal() and len(written) < 9 and int(written) < len(calls) else None
        call = None if number is None else calls[number]
        if (content := self._known.get((index, call))) is None:
            if len(self._known) > _MOST_CACHED_SLOTS:
                self._known.clear()
                self._boxes.clear()
            if isinstance(call, TextCall):
                content = self._with_icons(*self._box_for(index, call).set(call), slot)
            elif call:
                content = self._image_call(call, slot.inherited)
            elif slot.element.tag == "image":
                content = self._image_element(slot)
            else:
                content = self._with_icons(*text_content(slot, self._splitter, self._typesetter), slot)
            if borrowed := borrowed_letter(content.text, content.runs):
                content = content._replace(problems=content.problems + borrowed)
            content = self._known[index, call] = _as_clip(content, slot.inherited)
        budget.add(content)
        return FilledSlot(content, slot, number)

    def _box_for(self, index: int, call: TextCall) -> TextBox:
        if (key := (index, call.look)) not in self._boxes:
            self._boxes[key] = TextBox(call, self._splitter.slots[index].inherited, self._unit, self._typesetter)
        return self._boxes[key]

    def _with_icons(self, content: SlotContent, inline: Sequence[InlineIcon], slot: Slot) -> SlotContent:
        """A text with the icons in its lines, each painted as the letters around it."""
        icons = []
        for name, box, paint in inline:
            fill = css_color(paint.color) if paint.color else paint.fill if paint.fill[:1] in ("#", "r") else "#000000"
            stroke = paint.stroke_width * slot.inherited.matrix.scale
            letters = None if paint.color else paint._replace(stroke_width=stroke)
            icons.append(self._image_call(ImageCall(name, box, "contain", True, fill), slot.inherited, letters))
        if not icons:
            return content
        problems = tuple(problem._replace(text=content.text) for icon in icons for problem in icon.problems)
        arts = tuple(art for icon in icons for art in icon.arts)
        return content._replace(arts=arts, problems=content.problems + problems)

    def _image_call(self, call: ImageCall, inherited: InheritedStyle, letters: Paint | None = None) -> SlotContent:
        if not call.name or inherited.hidden:
            return SlotContent()
        try:
            color = checked_paint("color", call.fill.strip()) if call.fill.strip() else ""
        except ValueError:
            return SlotContent(problems=(bad_color(call.fill),))
        color = color or (inherited.properties.get("fill", "") if call.icon else "")
        color = color if color.startswith(("#", "rgba")) else inherited.properties.get("color", "#000000")
        try:
            picture = self._pictures.icon(call.name) if call.icon else self._pictures.picture(call.name)
        except Fault as fault:
            return self._placeholder(fault, call.name, call.box, inherited)
        return self._fit(picture, call.name, call.box, ASPECTS[call.fit], inherited, color, letters)

    def _image_element(self, slot: Slot) -> SlotContent:
        given, inherited = self._splitter.attributes(slot.element).values, slot.inherited
        link = given.get("href", "")
        if not link or inherited.hidden:
            return SlotContent()
        wholes = zip(("x", "y", "width", "height"), inherited.viewport * 2, strict=True)
        box = Rect(*(inherited.length(given.get(name), whole) for name, whole in wholes))
        name = "an embedded picture" if link.startswith("data:") else link
        try:
            picture = self._pictures.linked(link, self._base)
        except Fault as fault:
            return self._placeholder(fault, name, box, inherited)
        return self._fit(picture, name, box, given.get("preserveAspectRatio", ""), inherited, "#000000")

    def _placeholder(self, fault: Fault, name: str, box: Rect, inherited: InheritedStyle) -> SlotContent:
        return placeholder(name, box, inherited.matrix.scale, self._typesetter, Problem.of_picture(fault, name))

    def _fit(
        self,
        picture: Picture,
        name: str,
        box: Rect,
        aspect: str,
        inherited: InheritedStyle,
        color: str,
        letters: Paint | None = None,
    ) -> SlotContent:
        art_of = partial(self._pictures.art, letters=letters)
        if not (box.width and box.height):
            _, _, width, height = view_of(picture)
            zoom = box.width / width or box.height / height or 1
            box = box._replace(width=width * zoom, height=height * zoom)
        if not inherited.page_length:
            return fit_image(picture, name, box, aspect, inherited.matrix.scale, color, art_of)
        # It may be drawn as large as the page, so it keeps pixels enough for that, and too few are not reported.
        scale = inherited.page_length / (max(box.width, box.height) or 1)
        content = fit_image(picture, name, box, aspect, scale, color, art_of)
        return content._replace(problems=_without_low_resolution(content.problems))


class PictureCache:
    """A game's pictures and icons, ready to draw: each is looked up once, and an SVG is flattened to plain art.

    `picture`, `linked` and `icon` take what ImageLoader's do, and raise Fault.
    """

    def __init__(self, loader: ImageLoader, typesetter: Typesetter) -> None:
        self._loader, self.typesetter = loader, typesetter
        self._known: dict[object, Picture | Fault] = {}
        self._depth = 0
        # Art reads its pictures from where they were found, so it must not outlive this cache.
        self.art = lru_cache(maxsize=1024)(picture_art)

    def picture(self, name: str) -> Picture:
        return read_once(self._known, ("file", name), lambda: self._drawable(self._loader.picture(name)))

    def linked(self, link: str, base: Path) -> Picture:
        return read_once(self._known, ("link", link, base), lambda: self._drawable(self._loader.linked(link, base)))

    def icon(self, name: str) -> Picture:
        return read_once(self._known, ("icon", name), lambda: self._drawable(self._loader.icon(name)))

    def _drawable(self, file: Raster | SvgFile) -> Picture:
        return file if isinstance(file, Raster) else read_once(self._known, file, lambda: self._flatten(file))

    def _flatten(self, file: SvgFile) -> SvgImage:
        if self._depth >= _MOST_NESTED:
            message = f"pictures link to themselves, or nest deeper than the limit of {_MOST_NESTED}"
            raise Fault(error("over-limit", message, "remove the link that closes the loop", None))
        self._depth += 1
        try:
            tree = parse_svg(file.text)
            viewport = picture_viewport(tree)
            builder = LayerBuilder(tree, viewport, IDENTITY, viewport.view, False, self, file.base / "picture")
            layers, filled = builder.build(())
        except RenderError as failure:
            raise Fault(_in_file(failure.problem, file).diagnostic) from None
        finally:
            self._depth -= 1
        problems = list(map(_as_a_browser_does, builder.splitter.problems))
        for content, slot, _ in filled:
            # How coarse a picture within it prints is judged where the whole is drawn.
            problems += [it._replace(line=tree.lines[slot.element]) for it in _without_low_resolution(content.problems)]
        arts = [layer.art for layer in layers if isinstance(layer, ArtLayer)]
        body, rasters = "".join(art.body for art in arts), tuple(raster for art in arts for raster in art.rasters)
        located = tuple(_in_file(problem, file) for problem in dict.fromkeys(problems))
        return SvgImage(hashlib.sha256(body.encode()).hexdigest()[:12], body, viewport.view, rasters, located)


class _FaceBudget:
    """Counts the text and art of one face, and raises RenderError past their limits."""

    def __init__(self) -> None:
        self._letters = 0
        self._art = ArtCount()

    def add(self, content: SlotContent) -> None:
        self._letters += len(content.text)
        if self._letters > limits.FACE_TEXT_CHARACTERS:
            _refuse(f"{limits.FACE_TEXT_CHARACTERS:,} characters of text")
        if content.arts:
            self._art.add(content.arts)
        if self._art.characters > limits.TEMPLATE_OUTPUT_CHARACTERS:
            _refuse(f"{limits.TEMPLATE_OUTPUT_CHARACTERS:,} characters of SVG")


def _refuse(limit: str) -> NoReturn:
    raise RenderError(error("over-limit", f"one face has more than the limit of {limit}", "draw less on it", None))


_product = lru_cache(maxsize=1024)(Matrix.__matmul__)
"""An icon lies at the same place on card after card."""


def _is_plain(run: Run) -> bool:
    """Whether a PDF can draw it as text."""
    return run.paint.color is not None and not run.font.in_color


def _as_clip(content: SlotContent, inherited: InheritedStyle) -> SlotContent:
    """Within a clip path, the content as outlines. A clip path can hold no group, so each has its own transform."""
    if inherited.clip is None:
        return content
    if content.arts or content.shapes:
        return SlotContent(problems=(unsupported("a picture or text on a path in a clip path", "use a mask"),))
    outlines = "".join(map(outlined, content.runs))
    return content._replace(shapes=outlines.replace("<path", f'<path transform="matrix({inherited.clip})"'))


def _without_low_resolution(problems: Sequence[Problem]) -> tuple[Problem, ...]:
    return tuple(it for it in problems if it.diagnostic.code != "low-resolution")


def _as_a_browser_does(problem: Problem) -> Problem:
    """A picture's bad value was left out. Nobody computed it, and its artist saw the picture without it."""
    if problem.diagnostic.code not in ("bad-svg", "bad-color"):
        return problem
    message = f"{problem.diagnostic.message}, so the picture is drawn without it"
    return problem._replace(diagnostic=warning("ignored-value", message, "correct the value, or remove it", None))


def _in_file(problem: Problem, file: SvgFile) -> Problem:
    """The problem at its line in the picture's file, unless it names another file already."""
    if problem.diagnostic.file or not file.path:
        return Problem(problem.diagnostic)
    return Problem(problem.diagnostic.at(Span(shown(file.path), problem.line)))
