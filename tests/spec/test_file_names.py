"""Ids and the names of decks and boards are safe, distinct file names."""

import json
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardgen.spec.file_names import distinct_ids, id_from_name, safe_id, variant_ids
from tests.support.games import codes, read, write_game
from tests.support.geometry import seeded
from tests.support.tables import cards, read_table


def ids(tmp_path, key, texts):
    result = read_table(tmp_path, "a.json", json.dumps([{key: text} for text in texts]))
    return [card.id for card in cards(result)], codes(result)


def test_ids_from_names(tmp_path):
    expected = {
        "Kick Flip": "kick-flip",
        "Dragon's Café": "dragons-cafe",
        "../x": "x",
        "CON": "con_",
        "=1+1": "1-1",
        "": "6",
        "🔥": "7",
        "ドラゴン 火": "ドラゴン-火",
        "kick flip": "kick-flip-2",
        "x" * 500: "x" * 80,
        "x" * 501: "x" * 80 + "-2",
    }
    assert ids(tmp_path, "name", expected) == (list(expected.values()), [])


def test_a_repeat_does_not_take_the_id_of_a_later_card(tmp_path):
    assert ids(tmp_path, "name", ["Orc", "Orc", "Orc 2"]) == (["orc", "orc-3", "orc-2"], [])


def test_typed_ids_stay_if_they_are_safe(tmp_path):
    assert ids(tmp_path, "id", ["A-01", "v1.2_b", "001/120", "nul.x"]) == (["A-01", "v1.2_b", "001-120", "nul_.x"], [])


def test_typed_ids_that_differ_only_in_case(tmp_path):
    assert ids(tmp_path, "id", ["a", "A"]) == (["a", "A-2"], ["repeated-id"])


def test_a_typed_id_comes_before_one_from_a_name(tmp_path):
    assert [card.id for card in cards(read_table(tmp_path, "a.csv", "name,id\nOrc,\nElf,orc\n"))] == ["orc-2", "orc"]


@seeded(200)
@given(
    st.lists(
        st.text() | st.sampled_from(["con", "COM¹", "aux.", "É", "E\u0301", "ß", "SS", "ı", "I", "火" * 99]), max_size=8
    )
)
def test_any_text_gives_safe_distinct_ids(texts):
    found = distinct_ids([make(text) or "1" for text in texts for make in (id_from_name, safe_id)])
    for fold in (str.casefold, str.upper):
        assert len({unicodedata.normalize("NFD", fold(word)) for word in found}) == len(found)
    for word in found:
        assert not re.search(r'[\x00-\x20<>:"/\\|?*]|^[-.=+@]|\.$|^(con|aux|com\d)(\.|$)', word, re.IGNORECASE)
        assert len(word.encode()) < 90


WORDS = st.lists(
    st.lists(st.sampled_from(["a", "b", "A", "2", "a_b"]), min_size=1, max_size=3).map("-".join), max_size=5
)


@seeded(300)
@given(WORDS.map(distinct_ids), WORDS.map(distinct_ids))
def test_variant_and_card_together_are_distinct(variants, rows):
    def clash(firsts):
        return len({f"{first}-{row}".lower() for first in firsts for row in rows}) < len(firsts) * len(rows)

    found = variant_ids(variants, rows)
    assert not clash(found)
    assert found == variants or clash(variants)


def test_a_deck_renames_variants_that_would_clash(tmp_path):
    write_game(tmp_path, {"game.yaml": "decks: {d: {cards: [Red Orc, Orc], variants: [Dark, Dark Red]}}"})
    assert [variant.id for variant in read(tmp_path).game.decks[0].variants] == ["dark", "dark_red"]


def named(tmp_path, deck, board="map"):
    game = {
        "decks": {"main": {"cards": ["A"]}, deck: {"cards": ["A"]}},
        "boards": {board: {"size": "a4", "front": "x"}},
        "rulebook": "x",
    }
    return read(write_game(tmp_path, {"game.yaml": json.dumps(game, ensure_ascii=False), "x": ""}))


@pytest.mark.parametrize(
    "name",
    ["../x", "a/b", "a\\b", "a:b", "a.b", "", " a", "a\n", "-a", "NUL", "x" * 81, "Main", "rules", "Print-Guide"]
    + [f"main-{suffix}" for suffix in ("backs", "box", "changed", "only")],
)
def test_a_name_that_cannot_be_a_file_name(tmp_path, name):
    for result in (named(tmp_path, name), named(tmp_path, "other", name)):
        assert codes(result) == ["bad-name"]
        assert name not in [piece.name for piece in (*result.game.decks, *result.game.boards)]


@pytest.mark.parametrize("name", ["Spell Cards", "呪文", "tool-box", "console", "été_2"])
def test_a_name_that_can(tmp_path, name):
    assert codes(named(tmp_path, name)) == []


def test_rules_is_free_in_a_game_with_no_rulebook(tmp_path):
    assert codes(read(write_game(tmp_path, {"game.yaml": "decks: {rules: {cards: [A]}}"}))) == []
