"""Redraws the pictures in docs/images from real output: python docs/make_pictures.py [NAME ...]

It needs the test extra, and Chromium for the preview and the playtest report. It does not draw virtual-table.png,
which is a screenshot of a game on a VirtualTabletop server.
"""

import io
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import chdir
from functools import cache
from pathlib import Path
from shutil import copytree

import pypdfium2
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

import cardgen  # noqa: E402
from cardgen import bundled  # noqa: E402
from tests.support.browser import PATIENCE, start_browser  # noqa: E402
from tests.support.cli import run  # noqa: E402
from tests.support.page import Page  # noqa: E402
from tests.support.preview import Preview  # noqa: E402
from tests.support.tile_sets import PATHS, write_tiles  # noqa: E402
from tests.support.tutorial import Change, Command, Edit, clicks, new_game, steps  # noqa: E402

IMAGES = ROOT / "docs" / "images"
BACKGROUND, GAP = "#d9dbe1", 14
TRICKS = "kick-flip nollie melon feeble-grind board-slide"
OBSTACLES = "parking-lot manual-pad half-pipe rail ledge"
RACERS = "blue-forward green-left-turn yellow-right-turn-reverse red-breakthru blue-forward-back red-forward-back"
TILES = "forest-pool forest-mill bridge towpath inn pasture lodge lodge-back"
NIGHT = "herring-skiff tea-clipper the-old-one keepers-cat gale-back"
JOURNEYS = "night-train post-bus mail-boat balloon"
EXAMPLES = {
    "grand-tour": "night-train post-bus glider seaplane airship",
    "bunting": "red-to-gold gold-to-blue blue-to-blue blue-to-green",
    "thin-ice": "track-1 track-12 track-24 track-35 track-9 track-30 red gold",
}
COLUMN_GAMES = {
    "higher-still": "spirit-lamp shears goose squall baron baron-back",
    "pots-and-spades": "teapot jelly hot-sauce seedling gnome old-spade",
    "puffin-rocks": "lighthouse bay skua-ridge narrows three-capes bay-back red",
}
# Rows of RayRacers cards, each with the quarter turns clockwise at which it lies.
RACE = (
    "blue-forward 1, blue-forward 1, blue-right-turn 1, green-forward-back 0, red-right-turn 0, red-forward 1, "
    "red-left-turn-reverse 1, yellow-forward 2",
    "green-forward 1, green-right-turn 1, blue-left-turn 2, blue-forward 1, blue-breakthru 1, blue-forward-reverse 1, "
    "blue-right-turn 1, yellow-left-turn 2",
)
# Bare tables, of which the first card is shown.
TABLES = (
    "ID,Name,Mana Cost,Type,Rarity,Color,Rules Text,Flavor Text,Power,Toughness\n"
    '001/120,Ember Drake,2RR,Creature — Dragon,Rare,Red,"Flying. When it attacks, deal 1 damage to any target.",'
    '"Its shadow arrives first, then the smell of smoke.",3,3',
    "Nombre,Coste,Tipo,Texto,Ataque,Defensa,Vida\n"
    'Dragón añil,5,Criatura,"Vuela. Al entrar, roba una carta.",4,3,6\nRayo,1,Hechizo,Inflige 3 de daño.,,,',
    'Name,Top speed (km/h),Weight,Length,Year,Country\nFalcon GT,320,"1,450 kg",4.5 m,1998,Italy',
    "Category,Question,Answer\nScience,Which planet has the shortest day of all in the solar system?,Jupiter\n"
    "Sport,How many players does a soccer team field?,Eleven at most; seven at least; and one is the goalkeeper",
    "Rank,Suit\n10,Hearts\nA,Spades",
    "Word\nLighthouse",
)
LOOK_TABLES = (
    TABLES[0],
    "Name,Cost,Type,Art,Rules\nThe Old One,6,Peril of the Deep,art/kraken.svg,Wreck the ship that is worth the most.",
    "Name,Type,Text,Flavor\nSpring Tide,Event,Every player draws two cards.,The moon asks and the sea answers.\n"
    "Calm,Boon,Skip a turn.,",
    "Rank,Suit\n8,Hearts\nA,Spades",
    "Category,Question,A,B,C,Answer\nScience,Which planet has the shortest day of all?,Mars,Jupiter,Venus,B\n"
    "Art,Which of these is a primary color in print?,Cyan,Green,Brown,A",
    "Name,Value\nGem,5",
)
ICON_SHEET = """<svg xmlns="http://www.w3.org/2000/svg" fill="#23283a">{% for name in card.icons.split() %}
{% set x, y = 3 + loop.index0 % 9 * 24, 5 + loop.index0 // 9 * 22 %}{{ icon(name, x=x + 6, y=y, size=12) }}
{{ text("{" ~ name ~ "} " ~ name, x=x, y=y + 13.5, width=24, height=5, size=9, align="center", markup=true) }}
{% endfor %}</svg>"""
PLAY_CLICKS = 9
PREVIEW_IS_READY = """return document.querySelector(".tile .problem") &&
[...document.images].slice(0, 10).every((image) => image.complete && image.naturalWidth)"""


def row(pictures: Sequence[Image.Image], gap: int = 0) -> Image.Image:
    """Side by side, at the first one's height."""
    height = pictures[0].height
    scaled = [it.resize((round(it.width * height / it.height), height), Image.Resampling.LANCZOS) for it in pictures]
    whole, x = Image.new("RGB", (sum(it.width + gap for it in scaled) + gap, height + 2 * gap), BACKGROUND), gap
    for picture in scaled:
        whole.paste(picture, (x, gap), picture if picture.mode == "RGBA" else None)
        x += picture.width + gap
    return whole


def column(pictures: Sequence[Image.Image], gap: int = 0) -> Image.Image:
    return row([it.transpose(Image.Transpose.TRANSPOSE) for it in pictures], gap).transpose(Image.Transpose.TRANSPOSE)


@cache
def build(game: str | Path, low_ink: bool = False, lang: str | None = None) -> Path:
    """The folder of a game's PDFs and PNGs. Pages with little ink are laid out to be folded."""
    output = Path(tempfile.mkdtemp(dir="."))
    backs = "fold" if low_ink else None
    return cardgen.build(game, output, to=["pdf", "png", "box"], low_ink=low_ink, backs=backs, lang=lang).folder


def face(built: Path, name: str) -> Image.Image:
    """A card's front by its id, or with "-back" its back."""
    (file,) = built.glob(f"png/*/{name if name.endswith('-back') else name + '-front'}.png")
    return Image.open(file)


def faces(built: Path, names: str, gap: int = GAP) -> Image.Image:
    return row([face(built, name) for name in names.split()], gap)


def text() -> Image.Image:
    editions = (build(ROOT / "examples/last-light", lang=lang) for lang in ("en", "de"))
    return row([face(built, name) for built in editions for name in ("island-ferry", "the-old-one")], GAP)


def pitch() -> Image.Image:
    game = copytree(ROOT / "examples/last-light", Path("pitch/last-light"))
    cardgen.build(game, "pitch/output")
    next(step for step in steps(ROOT / "docs/pitching.md") if isinstance(step, Change))._replace(
        name=game / "cards.csv"
    ).apply()
    built = cardgen.build(game, "pitch/output", to="pdf,box", changed=True, stamp=True).folder
    files = (pypdfium2.PdfDocument(built / f"{name}.pdf") for name in ("sell-sheet", "night-box", "night-changed"))
    return pages(*(pdf[0].render(scale=2).to_pil() for pdf in files))


def page(game: str, name: str, number: int = 1, low_ink: bool = False) -> Image.Image:
    with pypdfium2.PdfDocument(build(game, low_ink) / f"{name}.pdf") as pdf:
        return pdf[number - 1].render(scale=2).to_pil()


def pages(*pictures: Image.Image) -> Image.Image:
    return row([it.resize((it.width * 1600 // it.height, 1600)) for it in pictures], 3 * GAP)


def chain_and_race(low_ink: bool) -> Image.Image:
    racers, cells = build("rayracers", low_ink), [[cell.split() for cell in line.split(", ")] for line in RACE]
    race = [row([face(racers, name).rotate(-90 * int(turns)) for name, turns in line], 3) for line in cells]
    return column([faces(build("line", low_ink), TRICKS, 5), column(race)], 3 * GAP)


def default_face(table: str) -> Image.Image:
    file = Path(tempfile.mkdtemp(dir=".")) / "deck.csv"
    file.write_text(table, encoding="utf-8")
    return face(build(file), cardgen.load(file).decks[0].cards[0].id)


def examples(shown: dict[str, str]) -> Image.Image:
    return column([faces(build(ROOT / "examples" / name), cards) for name, cards in shown.items()])


def looks() -> Image.Image:
    """Each look on a table that suits it, and in low ink."""
    folders = []
    for look, table in zip(bundled.LOOKS, LOOK_TABLES, strict=True):
        folder = Path(look)
        copytree(ROOT / "examples/last-light/art", folder / "art")
        (folder / "deck.csv").write_text(table, encoding="utf-8")
        run("new", folder, "--from", folder / "deck.csv", "--look", look)
        folders.append((folder, cardgen.load(folder).decks[0].cards[0].id))
    return column([row([face(build(folder, low), card) for folder, card in folders], GAP) for low in (False, True)])


def icons() -> Image.Image:
    names = sorted(file.stem for file in bundled.ICONS.glob("*.svg"))
    card, height = f"{{name: all, icons: {' '.join(names)}}}", 6 + 22 * -(-len(names) // 9)
    Path("icons").mkdir()
    Path("icons/sheet.svg").write_text(ICON_SHEET)
    Path("icons/game.yaml").write_text(f"decks: {{a: {{cards: [{card}], size: 222 x {height} mm, front: sheet.svg}}}}")
    return face(build("icons"), "all")


def tutorial() -> Path:
    """Follows the tutorial until its deck has a template of its own, and builds it."""
    with chdir(new_game(Path(tempfile.mkdtemp(dir=".")).resolve())):
        for step in [step for step in steps() if isinstance(step, Edit)][1:]:
            step.apply()
            if step.name == "game.yaml" and not step.append:
                break
        folder = Path.cwd()
    return build(folder)


@cache
def tutorial_in_browser() -> dict[str, Image.Image]:
    folder, screens = new_game(Path(tempfile.mkdtemp(dir="."))), {}
    with Preview(folder) as server, start_browser() as browser:
        for name in clicks(shown := Page(browser, server, folder, size=(1300, 700))):
            time.sleep(3)
            shown.expect("[aria-busy=true]", [])
            time.sleep(3)
            screens[name] = Image.open(io.BytesIO(browser.get_screenshot_as_png()))
    return screens


def preview() -> Image.Image:
    """Line, after a save that mistypes a color."""
    table = copytree(bundled.DECKS / "line", Path("mistyped")) / "tricks.csv"
    with Preview(table.parent) as server, start_browser(1300, 850) as browser:
        server.game()
        table.write_text(table.read_text().replace('Nollie,1,1,"red', 'Nollie,1,1,"rde'))
        server.game(lambda game: any(problem.get("card") for problem in game["problems"]))
        browser.get(f"{server.address}#safe=on")
        WebDriverWait(browser, PATIENCE).until(lambda _: browser.execute_script(PREVIEW_IS_READY))
        return Image.open(io.BytesIO(browser.get_screenshot_as_png()))


def table() -> Image.Image:
    """A new game's table, with a mistyped count, and a connector's kinds on offer."""
    run("new", "brook")
    cell = '.lines [aria-rowindex="{}"] > [aria-colindex="{}"]'.format
    with Preview("brook") as server, start_browser() as browser:
        shown = Page(browser, server, address="#view=table", size=(1300, 620))
        shown.click(cell(9, 3))
        shown.press("two", Keys.ENTER)
        shown.wait(lambda: shown.box("[aria-invalid=true]"))
        shown.click(cell(3, 5))
        shown.press(Keys.ENTER, Keys.ARROW_DOWN * 2)
        shown.wait(lambda: shown.run("return document.querySelector('#table-card img[alt=Kettle]')?.complete"))
        time.sleep(1)
        return Image.open(io.BytesIO(browser.get_screenshot_as_png()))


def proofs() -> Image.Image:
    """Brookside's claims."""
    with Preview(bundled.examples()["brookside"]) as server, start_browser() as browser:
        shown = Page(browser, server, address="#view=proofs&panel=closed", size=(1300, 900))
        shown.wait(lambda: shown.run("return document.querySelector('#proofs .laid:last-child img')?.naturalWidth"))
        time.sleep(1)
        return Image.open(io.BytesIO(browser.get_screenshot_as_png()))


def preview_playtest() -> Image.Image:
    """Grand Tour's playtest in the preview, after an edit."""
    folder = copytree(bundled.examples()["grand-tour"], Path("raised"))
    with Preview(folder) as server, start_browser() as browser:
        shown = Page(browser, server, folder, "#view=playtest&panel=closed", size=(1300, 900))
        shown.save("tour.csv", "Night Train,3,Land,City,Port,2", "Night Train,3,Land,City,Port,9")
        server.game(lambda game: "9" in game["decks"][0]["cards"][0]["cells"])
        shown.click("#playtest input")
        shown.press("400", Keys.TAB * 2, "random", Keys.ENTER)
        shown.wait(lambda: shown.box("#playtest iframe"))
        browser.switch_to.frame(0)
        shown.wait(lambda: shown.run("return document.readyState === 'complete' && document.title"))
        browser.switch_to.default_content()
        time.sleep(2)
        return Image.open(io.BytesIO(browser.get_screenshot_as_png()))


def layout() -> Image.Image:
    """Last Light, while the box of its rules is made narrower."""
    game = copytree(ROOT / "examples/last-light", Path("narrower"))
    with Preview(game) as server, start_browser() as browser:
        shown = Page(browser, server, address="#view=layout&edited=night/island-ferry", size=(1300, 850))
        shown.click(".layout-list button:nth-child(2)")
        shown.expect(".worst-fits h2", ["Worst fit in this box"])
        handle = browser.find_element("css selector", '[data-grip="1,0"]')
        ActionChains(browser).click_and_hold(handle).move_by_offset(-10, 0).move_by_offset(-30, 0).perform()
        shown.wait(lambda: shown.run("return [...document.querySelectorAll('#layout img')].every((it) => it.complete)"))
        time.sleep(1)
        return Image.open(io.BytesIO(browser.get_screenshot_as_png()))


def play() -> Image.Image:
    """RayRacers, a few rounds in, with a card picked up."""
    with Preview("rayracers") as server, start_browser() as browser:
        shown = Page(browser, server, address="#view=play&seed=12&players=4", size=(1300, 850))
        for _ in range(PLAY_CLICKS):
            shown.click_on_in_play()
        shown.wait(lambda: not shown.box("#match[aria-busy=true]"))
        shown.click("#own .playable")
        shown.wait(lambda: shown.run("return [...stage.querySelectorAll('img')].every((it) => it.naturalWidth)"))
        return Image.open(io.BytesIO(browser.get_screenshot_as_png()))


def playtest() -> Image.Image:
    """The top of a report."""
    run("playtest", str(ROOT / "benchmarks/games/duel"), "--trust")
    with start_browser(1140, 2400) as browser:
        browser.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        browser.get(Path("output/duel/playtest.html").resolve().as_uri())
        height = browser.execute_script("return document.querySelector('#callouts').getBoundingClientRect().bottom")
        screen = Image.open(io.BytesIO(browser.get_screenshot_as_png()))
    return screen.crop((0, 0, screen.width, height + GAP))


def tune() -> Image.Image:
    run("tune", str(ROOT / "benchmarks/games/duel"), "--trust", "--vary=cards/ash-drake.cost=1..7", "--aim=cards")
    with start_browser(1140, 1000) as browser:
        browser.get(Path("output/duel/tune.html").resolve().as_uri())
        return Image.open(io.BytesIO(browser.get_screenshot_as_png())).crop((0, 0, 1124, 955))


def shapes() -> Image.Image:
    built = build(ROOT / "docs/shapes")
    names = ("coins/gold", "land/forest", "land/volcano", "units/knight", "crests/knight")
    pieces = [Image.open(built / f"png/{name}-front.png") for name in names]
    mat = Image.open(built / "png/mat.png").reduce(3)
    whole, x = Image.new("RGB", (sum(it.width + 40 for it in (*pieces, mat)) + 40, 830), BACKGROUND), 40
    for piece in (*pieces, mat.convert("RGBA")):
        whole.paste(piece, (x, (830 - piece.height) // 2), piece)
        x += piece.width + 40
    return whole


def packed() -> Image.Image:
    cardgen.build(ROOT / "docs/shapes", "packed", pack=True)
    with pypdfium2.PdfDocument("packed/shapes/packed/decks.pdf") as pdf:
        return pages(*(pdf[number].render(scale=2).to_pil() for number in (0, 2, 3)))


def tiles() -> Image.Image:
    """The witness of docs/tiles.md, beside tiles with paths."""
    Path("isle").mkdir()
    with chdir("isle"):
        for step in steps(ROOT / "docs/tiles.md"):
            run(*step.words[1:]) if isinstance(step, Command) else step.apply()
    with start_browser(900, 1400) as browser:
        browser.get(Path("isle/output/isle/proofs.html").resolve().as_uri())
        browser.execute_script("document.querySelector('.scene').style.cssText = 'width: 700px; max-height: none'")
        island = Image.open(io.BytesIO(browser.find_element("css selector", ".scene").screenshot_as_png))
    paths = ("1-6, 2-5, 3-8, 4-7", "1-4, 2-7, 3-5, 6-8", "1-8, 2-6, 3-4, 5-7", "1-3, 2-5, 4-8, 6-7")
    rows = [(1, cell) for cell in paths]
    built = build(write_tiles(Path("paths"), rows, PATHS, "size: 45mm"))
    return row([island, column([faces(built, "t0 t1", 2), faces(built, "t2 t3", 2)])], 2 * GAP)


PICTURES: dict[str, Callable[[], Image.Image]] = {
    "cards": lambda: chain_and_race(low_ink=False),
    "low-ink": lambda: chain_and_race(low_ink=True),
    "line": lambda: column([faces(build("line"), names, 5) for names in (TRICKS, OBSTACLES)]),
    "rayracers": lambda: faces(build("rayracers"), RACERS),
    "sheets": lambda: pages(page("rayracers", "racer", 3), page("rayracers", "racer", 4), page("line", "tricks", 5)),
    "board": lambda: pages(
        Image.open(build("rayracers") / "png/arena.png"), page("rayracers", "arena"), page("rayracers", "arena", 2)
    ),
    "rulebooks": lambda: pages(page("rayracers", "rules"), page("line", "rules"), page("line", "rules", 3)),
    "guide": lambda: pages(
        page("rayracers", "print-guide"), page("rayracers", "print-guide", 2), page("line", "tricks", low_ink=True)
    ),
    "boxes": lambda: pages(page("rayracers", "racer-box"), page("line", "tricks-box")),
    "default-face": lambda: row([default_face(table) for table in TABLES], GAP),
    "looks": looks,
    "icons": icons,
    "brookside": lambda: faces(build(ROOT / "examples/brookside"), TILES),
    "examples": lambda: examples(EXAMPLES),
    "column-games": lambda: examples(COLUMN_GAMES),
    "last-light": lambda: faces(build(ROOT / "examples/last-light"), NIGHT),
    "pitch": pitch,
    "text": text,
    "tutorial-layout": lambda: tutorial_in_browser()["layout"],
    "tutorial-dead-end": lambda: tutorial_in_browser()["dead-end"],
    "tutorial-look": lambda: faces(tutorial(), f"{JOURNEYS} balloon-back"),
    "shapes": shapes,
    "packed": packed,
    "tiles": tiles,
    "preview": preview,
    "proofs": proofs,
    "preview-playtest": preview_playtest,
    "table": table,
    "layout": layout,
    "play": play,
    "playtest": playtest,
    "tune": tune,
}
WIDTHS = {
    "tune": 900,
    "tiles": 900,
    "line": 1000,
    "icons": 1060,
    "tutorial-look": 1175,
    "playtest": 1400,
}
"""In pixels, where it is not 1,300."""


def save(name: str, picture: Image.Image) -> None:
    width = WIDTHS.get(name, 1300)
    small = picture.resize((width, round(picture.height * width / picture.width)), Image.Resampling.LANCZOS)
    small = small.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    small.save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for wanted in sys.argv[1:] or PICTURES:
            save(wanted, PICTURES[wanted]())
