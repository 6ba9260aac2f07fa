"""`facts.sides`: the kinds that the connectors checked, as templates see them."""

import pytest

from cardgen.pipeline.validate import validate_game
from cardgen.render.cache import FaceCache
from tests.support.faces import svg
from tests.support.games import codes, write_game
from tests.support.line import write_line
from tests.support.tiny_game import edit

CONNECTOR = "connectors: {way: {kinds: [road, Old River, 3], sides: [right, left, top, pips]}}"
GAME = f"""
decks: {{main: {{cards: cards.csv, size: 60 x 90 mm, front: card.svg}}}}
values: {{colors: {{road: gray}}}}
{CONNECTOR}
"""
CARDS = 'name,count,left,right,top,pips\nFord,2,ROAD,"old  river,Road, road",,3\n'


def template(body):
    return svg("{% set words %}" + body + "{% endset %}{{ text(words, 5, 5, 50, 20) }}", "")


def write(folder, body):
    return write_game(folder.resolve(), {"game.yaml": GAME, "cards.csv": CARDS, "card.svg": template(body)})


def printed(validation):
    (layer,) = validation.rendered.decks[0].designs[0].front.layers
    return "".join(run.text for run in layer.runs)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{{ facts.sides.left }} {{ card.left }}", "road ROAD"),
        ("{{ facts.sides.right }}", "Old River, road"),
        ("{{ facts.sides.left == 'road' }} {{ facts.sides.right == 'road' }}", "True False"),
        ("{{ 'road' in facts.sides.right }} {{ 'Old' in facts.sides.right }}", "True False"),
        ("{% for kind in facts.sides.right %}{{ kind }}/{{ loop.length }};{% endfor %}", "Old River/2;road/2;"),
        ("{{ facts.sides.right | length }} {{ facts.sides.right | last }} {{ 'four' | length }}", "2 road 4"),
        ("{{ facts.sides.left | join('+') }} {{ facts.sides.left | upper }}", "road ROAD"),
        ("{{ facts.sides.top or 'blank' }} {{ facts.sides.top | length }}", "blank 0"),
        ("{{ values.colors[facts.sides.left] }} {{ facts.sides.pips | int + 1 }}", "gray 4"),
        ("{{ facts.sides | join(' ') }}", "right left top pips"),
    ],
)
def test_a_side_is_text_with_one_kind_and_a_list_with_several(tmp_path, body, expected):
    validation = validate_game(write(tmp_path, body))
    assert (codes(validation), printed(validation)) == ([], expected)


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [
        ("cards.csv", "ROAD", "raod", "unknown-kind"),
        ("game.yaml", "top, pips", "top, pops", "missing-column"),
        ("game.yaml", CONNECTOR, "connectors: [way]", "bad-value"),
        ("game.yaml", CONNECTOR, "", "unknown-variable"),
        ("game.yaml", "left, ", "", "unknown-variable"),
    ],
)
def test_one_mistake_is_one_error(tmp_path, name, old, new, code):
    game = write(tmp_path, "{{ facts.sides.left }}")
    edit(game / name, old, new)
    assert codes(validate_game(game)) == [code]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("[road,", "[Road,", "Road right"), ("right, left", "left, right", "road left")],
)
def test_the_preview_follows_a_change_to_the_connector_alone(tmp_path, old, new, expected):
    game, cache = write(tmp_path, "{{ facts.sides.left }} {{ facts.sides | first }}"), FaceCache()
    assert printed(validate_game(game, cache=cache)) == "road right"
    edit(game / "game.yaml", old, new)
    assert printed(validate_game(game, cache=cache)) == expected


def test_sides_stand_beside_an_engines_facts(tmp_path):
    connector = "connectors: {way: {kinds: [RED, GREEN, BLUE], sides: [tricks.environment]}}\nsettings:"
    game = write_line(tmp_path, edits=[("builtin:line/trick\n", "card.svg\n"), ("\nsettings:", f"\n{connector}")])
    body = "{{ facts.sides.environment == facts.environment[0].name | upper }}"
    (game / "card.svg").write_text(template(body))
    assert printed(validate_game(game)) == "True"
