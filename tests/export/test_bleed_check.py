import pytest

from cardgen.export.bleed_check import white_edges
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.pipeline.validate import validate_game
from cardgen.render.rendered import Bleeds
from tests.support.exports import face
from tests.support.games import write_game
from tests.support.rulebooks import png
from tests.support.sheets import Built, numbered_game
from tests.support.tiny_game import svg

CARD = 'width="63.5" height="88.9"'
BARE = {
    "background": (face(reach=0), "every edge"),
    "short": (face(reach=0.5), "every edge"),
    "pale": (face("255,238,204", reach=0), "every edge"),
    "frame": (svg('<path d="M1 1H62.5V87.9H1Z" fill="none" stroke="black" stroke-width="2"/>'), "every edge"),
    "one-side": (svg('<rect x="-5" y="0" width="80" height="100" fill="navy"/>'), "the top edge"),
    "connector": (svg('<rect x="50" y="30" width="13.5" height="6" fill="red"/>'), "the right edge"),
    "white-bleed": (svg(f'<rect x="-9" y="-9" width="99" height="199" fill="#fff"/><rect {CARD}/>'), "every edge"),
}
SOUND = {
    "full": face(),
    "three-mm": face(reach=3),
    "white": svg("{{ text(card.name, x=5, y=5, width=50, height=10) }}"),
    "painted-white": svg(f'<rect {CARD} fill="white"/><rect x="3" y="3" width="57.5" height="82.9" fill="red"/>'),
    "hairline": svg(f'<rect {CARD} fill="none" stroke="black" stroke-width="0.5"/>'),
    "slanted": svg('<path d="M-20 0L80 110" stroke="red" stroke-width="6"/>'),
    "dark-bleed": svg(f'<rect x="-9" y="-9" width="99" height="199"/><rect {CARD} fill="white"/>'),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    faces = {name: template for name, (template, _) in BARE.items()} | SOUND
    spec = "name: Edges\ndecks:\n  default: {cards: [a]}\n"
    spec += "  finished: {cards: [{name: a, art: a.png}], front: {picture: art}}\n"
    spec += "".join(f"  {name}: {{cards: [a, b], front: {name}.svg}}\n" for name in faces)
    files = {"game.yaml": spec, "a.png": png((750, 1050))} | {f"{name}.svg": text for name, text in faces.items()}
    rendered = validate_game(write_game(tmp_path_factory.mktemp("edges"), files), bleeds=Bleeds(3.2, 3.2)).rendered
    assert all(drawn.designs for drawn in rendered.decks)
    return {each.deck: each for each in white_edges(rendered, 3.175, SvgConverter())}


@pytest.mark.parametrize("deck", BARE)
def test_art_that_stops_at_the_trim_is_named(found, deck):
    assert found[deck].code == "empty-bleed"
    assert f'the front of "a" and 1 other card draws nothing in the bleed at {BARE[deck][1]},' in found[deck].message
    assert f"{deck}.svg" in found[deck].hint


def test_there_is_no_false_alarm(found):
    assert set(found) == set(BARE)


@pytest.mark.parametrize(
    ("options", "warned"),
    [("gamecrafter", True), ("press", True), ("press --bleed 0", False), ("png --bleed 3mm", True), ("png", False)],
)
def test_only_an_output_with_bleed_warns(tmp_path, options, warned):
    game = numbered_game(tmp_path, 1, files={"back.svg": face(reach=0)})
    assert ("game.yaml:8: warning[empty-bleed]: the back" in Built(game, "--to", *options.split()).said) == warned
