"""The claim `drawn`."""

import re
import shutil

import pytest

from cardgen.pipeline.validate import validate_game
from tests.support.games import codes
from tests.support.painted_tiles import painted_set
from tests.support.tile_sets import HEX, all_squares, write_tiles
from tests.support.tiny_game import edit, svg
from tests.test_examples import EXAMPLES


def reason(game):
    return next(decided.finding.reason for decided in validate_game(game).claims if decided.claim.name == "drawn")


@pytest.mark.parametrize("style", ["flat", "textured", "framed", "painted"])
@pytest.mark.parametrize("slips", [0, 4])
def test_just_the_planted_slips_are_named(tmp_path, style, slips):
    game = painted_set(tmp_path, 1, style, slips)
    assert len(game.slips) == slips
    assert set(re.findall(r'"(t\d+)" has', reason(game.folder))) == game.slips


@pytest.mark.parametrize(
    ("art", "words"),
    [
        ('<rect x="15" y="35" width="15" height="15" fill="#cfe39a"/>', "like meadow"),
        ('<rect y="35" width="45" height="15" fill="purple"/>', "like no kind"),
    ],
)
def test_a_template_that_covers_a_brook(tmp_path, art, words):
    game = shutil.copytree(EXAMPLES / "brookside", tmp_path / "game")
    edit(game / "tile.svg", "</svg>", f'{{% if card.name == "Spring" %}}{art}{{% endif %}}</svg>')
    assert reason(game) == f'"Spring" has brook on bottom, which looks {words}'


def test_kinds_that_are_not_drawn_at_all(tmp_path):
    rows, connector = all_squares("rg")
    (tmp_path / "f.svg").write_text(svg(""))
    assert (
        reason(write_tiles(tmp_path, rows, connector + ", prove: [drawn]", "front: f.svg"))
        == "g and r look alike at the edge"
    )


@pytest.mark.parametrize(
    ("deck", "found"), [("shape: hex", []), ("shape: flat-hex", []), ("shape: circle", ["bad-value"])]
)
def test_hexagons_that_draw_themselves(tmp_path, deck, found):
    rows = [(2, *sides) for sides in ("xxxyyy", "xyxyxy", "xxzzyz", "zzzzyx")]
    game = write_tiles(tmp_path, rows, f"kinds: [x, y, z], {HEX}, prove: [drawn]", f"size: 50mm, {deck}")
    assert codes(validate_game(game)) == found
