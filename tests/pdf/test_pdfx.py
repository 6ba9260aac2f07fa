"""`--to press --profile`: the file's structure is read back, and Ghostscript measures its ink."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

import cardgen
from tests.support.cli import run
from tests.support.exports import difference, face
from tests.support.games import codes, write_game
from tests.support.pdf import Pdf
from tests.support.sheets import Built, numbered_game

PROFILE = Path("/usr/share/color/icc/ghostscript/default_cmyk.icc")
pytestmark = pytest.mark.skipif(not (shutil.which("gs") and PROFILE.exists()), reason="needs Debian's ghostscript")

CLIP = '<clipPath id="c"><rect x="4" y="4" width="52" height="82" rx="6"/></clipPath>'
WORD = '{{ text("HHH", 8, 60, 44, 20, size=40, fill="%s") }}'
ART = (
    '<linearGradient id="g"><stop stop-color="#301000"/><stop offset="1" stop-color="#001030"/></linearGradient>'
    '<rect x="9" y="9" width="42" height="20" fill="url(#g)"/><rect x="9" y="30" width="20" height="20"/>'
    '<circle cx="35" cy="40" r="12" fill="#c86" opacity=".5"/>'
)


def write(tmp_path, body, ground="255,255,255"):
    spec = "name: Gäme\ndecks: {d: {cards: [Apple, Pear], size: 60x90mm, front: f.svg}}"
    return write_game(
        tmp_path / "g", {"game.yaml": spec, "f.svg": face(ground, more=body).replace("250, 0, 0", ground)}
    )


def build(tmp_path, body, **options):
    game = write(tmp_path, body)
    return cardgen.build(game, tmp_path / "out", to="press", bleed="0", **{"profile": PROFILE} | options)


def inks(built):
    """The first page's four inks in percent, at 10 pixels a millimeter."""
    command = ["gs", "-q", "-o", built.folder / "inks.tif", "-sDEVICE=tiff32nc", "-r254", "-dLastPage=1"]
    subprocess.run([*command, built.folder / "press/d.pdf"], check=True)
    with Image.open(built.folder / "inks.tif") as image:
        return np.asarray(image) / 2.55


def test_it_has_what_pdfx_asks_and_nothing_that_it_forbids(tmp_path):
    pdf = Pdf(
        build(tmp_path, ART + "{{ text(card.name, 8, 60, 44, 20, fill='#a33') }}", dpi=200).folder / "press/d.pdf"
    )
    info, root = pdf.reader.metadata, pdf.reader.trailer["/Root"]
    assert pdf.data.startswith(b"%PDF-1.4") and "/ID" in pdf.reader.trailer and "/ViewerPreferences" not in root
    assert (info["/GTS_PDFXVersion"], info["/Trapped"], info.title) == ("PDF/X-1a:2003", "/False", "Gäme · d")
    assert info.creation_date and info.modification_date
    (intent,) = root["/OutputIntents"]
    assert intent["/S"] == "/GTS_PDFX" and intent["/OutputConditionIdentifier"] and "SWOP" in intent["/Info"]
    assert (intent["/DestOutputProfile"].get_data(), intent["/DestOutputProfile"]["/N"]) == (PROFILE.read_bytes(), 4)
    assert all({"/TrimBox", "/BleedBox"} <= page.keys() and "/ArtBox" not in page for page in pdf.reader.pages)
    objects = [pdf.reader.get_object(number) for number in pdf.reader.xref[0] if number]
    assert not re.search("RGB|/SMask|/Group|/ExtGState|/ICCBased", str(objects))
    kinds = [(entry.get("/Subtype"), entry) for entry in objects if isinstance(entry, dict)]
    drawn = b"".join(
        [entry.get_data() for kind, entry in kinds if kind == "/Form"]
        + [page.get_contents().get_data() for page in pdf.reader.pages]
    )
    assert b" k " in drawn and not re.search(rb" (rg|RG|gs)\b", drawn)
    (picture,) = (entry for kind, entry in kinds if kind == "/Image")
    assert picture["/ColorSpace"] == "/DeviceCMYK" and picture["/Width"] / 63 * 25.4 >= 200
    assert pdf.text.split() == ["Apple", "Pear"]


def test_ink_stays_within_the_limit_and_the_art_looks_the_same(tmp_path):
    free, held = (inks(build(tmp_path, ART + WORD % "#400010", ink_limit=limit)) for limit in (None, 240))
    assert free.sum(axis=2).max() > 280 and 235 < held.sum(axis=2).max() <= 240
    assert not held[:50].any()
    printed = np.uint8(np.round(held * 2.55)).tobytes()
    seen = ImageCms.profileToProfile(
        Image.frombytes("CMYK", (600, 900), printed),
        str(PROFILE),
        ImageCms.createProfile("sRGB"),
        1,
        "RGB",
        flags=0x2000,
    )
    rgb = Pdf(build(tmp_path, ART + WORD % "#400010", profile=None).folder / "press/d.pdf").pages[0].image(254)
    assert difference(seen, rgb.resize(seen.size)) < 4


@pytest.mark.parametrize(
    ("body", "black"),
    [
        (WORD % "black", 100),
        (WORD % "#181b26", 100),
        (WORD % "#808080", 60),
        (f'{CLIP}<g clip-path="url(#c)">{WORD % "black"}</g><rect width="9" height="9" fill="blue"/>', 100),
        (
            f'{CLIP}<g transform="scale(.9)" clip-path="url(#c)"><g transform="skewY(4)">{WORD % "#000"}</g></g>',
            100,
        ),
    ],
    ids=["black", "near black", "gray", "in a clip", "moved"],
)
def test_black_text_is_in_black_ink_alone(tmp_path, body, black):
    built = build(tmp_path, body)
    text = inks(built)[550:]
    assert "flattened-text" not in codes(built)
    assert not text[..., :3].any() and text[..., 3].max() == pytest.approx(black, abs=3)


@pytest.mark.parametrize(
    ("color", "size", "alone", "noted"),
    [
        ("#211c35", 9, True, False),
        ("#555c68", 9, True, False),
        ("#211c35", 40, False, False),
        ("#101070", 9, False, True),
        ("#b5482a", 9, False, False),
    ],
)
def test_small_text_loses_a_tint_but_not_a_color(tmp_path, color, size, alone, noted):
    built = build(tmp_path, f'{{{{ text("HHH", 8, 60, 44, 20, size={size}, fill="{color}") }}}}')
    text = inks(built)[550:]
    assert text.any() and text[..., :3].any() != alone
    assert any(f"small text in {color}" in note for note in built.notes) == noted


def cmyk_art(tmp_path, profile, kind="tif"):
    """Pure black, pure cyan and 400% side by side, with a veil across their foot."""
    picture = Image.new("CMYK", (480, 320), (0, 0, 0, 255))
    picture.paste((255, 0, 0, 0), (160, 0, 320, 320))
    picture.paste((255,) * 4, (320, 0, 480, 320))
    (tmp_path / "g").mkdir()
    picture.save(tmp_path / f"g/art.{kind}", icc_profile=profile, quality=100 if kind == "jpg" else None)
    veil = '<rect y="30" width="60" height="20" fill="#fff" opacity=".5"/>'
    return f'{{{{ image("art.{kind}", 0, 0, 60, 40) }}}}{veil}<rect y="60" width="20" height="20"/>'


@pytest.mark.parametrize(("kind", "tagged", "limit"), [("tif", True, 400), ("jpg", True, 240), ("jpg", False, 400)])
def test_art_in_the_shops_inks_keeps_them(tmp_path, kind, tagged, limit):
    game = write(tmp_path, cmyk_art(tmp_path, PROFILE.read_bytes() if tagged else None, kind))
    built = Built(game, "--to", "press", "--bleed", "0", "--profile", PROFILE, "--ink-limit", str(limit))
    page = inks(built)
    assert page[150, [100, 300]] == pytest.approx(np.array([[0, 0, 0, 100], [100, 0, 0, 0]]), abs=0.5)
    assert page[150, 500].sum() == pytest.approx(limit, abs=3)
    assert page.sum(axis=2).max() <= limit + 0.01 and f"at most {limit}% ink" in built.said
    assert 30 < page[350, 100].sum() < 200 and page[700, 100].min() > 40
    assert "converted" not in built.said and "duller" not in built.said


@pytest.mark.parametrize(("profile", "words"), [(PROFILE, "another profile"), (None, "converted to RGB")])
def test_cmyk_that_is_converted_is_named(tmp_path, profile, words):
    built = build(tmp_path, cmyk_art(tmp_path, PROFILE.with_name("ps_cmyk.icc").read_bytes()), profile=profile)
    (note,) = built.notes
    assert "art.tif" in note and words in note


@pytest.mark.parametrize(
    "body",
    [
        f'<g opacity=".5">{WORD % "black"}</g>',
        WORD % "black" + '<rect y="60" width="30" height="20" fill="#fff" opacity=".5"/>',
    ],
    ids=["faded", "covered"],
)
def test_text_that_cannot_go_on_top_stays_in_the_art_with_a_warning(tmp_path, body):
    built = build(tmp_path, body + '{{ text("Top", 8, 20, 44, 20, size=30) }}')
    assert [(diagnostic.code, diagnostic.card) for diagnostic in built.diagnostics] == [("flattened-text", "apple")]
    assert 30 < inks(built)[600:800, :290].sum(axis=2).max() < 200
    assert Pdf(built.folder / "press/d.pdf").pages[0].text == "Top"


@pytest.mark.parametrize(
    ("body", "dull"),
    [
        ('<rect width="30" height="30" fill="%s"/>', True),
        (WORD, True),
        ('<rect width="2" height="2" fill="%s"/>', False),
    ],
)
def test_a_color_that_will_dull_names_its_card(tmp_path, body, dull):
    body = f"{{% if card.name == 'Pear' %}}{body % '#0000ff'}{{% else %}}{body % '#4a6fa5'}{{% endif %}}"
    found = build(tmp_path, body).diagnostics
    assert [(diagnostic.code, diagnostic.card, "#0000ff" in diagnostic.message) for diagnostic in found] == [
        ("dull-color", "pear", True)
    ] * dull


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda _: ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), 'a profile for "RGB"'),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:9000] + bytes(len(data) - 9000), "damaged"),
        (lambda _: b"", "damaged"),
        (lambda _: b"<html>Not found</html>", "damaged"),
    ],
    ids=["rgb", "cut short", "zeroed", "empty", "a web page"],
)
def test_a_bad_profile_is_refused(tmp_path, spoil, words):
    (tmp_path / "shop.icc").write_bytes(spoil(PROFILE.read_bytes()))
    result = run(
        "build", numbered_game(tmp_path, 1), "--to", "press", "--profile", tmp_path / "shop.icc", "-o", tmp_path / "out"
    )
    assert result.code == 2 and "shop.icc" in result.err and words in result.err
    assert not list(tmp_path.rglob("*.pdf"))


def test_bad_and_idle_options(tmp_path):
    game = numbered_game(tmp_path, 1)
    assert "no such file" in run("build", game, "--to", "press", "--profile", tmp_path / "none.icc").err
    assert "from 150 to 400" in run("build", game, "--to", "press", "--ink-limit", "2.4").err
    assert "without --profile" in Built(game, "--to", "press", "--ink-limit", "240%").said
