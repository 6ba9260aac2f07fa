"""The default face, judged by the text and the boxes of the cards that it draws."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor

from cardgen.pdf.rasterize import picture
from cardgen.pipeline.validate import validate_game
from cardgen.render.default_face.roles import find_roles
from cardgen.render.face import TextLayer
from cardgen.render.fingerprint import fingerprint
from tests.support.cli import run
from tests.support.games import codes, read, write_game
from tests.support.geometry import seeded

LONG = "When this enters play, each opponent discards a card at random. "
CREATURES = [
    ["ID", "Name", "Qty", "Mana Cost", "Type", "Rules Text", "Flavor Text", "Power", "Toughness", "Color"],
    [
        "001/120",
        "Ember Drake",
        "2",
        "2RR",
        "Creature",
        "Flying.",
        "Its shadow arrives before it does.",
        "3",
        "4",
        "Red",
    ],
    ["002/120", "Salt & Iron <3", "1", "W", "Instant", "Stop *all* harm {T} \\o/ R&D; **.", "", "", "", "White"],
    ["003/120", "Morwen", "1", "4UB", "Creature", LONG * 3, "“Ink runs. I remember.”", "*", "5", "Blue"],
]
SIZES = ["poker", "tarot", "mini", "square", "40 x 40 mm", "88 x 63 mm", "25 x 60 mm", "12 x 12 mm", "200 x 280 mm"]


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def png(color="teal"):
    data = io.BytesIO()
    Image.new("RGB", (600, 400), color).save(data, "PNG")
    return data.getvalue()


def deck(folder, rows, keys="size: poker", **files):
    game = f"decks: {{main: {{cards: cards.csv, {keys}}}}}"
    return write_game(folder, {"game.yaml": game, "cards.csv": table(rows), **files})


def fronts(validation):
    return [design.front for design in validation.rendered.decks[0].designs]


def runs(face):
    return [run for layer in face.layers if isinstance(layer, TextLayer) for run in layer.runs]


def printed(face):
    return squeezed("".join(run.text for run in runs(face)))


def squeezed(text):
    return "".join(text.split())


def roles_of(folder, rows, keys="size: poker", **files):
    game = read(deck(folder, rows, keys, **files)).game
    return find_roles(game, game.decks[0])


def named_as_cut(validation, card):
    """The headers of the card's cells that its own warnings name."""
    messages = "\n".join(found.message for found in validation.diagnostics if found.card == card.id)
    lists = re.findall(r'", column (".*?"): |is left out, with all of (.*)', messages)
    return set(re.findall(r'"(.*?)"', " ".join(map("".join, lists))))


def headers(columns):
    return [column.header for column in columns]


def test_a_trading_card_table_gets_the_usual_roles(tmp_path):
    roles = roles_of(tmp_path, CREATURES)
    assert (roles.title.header, roles.badge.header, roles.flavor.header) == ("Name", "Mana Cost", "Flavor Text")
    assert headers(roles.kinds) == ["Type", "Color"]
    assert headers(roles.stats) == ["Power", "Toughness"]
    assert headers(roles.prose) == ["Rules Text"]
    assert headers(roles.credits) == ["ID"]


def test_headers_in_an_unknown_language_are_judged_by_their_cells(tmp_path):
    rows = [["Nimi", "Hinta", "Kuvaus"], ["Karhu", "4", LONG], ["Susi", "2", "Ulvoo."]]
    roles = roles_of(tmp_path, rows)
    assert (roles.title.header, roles.badge.header, headers(roles.prose)) == ("Nimi", "Hinta", ["Kuvaus"])


@pytest.mark.parametrize("size", ["poker", "tarot", "mini", "88 x 63 mm"])
def test_every_cell_prints_as_typed(tmp_path, size):
    validation = validate_game(deck(tmp_path, CREATURES, f"size: {size}"))
    assert codes(validation) == []
    for face, row in zip(fronts(validation), CREATURES[1:], strict=True):
        assert [cell for cell in row[:2] + row[3:] if squeezed(cell) not in printed(face)] == []
        assert "Qty" not in printed(face)


def test_a_blank_cell_prints_no_label(tmp_path):
    drake, salt, _ = fronts(validate_game(deck(tmp_path, CREATURES)))
    assert "Toughness" in printed(drake)
    assert "Toughness" not in printed(salt)


def test_headers_are_never_run_as_code(tmp_path):
    odd = ['a"}}{{ 7*7', "b\\", "<c>&amp;", "{% d %}", "items", "e'#}", ">> f"]
    rows = [["name", *odd], ["One", *(f"word {n}" for n in range(7))], ["Two", *[LONG[:40]] * 3, *"wxyz"]]
    validation = validate_game(deck(tmp_path, rows))
    assert codes(validation) == []
    assert [header for header in odd if squeezed(header) not in printed(fronts(validation)[0])] == []


def test_thirty_columns_fit_a_poker_card(tmp_path):
    stats = [f"S{n}" for n in range(28)]
    rows = [["name", *stats, "ability"], ["Scout", *(str(100 + n) for n in range(28)), LONG]]
    validation = validate_game(deck(tmp_path, rows))
    assert codes(validation) == []
    assert all(f"S{n}{100 + n}" in printed(fronts(validation)[0]) for n in range(28))


def test_long_headers_and_cells_of_several_lines_get_room(tmp_path):
    rows = [["name", "type", "How far it can walk in the course of one day"], ["Mule", "a\nb\nc\nd", "7"]]
    assert codes(validate_game(deck(tmp_path, rows))) == []


def test_one_column_is_set_large(tmp_path):
    (face,) = fronts(validate_game(deck(tmp_path, [["word"], ["Penguin"]])))
    assert printed(face) == "Penguin"
    assert runs(face)[0].size > 7


def test_a_table_of_counts_alone_numbers_its_cards(tmp_path):
    assert [printed(face) for face in fronts(validate_game(deck(tmp_path, [["count"], ["2"], ["3"]])))] == ["1", "2"]


def test_long_text_shrinks_and_then_is_cut_with_an_error_at_its_cell(tmp_path):
    rows = [["name", "play", "react", "end"], ["Short", LONG, "", ""], ["Long", LONG * 9, "", ""]]
    rows.append(["Tome", LONG * 12, "Shuffle the whole pile again. " * 30, "Put this on top of your deck at once."])
    validation = validate_game(deck(tmp_path, rows))
    short, long, _ = fronts(validation)
    assert runs(long)[-1].size < runs(short)[-1].size
    (found,) = validation.diagnostics
    assert (found.code, found.severity, found.line, found.column, found.card) == (
        "text-overflow",
        "error",
        4,
        3,
        "tome",
    )
    assert found.message.endswith('is left out, with all of "end"')


@pytest.mark.parametrize(("play", "flavor"), [("?! " * 1500, LONG), (LONG * 60, "Go " + "♥ " * 40)], ids=["?!", "♥"])
def test_a_cut_names_cells_of_signs_too(tmp_path, play, flavor):
    rows = [["name", "play", "flavor"], ["Tome", play, flavor]]
    validation = validate_game(deck(tmp_path, rows))
    assert named_as_cut(validation, validation.game.decks[0].cards[0]) == {"play", "flavor"}


def test_a_missing_glyph_is_an_error_at_its_cell(tmp_path):
    validation = validate_game(deck(tmp_path, [["name", "play", "react"], ["Cat", LONG, f"\U00010000 {LONG[:30]}"]]))
    (found,) = validation.diagnostics
    assert (found.code, found.severity, found.line, found.column) == ("missing-glyph", "error", 2, 3)


def test_a_problem_in_a_header_lies_in_the_table(tmp_path):
    (found,) = validate_game(deck(tmp_path, [["name", "\U00010000"], ["Cat", "1"]])).diagnostics
    assert (found.code, found.file, found.line) == ("missing-glyph", str(tmp_path / "cards.csv"), 1)


def test_pictures_are_drawn_and_a_missing_one_is_named(tmp_path):
    rows = [["name", "Bild"], ["Sea", "sea.png"], ["Sky", "sky.png"], ["Air", ""]]
    validation = validate_game(deck(tmp_path, rows, **{"sea.png": png()}))
    assert [(it.code, it.severity, it.line) for it in validation.diagnostics] == [("missing-file", "error", 3)]
    image = picture(fronts(validation)[0], dpi=30)
    assert image.getpixel((image.width // 2, image.height * 6 // 10))[:3] == (0, 128, 128)


def test_pictures_that_are_all_missing_are_each_named(tmp_path):
    validation = validate_game(deck(tmp_path, [["name", "art"], ["Sea", "art/sea.png"], ["Sky", "sky.tif"]]))
    found = [(it.code, it.severity, it.line) for it in validation.diagnostics]
    assert found == [("missing-file", "error", 2), ("missing-file", "error", 3)]


@pytest.mark.parametrize(
    ("rows", "keys", "hint"),
    [
        ([["name", "Card Back"], ["Sea", "b.png"], ["Sky", ""]], "size: poker", 'back: {picture: "Card Back"}'),
        ([["front", "back"], ["Hund", "dog"]], "size: poker", "templates"),
        ([["name", "Card Back"], ["Sea", "b.png"]], 'back: {picture: "Card Back"}', None),
        ([["head", "back"], ["Helmet", "Cloak"]], "size: poker", None),
    ],
)
def test_a_column_for_the_back_is_asked_about(tmp_path, rows, keys, hint):
    found = validate_game(deck(tmp_path, rows, keys, **{"b.png": png()})).diagnostics
    asked = [(it.line, it.column, str(hint) in it.hint) for it in found if it.code == "back-on-front"]
    assert asked == ([(1, 2, True)] if hint else [])


@pytest.mark.parametrize("answers", [("Paris", "Rome"), ("12", "7")])
def test_a_quiz_card_starts_with_its_question(tmp_path, answers):
    rows = [["Question", "A", "Answer"], [LONG, "Lyon", answers[0]], [LONG[5:], "Pisa", answers[1]]]
    face = fronts(validate_game(deck(tmp_path, rows)))[0]
    assert printed(face) == squeezed(f"Question: {LONG} A: Lyon Answer: {answers[0]}")


def test_a_short_question_is_the_title(tmp_path):
    assert roles_of(tmp_path, [["Answer", "Question"], ["Paris", "Capital of France?"]]).title.header == "Question"


def test_the_column_of_backs_stays_off_the_front(tmp_path):
    roles = roles_of(tmp_path, [["name", "b"], ["Sea", "b.png"]], "back: {picture: b}", **{"b.png": png()})
    assert (roles.pictures, roles.facts) == ((), ())
    assert headers(roles_of(tmp_path, [["name", "b"], ["Sea", "b.png"]]).pictures) == ["b"]


@pytest.mark.parametrize(
    ("header", "cell", "color", "is_printed"),
    [
        ("tint", "#c0392b", "#c0392b", False),
        ("Color", "C0392B", "#c0392b", False),
        ("Colour", "Rojo", "#cf3b30", True),
        ("color", "teal", "#008080", True),
        ("color", "#ffffff", "#d7d7d7", False),
    ],
)
def test_a_color_column_tints_the_card(tmp_path, header, cell, color, is_printed):
    rows = [["name", header], ["One", cell]]
    assert roles_of(tmp_path, rows).accent.colors == {cell: color}
    (face,) = fronts(validate_game(tmp_path))
    assert (cell in printed(face)) == is_printed
    assert ImageColor.getrgb(color) in {it[:3] for _, it in picture(face, dpi=100).getcolors(10_000)}


@pytest.mark.parametrize(("header", "cell"), [("no", "#001"), ("color", "100"), ("color", "#hashtag")])
def test_what_only_looks_like_a_color_is_printed(tmp_path, header, cell):
    assert cell in printed(fronts(validate_game(deck(tmp_path, [["name", header], ["One", cell]])))[0])


def test_types_get_colors_of_their_own_and_suits_their_icons(tmp_path):
    roles = roles_of(tmp_path, [["name", "type"], ["a", "Spell"], ["b", "Water"], ["c", "spell"], ["d", "Item"]])
    colors = roles.accent.colors
    assert colors["Spell"] == colors["spell"]
    assert len({*colors.values()}) == 3
    assert roles.emblem is None
    suits = roles_of(tmp_path, [["rank", "suit"], ["A", "Spades"], ["10", "Hearts"]])
    assert suits.emblem.icons == {"Spades": "spade", "Hearts": "heart"}
    signs = roles_of(tmp_path, [["rank", "suit"], ["A", "♠"], ["10", "♥"]])
    assert signs.emblem.icons == {"♠": "spade", "♥": "heart"}
    assert [signs.accent.colors[sign] for sign in "♠♥"] == [suits.accent.colors[it] for it in ("Spades", "Hearts")]


@pytest.mark.parametrize("size", ["poker", "20 x 20 mm"])
def test_variants_can_be_told_apart(tmp_path, size):
    validation = validate_game(
        deck(tmp_path, [["name", "text"], ["Go", "Move."]], f"size: {size}, variants: [Ann, Bo]")
    )
    first, second = map(printed, fronts(validation))
    assert ("Ann" in first, "Bo" in second) == (True, True)


def test_columns_named_for_edges_print_there_in_matching_colors(tmp_path):
    rows = [["name", "left", "right"], ["One", "road", "river"], ["Two", "river", "town"]]
    validation = validate_game(deck(tmp_path, rows, "size: 40 x 40 mm"))
    assert codes(validation) == []
    one, two = (picture(face, dpi=25.4) for face in fronts(validation))
    assert one.getpixel((38, 20)) == two.getpixel((1, 20))
    assert len({one.getpixel((1, 20)), one.getpixel((38, 20)), two.getpixel((38, 20)), one.getpixel((20, 1))}) == 4
    assert roles_of(tmp_path, [["name", "right"], ["One", "yes"]]).edges is None


def test_an_edit_to_one_cell_changes_one_card(tmp_path):
    rows = [CREATURES[0], *([f"{n}", f"Card {n}", *CREATURES[1 + n % 3][2:]] for n in range(12))]
    before = [*map(fingerprint, fronts(validate_game(deck(tmp_path, rows))))]
    rows[4][5] = LONG * 2
    after = [*map(fingerprint, fronts(validate_game(deck(tmp_path, rows))))]
    assert [n for n in range(12) if before[n] != after[n]] == [3]


def test_it_uses_little_ink(tmp_path):
    def ink(**options):
        face = fronts(validate_game(deck(tmp_path, CREATURES), **options))[0]
        levels = picture(face, dpi=50).convert("L").tobytes()
        return 1 - sum(levels) / len(levels) / 255

    assert ink(low_ink=True) < ink() < 0.08


def test_a_bare_table_builds(tmp_path):
    write_game(tmp_path, {"deck.csv": table(CREATURES)})
    assert run("build", tmp_path / "deck.csv", "-o", tmp_path / "out").code == 0
    assert (tmp_path / "out" / "deck" / "cards.pdf").is_file()


_HEADERS = ["name", "cost", "type", "suit", "text", "flavor", "artist", "color", "Top speed (km/h)", "left", "right"]
_CELLS = st.sampled_from(
    [
        st.integers(0, 999).map(str),
        st.sampled_from(["", "heart", "Spell", "Red", "W" * 12]),
        st.text("abc *{}\\&<\n", max_size=30).map(str.strip),
        st.integers(0, 500).map(lambda length: (LONG * 8)[:length].strip()),
    ]
)


@seeded(30)
@given(st.data(), st.lists(st.sampled_from(_HEADERS), min_size=1, unique=True), st.sampled_from(SIZES))
def test_any_table_prints_whole_or_says_what_was_cut(tmp_path_factory, data, names, size):
    columns = [data.draw(st.lists(data.draw(_CELLS), min_size=3, max_size=3)) for _ in names]
    rows = [[*row, "1"] for row in zip(*columns, strict=True)]
    validation = validate_game(deck(tmp_path_factory.mktemp("any"), [[*names, "count"], *rows], f"size: {size}"))
    assert set(codes(validation)) <= {"text-overflow"}
    assert len(fronts(validation)) == 3
    for design, row in zip(validation.rendered.decks[0].designs, rows, strict=True):
        lost = {name for name, cell in zip(names, row, strict=False) if squeezed(cell) not in printed(design.front)}
        assert lost <= named_as_cut(validation, design.card)
