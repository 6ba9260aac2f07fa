"""A small piece keeps its numbers, and no cut turns a number into another."""

import pytest

from cardgen.diagnostics import quoted
from cardgen.pipeline.validate import validate_game
from cardgen.render.face import TextLayer
from tests.support.faces import Drawn
from tests.support.games import write_game

UNITS = "name,attack,defense,move\n1st Foot,4,6,4\n2nd Lancers,12,8,10\nGuards,3,,5\n"


def printed(face):
    return " ".join(run.text for layer in face.layers if isinstance(layer, TextLayer) for run in layer.runs)


def counters(folder, keys, table=UNITS):
    game = f"decks: {{main: {{cards: cards.csv, {keys}}}}}"
    found = validate_game(write_game(folder, {"game.yaml": game, "cards.csv": table}))
    return [printed(design.front) for design in found.rendered.decks[0].designs], found.diagnostics


@pytest.mark.parametrize("keys", ["piece: token, size: 0.5in", "piece: token, size: 5/8 in", "size: 5/8 in"])
def test_a_counter_shows_every_number_and_its_name(tmp_path, keys):
    faces, diagnostics = counters(tmp_path, keys)
    assert faces == ["4 6 4 1st Foot", "12 8 10 2nd Lancers", "3 – 5 Guards"]
    assert not diagnostics


@pytest.mark.parametrize("size", ["1/2 in", "14mm", "5/8 in"])
def test_a_round_counter_has_room_for_its_name(tmp_path, size):
    assert counters(tmp_path, f"shape: circle, size: {size}", "name\nWound\nStunned") == (["Wound", "Stunned"], ())


@pytest.mark.parametrize("shape", ["rectangle", "circle", "hex"])
def test_the_name_gives_way_to_the_numbers(tmp_path, shape):
    table = UNITS.replace("Lancers", "Royal Regiment of Lancers and Light Dragoons of the North")
    faces, diagnostics = counters(tmp_path, f"piece: token, shape: {shape}, size: 1/2 in", table)
    assert faces[1].startswith("12 8 10")
    assert {(found.code, 'column "name"' in found.message) for found in diagnostics} == {("text-overflow", True)}


@pytest.mark.parametrize("number", ["1200", "-1.5", "1,200", "+10/+10", "10 000", "25%"])
@pytest.mark.parametrize("before", ["", "Pay ", "Strength:"])
def test_a_cut_shows_all_of_a_number_or_none(tmp_path, number, before):
    call = "{{ text(card.text, 5, 5, card.width | int, 3, size=6, overflow='cut') }}"
    rows = [{"name": f"w{n}", "text": f"{before}{number} to any bank at all", "width": n} for n in range(2, 22)]
    faces = [printed(design.front) for design in Drawn(tmp_path, call, rows).designs]
    assert {number in face for face in faces} == {True, False}
    assert all(number in face or not any(map(str.isdigit, face)) for face in faces)


def test_a_number_is_not_broken_over_two_lines(tmp_path):
    drawn = Drawn(tmp_path, "{{ text('1200', 5, 5, 3, 20, size=6, overflow='cut') }}")
    assert (printed(drawn.face), drawn.codes) == ("…", ["text-cut"])


def test_a_message_does_not_cut_a_number_either():
    assert quoted("Pay 1,200 gold", 8) == '"Pay …"'
    assert quoted("Pay 1,200 gold", 10) == '"Pay 1,200…"'
