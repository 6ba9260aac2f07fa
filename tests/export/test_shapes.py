"""Each shape, read back from the pixels of its sheets and from its cut files."""

import json
import math
from pathlib import Path

import ezdxf
import numpy as np
import pytest
import svgelements
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from tests.support.cli import run
from tests.support.exports import opened
from tests.support.games import write_game
from tests.support.pdf import Pdf
from tests.support.tiny_game import edit, svg

DOCS_GAME = Path(__file__).parents[2] / "docs" / "shapes"
PER_MM = 5
FLAG = svg('<path d="M0 0H30L18 12L30 36H6L0 20Z"/>')
SHAPES = {
    "circle": ("shape: circle, size: 30mm", (30, 30), math.pi * 15**2),
    "hex": ("shape: hex, size: 30mm", (30, 34.64), 30**2 * math.sqrt(3) / 2),
    "flat-hex": ("shape: flat-hex, size: 30mm", (34.64, 30), 30**2 * math.sqrt(3) / 2),
    "rounded": ("corner: 6mm, size: 30 x 36 mm", (30, 36), 30 * 36 - (4 - math.pi) * 36),
    "own": ("shape: flag.svg, size: 30 x 36 mm", (30, 36), 816),
}
PIECE, BLEED = (255, 0, 0), (255, 255, 0)
FACE = svg('<rect x="-9" y="-9" width="99" height="99" fill="yellow"/><g fill="red">{{ draw.outline() }}</g>')


def build(folder, decks, *flags, files=None):
    lines = (f"  {name}: {{front: f.svg, back: f.svg, {keys}}}\n" for name, keys in decks.items())
    write_game(
        folder / "g", {"game.yaml": "decks:\n" + "".join(lines), "f.svg": FACE, "flag.svg": FLAG} | (files or {})
    )
    return run("build", folder / "g", "-o", folder / "out", *flags), folder / "out/g"


def deck(shape, count=5):
    return f"cards: [{{name: A, count: {count}}}], {SHAPES[shape][0]}"


def mask(image, *colors):
    """Where a picture is nearer to one of these colors than to any other that is printed."""
    pixels = np.asarray(image.convert("RGB"), dtype=int)
    return Image.fromarray(np.any([np.abs(pixels - color).max(axis=2) < 128 for color in colors], axis=0)).convert("L")


def sheet(page):
    return page.image(PER_MM * 25.4 - 1e-4)


def within(a, b, pixels=1):
    """Whether each mask lies within so many pixels, of 0.2 mm, of the other."""
    grown = (image.filter(ImageFilter.MaxFilter(2 * pixels + 1)) for image in (b, a))
    return a.getbbox() and not any(ImageChops.subtract(*pair).getbbox() for pair in zip((a, b), grown, strict=True))


def cut_outlines(file):
    with file.open("rb") as stream:
        drawing = svgelements.SVG.parse(stream, ppi=25.4)
    paths = [element for element in drawing.elements() if isinstance(element, svgelements.Path)]
    assert all(isinstance(path[-1], svgelements.Close) and path.fill == "none" for path in paths)
    return [[tuple(segment.point(n / 24)) for segment in list(path)[1:] for n in range(24)] for path in paths]


def filled(outlines, size):
    image = Image.new("L", (4 * size[0], 4 * size[1]))
    for outline in outlines:
        ImageDraw.Draw(image).polygon([(4 * PER_MM * x, 4 * PER_MM * y) for x, y in outline], 255)
    return image.reduce(4).point(lambda level: 255 * (level > 127))


@pytest.mark.parametrize("shape", SHAPES)
def test_size_bleed_and_cut_files(tmp_path, shape):
    _, out = build(tmp_path, {"d": deck(shape, 1)}, "--to", "pdf,cut,png", "--bleed", "3mm", "--dpi", 127)
    image, (_, size, area) = sheet(Pdf(out / "d.pdf").pages[0]), SHAPES[shape]
    piece = mask(image, PIECE)
    left, top, right, bottom = (side / PER_MM for side in piece.getbbox())
    assert (right - left, bottom - top) == pytest.approx(size, abs=0.65)
    assert piece.histogram()[255] / PER_MM**2 == pytest.approx(area, rel=0.02)
    (outline,) = cut_outlines(out / "cut/d-1.svg")
    assert within(filled([outline], image.size), piece, 2)
    for y, x in np.argwhere(np.asarray(mask(image, BLEED)))[::97] / PER_MM:
        assert min(math.dist((x, y), point) for point in outline) < 3 * 1.42
    assert mask(image, BLEED).histogram()[255] / PER_MM**2 > 0.7 * 3 * sum(map(math.dist, outline, outline[1:]))
    (line,) = ezdxf.readfile(out / "cut/d-1.dxf").modelspace()
    points = [(point.x, 297 - point.y) for point in ezdxf.path.make_path(line).flattening(0.01)]
    assert line.is_closed
    assert within(filled([points], image.size), filled([outline], image.size))


@pytest.mark.parametrize(
    "flags", ["", "--flip short", "--backs separate", "--backs separate --flip short", "--backs fold"]
)
@pytest.mark.parametrize("pack", [[], ["--pack"]])
def test_each_back_lies_behind_its_front(tmp_path, flags, pack):
    decks = {shape: deck(shape) for shape in SHAPES}
    result, out = build(tmp_path, decks, *flags.split(), *pack)
    assert result.code == 0
    for stem in ["packed/decks"] if pack else decks:
        pages = Pdf(out / f"{stem}.pdf").pages
        front = mask(sheet(pages[0]), PIECE)
        if "fold" in flags:
            assert any(within(front, front.transpose(way), 2) for way in (0, 1))
            continue
        back = Pdf(out / f"{stem}-backs.pdf").pages[0] if "separate" in flags else pages[1]
        sideways = (front.width < front.height) != ("short" in flags)
        way = Image.Transpose.FLIP_LEFT_RIGHT if sideways else Image.Transpose.FLIP_TOP_BOTTOM
        behind = mask(sheet(back), PIECE).transpose(way)
        assert within(front, behind, 2)
        assert math.dist(*(np.argwhere(np.asarray(image)).mean(axis=0) for image in (front, behind))) < 0.25 * PER_MM


def test_packed_cut_files_lie_on_the_packed_sheets(tmp_path):
    _, out = build(tmp_path, {shape: deck(shape, 9) for shape in SHAPES}, "--pack", "--to", "pdf,cut")
    fronts, cut = Pdf(out / "packed/decks.pdf").pages[::2], 0
    for number, page in enumerate(fronts, 1):
        outlines = cut_outlines(out / f"cut/decks-{number}.svg")
        assert within(filled(outlines, sheet(page).size), mask(sheet(page), PIECE), 2)
        cut += len(outlines)
    assert (len(fronts), cut) == (2, 45)


def test_a_full_packed_sheet_has_nothing_but_backs_behind_it(tmp_path):
    assert run("validate", DOCS_GAME, "--strict").code == 0
    run("build", DOCS_GAME, "-o", tmp_path, "--pack")
    back = Pdf(tmp_path / "shapes/packed/decks.pdf").pages[1]
    assert (back.text, back.color(150, 100)) == ("", (255, 255, 255))


@pytest.mark.parametrize(("shape", "count"), [("circle", 45), ("hex", 40)])
def test_pieces_nest_to_save_a_sheet_and_do_not_overlap(tmp_path, shape, count):
    _, out = build(tmp_path, {"d": deck(shape, count)}, "--backs", "none")
    (page,) = Pdf(out / "d.pdf").pages
    assert mask(sheet(page), PIECE).histogram()[255] / PER_MM**2 == pytest.approx(count * SHAPES[shape][2], rel=0.02)


def test_hexagons_have_marks_in_three_directions(tmp_path):
    _, out = build(tmp_path, {"d": deck("hex")})
    steps = (np.subtract(segment.end, segment.start) for segment in Pdf(out / "d.pdf").pages[0].strokes)
    assert {round(math.degrees(math.atan2(y, x))) % 180 for x, y in steps} >= {30, 90, 150}


def test_a_cut_line_shows_on_dark_art(tmp_path):
    black = {"f.svg": svg('<rect x="-9" y="-9" width="99" height="99"/>')}
    _, out = build(tmp_path, {"d": deck("circle", 1)}, "--to", "pdf,cut", files=black)
    x, y = max(cut_outlines(out / "cut/d-1.svg")[0])
    page = Pdf(out / "d.pdf").pages[0]
    assert [page.color(x + step, y, 600)[0] > 200 for step in (-0.1, 0.3, 0.8)] == [False, True, False]


def test_line_packs_onto_ten_sheets(tmp_path):
    assert "on 10 sheets, not 11" in run("build", "line", "-o", tmp_path).out
    run("build", "line", "-o", tmp_path, "--pack")
    assert len(Pdf(tmp_path / "line/packed/decks.pdf").pages) == 20
    assert "packed/decks.pdf" in Pdf(tmp_path / "line/print-guide.pdf").text
    assert not (tmp_path / "line/tricks.pdf").exists()


def test_changed_pieces_are_packed_together(tmp_path):
    _, out = build(tmp_path, {"a": deck("circle"), "b": deck("hex", 4)}, "--pack")
    edit(tmp_path / "g/game.yaml", "count: 5", "count: 7")
    edit(tmp_path / "g/game.yaml", "count: 4", "count: 5")
    run("build", tmp_path / "g", "-o", out.parent, "--pack", "--changed")
    area = mask(sheet(Pdf(out / "packed/decks-changed.pdf").pages[0]), PIECE).histogram()[255] / PER_MM**2
    assert area == pytest.approx(2 * SHAPES["circle"][2] + SHAPES["hex"][2], rel=0.02)


def test_other_formats_know_the_shape(tmp_path):
    decks = {"a": deck("circle") + ", piece: token", "b": deck("hex") + ", piece: tile"}
    result, out = build(tmp_path, decks, "--to", "pdf,png,svg,tts,box")
    picture = opened(out / "png/a/a-front.png")
    assert (picture.getpixel((3, 3))[3], picture.getpixel((170, 170))) == (0, (*PIECE, 255))
    assert "clip-path" in (out / "svg/b/a-front.svg").read_text()
    assert BLEED not in {color for _, color in sheet(Pdf(out / "print-guide.pdf").pages[0]).getcolors(10**6)}
    assert "5 tokens" in Pdf(out / "print-guide.pdf").text
    objects = json.loads((out / "tts/g.json").read_text())["ObjectStates"]
    assert len({deck["Type"] for piece in objects for deck in piece["CustomDeck"].values()}) == 2
    assert (result.code, (out / "b-box.pdf").exists()) == (0, True)


def test_the_safe_zone_follows_the_outline(tmp_path):
    corner = {"f.svg": svg('{{ text("Hi", x=5, y=5, width=8, height=5) }}')}
    assert "warning" in build(tmp_path, {"a": deck("circle")}, files=corner)[0].out
    assert "warning" not in build(tmp_path, {"a": "cards: [A], size: 30mm"}, files=corner)[0].out


@pytest.mark.parametrize("keys", ["shape: circle, size: 20mm", "shape: hex, size: 40mm", "shape: flat-hex, size: 40mm"])
def test_the_default_face_fits(tmp_path, keys):
    write_game(tmp_path, {"game.yaml": f"decks: {{a: {{cards: [{{name: Wheat, value: 3}}], {keys}}}}}"})
    assert run("validate", tmp_path, "--strict").code == 0


@pytest.mark.parametrize(
    ("shape", "code", "words"),
    [
        ('<path d="M0 0H9V9"/>', "bad-outline", "is open"),
        ('<path d="M0 0L9 9V0L0 9Z"/>', "bad-outline", "crosses"),
        ('<path d="M0 0H9V9H0ZM2 2H4V4Z"/>', "bad-outline", "2 separate parts"),
        ('<circle r="3"/><circle r="4"/>', "bad-outline", "one closed shape"),
        ('<path d="M0 0' + "l1 1l1 -1" * 9000 + 'v9H0Z"/>', "over-limit", "points"),
    ],
    ids=["open", "crossed", "hole", "two", "long"],
)
def test_a_bad_outline_is_an_error_at_its_line(tmp_path, shape, code, words):
    result, _ = build(tmp_path, {"a": deck("own")}, files={"flag.svg": svg("\n" + shape)})
    assert (result.code, f"flag.svg:2: error[{code}]" in result.out, words in result.out) == (1, True, True)
