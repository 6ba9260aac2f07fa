import re

import pytest

from cardgen.diagnostics import Fault, Span
from tests.support.line import BUNDLED, engine, obstacles, tricks, write_line

BLOCKS = [block.splitlines() for block in re.findall(r"```play \w+\n(.*?)```", BUNDLED["rules.md"], re.DOTALL)]
AT = Span("rules.md", 10)
REPLACING = ["course: Bank, Rail, Half Pipe", "line: Manual, -", "replace: 2, Salad Grind"]


@pytest.fixture(scope="module")
def line():
    return engine()


@pytest.mark.parametrize("block", BLOCKS)
def test_the_rulebooks_examples_hold_with_the_cards_that_they_name(line, block):
    assert line.example([step for step in block if step != "adapt"], AT) == line.example(block, AT)


def test_the_scoring_example_is_computed(line):
    notes = line.example(BLOCKS[-1], AT).notes
    assert notes[-2:] == ("Total: 36.", "Easy scoring: 7 points + 7 skateboards = 14.")


def test_a_draft_is_sorted_and_sets_the_next_order(line):
    example = line.example(["draft: Air Walk, Nollie, Melon", "picks: Air Walk, Nollie"], AT)
    assert [laid.card for laid in example.scene.cards[:3]] == ["nollie", "melon", "air-walk"]
    assert example.notes[-2:] == ("Melon is out of the game.", "Next round's order: Skater 2, Skater 1.")


def test_each_fall_has_a_caption(line):
    example = line.example(["course: Bank, Rail", "line: Manual, -", "line: Manual", "line: -, -"], AT)
    assert example.notes == (
        "Skater 1 fell at Rail, so that trick lies face down.",
        "Skater 3 fell at Bank and Rail, so those tricks lie face down.",
    )


def test_an_example_may_show_more_copies_than_the_deck_has_and_says_so(line):
    notes = line.example(["line: Air Walk, Air Walk", "score"], AT).notes
    assert notes[-2] == 'The deck has 1 copy of "Air Walk", not 2.'


def test_a_replacement_is_shown_in_its_place(line):
    example = line.example(REPLACING, AT)
    assert [(laid.card, laid.face_up) for laid in example.scene.cards[-2:]] == [("manual", True), ("salad-grind", True)]
    assert example.notes == ("Salad Grind replaces the face-down card at place 2.",)


@pytest.mark.parametrize(
    ("block", "code", "words"),
    [
        (["", "# A comment", "lien: Melon"], "bad-line-example", 'did you mean "line"'),
        (["identity: Melon"], "bad-line-example", "word alone"),
        (["line: Mellon"], "bad-line-example", 'did you mean "Melon"'),
        (["course: Rail", "line: Melon"], "bad-line-example", "shares no environment"),
        (["course: Rail", "line: -, -"], "bad-line-example", "room for"),
        (["line: Air Walk, Dark Slide"], "broken-line", "share no color"),
        ([*REPLACING[:2], "replace: 2, Melon"], "bad-line-example", "does not fit"),
        ([*REPLACING[:2], "replace: 7, Melon"], "bad-line-example", "does not fit"),
        (["course: Bank, Rail", "line: Ollie", "replace: 1, Melon"], "bad-line-example", "obstacle 3, 6 or 9"),
        (["score"], "bad-line-example", "needs a line"),
        (["draft: Melon, Ollie, Nollie", "picks: Melon, Melon"], "bad-line-example", "not left"),
        (["line: Melon", "adapt", "scroe"], "bad-line-example", 'did you mean "score"'),
        ([""], "bad-line-example", "either a draft or a table"),
    ],
)
def test_a_wrong_example_is_reported_at_its_line(line, block, code, words):
    with pytest.raises(Fault) as raised:
        line.example(block, AT)
    found = raised.value.diagnostic
    assert (found.code, found.line) == (code, AT.line + len(block) - 1)
    assert words in str(found)


@pytest.mark.parametrize("loop", ["red", ""])
@pytest.mark.parametrize("block", [*(block for block in BLOCKS if "adapt" in block), [*REPLACING, "adapt"]])
def test_adapt_picks_other_cards_when_the_deck_has_changed(tmp_path, block, loop):
    deck = tricks(("Zip", 30, 2, loop, "blue", "red"), ("Zap", 30, 1, "blue", loop, "red"))
    example = engine(write_line(tmp_path, deck, obstacles(("Moon", 9, "red")))).example(block, AT)
    shown = {laid.card for laid in example.scene.cards if laid.deck != "identity"}
    assert shown
    assert shown <= {"zip", "zap", "moon"}


def test_the_identity_cards_are_shown_whatever_their_names(tmp_path):
    line = engine(write_line(tmp_path, edits=[("Skater ", "Rider ")]))
    assert [laid.card for laid in line.example(["identity"], AT).scene.cards] == [f"rider-{n}" for n in (1, 2, 3, 4)]
    assert "skater-" not in BUNDLED["rules.md"]
