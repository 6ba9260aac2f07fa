"""Ordinary files that would print something else than was meant, and what is said of each."""

import pytest

from cardgen.pipeline.validate import validate_game
from tests.support.faces import Drawn, flat_picture, svg
from tests.support.games import codes, write_game


def said(folder, table, front="", files=None):
    text = f"decks: {{d: {{cards: d.csv, {front}}}}}"
    return codes(validate_game(write_game(folder, {"game.yaml": text, "d.csv": table, **(files or {})})))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Name,Type,Count\nOrc,Unit,3\nElf,Unit,2\nUnit Total,,5\nZap,Spell,4", ["assumed-card"]),
        ("Name,Count\nOrc,3\nElf,2\nTOTAL (max 60),5", ["assumed-card"]),
        ("Name,Effect,Count\nOrc,Hit,3\nElf,Shoot,2\nDeck size,,5", ["assumed-card"]),
        ("Name,Effect,Count\nOrc,Hit,3\nElf,Shoot,2\nImp,Run,5", []),
        ("Name,Count\nOrc,3\nElf,2\nTotal Eclipse,5", []),
        ("Name,Effect,Print qty\nOrc,Hit,3x\nElf,Shoot,2x", ["unclear-column"]),
        ("Name,Text\nOrc,Hit, then run\nElf,Shoot", ["bad-table"]),
        ("Name,Text,\nOrc,Hit,ask Ann\nElf,Shoot,", ["stray-cell"]),
        ("Name,Cost\nOrc,#REF!\nElf,2", ["bad-cell", "error-value"]),
    ],
)
def test_tables(tmp_path, table, expected):
    assert said(tmp_path, table) == expected


@pytest.mark.parametrize(
    ("pixels", "bleed", "expected"),
    [
        ((825, 1125), "0mm", ["assumed-bleed"]),
        ((750, 1050), "3mm", ["assumed-bleed"]),
        ((825, 1125), "3mm", []),
        ((744, 1039), "0mm", []),
    ],
)
def test_a_picture_with_another_bleed(tmp_path, pixels, bleed, expected):
    front, files = f"front: {{picture: art, bleed: {bleed}}}", {"a.png": flat_picture("red", pixels)}
    assert said(tmp_path, "name,art\nOrc,a.png", front, files) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{% if card.rare %}<g/>{% endif %}", ["unclear-flag"]),
        ("{{ '' if card.name and not card['rare'] else '' }}", ["unclear-flag"]),
        ("{% if card.rare | flag or card.rare != '' %}<g/>{% endif %}", []),
        ("{% if card.cost > '5' %}<g/>{% else %}{{ nothing }}{% endif %}", []),
        ("{% if card.cost < '50' and card.name >= 'A' %}<g/>{% else %}{{ nothing }}{% endif %}", []),
        ('<text x="9" y="20" font-size="4">One<br/>Two</text>', ["undrawable-svg"]),
    ],
)
def test_templates(tmp_path, body, expected):
    assert (
        said(
            tmp_path,
            "name,cost,rare\nOrc,10,no",
            "front: f.svg",
            {"f.svg": f'<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>'},
        )
        == expected
    )


@pytest.mark.parametrize(
    ("words", "found"), [("'Note ' ~ card.note | lower", ["bad-cell"]), ("card.note | int(0)", [])]
)
def test_a_spreadsheets_error_stops_only_a_face_that_prints_it(tmp_path, words, found):
    files = {"f.svg": svg(f"{{{{ text({words}, 5, 5, 50, 9) }}}}", "")}
    assert said(tmp_path, "name,note\nOrc,#REF!", "front: f.svg", files) == [*found, "error-value"]


def test_a_cell_quotes_another_as_a_template_would(tmp_path):
    rows = [{"name": "Orc", "dmg": "2", "text": "Deal {{ card.dmg }}."}]
    assert Drawn(tmp_path, "{{ text(card.text, 5, 5, 50, 9) }}", rows).lines == ["Deal 2."]


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ('fill="var(--ink, red)"', ["bad-color"]),
        ('fill="oklch(0.6 0.2 30)"', ["bad-color"]),
        ('stroke="red" vector-effect="non-scaling-stroke"', ["undrawable-svg"]),
        ('vector-effect="non-scaling-stroke"', ["unsupported-svg"]),
        ('fill="url(#gone)"', ["ignored-value"]),
    ],
)
def test_a_picture_that_its_artist_saw_otherwise(tmp_path, attributes, expected):
    files = {"a.svg": svg(f'<circle r="40" {attributes}/>')}
    assert Drawn(tmp_path, "{{ image('a.svg', 5, 5, 40, 60) }}", files=files).codes == expected


def test_a_color_for_light_and_dark_pages_is_the_light_one(tmp_path):
    shape = '<rect width="60" height="90" style="fill: light-dark(rgb(255, 0, 0), var(--dark, #000))"/>'
    assert Drawn(tmp_path, shape).page.color(30, 30) == (255, 0, 0)


def test_the_default_face_reads_html(tmp_path):
    table = "name,text\nOrc,<b>Big</b><br>R&amp;D <3 *x*"
    found = validate_game(write_game(tmp_path, {"game.yaml": "decks: {d: {cards: d.csv}}", "d.csv": table}))
    layers = found.rendered.decks[0].designs[0].front.layers
    assert [run.text.strip() for layer in layers for run in getattr(layer, "runs", ())] == ["Orc", "Big", "R&D <3 *x*"]
