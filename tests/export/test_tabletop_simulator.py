import json
import random
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest
from PIL import Image

from cardgen.pipeline.output_folder import names_cardgen
from tests.support.exports import FACES, difference, face, opened
from tests.support.games import write_game
from tests.support.sheets import Built, numbered_game
from tests.support.tiny_game import written

GAME = """
name: Every Kind
decks:
  long: {cards: long.csv, front: numbered.svg, back: back.svg}
  unique: {cards: [a, {name: b, count: 3}, c], size: mini, front: front.svg, back: front.svg, variants: [red, Sky Blue]}
  lone: {cards: ["[b]old"], size: tarot, front: front.svg, back: back.svg}
  twins: {cards: [{name: twin, count: 2}], front: front.svg}
  wide: {cards: [x, y], size: 88 x 63 mm, front: front.svg, back: back.svg}
boards:
  map: {size: 400 x 300 mm, grid: {columns: 4, rows: 3, cell: 90mm}, front: back.svg}
"""
FILES = FACES | {
    "game.yaml": GAME,
    "long.csv": "name\n" + "".join(f"n{number}\n" for number in range(75)),
    "numbered.svg": face("{{ number }},0,0"),
}


def local(address):
    assert address.startswith("file:///")
    return Path("/", address.removeprefix("file:///"))


@cache
def picture(address):
    return opened(local(address))


def cut(card, side):
    """As the game does: the hundreds name the sheet, and the rest the slot, row by row."""
    number, slot = divmod(card["CardID"], 100)
    sheet = card["CustomDeck"][str(number)]
    if side == "back" and not sheet["UniqueBack"]:
        return picture(sheet["BackURL"])
    image = picture(sheet["FaceURL" if side == "front" else "BackURL"])
    width, height = image.width // sheet["NumWidth"], image.height // sheet["NumHeight"]
    assert image.size == (width * sheet["NumWidth"], height * sheet["NumHeight"])
    row, column = divmod(slot, sheet["NumWidth"])
    return image.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))


def saved(folder):
    (file,) = (folder / "tts").glob("*.json")
    return {each["Nickname"]: each for each in json.loads(file.read_bytes())["ObjectStates"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return Built(
        write_game(tmp_path_factory.mktemp("tts") / "évery kind", FILES), "--to", "tts,png", "--dpi", "60"
    ).folder


@pytest.fixture(scope="module")
def objects(folder):
    return saved(folder)


def test_it_holds_every_deck_variant_and_board(folder, objects):
    assert (folder / "tts/évery kind.json").is_file()
    assert all(names_cardgen(file) for file in (folder / "tts").iterdir())
    assert {name: each["Name"] for name, each in objects.items()} == {
        "map": "Custom_Tile",
        "long": "Deck",
        "unique (red)": "Deck",
        "unique (Sky Blue)": "Deck",
        "[\u200bb]old": "Card",
        "twins": "Deck",
        "wide": "Deck",
    }


@pytest.mark.parametrize(
    ("name", "stem", "cards", "turn"),
    [
        ("long", "long/", [f"n{number}" for number in range(75)], 0),
        ("unique (red)", "unique/red-", list("abbbc"), 0),
        ("unique (Sky Blue)", "unique/sky-blue-", list("abbbc"), 0),
        ("wide", "wide/", list("xy"), -90),
    ],
)
def test_each_card_cut_out_by_its_id_is_its_png(folder, objects, name, stem, cards, turn):
    deck = objects[name]
    assert [card["Nickname"] for card in deck["ContainedObjects"]] == cards
    assert [card["CardID"] for card in deck["ContainedObjects"]] == deck["DeckIDs"]
    assert len(set(deck["DeckIDs"])) == len(set(cards))
    for card in deck["ContainedObjects"]:
        assert card["CustomDeck"].items() <= deck["CustomDeck"].items()
        assert card["SidewaysCard"] == deck["SidewaysCard"] == bool(turn)
        assert deck["Transform"]["rotY"] == 180 + turn
        for side in ("front", "back"):
            expected = opened(folder / f"png/{stem}{card['Nickname']}-{side}.png").rotate(turn, expand=True)
            assert difference(cut(card, side), expected) <= (0.5 if turn else 0)


def test_sheets_keep_to_the_limits_and_no_two_share_a_number(objects):
    sheets = [item for each in objects.values() for item in each.get("CustomDeck", {}).items()]
    assert len(dict(sheets)) == len(sheets)
    assert all(sheet["BackIsHidden"] for _, sheet in sheets)
    assert [(sheet["NumWidth"], sheet["NumHeight"]) for sheet in objects["long"]["CustomDeck"].values()] == [
        (10, 7),
        (3, 2),
    ]


def test_a_lone_card_and_a_deck_with_no_back(folder, objects):
    assert difference(cut(objects["[\u200bb]old"], "front"), opened(folder / "png/lone/b-old-front.png")) == 0
    assert cut(objects["twins"]["ContainedObjects"][1], "back").getextrema() == ((255, 255),) * 3


def test_all_pieces_are_at_one_scale_and_lie_apart(objects):
    def reach(piece):
        """Half its width and depth on the table."""
        scale = piece["Transform"]["scaleZ"]
        if piece["Name"] == "Custom_Tile":
            image, depth = picture(piece["CustomImage"]["ImageURL"]), scale
        else:
            image, depth = cut(piece.get("ContainedObjects", [piece])[0], "front"), scale * 3.06 / 2
        return (depth * image.width / image.height, depth)[:: -1 if piece.get("SidewaysCard") else 1]

    unit = reach(objects["map"])[0] / 400
    for name, size in (
        ("map", (400, 300)),
        ("long", (63.5, 88.9)),
        ("unique (red)", (44.45, 63.5)),
        ("wide", (88, 63)),
    ):
        assert [side / unit for side in reach(objects[name])] == pytest.approx(size, rel=0.01)
    for a, b in combinations(objects.values(), 2):
        gaps = (abs(a["Transform"][axis] - b["Transform"][axis]) for axis in ("posX", "posZ"))
        assert any(gap > own + other for gap, own, other in zip(gaps, reach(a), reach(b), strict=True))


def test_a_board_has_a_snap_point_in_each_cell(objects):
    points = [point["Position"] for point in objects["map"]["AttachedSnapPoints"]]
    in_mm = {(round(point["x"] * 150), round(point["z"] * 150)) for point in points}
    assert in_mm == {(x, z) for x in (-135, -45, 45, 135) for z in (-90, 0, 90)}
    assert objects["map"]["Locked"]


def test_base_url_names_the_files_where_they_will_be_hosted(tmp_path):
    game = write_game(tmp_path / "hosted", {"game.yaml": "name: H\ndecks: {my cards: {cards: [a, b]}}"})
    built = Built(game, "--to", "tts", "--dpi", "30", "--base-url", "https://example.com/g")
    (sheet,) = saved(built.folder)["my cards"]["CustomDeck"].values()
    assert sheet["FaceURL"].startswith("https://example.com/g/my%20cards-1-")
    hosted = {f"https://example.com/g/{file.name.replace(' ', '%20')}" for file in built.folder.glob("tts/*.png")}
    assert {sheet["FaceURL"], sheet["BackURL"]} == hosted


def test_a_part_of_the_game_leaves_the_whole_one_working(tmp_path):
    game = numbered_game(tmp_path, 3, files=FACES)
    whole = written(Built(game, "--to", "tts", "--dpi", "30").folder)
    both = written(Built(game, "--to", "tts", "--dpi", "30", "--only", "cards/2").folder)
    assert whole.items() < both.items()
    assert [each["Nickname"] for each in json.loads(both["tts/trial-only.json"])["ObjectStates"]] == ["2"]


def test_a_sheet_of_photographs_is_a_jpeg_within_4096_pixels(tmp_path):
    more = '{{ image("noise.png", 0, 10, 63, 78, fit="stretch") }}{{ text(card.name, 10, 3, 30, 6) }}'
    game = numbered_game(tmp_path, 2, back=False, files={"front.svg": face(more=more)})
    Image.frombytes("RGB", (1100, 1100), random.Random(1).randbytes(3_630_000)).save(game / "noise.png")
    (sheet,) = saved(Built(game, "--to", "tts", "--dpi", "1200").folder)["cards"]["CustomDeck"].values()
    image = opened(local(sheet["FaceURL"]))
    assert (image.format, image.mode, max(image.size)) == ("JPEG", "RGB", 4096)
    assert names_cardgen(local(sheet["FaceURL"]))


def test_a_local_address_is_a_raw_path_and_the_summary_gives_each_grid(tmp_path):
    built = Built(numbered_game(tmp_path / "my games", 6), "--to", "tts", "--dpi", "30")
    (sheet,) = saved(built.folder)["cards"]["CustomDeck"].values()
    assert "/my games/" in sheet["FaceURL"]
    (line,) = (line for line in built.said.splitlines() if local(sheet["FaceURL"]).name in line)
    assert line.endswith(f"{sheet['NumWidth']} columns x {sheet['NumHeight']} rows")
