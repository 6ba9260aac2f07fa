"""The PDF writer, read back."""

import io

import pypdf
import pytest

from cardgen.export import press
from cardgen.export.document import Document
from cardgen.export.press import Press
from cardgen.export.writer import worker
from cardgen.units import Rect, Size
from tests.support.faces import Drawn, printed
from tests.support.pdf import Pdf

TEMPLATE = """<rect x="-9" y="-9" width="99" height="199" fill="#00f"/><rect width="9" height="9" fill="#f00"/>
{{ text(card.name, x=5, y=40, width=50, height=9, size=12) }}"""


def on_a_page(draw):
    with Document(file := io.BytesIO(), Press(), title="Für (a) test") as document:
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
    one, many = (on_a_page(lambda it, n=n: [it.place(face, Rect(0, 0, 60, 90)) for _ in range(n)]) for n in (1, 500))
    assert len(many.data) < len(one.data) + 1000


def test_only_embedded_fonts_are_named():
    pdf = on_a_page(lambda document: document.label("Añ Ж", 100, 50, 12, "center"))
    assert (pdf.text, pdf.reader.metadata.title, pdf.reader.metadata.creator) == ("Añ Ж", "Für (a) test", "cardgen")
    assert pdf.reader.pages[0].extract_text().strip() == "Añ Ж"
    assert b"Helvetica" not in pdf.data
    assert b"/FontFile2" in pdf.data


def test_the_bytes_do_not_depend_on_the_cores(tmp_path, monkeypatch):
    template = '<linearGradient id="g"><stop/><stop offset="1" stop-color="red"/></linearGradient>'
    template += '<rect width="{{ number }}" height="9" fill="url(#g)" opacity="{{ 1 / (number % 7 + 1) }}"/>'
    faces = [it.front for it in Drawn(tmp_path, template, [{"name": n} for n in range(130)]).designs]
    files = []
    for cores in (1, 3):
        monkeypatch.setattr(press, "usable_cores", lambda cores=cores: cores)
        files.append(printed(faces).data)
    assert files[0] == files[1]


def test_no_stream_is_too_long_to_convert():
    art = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9"/></svg>'
    with pypdf.apply_configuration(maximum_declared_stream_length=10):
        ((_, content),), _ = worker.convert([(art, 9, 9)])
    assert len(content) > 10
