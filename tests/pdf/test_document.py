"""The PDF writer, read back."""

import io

import pytest
from reportlab import rl_config

from cardgen.pdf.document import Document
from cardgen.pdf.drawing import PageDrawer, TextStyle
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.units import Rect, Size
from tests.support.faces import Drawn
from tests.support.pdf import Pdf

TEMPLATE = """<rect x="-9" y="-9" width="99" height="199" fill="#00f"/><rect width="9" height="9" fill="#f00"/>
{{ text(card.name, x=5, y=40, width=50, height=9, size=12) }}"""


def on_a_page(draw):
    with Document(file := io.BytesIO(), SvgConverter(), title="Für (a) test") as document:
        document.page(Size(200, 200))
        draw(document)
    return Pdf(file.getvalue())


@pytest.mark.parametrize(("turn", "corner"), [(0, (12, 12)), (90, (98, 12)), (180, (68, 98)), (270, (12, 68))])
def test_a_face_is_turned_clockwise_and_clipped(tmp_path, turn, corner):
    trim = Rect(10, 10, 90, 60) if turn % 180 else Rect(10, 10, 60, 90)
    face = Drawn(tmp_path, TEMPLATE).face
    page = on_a_page(lambda document: document.place(face, trim, turn, trim.grown(1))).pages[0]
    assert [page.color(*at) for at in (corner, (9.5, 40), (8.5, 40))] == [(255, 0, 0), (0, 0, 255), (255, 255, 255)]
    assert page.word("Apple").turn == turn


def test_copies_cost_next_to_nothing(tmp_path):
    face = Drawn(tmp_path, TEMPLATE).face
    one, many = (
        on_a_page(lambda document, n=n: [document.place(face, Rect(0, 0, 60, 90)) for _ in range(n)]) for n in (1, 500)
    )
    assert len(many.data) < len(one.data) + 1000


def test_only_embedded_fonts_are_named():
    pdf = on_a_page(lambda document: PageDrawer(document).centered_line("Añ Ж", (100, 50), TextStyle(12)))
    assert (pdf.text, pdf.reader.metadata.title, pdf.reader.metadata.creator) == ("Añ Ж", "Für (a) test", "cardgen")
    assert pdf.reader.pages[0].extract_text().strip() == "Añ Ж"
    assert b"Helvetica" not in pdf.data
    assert b"/FontFile2" in pdf.data


def test_reportlabs_global_ascii85_setting_is_neither_changed_nor_obeyed(monkeypatch):
    monkeypatch.setattr(rl_config, "useA85", 1)
    pdf = on_a_page(lambda document: None)
    assert rl_config.useA85 == 1
    assert pdf.reader.pages[0]["/Contents"]["/Filter"] == ["/FlateDecode"]


def test_the_cross_reference_table_gives_the_place_of_every_object():
    with Document(file := io.BytesIO(), SvgConverter()) as document:
        document.page(Size(60, 90))
        PageDrawer(document).centered_line("Hello", (30, 45), TextStyle(12))
    data = file.getvalue()
    table = data[int(data.split()[-2]) :].split(b"trailer")[0].splitlines()
    assert table[:2] == [b"xref", b"0 %d" % (data.count(b"endobj") + 1)]
    assert len(table[3:]) == data.count(b"endobj")
    for number, entry in enumerate(table[3:], 1):
        assert data.startswith(b"%d 0 obj" % number, int(entry[:10]))
