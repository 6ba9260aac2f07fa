"""One side of a card as the layout editor shows and changes it. Each edit is drawn, and refused if it goes astray."""

import os
from collections import Counter
from contextlib import suppress
from heapq import nlargest
from itertools import count, product
from math import dist
from pathlib import Path

from cardgen import bundled
from cardgen.diagnostics import CardgenError, Fault, RenderError
from cardgen.export.printable.exporter import bleeds
from cardgen.model.game import Template
from cardgen.pipeline.atomic_write import changed_meanwhile
from cardgen.preview.edit_history import Edit
from cardgen.preview.json_views import Json
from cardgen.preview.snapshot import Snapshot, key_of
from cardgen.render.default_face.template import default_face
from cardgen.render.element_boxes import MARK, ElementBox, MarkedTemplate
from cardgen.render.face import Face
from cardgen.render.images.loader import icon_names
from cardgen.render.render_game import side_variables
from cardgen.render.resources import Resources
from cardgen.render.side import SideRenderer
from cardgen.spec.editing import template_splices as splices
from cardgen.spec.editing.editor import GameEditor
from cardgen.spec.editing.source_text import FileChange, SourceText, Splice
from cardgen.spec.editing.template_elements import find_elements
from cardgen.spec.file_names import safe_id
from cardgen.svg.parse import decode_svg
from cardgen.units import Rect

_WORST_CARDS = 4
_LONGEST_CELLS = 200
"""In a larger deck, a card is tried for its fit only if it has one of this many longest cells of some column."""
_AS_TEXT = "edit the template as text"


def layout_json(snapshot: Snapshot, query: Json) -> Json:
    """The boxes on the `side` of a `deck`'s `card` and `variant`. An edit must quote its `version`."""
    return _Layout(_SideTemplate(snapshot, query)).json()


def draw_side(snapshot: Snapshot, query: Json) -> Face | None:
    """That card's face from the template as it is saved now, which need not wait for the rest of the deck."""
    side = _SideTemplate(snapshot, query)
    variables = side.variables(*side.card)
    side.resources.runner.supply(side.path, decode_svg(side.data))
    return SideRenderer(side.resources, side.path, side.deck.outline, variables["bleed"], None).draw(variables)[0]


def fits_json(snapshot: Snapshot, query: Json) -> Json:
    """The cards whose text fits worst in an `element`, or with none in any."""
    side, fits = _SideTemplate(snapshot, query), []
    element = int(query["element"]) if "element" in query else None
    template, deck, cards = _Layout(side).template, side.deck, side.deck.in_play
    lengths = ([(len(card.fields[key]), index) for index, card in enumerate(cards)] for key in deck.table.headers)
    tried = {index for column in lengths for _, index in nlargest(_LONGEST_CELLS, column)}
    for variant, index in product(deck.variants or (None,), sorted(tried)):
        with suppress(RenderError):
            if fit := max(template.run(side.variables(cards[index], index + 1, variant)).fits(element), default=None):
                fits.append((fit, {"card": cards[index].id, "variant": variant and variant.id}))
    return {"fits": [design | fit._asdict() for fit, design in nlargest(_WORST_CARDS, fits, key=lambda pair: pair[0])]}


def edit_layout(editor: GameEditor, request: Json, snapshot: Snapshot) -> Edit:
    """Does `add`, or to an `element` one of `box`, `set`, `past` and `remove`. A template of ours needs `copy`."""
    side = _SideTemplate(snapshot, request)
    if request["version"] != key_of(side.data) or (side.copy and not request.get("copy")):
        raise changed_meanwhile(side.path)
    before = _Layout(side)
    old = next((box for box in before.boxes if box.element == request.get("element", -1)), None)
    try:
        after = _Layout(side, before.source.spliced(_splices(before, old, request)))
        reply = after.json() | {"selected": _checked_index(before, after, old, request)}
    except CardgenError as problem:
        place = before.box_json(old)["place"] if old else side.file
        raise CardgenError(f"{place}: {problem.message}", problem.hint) from None
    return Edit(str(request["label"]), side.changes(editor, after.data), reply)


class _SideTemplate:
    """The template of one side of a deck, as its file is now, and one card to draw with it. Raises CardgenError."""

    def __init__(self, snapshot: Snapshot, request: Json) -> None:
        shown, side = snapshot.decks.get(request["deck"]), "back" if request["side"] == "back" else "front"
        if not (shown and snapshot.rendered) or shown.frozen:
            raise CardgenError("the deck cannot be read as it is saved now", "fix its errors first")
        game, deck = snapshot.rendered.game, shown.drawn.deck
        self.game, self.deck, self._side, self.resources = game, deck, side, Resources(game)
        template = getattr(deck, side)
        if not isinstance(template, Template) and (template or side == "back"):
            raise CardgenError(f"the {side} has no template", f"name one as the deck's `{side}` in game.yaml")
        self.path = template.path if template else bundled.TEMPLATES / "default" / f"{deck.name}.svg"
        self.file = self.name(self.path) if template else "the default face"
        try:
            data = self.resources.files.read(self.path, None) if template else b""
        except Fault as fault:
            raise CardgenError(fault.diagnostic.message, fault.diagnostic.hint) from None
        self.data = data if template else default_face(game, deck).source.encode()
        self.copy = self._free_path(bool(template)) if self.path.is_relative_to(bundled.TEMPLATES) else None
        """Where an edit copies it to, if it is one of ours."""
        engine = snapshot.validation.engine
        self.variables = side_variables(self.resources, game, engine, deck, side, bleeds(snapshot.options))
        cards = ((card, number) for number, card in enumerate(deck.in_play, 1) if card.id == request["card"])
        if (card := next(cards, None)) is None:
            raise CardgenError("this card is not printed", "choose another")
        self.card = *card, next((row for row in deck.variants if row.id == request.get("variant")), None)

    def changes(self, editor: GameEditor, data: bytes) -> list[FileChange]:
        """Saves `data` as the template. A copy of a built-in one gets a folder, with the macros that it imports."""
        if self.copy is None:
            return [FileChange(self.path, self.data, data)] if data != self.data else []
        editor.set_value(("decks", self.deck.name, self._side), self.name(self.copy))
        macros = self.path.parent.glob("*.jinja") if self.copy.parent != self.game.folder else ()
        copies = [FileChange(self.copy.with_name(file.name), None, file.read_bytes()) for file in macros]
        return [*editor.changes(), FileChange(self.copy, None, data), *copies]

    def name(self, path: Path) -> str:
        return path.relative_to(self.game.folder).as_posix() if path.is_relative_to(self.game.folder) else path.name

    def _free_path(self, in_folder: bool) -> Path:
        stem, suffix = f"{safe_id(self.deck.name) or 'deck'}-{self._side}", "" if in_folder else ".svg"
        paths = (self.game.folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
        free = next(path for path in paths if not os.path.lexists(path))
        return free / self.path.name if in_folder else free


class _Layout:
    """A side's template, or else `data` in its place: its elements, and their boxes. Raises CardgenError."""

    def __init__(self, side: _SideTemplate, data: bytes | None = None) -> None:
        self._side, self.data = side, side.data if data is None else data
        self.source = SourceText(self.data, side.path.name)
        if self.source.text != decode_svg(self.data):
            raise CardgenError(f"{side.file} is in an encoding that the preview cannot write", "save it as UTF-8")
        self.elements = find_elements(self.source.text)
        marked = splices.marked(self.source.text, self.elements, MARK)
        self.template = MarkedTemplate(side.resources, side.path, marked, side.deck.size)
        try:
            self.face = self.template.run(side.variables(*side.card))
        except RenderError as failure:
            found = failure.problem.diagnostic
            place = f" ({Path(found.file).name}, line {found.line})" if found.file and found.line and not data else ""
            raise CardgenError(f"the card cannot be drawn: {found.message}{place}", found.hint) from None
        self.boxes = list(self.face.boxes())
        self._times = Counter(box.element for box in self.boxes)

    def json(self) -> Json:
        side = self._side
        return {
            "version": key_of(self.data),
            "file": side.file,
            "copy": side.copy and side.name(side.copy),
            "bare": side.game.span.line is None,
            "matrix": self.face.matrix,
            "boxes": [self.box_json(box) for box in self.boxes],
            "columns": dict(side.deck.table.headers),
            "fonts": side.resources.typesetter.fonts.families,
            "icons": sorted(icon_names(side.game.icons)),
        }

    def box_json(self, box: ElementBox) -> Json:
        """`locked` says why it cannot be edited, and `free` which of x, y, width and height can."""
        if box.element is None:
            file, line = (Path(box.place.file).name, box.place.line) if box.place else ("", 0)
            locked = "is part of a longer expression" if file == self._side.path.name else "is drawn by another file"
            return box._asdict() | {"locked": locked, "place": f"{file}, line {line}"}
        element = self.elements[box.element]
        return box._asdict() | {
            "locked": element.locked or ("is drawn more than once" if self._times[box.element] > 1 else ""),
            "place": f"{self._side.file}, line {element.line}",
            "kind": element.kind,
            "name": element.name,
            "written": {name: self.source.text[start:end] for name, (start, end, _) in element.arguments.items()},
            "free": list(splices.box_arguments(element)),
        }


def _splices(layout: _Layout, box: ElementBox | None, request: Json) -> list[Splice]:
    text = layout.source.text
    if "add" in request:
        return [splices.add(text, request["add"], request.get("content"), Rect(*request["box"]))]
    locked = layout.box_json(box)["locked"] if box else "is not on the card"
    if locked or box is None or box.element is None:
        raise CardgenError(f"this {locked}", _AS_TEXT)
    element = layout.elements[box.element]
    if "box" in request:
        return list(splices.move(text, element, box.box, Rect(*request["box"])))
    if "set" in request:
        return list(splices.set_arguments(element, request["set"]))
    if "past" in request:
        return splices.reorder(text, element, layout.elements[request["past"]])
    return [splices.remove(text, element)]


def _checked_index(before: _Layout, after: _Layout, old: ElementBox | None, request: Json) -> int | None:
    """The index that the element has now. Refuses an edit that did something else than was asked."""
    known = {found.message for found in before.face.errors}
    if new := next((found for found in after.face.errors if found.message not in known), None):
        raise CardgenError(f"this would be an error: {new.message}", new.hint)
    if "remove" in request:
        return None
    if old and "past" in request:
        was, now = ([box.drawn for box in layout.boxes] for layout in (before, after))
        if was == now or sorted(was) != sorted(now):
            raise CardgenError("its place in the order cannot be changed alone", _AS_TEXT)
        return after.boxes[now.index(old.drawn)].element
    index = old.element if old else len(after.elements) - 1
    box = next((box for box in after.boxes if box.element == index), None)
    if "box" in request and not (box and dist(box.box, request["box"]) < 0.01):
        raise CardgenError("its box does not follow its arguments", _AS_TEXT)
    if box and old and box.drawn == old.drawn and "class" in before.box_json(old)["written"]:
        raise CardgenError("a style sheet decides this", _AS_TEXT)
    return index
