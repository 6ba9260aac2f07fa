"""The layout editor's boxes and edits, on whole games."""

import shutil

import pytest

from cardgen import bundled
from cardgen.diagnostics import CardgenError
from cardgen.pipeline.options import make_options
from cardgen.preview.edit_history import EditHistory
from cardgen.preview.layout_edits import draw_side, edit_layout, fits_json, layout_json
from cardgen.preview.reload import snapshots
from cardgen.render.fingerprint import fingerprint
from cardgen.spec.find_game import locate
from tests.support.games import write_game

GAME = "name: Orchard\ndecks:\n  main: {cards: cards.csv, front: card.svg}  # Ours.\n"
CARDS = f"name,rules,left\nFig,Short,5\nApple,{'Some words ' * 9},5\nPear,{'Many words ' * 60},5\nPlum,,5\n"
TITLE = "{{ text(card.name, x=width - 50, y=5, width=40, height=8) }}"


class Layout:
    """The front of the first card of a game's first deck."""

    def __init__(self, folder):
        self.folder, self.source = folder, locate(folder)
        self.history = EditHistory(self.source.path, None, False)
        self.reload()

    def reload(self):
        self.snapshot = next(snapshots(self.source, None, make_options(())))
        name, deck = next(iter(self.snapshot.decks.items()))
        design = deck.drawn.designs[0]
        self.query = {"deck": name, "card": design.card.id, "side": "front"}
        self.query["variant"] = design.variant and design.variant.id
        self.shown = layout_json(self.snapshot, self.query)

    def edit(self, **change):
        request = self.query | {"version": self.shown["version"], "label": "it"} | change
        self.shown = self.history.save(lambda editor: edit_layout(editor, request, self.snapshot)).reply

    def move(self, index, across, down=0, **more):
        box = self.shown["boxes"][index]
        x, y, width, height = box["box"]
        self.edit(element=box["element"], box=[x + across, y + down, width, height], **more)

    def files(self):
        return {str(file.relative_to(self.folder)): file.read_bytes() for file in self.folder.rglob("*.*")}

    def errors(self):
        return [found for found in self.snapshot.report.diagnostics if found.severity == "error"]


def orchard(folder, body, encoding="utf-8", page="", **more):
    card = f"<svg{page}>\r\n{body}\r\n</svg>".encode(encoding)
    return Layout(write_game(folder, {"game.yaml": GAME, "cards.csv": CARDS, "card.svg": card, **more}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_move_changes_one_number_and_undo_restores_it(tmp_path, encoding):
    layout = orchard(tmp_path, f"{{# Crème #}}{TITLE}", encoding)
    before = layout.files()
    layout.move(0, 2.5)
    wanted = before["card.svg"].decode(encoding).replace("- 50", "- 47.5").encode(encoding)
    assert layout.files() == before | {"card.svg": wanted}
    assert layout.shown["boxes"][0]["box"] == (16, 5, 40, 8)
    layout.history.undo()
    assert layout.files() == before


def test_the_edited_card_is_drawn_ahead_of_its_deck_and_just_as_there(tmp_path):
    layout = orchard(tmp_path, TITLE + "{{ text(number ~ total ~ bleed, 5, 20, 40, 9) }}")
    layout.move(0, 3)
    ahead = fingerprint(draw_side(layout.snapshot, layout.query))
    assert ahead != fingerprint(layout.snapshot.rendered.faces()[0])
    layout.reload()
    assert ahead == fingerprint(layout.snapshot.rendered.faces()[0])


def test_a_box_is_given_in_its_own_units(tmp_path):
    body = '<g transform="translate(100 0) rotate(90)">{{ icon("star", 10, 20, 30) }}</g>'
    (box,) = orchard(tmp_path, body, page=' viewBox="0 0 635 889"').shown["boxes"]
    assert box["box"] == pytest.approx((10, 20, 30, 30))
    assert box["matrix"] == pytest.approx((0, 0.1, -0.1, 0, 10, 0))


MOVE = {"element": 0, "box": [7, 5, 9, 9]}
SQUARE = '<rect x="5" y="5" width="9" height="9"/>'


@pytest.mark.parametrize(
    ("body", "change", "message"),
    [
        (
            f"{{% for n in [1] %}}\n{SQUARE}{{% endfor %}}",
            MOVE,
            "card.svg, line 3: this is drawn by the loop on line 2",
        ),
        (f'<g id="a">{TITLE}</g><use href="#a" y="9"/>', MOVE, "line 2: this is drawn more than once"),
        ("{{ text(card.name, card.left, 5, 9, 9) }}", MOVE, "line 2: the card cannot be drawn"),
        (
            '{% macro m(x) %}<rect x="{{ 2 * x }}" y="5" width="9" height="9"/>{% endmacro %}{{ m(1) }}',
            MOVE | {"element": 1},
            "does not follow its arguments",
        ),
        (
            f"{{% set a = 1 %}}{SQUARE}{{% set a = 9 %}}{{{{ icon('star', a, 1, 1) }}}}",
            {"element": 1, "past": 0},
            "order",
        ),
        (SQUARE, {"element": 0, "set": {"fill": "rde"}}, "would be an error"),
        (
            '<style>.a {fill: red}</style><rect class="a" width="9" height="9"/>',
            {"element": 0, "set": {"fill": "blue"}},
            "a style sheet decides",
        ),
        ("{# é #}" + TITLE, {"element": 0, "set": {"value": "Ω"}}, 'cp1252, which has no "Ω"'),
    ],
)
def test_an_edit_that_would_go_astray_is_refused(tmp_path, body, change, message):
    layout = orchard(tmp_path, body, "cp1252")
    before = layout.files()
    with pytest.raises(CardgenError, match=message):
        layout.edit(**change)
    assert layout.files() == before


def test_a_template_that_cannot_be_run_names_its_line(tmp_path):
    layout = orchard(tmp_path, TITLE)
    (tmp_path / "card.svg").write_text("<svg>\n{{ text( }}</svg>")
    with pytest.raises(CardgenError, match=r"cannot be drawn.*card\.svg, line 2"):
        layout_json(layout.snapshot, layout.query)


def test_a_call_in_another_file_names_its_line(tmp_path):
    (box,) = orchard(tmp_path, '{% include "part.jinja" %}', **{"part.jinja": f"<g>\n{TITLE}</g>"}).shown["boxes"]
    assert (box["locked"], box["place"]) == ("is drawn by another file", "part.jinja, line 2")


def test_a_template_that_was_saved_elsewhere_is_not_overwritten(tmp_path):
    layout = orchard(tmp_path, TITLE)
    (tmp_path / "card.svg").write_text(theirs := f"<svg>{SQUARE}{TITLE}</svg>")
    with pytest.raises(CardgenError, match="has changed since it was read"):
        layout.move(0, 1)
    assert (tmp_path / "card.svg").read_text() == theirs


def test_the_selection_follows_an_element_that_is_added_and_reordered(tmp_path):
    layout = orchard(tmp_path, f"{SQUARE}\r\n{TITLE}")
    layout.edit(add="text", content={"column": "rules"}, box=[5, 30, 50, 20])
    assert layout.shown["selected"] == 2
    layout.edit(element=2, past=0)
    assert layout.shown["selected"] == 0
    assert [box["values"].get("text") for box in layout.shown["boxes"]] == ["Short", None, "Fig"]


def test_the_cards_that_fit_worst_come_first(tmp_path):
    layout = orchard(tmp_path, TITLE + "{{ text(card.rules, 5, 20, 40, 11, size=10) }}")
    pear, apple, fig = fits_json(layout.snapshot, layout.query | {"element": "1"})["fits"]
    assert (pear["card"], pear["overflows"]) == ("pear", True)
    assert (apple["card"], apple["overflows"], 6 < apple["points"] < 10) == ("apple", False, True)
    assert (fig["card"], fig["shrunk_by"], fig["points"]) == ("fig", 0, 10)
    assert fig["share"] < 0.2 < 0.75 < apple["share"]
    assert fits_json(layout.snapshot, layout.query | {"element": "0"})["fits"][0]["card"] == "apple"


def test_the_default_face_is_copied_by_its_first_edit_and_over_no_file(tmp_path):
    table = "name,cost,rare,rules\nFig,0,no,Gain {star}\nApple,1,yes,no\n"
    files = {"game.yaml": GAME.replace(", front: card.svg", ""), "cards.csv": table, "main-front.svg": "mine"}
    layout = Layout(write_game(tmp_path, files))
    before, boxes = layout.files(), [box["box"] for box in layout.shown["boxes"]]
    assert not any(box["locked"] for box in layout.shown["boxes"])
    with pytest.raises(CardgenError):
        layout.move(-1, 1)
    layout.move(-1, 0, 1, copy=True)
    layout.reload()
    assert (tmp_path / "game.yaml").read_text() == GAME.replace("card.svg", "main-front-2.svg")
    assert (layout.shown["copy"], layout.errors()) == (None, [])
    assert [box["box"] for box in layout.shown["boxes"]][:-1] == boxes[:-1]
    layout.history.undo()
    assert layout.files() == before


def test_a_built_in_template_is_copied_with_its_macros(tmp_path):
    layout = Layout(shutil.copytree(bundled.DECKS / "rayracers", tmp_path / "game"))
    copy = layout.shown["copy"]
    layout.edit(add="icon", content="star", box=[5, 5, 5, 5], copy=True)
    layout.reload()
    assert (layout.shown["file"], layout.shown["boxes"][-1]["kind"], layout.errors()) == (copy, "icon", [])


def test_every_box_of_the_starter_moves_and_comes_back_to_the_same_bytes(tmp_path):
    layout = Layout(shutil.copytree(bundled.STARTER, tmp_path / "game"))
    before, indexes = layout.files(), range(len(layout.shown["boxes"]))
    assert len(indexes) > 5
    for step in (1.3, -1.3):
        for index in indexes:
            layout.move(index, step)
        assert (layout.files() == before) == (step < 0)
