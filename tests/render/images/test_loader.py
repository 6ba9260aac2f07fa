"""`image()`, `icon()` and `<image>`."""

import random

import pytest
from PIL import Image, ImageCms, PngImagePlugin

from cardgen import limits
from tests.support.faces import Drawn, flat_picture, near, picture_bytes, svg

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
HALVES = Image.new("RGB", (800, 400), "blue")
HALVES.paste("red", (0, 0, 400, 400))
HALVES_SVG = svg('<rect width="2" height="1" fill="blue"/><rect width="1" height="1" fill="red"/>', 'viewBox="0 0 2 1"')


def with_picture(tmp_path, content, fit="contain", name="art.png", **options):
    template = f"{{{{ image(card.art, x=10, y=10, width=40, height=40, fit='{fit}') }}}}"
    return Drawn(tmp_path, template, [{"name": "Apple", "art": name}], {"art.png": content}, **options)


def stored_pictures(pdf):
    objects = (pdf.reader.get_object(number) for number in pdf.reader.xref[0])
    return [it for it in objects if isinstance(it, dict) and it.get("/Subtype") == "/Image"]


@pytest.mark.parametrize(
    "content", [picture_bytes(HALVES), picture_bytes(HALVES, "JPEG"), HALVES_SVG], ids=["png", "jpeg", "svg"]
)
@pytest.mark.parametrize(("fit", "corner"), [("contain", WHITE), ("cover", RED), ("stretch", RED)])
def test_fit(tmp_path, content, fit, corner):
    page = with_picture(tmp_path, content, fit).page
    seen = [page.color(12, 12), page.color(12, 30), page.color(48, 30), page.color(8, 30), page.color(52, 30)]
    assert all(map(near, seen, [corner, RED, BLUE, WHITE, WHITE]))


def test_a_photograph_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    page = with_picture(tmp_path, picture_bytes(HALVES, "JPEG", exif=exif)).page
    assert all(map(near, [page.color(30, 12), page.color(30, 48), page.color(12, 30)], [RED, BLUE, WHITE]))


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("P", "PNG"),
        ("RGBA", "PNG"),
        ("CMYK", "JPEG"),
        ("RGB", "WEBP"),
        ("P", "GIF"),
        ("RGBA", "AVIF"),
        ("CMYK", "TIFF"),
        ("P", "BMP"),
    ],
)
def test_other_kinds_of_picture(tmp_path, mode, kind):
    assert near(with_picture(tmp_path, picture_bytes(HALVES.convert(mode), kind)).page.color(15, 30), RED)


def test_a_coarse_picture_is_a_warning_whatever_its_dpi_tag(tmp_path):
    found = with_picture(tmp_path, picture_bytes(Image.new("RGB", (200, 200)), dpi=(600, 600))).only
    assert (found.code, found.card, found.column) == ("low-resolution", "apple", 2)
    assert "127 dpi" in found.message
    assert not with_picture(tmp_path, flat_picture("red", (237, 237))).diagnostics


def test_a_photograph_is_stored_once_at_no_more_than_twice_the_dpi(tmp_path):
    photograph = picture_bytes(Image.frombytes("RGB", (2000, 2000), random.Random(1).randbytes(12_000_000)), "JPEG")
    template = '<rect width="{{ number }}" height="9"/><image href="art.jpg" x="4" y="4" width="25.4" height="25.4"/>'
    drawn = Drawn(tmp_path, template, [{"name": f"Card {n}"} for n in range(70)], {"art.jpg": photograph})
    (stored,) = stored_pictures(drawn.pdf)
    assert stored["/Width"] == 500


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"words",
        picture_bytes(HALVES)[:300],
        *(picture_bytes(HALVES, kind)[:400] for kind in ("AVIF", "TIFF", "BMP")),
        picture_bytes(HALVES, "JPEG")[:900],
    ],
    ids=len,
)
def test_a_damaged_picture(tmp_path, content):
    assert with_picture(tmp_path, content).codes == ["bad-picture"]


def test_a_broken_svg_picture_is_named(tmp_path):
    found = with_picture(tmp_path, "<svg>\n<g></svg>").only
    assert (found.code, found.file.endswith("art.png"), found.line) == ("bad-svg", True, 2)


def test_too_many_pixels(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_PIXELS", 1000)
    assert with_picture(tmp_path, flat_picture("red")).codes == ["over-limit"]


def test_a_missing_picture_is_a_labeled_placeholder(tmp_path):
    drawn = with_picture(tmp_path, flat_picture("red"), name="atr.png")
    assert (drawn.only.code, drawn.only.line, drawn.only.hint) == ("missing-file", 2, 'did you mean "art.png"?')
    assert drawn.pdf.text == "atr.png"


def test_a_blank_cell_draws_no_picture(tmp_path):
    assert with_picture(tmp_path, flat_picture("red"), name="").page.color(30, 30) == WHITE


def test_icons_keep_their_own_colors_and_ids(tmp_path):
    def icon(color):
        gradient = f'<linearGradient id="a"><stop stop-color="{color}"/></linearGradient>'
        return svg(
            f'{gradient}<rect width="1" height="2" fill="url(#a)"/><rect x="1" width="1" height="2"/>',
            'viewBox="0 0 2 2"',
        )

    icons = "{{ icon('one', x=0, y=0, size=20, fill='lime') }}{{ icon('TWO.svg', x=0, y=20, size=20) }}"
    template = f'{icons}<g opacity="0.99" stroke="black" transform="translate(30 0)">{icons}</g>'
    page = Drawn(tmp_path, template, files={"icons/one.svg": icon("red"), "icons/two.svg": icon("blue")}).page
    for x in (0, 30):
        seen = [page.color(x + 5, 10), page.color(x + 15, 10), page.color(x + 5, 30), page.color(x + 15, 30)]
        assert all(map(near, seen, [RED, (0, 255, 0), BLUE, (0, 0, 0)]))


def test_an_svg_picture_holds_text_and_pictures_of_its_own(tmp_path):
    inner = svg('<image href="red.png" width="9" height="9"/><text y="20" font-size="9">猫</text>', 'viewBox="0 0 9 9"')
    letter = '<text x="20" y="36" font-size="45" font-weight="900" fill="blue">I</text>'
    files = {
        "art/outer.svg": svg(f'<image href="inner.svg" width="20" height="20"/>{letter}', 'viewBox="0 0 40 40"'),
        "art/inner.svg": "\n" + inner,
        "art/red.png": flat_picture("red"),
    }
    drawn = Drawn(tmp_path, "{{ image('art/outer.svg', x=10, y=10, width=40, height=40) }}", files=files)
    assert (drawn.only.code, drawn.only.file.endswith("inner.svg"), drawn.only.line) == ("missing-glyph", True, 2)
    assert [drawn.pdf.pages[0].color(x, y) for x, y in ((20, 20), (37, 35), (20, 40))] == [RED, BLUE, WHITE]


@pytest.mark.parametrize("link", ["C:/Users/me/art.png", "C:\\Users\\me\\art.png", "file:///C:/Users/me/art.png"])
def test_a_link_to_a_windows_drive_is_outside_the_folder_on_any_system(tmp_path, link):
    found = Drawn(tmp_path, f'<image href="{link}" width="9" height="9"/>').only
    assert (found.code, found.hint.startswith("move the file")) == ("outside-folder", True)


def swapped_profile():
    """sRGB, with its red and blue changed over."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_color_profile_is_applied(tmp_path, mode):
    page = with_picture(tmp_path, picture_bytes(HALVES.convert(mode), icc_profile=swapped_profile())).page
    assert all(map(near, [page.color(15, 30), page.color(45, 30)], [BLUE, RED]))


def test_a_color_profile_keeps_a_transparent_color_so(tmp_path):
    page = with_picture(tmp_path, picture_bytes(HALVES, icc_profile=swapped_profile(), transparency=BLUE)).page
    assert all(map(near, [page.color(15, 30), page.color(45, 30)], [BLUE, WHITE]))


@pytest.mark.parametrize("kind", ["AVIF", "TIFF"])
def test_other_kinds_are_turned_upright_once(tmp_path, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    page = with_picture(tmp_path, picture_bytes(HALVES, kind, exif=exif)).page
    assert all(map(near, [page.color(30, 12), page.color(30, 48), page.color(12, 30)], [RED, BLUE, WHITE]))


@pytest.mark.parametrize(("mode", "level"), [("I;16", 128 * 257), ("F", 0.502), ("LAB", (137, 128, 128))])
def test_a_tiffs_other_depths_and_spaces(tmp_path, mode, level):
    page = with_picture(tmp_path, picture_bytes(Image.new(mode, (400, 400), level), "TIFF")).page
    assert near(page.color(30, 30), (128, 128, 128), 3)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P"])
@pytest.mark.parametrize(("gamma", "srgb", "shown"), [(100_000, False, 129), (45_455, False, 56), (100_000, True, 56)])
def test_a_pngs_gamma_is_applied_unless_it_is_srgb(tmp_path, mode, gamma, srgb, shown):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", gamma.to_bytes(4))
    if srgb:
        chunks.add(b"sRGB", b"\0")
    page = with_picture(tmp_path, picture_bytes(Image.new("L", (400, 400), 56).convert(mode), pnginfo=chunks)).page
    assert near(page.color(30, 30), (shown,) * 3, 1)


@pytest.mark.parametrize(("rendering", "between"), [("auto", (128, 0, 128)), ("pixelated", RED)])
def test_a_small_picture_is_enlarged_smoothly_unless_it_is_pixel_art(tmp_path, rendering, between):
    template = f'<g image-rendering="{rendering}">{{{{ image("a.png", 0, 0, 60, 30) }}}}</g>'
    files = {"a.png": picture_bytes(HALVES.resize((4, 2), Image.Resampling.NEAREST))}
    assert near(Drawn(tmp_path, template, files=files).pdf.pages[0].color(29.5, 15), between, 20)
