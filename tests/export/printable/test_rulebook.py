import re

import pytest

from cardgen.model.card_and_paper_sizes import PAPERS
from cardgen.pdf.drawing import INK, WHITE
from cardgen.units import Size
from tests.support.cli import run
from tests.support.exports import BACK, GROUND, face
from tests.support.faces import near
from tests.support.games import write_game
from tests.support.rulebooks import png, printed, ruled_game
from tests.support.sheets import Built

PICTURE = (200, 0, 200)
FILES = {"picture.png": png(), "card.svg": face(), "back.svg": face("0,140,60")}
RULES = """
# Fruit Salad

*Eat well.*

Salt & Iron <3 with **bold**, *slanted* and `coded` words, "quoted", and [a link](https://example.com/faq).
<!-- secret --> <blink>typed</blink>

## Setup

7. Seventh
   - inner
     - innermost
8. Eighth

> Quoted ruling

    indented code

| Fruit | Points |
|---|--:|
| Quince | 5 |
| Lime | 1000 |

![](picture.png "Pictured"){width=40mm}

```cards
main/melon: Round, green, main/melon back: Reverse
```

---

| Round | Ann | Bob |
|---|---|---|
| First | | |
| Second | | |
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Built(ruled_game(tmp_path_factory.mktemp("rules"), RULES, FILES), "--paper", "letter")


def dark_share(page):
    pixels = page.image(30).convert("L").tobytes()
    return sum(255 - level for level in pixels) / 255 / len(pixels)


def test_all_the_words_are_there_as_text(built):
    text = built["rules"].text
    for words in (
        "Fruit Salad",
        "Eat well.",
        "Salt & Iron <3",
        "“quoted”",
        "a link (https://",
        "<blink>typed</blink>",
        "7. Seventh",
        "8. Eighth",
        "Quoted ruling",
        "indented code",
        "Pictured",
        "Round, green",
    ):
        assert words in text
    assert "secret" not in text


def test_it_is_on_the_chosen_paper_with_numbered_pages_and_the_guide_lists_it(built):
    pages = built["rules"].pages
    assert [page.size for page in pages] == [pytest.approx(PAPERS["letter"], abs=0.01)] * 2
    assert [page.words[-1].text for page in pages] == ["1", "2"]
    assert "rules.pdf" in built["print-guide"].text


def test_emphasis_and_code_have_their_own_fonts(built):
    fonts = b" ".join(re.findall(rb"/BaseFont ?/(\S+)", built["rules"].data)).decode()
    assert all(name in fonts for name in ("FiraSans-SemiBold", "FiraSans-Italic", "ChakraPetch", "Bungee"))


def test_lists_nest_and_cells_align(built):
    page = built["rules"].pages[0]
    assert page.word("Seventh").box.x + 3 < page.word("inner").box.x < page.word("innermost").box.x - 3
    assert page.word("5").box.right == pytest.approx(page.word("1000").box.right, abs=0.3)


def test_pictures_and_real_cards_stand_over_their_captions(built):
    page = built["rules"].pages[0]
    for caption, color in (("Pictured", PICTURE), ("green", GROUND), ("Reverse", BACK)):
        x, y = page.word(caption).center
        assert page.color(x, y - 8) == color
    x, y = page.word("Pictured").center
    assert [page.color(x + off, y - 8) == PICTURE for off in (-21, -19, 19, 21)] == [False, True, True, False]


def test_a_score_sheet_has_room_to_write_in(built):
    page = built["rules"].pages[1]
    assert page.word("Second").center[1] - page.word("First").center[1] > 8
    assert page.word("Bob").box.x - page.word("Ann").box.x > 50


def test_low_ink_leaves_the_backgrounds_white(built, tmp_path):
    light = printed(tmp_path, RULES, "--paper", "letter", "--low-ink", files=FILES)
    assert light.text == built["rules"].text
    assert dark_share(light.pages[1]) < dark_share(built["rules"].pages[1]) / 2
    assert (light.pages[0].color(18, 45), built["rules"].pages[0].color(18, 45)) == (WHITE, INK)


@pytest.mark.parametrize(("paper", "size"), [("a4", PAPERS["a4"]), ("a3", PAPERS["a3"]), ("105x148mm", Size(105, 148))])
def test_a_long_book_keeps_every_word_in_order_and_on_the_page(tmp_path, paper, size):
    numbers = iter(range(10_000))

    def words(count):
        return " ".join(f"w{next(numbers)}x" for _ in range(count))

    rules = "".join(
        f"{'#' * (1 + part % 3)} {words(1)}\n\n{words(part * 7)}\n\n"
        f"- {words(9)}\n  1. {words(20)}\n\n> {words(part * 9)}\n\n"
        for part in range(1, 9)
    )
    rules += "| Head |\n|---|\n" + "".join(f"| {words(1)} |\n" for _ in range(120)) + f"| {words(500)} |\n"
    pdf = printed(tmp_path, rules, "--paper", paper)
    assert [int(number) for number in re.findall(r"w(\d+)x", pdf.text)] == list(range(next(numbers)))
    assert pdf.text.count("Head") > 1
    for box in (word.box for page in pdf.pages for word in page.words):
        assert min(box.x, box.y, size.width - box.right, size.height - box.bottom) > 5


def test_a_few_lines_too_many_do_not_cost_a_sheet(tmp_path):
    def heights(lines):
        pages = printed(tmp_path, "".join(f"Rule {line}\n\n" for line in range(lines))).pages
        return [next(word.box.height for word in page.words if word.text == "Rule") for page in pages]

    (full,), (reduced,) = heights(50), heights(58)
    assert 0.9 < reduced / full < 0.98
    assert len(heights(90)) == 2


def test_a_draft_leaves_a_labeled_gap_and_a_final_build_is_refused(tmp_path):
    game = ruled_game(tmp_path, "Before\n\n![](lost.png)\n\n```cards\nmain/nothing\n```\n\nAfter")
    assert run("build", game, "-o", tmp_path / "output").code == 1
    text = Built(game, "--draft")["rules"].text
    assert all(words in text for words in ("DRAFT", "Before", "Missing: lost.png", "diagram at line 5", "After"))


def test_a_play_block_shows_the_cards_and_what_the_engine_says(tmp_path):
    game = tmp_path / "skate"
    assert run("new", game, "--from", "line").code == 0
    (game / "rules.md").write_text("```play\nline: Kick Flip, Nollie, Melon, Feeble Grind, Board Slide\nscore\n```")
    (page,) = Built(game)["rules"].pages
    assert "Total: 36." in page.text
    names = [word for word in page.words if word.text.upper() in ("NOLLIE", "MELON") and word.box.y > 80]
    assert names[0].box.right < names[1].box.x
    assert names[0].center[1] == pytest.approx(names[1].center[1], abs=1)


def own_rules(folder, rules, top):
    files = {"game.yaml": f"rulebook: rules.md\ndecks: {{d: {{cards: [A]}}}}\n{top}", "rules.md": rules}
    return Built(write_game(folder / "g", files))["rules"].pages[0]


def has_ink(page, left, right, word, color):
    box = page.word(word).box
    points = ((left + (right - left) * x / 30, box.y + box.height * y / 9) for x in range(30) for y in range(9))
    return any(near(page.color(x, y, 200), color, 40) for x, y in points)


def test_icons_and_styles_print_as_on_cards(tmp_path):
    top = "styles: {k: {fill: '#00f', weight: bold, words: [First strike]}, pale: {fill: '#fff'}}"
    rules = "First\nstrike: <k>gain {heart} now</k>, <pale>**seen**</pale> \\{gem} `{gem}` {1, 2}"
    page = own_rules(tmp_path, rules, top)
    assert "First strike: gain now, seen {gem} {gem} {1, 2}" in page.text
    gain, now, first, seen = (page.word(word).box for word in ("gain", "now,", "First", "seen"))
    assert has_ink(page, gain.right + 0.5, now.x - 0.5, "gain", (0, 0, 255))
    assert has_ink(page, first.x, first.right, "First", (0, 0, 255))
    assert has_ink(page, seen.x, seen.right, "seen", (24, 27, 38))


def test_a_hebrew_rulebook_runs_from_the_right(tmp_path):
    rules = "| one | two |\n|---|---|\n| a | b |\n\n7. item\n\n" + "word\n\n" * 20 + "last"
    page = own_rules(tmp_path, rules, "languages: [he]")
    one, two, item, last = (page.word(word).box.x for word in ("one", "two", "item", "last"))
    (number,) = (word.box.x for word in page.words if "7" in word.text)
    assert last < page.size.width / 2 < two < one
    assert page.size.width / 2 < item < number
