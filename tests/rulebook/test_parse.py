"""A rulebook's errors are reported at their lines."""

import base64
import random

import pytest
from PIL import Image

import cardgen
from cardgen import limits
from cardgen.pipeline.validate import validate_game
from tests.support.cli import run
from tests.support.line import write_prototype
from tests.support.rulebooks import faults, png, printed, ruled_game
from tests.support.sheets import Built
from tests.support.tiny_game import GAME, edit


def cards(*lines):
    return "```cards\n" + "".join(f"{line}\n" for line in lines) + "```\n"


@pytest.mark.parametrize(
    ("rules", "code", "line", "words"),
    [
        (cards("main/apple", "main/pear, main/mellon"), "unknown-card", 5, 'did you mean "melon"?'),
        (cards("mian/apple"), "unknown-card", 4, 'did you mean "main"?'),
        (cards("tokens/golf/coin"), "unknown-card", 4, 'did you mean "gold"?'),
        (cards("apple"), "bad-diagram", 4, "deck/card"),
        (cards("tokens/coin back"), "bad-diagram", 4, "has no back"),
        (cards(), "bad-diagram", 3, "names no card"),
        ("```cards wider\nmain/apple\n```", "bad-diagram", 3, 'did you mean "wide"?'),
        ("```play\nblue: forward\n```", "bad-diagram", 3, "rules engine"),
        ("- item\n\n  ```cards\n  main/aple\n  ```", "unknown-card", 6, "apple"),
        ("One\ntwo\n![](pictur.png)", "missing-file", 5, 'did you mean "picture.png"?'),
        ("Take a ![](coin.png) now", "missing-file", 3, "coin.png"),
        ("![](game.yaml)", "bad-picture", 3, "is no PNG, JPEG"),
        ("![](../outside.png)", "outside-folder", 3, "--root"),
        ("![](https://example.invalid/a.png)", "outside-folder", 3, "never uses the network"),
        ("![](picture.png){width=3}", "bad-value", 3, "unit"),
        ("One\ntwo\n**three 漢**", "missing-glyph", 5, "U+6F22"),
        ("```\ncode\n漢\n```", "missing-glyph", 5, "U+6F22"),
        (cards("main/apple: 漢"), "missing-glyph", 4, "U+6F22"),
        ("| a |\n|---|\n| 1 |\n| 漢 |", "missing-glyph", 6, "U+6F22"),
        ("| a | b |\n|---|---|\n| 1 | 2 |\n| 1 | 2 | 3 |", "extra-cells", 6, "2 columns"),
        ("> a | b\n> ---|---\n> 1 | 2 | 3", "extra-cells", 5, "2 columns"),
        ("Some\n<s>struck", "raw-html", 4, "<s>"),
        ("Some\n<b>bold", "bad-markup", 4, "<b>"),
        ("Take {{ decks.main.cout }}", "bad-placeholder", 3, "decks.NAME.count"),
        ("| a |\n|-|\n| {{ values.hand }} |", "bad-placeholder", 5, "values.hand"),
        ("Some bold</b>", "bad-markup", 3, "</b>"),
        ("Gain a\n{gemm}", "unknown-icon", 4, "gemm"),
        ("<script>alert(1)</script>", "raw-html", 3, "<script>"),
        ("<!-- never closed", "raw-html", 3, "never closed"),
        ("<div>--> " + "<!--" * 40_000, "raw-html", 3, "<div>"),
        (">" * 60 + " deep", "over-limit", 3, "nest deeper"),
        ("- " * 60 + "deep", "over-limit", 3, "nest deeper"),
        ("a" * limits.RULEBOOK_CHARACTERS, "over-limit", None, "200,000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_reported_once_at_its_line(tmp_path, rules, code, line, words):
    (tmp_path / "outside.png").write_bytes(png())
    (found,) = faults(tmp_path, "# Title\n\n" + rules, {"picture.png": png()})
    assert (found.code, found.line) == (code, line)
    assert found.file.endswith("rules.md")
    assert words in str(found)


@pytest.mark.parametrize(
    "rules",
    [
        cards(
            "Main/Apple, main/melon back: Red, round, and ripe, tokens/old-silver/gem", "", "tokens/Old Silver/Coin,"
        ),
        "```Cards Wide\nmain/apple\n```",
        "![](<art/my picture.png>) ![](art/my%20picture.png){width=2cm}",
        "| a | b |\n|---|---|\n| 1 \\| 2 | 3 | |\n| 4 |",
        "One<br>two <!-- a note --> \\<b>\n\n<!--\nmore\n-->",
        "Привет, Ελλάδα → 2 × 3 < 7",
        "",
        "![](art/my%20picture.png)" + "{width=" * 20_000,
        "# Tïtle\r\n\r\nText\r\n".encode("utf-16"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_valid_rulebook_has_no_fault(tmp_path, rules):
    assert faults(tmp_path, rules, {"art/my picture.png": png()}) == ()


def test_a_picture_embedded_by_a_word_processor_does_not_count_as_text(tmp_path):
    Image.frombytes("RGB", (300, 300), random.Random(1).randbytes(270_000)).save(tmp_path / "noise.png")
    data = base64.b64encode((tmp_path / "noise.png").read_bytes()).decode()
    assert len(data) > limits.RULEBOOK_CHARACTERS
    assert faults(tmp_path, f"![][image1]\n\n[image1]: <data:image/png;base64,{data}>") == ()


def test_pictures_start_from_the_rulebook_and_are_watched(tmp_path):
    files = {"game.yaml": GAME + "rulebook: text/book.md\n", "text/book.md": "![](a.png)", "text/a.png": png()}
    game = ruled_game(tmp_path, "", files)
    validation = validate_game(game)
    assert validation.ok
    assert {game / "text/book.md", game / "text/a.png"} <= validation.files


def test_a_shelved_card_cannot_be_shown(tmp_path):
    (found,) = faults(tmp_path, cards("main/fig"), {"cards.csv": "name,count,rules\nApple,1,a\nFig,0,b\n"})
    assert "count of 0" in found.message


def test_a_card_that_cannot_be_drawn_is_not_blamed_on_the_rulebook(tmp_path):
    found = faults(tmp_path, cards("main/apple"), {"card.svg": "{% broken"})
    assert [each.code for each in found] == ["template-syntax"]


def test_the_engine_judges_an_example_unless_the_cards_are_at_fault(tmp_path):
    game = tmp_path / "race"
    assert run("new", game, "--from", "rayracers").code == 0
    (game / "rules.md").write_text("# Race\n\n```play\nblue at 4: forward\nblue: forwart\n```\n")
    (found,) = cardgen.validate(game).diagnostics
    assert (found.code, found.line) == ("bad-race-example", 5)
    edit(game / "cards.csv", ",left,", ",lft,")
    assert "bad-race-example" not in [each.code for each in cardgen.validate(game).diagnostics]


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


def test_a_star_that_multiplies_is_printed(tmp_path):
    assert "2*3*4, atk*2 + def*2, both and 2*3" in printed(tmp_path, "2*3*4, atk*2 + def*2, *both* and *2*3*").text
