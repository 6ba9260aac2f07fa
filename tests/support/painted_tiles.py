"""Seeded sets of finished tile pictures, from flat to heavily painted, with slips planted in some."""

from random import Random
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter

from tests.support.faces import picture_bytes
from tests.support.games import write_game

SIDES = ("top", "right", "bottom", "left")
STYLES = {"flat": 0, "textured": 0.5, "framed": 0.5, "painted": 1}
"""With how far each strays: in grain, blotches, light, scattered bushes, and the place and width of its roads."""
_SIZE = 200
_COLORS = {"field": (140, 175, 85), "wood": (60, 115, 60), "town": (170, 110, 80), "road": (215, 200, 160)}
_KINDS = ("field", "wood", "town", "road", "river")


class PaintedSet(NamedTuple):
    """A game's folder, and the names of its tiles that are drawn wrongly."""

    folder: object
    slips: set


def painted_set(folder, seed, style, slips, tiles=24):
    """Half of the slips are turned pictures, and half a road or a river that was left out."""
    chance, files, rows, planted = Random(seed), {}, ["name,art," + ",".join(SIDES)], set()
    for number in range(tiles):
        kinds = [chance.choice(_KINDS) for _ in SIDES]
        drawn, name = kinds, f"t{number}"
        if len(planted) < slips and len(set(kinds)) > 1 and (line := {"road", "river"} & set(kinds)):
            gap = kinds.index(min(line))
            drawn = kinds[1:] + kinds[:1] if len(planted) % 2 else [*kinds[:gap], "field", *kinds[gap + 1 :]]
            planted.add(name)
        files[f"{name}.jpg"] = picture_bytes(_paint(drawn, style, chance), "JPEG")
        rows.append(f"{name},{name}.jpg,{','.join(kinds)}")
    connector = f"kinds: [{', '.join(_KINDS)}], sides: [{', '.join(SIDES)}], tile: square, prove: [drawn]"
    game = f"decks: {{d: {{cards: t.csv, size: 33mm, front: {{picture: art}}}}}}\nconnectors: {{land: {{{connector}}}}}"
    return PaintedSet(write_game(folder, files | {"game.yaml": game, "t.csv": "\n".join(rows)}), planted)


def _paint(kinds, style, chance):
    stray, image = STYLES[style], Image.new("RGB", (_SIZE, _SIZE), _COLORS["field"])

    def off(most):
        return chance.uniform(-most, most) * stray

    for kind in kinds:
        pen = ImageDraw.Draw(image)
        if kind in ("wood", "town"):
            pen.ellipse((-8 + off(12), -55 + off(12), 208 + off(12), 55 + off(12)), _COLORS[kind])
        elif kind != "field":
            color, width = _COLORS.get(kind, (80, 150, 200)), round((22 if kind == "road" else 32) + off(5))
            pen.line([(100 + off(6), -5), (100 + off(14), 50), (100, 100)], color, width, "curve")
        image = image.transpose(Image.Transpose.ROTATE_90)
    pen = ImageDraw.Draw(image)
    for _ in range(round(25 * stray)):
        x, y, radius = chance.uniform(0, _SIZE), chance.uniform(0, _SIZE), chance.uniform(2, 8)
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), chance.choice(("#2f5a2f", "#d8d060", "#777")))
    for cells, depth in ((_SIZE, 50), (24, 50), (4, 45)):
        noise = Image.frombytes("L", (cells, cells), chance.randbytes(cells * cells)).resize(image.size, 3)
        shade = noise.point(lambda level, depth=depth: round(128 + (level - 128) * depth * stray / 255))
        image = ImageChops.add(image, shade.convert("RGB"), offset=-128)
    image = ImageEnhance.Brightness(image).enhance(1 + off(0.12)).filter(ImageFilter.GaussianBlur(stray))
    if style == "framed":
        ImageDraw.Draw(image).rectangle((0, 0, _SIZE, _SIZE), outline="black", width=14)
    return image
