"""The ready layouts."""

import pypdfium2
import pytest
from PIL import Image

import cardgen
from cardgen.bundled import LOOKS
from cardgen.render.default_face.looks import look_template
from cardgen.spec.editing.template_elements import find_elements
from tests.support.cli import run
from tests.support.games import write_game

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><path d="M0 0h4v3H0z" fill="#0f0"/></svg>'
TABLES = {
    "every role": "ID,Name,Cost,Type,Art,Home,Rules,Flavor,Power,Guard,Left,Right\n"
    "k-17,Drake,41,Beast,a.svg,Fen,Pay {T} and *roar*.,Smoke comes before it does.,52,63,road,river\n"
    "k-18,Imp,,Spell,,,,,,,,\n",
    "quiz": "Category,Question,A,B,Answer,Points\nSky,Which is the largest of all planets?,Mars,Saturn,Neither,74\n",
    "suits": "Rank,Suit\n7,Hearts\nK,Spades\nA,Clubs\n",
    "numbers": "Name,Speed,Size,Age,Luck,Wit,Nerve\nFalcon,11,22,33,44,55,66\n",
    "long and pale": "Name,Cost,Color,Text\nThe Extraordinarily Long Named Archmage,10,yellow," + "Draw a card. " * 34,
    "Cyrillic": "Имя,Цена\nМаяк,9\n",
}


def with_looks(folder, table, shape):
    """A game with a deck in each look. Those of a game with one deck are written, as `new` does."""
    write_game(folder, {"t.csv": table, "a.svg": PICTURE, "game.yaml": f"decks: {{a: {{cards: t.csv, {shape}}}}}"})
    game = cardgen.load(folder)
    decks = "".join(f"  {look}: {{cards: t.csv, {shape}, front: {look}.svg}}\n" for look in LOOKS)
    templates = {f"{look}.svg": look_template(look, game, game.decks[0]) for look in LOOKS}
    return write_game(folder, {"game.yaml": f"decks:\n{decks}", **templates})


@pytest.mark.parametrize("name", TABLES)
def test_every_look_prints_every_cell_as_typed_with_no_problem(tmp_path, name):
    folder = with_looks(tmp_path, TABLES[name], "size: poker")
    assert cardgen.build(folder, output=tmp_path / "out").diagnostics == ()
    drawn = ("a.svg", "Hearts")
    cells = [cell for cell in TABLES[name].splitlines()[1].split(",") if cell not in drawn]
    for look in LOOKS:
        (file,) = (tmp_path / "out").rglob(f"{look}.pdf")
        printed = "".join(pypdfium2.PdfDocument(file)[0].get_textpage().get_text_range().split())
        assert [cell for cell in cells if cell.replace(" ", "") not in printed] == [], look
        assert ("image(card.art" in (folder / f"{look}.svg").read_text()) == (name == "every role")


@pytest.mark.parametrize("shape", ["size: mini", "size: 88 x 63 mm", "size: 90 mm, shape: hex"])
def test_looks_suit_other_sizes_and_low_ink(tmp_path, shape):
    folder = with_looks(tmp_path, "".join(TABLES["every role"].splitlines(keepends=True)[:2]), shape)
    assert cardgen.build(folder, output=tmp_path / "out", to=["svg"], low_ink=True).diagnostics == ()


def test_a_cards_ends_stay_at_its_edges(tmp_path):
    folder = with_looks(tmp_path, "Name,Left,Right\nFord,red,blue\n", "size: poker")
    built = cardgen.build(folder, output=tmp_path / "out", to=["png"], dpi=100)
    assert built.diagnostics == ()
    for look in set(LOOKS) - {"token"}:
        face = Image.open(built.folder / f"png/{look}/ford-front.png").convert("RGB")
        left, right = (face.getpixel((x, face.height // 2)) for x in (2, face.width - 3))
        assert (left, right) == (pytest.approx((233, 167, 162), abs=3), pytest.approx((156, 191, 226), abs=3)), look


def test_a_look_follows_a_later_change_of_size(tmp_path):
    folder = with_looks(tmp_path, TABLES["quiz"], "size: poker")
    (folder / "game.yaml").write_text((folder / "game.yaml").read_text().replace("poker", "tarot"))
    assert cardgen.validate(folder).diagnostics == ()


def test_the_layout_editor_can_move_a_looks_title_picture_and_text(tmp_path):
    folder = with_looks(tmp_path, TABLES["every role"], "size: poker")
    for look in LOOKS:
        source = (folder / f"{look}.svg").read_text()
        free = [element for element in find_elements(source) if element.is_call and not element.locked]
        shown = {source[slice(*next(iter(element.arguments.values()))[:2])] for element in free}
        assert {"card.name", "card.art", "body"} <= shown, look


def test_our_own_markup_is_used_and_a_column_of_icons_is_drawn(tmp_path):
    folder = with_looks(tmp_path, "name,picture,text\nSun,sun,**Draw** a {coin}.\nMoon,moon,Wait.\n", "size: poker")
    assert cardgen.build(folder, output=tmp_path / "out", only=["creature"]).diagnostics == ()
    printed = pypdfium2.PdfDocument(next(tmp_path.rglob("creature.pdf")))[0].get_textpage().get_text_range()
    assert "Draw" in printed
    assert not any(typed in printed for typed in ("*", "moon"))
    assert "emblem = card.picture" in (folder / "creature.svg").read_text()


def test_new_gives_a_table_a_look_and_refuses_it_for_a_game(tmp_path):
    table = write_game(tmp_path, {"t.csv": TABLES["suits"]}) / "t.csv"
    assert run("new", tmp_path / "a", "--from", table, "--look", "playing-card").code == 0
    assert "pips(" in (tmp_path / "a" / "front.svg").read_text()
    assert run("validate", tmp_path / "a", "--strict").code == 0
    assert "--look lays out a table" in run("new", tmp_path / "b", "--look", "quiz").err
    assert not (tmp_path / "b").exists()
