"""`--to vtt`, held to what VirtualTabletop's loader and widgets ask of a file."""

import io
import json
import math
import struct
from collections import Counter
from itertools import combinations, starmap
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

from cardgen.model.game import Grid
from cardgen.units import Size
from tests.support.cli import run
from tests.support.exports import BACK, FACES, GROUND
from tests.support.faces import near
from tests.support.games import write_game
from tests.support.sheets import Built

GAME = """
name: "<b>Trial</b>"
decks:
  cards:
    cards: [{name: A, count: 3}, {name: B}]
    front: front.svg
    back: back.svg
    variants: [{name: red}, {name: "${x}"}]
  coins: {cards: [{name: C, count: 4}, D], piece: token, shape: circle, size: 20mm, front: back.svg}
  land: {cards: [L], piece: tile, shape: hex, size: 50mm, front: back.svg}
boards:
  map: {size: 400 x 300 mm, count: 2, front: back.svg, grid: {columns: 5, rows: 4, cell: 52mm, shape: hex}}
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    game = write_game(tmp_path_factory.mktemp("vtt") / "g", FACES | {"game.yaml": GAME})
    return Built(game, "--to", "vtt", "--dpi", "60").folder / "vtt/g.vtt"


@pytest.fixture(scope="module")
def state(file):
    with ZipFile(file) as archive:
        return json.loads(archive.read("0.json"))


def of_type(state, kind):
    return [widget for name, widget in state.items() if name != "_meta" and widget.get("type") == kind]


def picture(file, address):
    with ZipFile(file) as archive:
        return Image.open(io.BytesIO(archive.read(address.removeprefix("/")))).convert("RGBA")


def test_the_loader_would_take_it(file, state):
    with ZipFile(file) as archive:
        assets = [entry for entry in archive.infolist() if entry.filename != "0.json"]
    signed = [struct.unpack("i", struct.pack("I", entry.CRC))[0] for entry in assets]
    assert [entry.filename for entry in assets] == [
        f"assets/{crc}_{entry.file_size}" for crc, entry in zip(signed, assets, strict=True)
    ]
    named = {word for word in json.dumps(state).split('"') if word.startswith("/assets/")}
    assert named == {f"/{entry.filename}" for entry in assets} and len(named) == len(assets)
    assert state["_meta"]["version"] == 16 and state["_meta"]["info"]["name"] == "<b>Trial</b>"
    for name, widget in [item for item in state.items() if item[0] != "_meta"]:
        assert widget["id"] == name and widget.get("parent", name) in state
    for card in of_type(state, "card"):
        assert state[card["deck"]]["type"] == "deck" and card["cardType"] in state[card["deck"]]["cardTypes"]
    assert all(
        sum(card["parent"] == pile["id"] for card in of_type(state, "card")) > 1 for pile in of_type(state, "pile")
    )
    assert "${x}" not in json.dumps(of_type(state, "button"))


def test_every_copy_is_there_with_its_sides(file, state):
    cards = of_type(state, "card")
    assert sorted(Counter(card["cardType"] for card in cards).values()) == [1, 1, 1, 1, 3, 3, 4]
    top = max((card for card in cards if card["deck"] == cards[0]["deck"]), key=lambda card: card["z"])
    deck = state[top["deck"]]
    sides = [
        deck["cardTypes"]["red-a"][face["objects"][0]["dynamicProperties"]["value"]] for face in deck["faceTemplates"]
    ]
    sides = sides[:2]
    assert (top["cardType"], top["activeFace"]) == ("red-a", 0)
    assert all(
        near(picture(file, side).getpixel((70, 150))[:3], color)
        for side, color in zip(sides, (BACK, GROUND), strict=True)
    )


def test_tokens_lie_face_up_in_their_shape_and_tiles_turn(file, state):
    *_, coins, _, land = of_type(state, "deck")
    assert coins["cardTypes"]["c"]["back"] == coins["cardTypes"]["c"]["front"]
    assert {card["activeFace"] for card in of_type(state, "card") if card["deck"] == coins["id"]} == {1}
    assert [picture(file, coins["cardTypes"]["c"]["front"]).getpixel((at, at))[3] for at in (1, 23)] == [0, 255]
    assert [face["properties"]["rotation"] for face in land["faceTemplates"][1:]] == [0, 60, 120, 180, 240, 300]


def test_all_is_on_the_table_at_one_scale_and_nothing_overlaps(state):
    boards, decks = of_type(state, None), [deck["cardDefaults"] for deck in of_type(state, "deck")]
    scale = boards[0]["width"] / 400
    sizes = [piece[side] / scale for piece in (*boards, *decks) for side in ("width", "height")]
    assert sizes == pytest.approx([400, 300] * 2 + [63.5, 88.9] * 2 + [20] * 4 + [50, 57.74], abs=0.02)
    boxes = [
        (widget["x"], widget["y"], widget["x"] + widget["width"], widget["y"] + widget["height"])
        for kind in (None, "holder", "label", "button")
        for widget in of_type(state, kind)
    ]
    assert all(min(box) >= 0 and box[2] <= 1600 and box[3] <= 1000 for box in boxes)
    assert all(min(min(a[n + 2], b[n + 2]) - max(a[n], b[n]) for n in (0, 1)) < 0.02 for a, b in combinations(boxes, 2))


def test_the_hand_is_private_and_the_discards_are_face_up(state):
    assert [widget["id"] for widget in of_type(state, "holder") if widget.get("childrenPerOwner")] == ["hand"]
    assert state["hand"]["onEnter"] == state["stack-1-discards"]["onEnter"] == {"activeFace": 1}
    assert "onLeave" not in state["hand"]


def test_each_variant_reshuffles_its_own_discards_and_only_starting_again_recalls(state):
    for stack in "stack-1", "stack-2":
        assert state[f"{stack}-discards"]["dropTarget"] == {"type": "card", "deck": f"{stack}-deck"}
        move, shuffle = state[f"{stack}-discards-button"]["clickRoutine"]
        assert (move["from"], move["to"], move["face"], shuffle["holder"]) == (f"{stack}-discards", stack, 0, stack)
    (restart,) = (button for button in of_type(state, "button") if "RECALL" in json.dumps(button))
    ask, recall, *_ = restart["clickRoutine"]
    assert ask["func"] == "INPUT" and recall["holder"] == [deck["parent"] for deck in of_type(state, "deck")]


def test_tokens_lie_on_top_and_join_no_other_pile(state):
    red, other, coin, second_coin, land = (deck["cardDefaults"] for deck in of_type(state, "deck"))
    assert coin["layer"] > land.get("layer", 0)
    assert red["onPileCreation"] == other["onPileCreation"]
    assert len({str(piece["onPileCreation"]) for piece in (red, coin, second_coin, land)}) == 4


def snap_points(piece):
    """The middles of all the places to which a piece snaps."""
    return sorted(
        (round(x + piece["width"] / 2, 1), round(y + piece["height"] / 2, 1))
        for grid in piece["grid"]
        for x in np.arange(grid["offsetX"], grid["maxX"], grid["x"])
        for y in np.arange(grid["offsetY"], grid["maxY"], grid["y"])
    )


def test_only_the_pieces_that_fit_a_cell_snap_to_it(state):
    *others, land = (deck["cardDefaults"] for deck in of_type(state, "deck"))
    assert not any(piece["grid"] for piece in others)
    scale, grid = state["board-1"]["width"] / 400, Grid(5, 4, 52, "hex")
    cells = [grid.center(Size(400, 300), column, row) for column in range(5) for row in range(4)]
    wanted = [(board["x"] + x * scale, board["y"] + y * scale) for board in of_type(state, None) for x, y in cells]
    found = snap_points(land)
    assert len(found) == 40 and all(min(math.dist(point, at) for at in found) < 0.2 for point in wanted)


def table_of(tmp_path, spec):
    game = write_game(tmp_path / "g", FACES | {"game.yaml": spec})
    with ZipFile(Built(game, "--to", "vtt", "--dpi", "20").folder / "vtt/g.vtt") as archive:
        return json.loads(archive.read("0.json"))


def test_a_board_that_holds_the_pieces_fills_the_table(tmp_path):
    state = table_of(
        tmp_path,
        "decks: {d: {cards: [{name: A, count: 35}], size: 29x29mm, front: back.svg}}\n"
        "boards: {b: {size: 194x194mm, grid: {columns: 6, rows: 6, cell: 29mm}, front: back.svg}}",
    )
    assert state["board-1"]["height"] > 950 and "own" not in state


@pytest.mark.parametrize(("shape", "tile", "sides"), [("rectangle", "square", "abcd"), ("flat-hex", "hex", "abcdef")])
def test_tiles_with_no_board_snap_edge_to_edge_with_room_to_spread(tmp_path, shape, tile, sides):
    cells = ", ".join(f"{side}: sea" for side in sides)
    state = table_of(
        tmp_path,
        f"decks: {{d: {{cards: [{{name: A, count: 40, {cells}}}], shape: {shape}, size: 40mm, front: back.svg}}}}\n"
        f"connectors: {{c: {{kinds: [sea], sides: [{', '.join(sides)}], tile: {tile}}}}}",
    )
    piece = state["stack-1-deck"]["cardDefaults"]
    points = snap_points(piece)
    assert len(points) > 3 * 40
    assert min(starmap(math.dist, combinations(points, 2))) == pytest.approx(piece["height"], abs=0.2)
    assert all(state["restart"]["width"] < x < 1600 and 0 < y < state["hand"]["y"] for x, y in points)


def test_cards_that_join_nothing_may_go_into_a_pile_of_ones_own(tmp_path):
    state = table_of(tmp_path, "decks: {d: {cards: [A, B], front: back.svg}}")
    assert state["own"]["childrenPerOwner"] and state["own-discards"]["childrenPerOwner"]
    assert {"property": "owner", "value": "${playerName}"}.items() <= state["own-button"]["clickRoutine"][1].items()


def test_a_build_gives_the_same_bytes_and_knows_its_own_file(file, tmp_path):
    (tmp_path / "g/vtt").mkdir(parents=True)
    (again := tmp_path / "g/vtt/g.vtt").write_bytes(b"x" + file.read_bytes())
    Built(file.parents[3] / "g", "--to", "vtt", "--dpi", "60", output=tmp_path)
    assert again.read_bytes() == file.read_bytes()


def test_more_than_fits_is_refused(tmp_path):
    game = write_game(tmp_path, FACES | {"game.yaml": "boards: {b: {size: 5000x5000mm, count: 99, front: back.svg}}"})
    result = run("build", game, "--to", "vtt", "--dpi", "10", "-o", tmp_path / "out")
    assert result.code == 2 and "do not fit on VirtualTabletop's table" in result.err
