"""`--marks silhouette`: the PDF is read back, and compared with the cut files and the summary."""

import re

import ezdxf
import numpy as np
import pytest

from tests.support.cli import run
from tests.support.sheets import Built, backs, fronts, numbered_game

PER_MM = 4
MAP = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 200"><circle r="50"/></svg>'


def blackness(page):
    return 1 - np.asarray(page.image(PER_MM * 25.4).convert("L")) / 255


@pytest.mark.parametrize(
    ("size", "options", "inset"),
    [
        ("poker", "", 10),
        ("40x40mm", "--paper letter --bleed 3mm", 10),
        ("88x30mm", "--pack --bleed 0", 10),
        ("mini", "--margin 12mm --flip short", 13),
    ],
)
def test_the_marks_stand_alone_and_the_cut_files_match(tmp_path, size, options, inset):
    game = numbered_game(tmp_path, 23, size=size)
    built = Built(game, "--marks", "silhouette", "--to", "pdf,cut", *options.split())
    stem = "packed/decks" if "--pack" in options else "cards"
    pages, settings = built[stem].pages, f"length 20 mm, thickness 0.5 mm, inset {inset} mm"
    guide = " ".join(built["print-guide"].text.split())
    assert built.said.count(settings) == 1 and settings in guide and "mark to mark" not in guide
    for sheet in 1, len(pages) // 2:
        front, back = pages[2 * sheet - 2 : 2 * sheet]
        width, height = front.size
        right, bottom = width - inset, height - inset
        marks = [fill.box for fill in front.fills if fill.color == (0, 0, 0)]
        arms = (right - 20, inset, 20, 0), (right, inset, 0, 20), (inset, bottom - 20, 0, 20), (inset, bottom, 20, 0)
        wanted = [(inset, inset, 5, 5), *((x - 0.25, y - 0.25, w + 0.5, h + 0.5) for x, y, w, h in arms)]
        assert np.array(marks) == pytest.approx(np.array(wanted), abs=0.01)
        assert not front.strokes and not any(fill.color == (0, 0, 0) for fill in back.fills)
        ink, zone = blackness(front), (inset + 21) * PER_MM
        corners = [corner.sum() / PER_MM**2 for corner in (ink[:zone, :zone], ink[:zone, -zone:], ink[-zone:, :zone])]
        assert corners == pytest.approx([25, 20.25, 20.25], rel=0.55) and not ink[-zone:, -zone:].any()
        trims = np.array([(x, y, x + w, y + h) for _, (x, y, w, h) in fronts(front)])
        assert len(backs(back)) == len(trims)
        assert trims.min() >= inset and trims[:, 2].max() <= right and trims[:, 3].max() <= bottom
        lines = ezdxf.readfile(built.folder / f"cut/{stem.rpartition('/')[2]}-{sheet}.dxf").modelspace()
        cuts = [np.array([(at.x, height - at.y) for at in line.points()]) for line in lines]
        assert np.array([(*cut.min(0), *cut.max(0)) for cut in cuts]) == pytest.approx(trims, abs=0.02)
        places = re.findall(r"([\d.]+) x ([\d.]+) mm at X ([\d.]+), Y ([\d.]+)", built.said)
        said, start = places[0 if sheet == 1 else -1], trims[:, :2].min(0)
        assert [*map(float, said)] == pytest.approx([*(trims[:, 2:].max(0) - start), *start], abs=0.02)
        assert "{} x {} mm at X {}, Y {}".format(*said) in guide


@pytest.mark.parametrize(
    ("size", "options", "words"),
    [("poker", "--backs fold", "must see all three"), ("180x270mm", "", "--marks crop")],
)
def test_what_cannot_work_is_refused(tmp_path, size, options, words):
    game = numbered_game(tmp_path, 1, size=size)
    result = run("build", game, "--marks", "silhouette", "-o", tmp_path / "out", *options.split())
    assert result.code == 2 and words in result.err and not list(tmp_path.rglob("*.pdf"))


def test_a_board_is_cut_by_hand(tmp_path):
    game = numbered_game(tmp_path, 1, more="boards: {map: {size: 300x200mm, front: map.svg}}", files={"map.svg": MAP})
    built = Built(game, "--marks", "silhouette", "--to", "pdf,cut")
    assert built["map"].pages[0].strokes and "cut them by hand" in built.said
    assert sorted(file.name for file in (built.folder / "cut").iterdir()) == ["cards-1.dxf", "cards-1.svg"]
