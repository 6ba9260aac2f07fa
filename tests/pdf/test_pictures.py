"""Pictures in PDF files, and the store that keeps them between builds."""

import io
import random

import pypdfium2
import pytest
from PIL import Image

import cardgen
from cardgen import limits
from cardgen.render.images.raster import Raster
from tests.support.faces import Drawn, near, picture_bytes, svg
from tests.support.games import codes, write_game
from tests.support.pdf import Pdf


def grain(size, seed=1):
    small = Image.frombytes("RGB", (size[0] // 8, size[1] // 8), random.Random(seed).randbytes(size[0] * size[1]))
    return small.resize(size, Image.Resampling.BICUBIC)


def game(folder, kind="jpeg", size=(1600, 2400), cards=2):
    files = {f"{n}.{kind}": picture_bytes(grain(size, n), kind) for n in range(cards)}
    files["cards.csv"] = "name,art\n" + "".join(f"Card {n},{name}\n" for n, name in enumerate(files))
    files["f.svg"] = svg("{{ image(card.art, -2, -3, 64, 96) }}")
    return write_game(
        folder / "g", files | {"game.yaml": "decks: {d: {cards: cards.csv, size: 60x90mm, front: f.svg}}"}
    )


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "LA", "P", "1", "P with a clear color", "P of 4 bits"])
def test_a_png_loses_nothing(tmp_path, mode):
    image = grain((400, 400))
    image = image.quantize(16 if "4" in mode else 200) if mode[0] == "P" else image.convert(mode)
    if "A" in mode:
        image.putalpha(Image.linear_gradient("L").resize(image.size))
    data = picture_bytes(image, **({"transparency": 3} if "clear" in mode else {}))
    pdf = Drawn(tmp_path, "{{ image('p.png', 0, 0, 50.8, 50.8) }}", files={"p.png": data}).pdf
    original = Image.open(io.BytesIO(data)).convert("RGBA")
    (stored,) = pypdfium2.PdfDocument(pdf.data)[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    assert stored.get_bitmap().to_pil().convert("RGB").tobytes() == original.convert("RGB").tobytes()
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), original).convert("RGB")
    shown = pdf.pages[0].image(200).crop((0, 0, 400, 400))
    assert near(shown.reduce(100).getpixel((1, 2)), on_white.reduce(100).getpixel((1, 2)))
    assert len(pdf.data) < 1.1 * len(data) + 8000


def test_the_guide_stores_pictures_as_small_as_it_shows_them(tmp_path):
    folder = cardgen.build(game(tmp_path, "png", (640, 960)), tmp_path).folder
    assert (
        max(picture.image.width for page in Pdf(folder / "print-guide.pdf").reader.pages for picture in page.images)
        < 330
    )
    assert [picture.image.width for picture in Pdf(folder / "d.pdf").reader.pages[0].images] == [640, 640]


def test_a_second_build_unpacks_nothing_and_a_damaged_store_changes_nothing(tmp_path, monkeypatch):
    def build():
        return {file.name: file.read_bytes() for file in cardgen.build(folder, tmp_path / "out").files}

    folder, store = game(tmp_path), tmp_path / "out/g/.cardgen/pictures"
    first = build()
    with monkeypatch.context() as patch:
        patch.delattr(Raster, "for_pdf")
        assert build() == first
    a, b, c, *_ = sorted(store.iterdir())
    a.write_bytes(b.read_bytes())
    b.write_bytes(b.read_bytes()[:-9] + b"damaged!!")
    c.write_bytes(b"")
    assert build() == first
    before = set(store.iterdir())
    (folder / "0.jpeg").write_bytes(picture_bytes(grain((1600, 2400), 9), "jpeg"))
    assert build()["d.pdf"] != first["d.pdf"]
    assert len(set(store.iterdir()) & before) * 2 == len(before) == len(list(store.iterdir()))


def test_a_link_in_the_stores_place_is_not_followed(tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "mine").write_text("mine")
    (tmp_path / "out/g/.cardgen").mkdir(parents=True)
    (tmp_path / "out/g/.cardgen/pictures").symlink_to(elsewhere)
    assert cardgen.build(game(tmp_path, cards=1), tmp_path / "out").ok
    assert [file.name for file in elsewhere.iterdir()] == ["mine"]


@pytest.mark.parametrize("progressive", [False, True])
def test_a_photograph_that_is_cut_short_is_found_by_validate(tmp_path, progressive):
    data = picture_bytes(grain((800, 800)), "jpeg", progressive=progressive)
    assert Drawn(tmp_path, "{{ image('p.jpg', 0, 0, 9, 9) }}", files={"p.jpg": data[:-999]}).codes == ["bad-picture"]


def test_unpacking_has_a_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKING_SECONDS", -1)
    assert "takes longer to unpack" in cardgen.validate(game(tmp_path, cards=1)).diagnostics[0].message


def test_a_pdf_that_copy_shops_refuse(tmp_path, monkeypatch):
    folder = game(tmp_path, "png", (640, 960))
    assert codes(cardgen.build(folder, tmp_path)) == []
    monkeypatch.setattr("cardgen.pipeline.build._LARGE_PDF_BYTES", limits.MEGABYTE)
    assert [(found.code, found.file[-5:]) for found in cardgen.build(folder, tmp_path).diagnostics] == [
        ("large-pdf", "d.pdf")
    ]


def test_an_oversized_png_is_halved_and_stays_lossless_only_if_that_is_cheap():
    flat = Image.new("RGB", (800, 800), "white")
    flat.paste("red", (100, 100, 300, 700))
    for image, kind in ((grain((800, 800), 2).effect_spread(2), "JPEG"), (flat, "PNG")):
        data = picture_bytes(image)
        raster = Raster.open(data, lambda data=data: data)
        stored = Image.open(io.BytesIO(raster.for_pdf(raster.pixels_for(25.4, 300))[0]))
        assert (stored.format, stored.width) == (kind, 400)
