"""A rulebook's counts and settings follow the game."""

import pytest

from cardgen import limits
from tests.support.line import write_prototype
from tests.support.rulebooks import faults, printed
from tests.support.sheets import Built
from tests.support.tiny_game import GAME


def settings(suits):
    return {"game.yaml": GAME + f"rulebook: rules.md\nsettings: {{suits: {suits}}}\n"}


def test_counts_are_filled_in_but_code_and_other_braces_stay(tmp_path):
    rules = "**{{ decks.main.count }}** cards, `{{ decks.main.count }}` and {{ other }}"
    assert "6 cards, {{ decks.main.count }} and {{ other }}" in printed(tmp_path, rules).text


@pytest.mark.parametrize("suits", ['[cup, "*rod*", coin]', '{cup: 1, "*rod*": 2, coin: 3}', '"cup, *rod*, coin"'])
def test_a_setting_is_listed_in_text_and_repeats_a_row(tmp_path, suits):
    rules = "Use {{settings.suits}}.\n\n| Suit | Worth |\n|-|-|\n| A {{ settings.suits }} | 1 |\n| All | 3 |\n"
    text = printed(tmp_path, rules, files=settings(suits)).text
    assert "Use cup, *rod* and coin." in text
    assert "A cup 1 A *rod* 1 A coin 1 All 3" in text


@pytest.mark.parametrize(
    ("typed", "words"), [("{{ decks.mian.count }}", 'did you mean "main"'), ("{{ settings.suits }}", "[first, second]")]
)
def test_an_unknown_name_is_reported_once_at_its_line(tmp_path, typed, words):
    (found,) = faults(tmp_path, f"# Rules\n\nOne\nand {typed} and {typed}\n")
    assert (found.code, found.line) == ("bad-placeholder", 4)
    assert words in found.hint


def test_what_is_filled_in_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RULEBOOK_CHARACTERS", 200)
    found = faults(tmp_path, "| A |\n|-|\n| {{ settings.suits }} |\n", settings(list(range(50))))
    assert [each.code for each in found] == ["over-limit"]


def test_lines_rules_follow_a_fourth_color_and_keep_to_four_pages_of_letter(tmp_path):
    rules = Built(write_prototype(tmp_path / "line"), "--paper", "letter")["rules"]
    assert "68 tricks, 18 obstacles and 12 identity cards" in rules.text
    assert (len(rules.pages), rules.pages[-1].text.count("Chains in yellow")) == (4, 3)
