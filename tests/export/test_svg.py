"""--to svg."""

from xml.etree import ElementTree

from cardgen.model.card_and_paper_sizes import CARD_SIZES
from cardgen.pdf import rasterize
from cardgen.render.face import Art, ArtLayer, Face
from cardgen.svg.matrix import IDENTITY
from cardgen.units import Rect
from tests.support.exports import CORNER, difference, face, opened
from tests.support.faces import nodes_of
from tests.support.rulebooks import png
from tests.support.sheets import Built, numbered_game


def test_an_svg_needs_no_font_or_file_and_looks_like_the_png(tmp_path):
    more = '{{ image("art.png", x=10, y=30, width=40, height=20) }}{{ text(card.name, x=9, y=9, width=50, height=20) }}'
    files = {"front.svg": face(more=more), "art.png": png(), "cards.csv": "name,id\nSalt & Iron <3,salt"}
    built = Built(numbered_game(tmp_path, back=False, files=files), "--to", "svg,png")
    root = ElementTree.parse(built.folder / "svg/cards/salt-front.svg").getroot()
    links = [value for element in root.iter() for name, value in element.items() if name.endswith("href")]
    assert links
    assert all(link.startswith(("data:", "#")) for link in links)
    (text,) = root.iterfind(".//{*}text")
    assert (text.text, text.get("fill-opacity")) == ("Salt & Iron <3", "0")
    # The converter has no fonts, and can open no file.
    box, source = Rect(0, 0, *CARD_SIZES["poker"]), (built.folder / "svg/cards/salt-front.svg").read_text("utf-8")
    body = source[source.index("<clipPath") : source.rindex("</svg>")]
    drawn = rasterize.picture(Face(CARD_SIZES["poker"], 0, (ArtLayer(Art(nodes_of(body), box), IDENTITY),)))
    assert drawn.getpixel((50, 50)) == CORNER
    assert difference(drawn, opened(built.folder / "png/cards/salt-front.png")) < 0.3
