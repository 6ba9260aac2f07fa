import json
import re
from collections import Counter
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardgen.pipeline import build
from cardgen.pipeline.print_record import PrintedDesign, read_record, record_bytes
from cardgen.pipeline.reprints import difference
from tests.support.cli import run
from tests.support.geometry import seeded
from tests.support.pdf import Pdf
from tests.support.tiny_game import edit, tiny_game

VERSION_1 = Path(__file__).with_name("printed-v1.json")


class Table:
    """A game, and the folder that holds its record."""

    def __init__(self, folder):
        self.game = tiny_game(folder / "tiny")
        self.out = folder / "out/tiny"
        self.record = self.out / ".cardgen/printed.json"

    def build(self, *flags):
        result = run("build", self.game, "-o", self.out.parent, *flags)
        assert result.code == 0, result
        return result.out

    def edit(self, old, new, file="cards.csv"):
        edit(self.game / file, old, new)

    def reprinted(self, file="main-changed.pdf"):
        pages = Pdf(self.out / file).pages if (self.out / file).exists() else []
        # The sheet also lists the cards to take out, as `1 x Melon`.
        return re.findall(r"(?<! x )(?:Apple|Melon|Pear|Fig|Coin|Gem)", "".join(page.text for page in pages))


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path)


def taken_out(said):
    return re.findall(r"take out (\d.*)", said)


def test_edits_add_up_until_a_build_is_printed(table):
    table.build()
    table.edit("Slice", "Dice")
    said = table.build("--changed")
    assert (table.reprinted(), taken_out(said)) == (["Melon"], ["1 x Melon"])
    assert re.search(r"main-changed\.pdf .* 1 sheet ", said)
    assert "Dice" in Pdf(table.out / "main.pdf").pages[0].text
    table.build()
    assert not list(table.out.glob("*-changed.pdf"))
    table.edit("Apple,2,Crunch", "Apple,3,Crunch\nFig,1,Peel")
    table.edit("Pear,3", "Pear,1")
    said = table.build("--changed", "--printed")
    assert (table.reprinted(), taken_out(said)) == (["Apple", "Fig", "Melon"], ["1 x Melon", "2 x Pear"])
    assert "main: no change since the copy printed on" in table.build("--changed")
    assert not list(table.out.glob("*-changed.pdf"))


def test_cards_that_only_leave_need_no_file(table):
    table.build()
    table.edit("Pear,3", "Pear,0")
    assert taken_out(table.build("--changed")) == ["3 x Pear"]
    assert not list(table.out.glob("*-changed.pdf"))


def test_paper_bleed_row_order_and_ids_are_no_change(table):
    table.edit("</svg>", '<rect x="{{ -bleed }}" width="{{ 9 + bleed }}" height="2"/></svg>', "card.svg")
    table.build("--paper", "letter", "--bleed", "0")
    table.build("--only", "main/pear", "--printed", "--bleed", "2mm")
    (table.game / "cards.csv").write_text("id,name,count,rules\n1,Pear,3,Bite\n2,Melon,1,Slice\n3,Apple,2,Crunch\n")
    for flags in ([], ["--bleed", "5mm", "--backs", "fold", "--dpi", "150"]):
        assert table.build("--changed", *flags).count("no change") == 3


def test_a_new_back_changes_cards_only_if_backs_are_printed_and_a_board_is_named(table):
    table.build()
    table.edit("Harvest", "Orchard", "back.svg")
    said = table.build("--changed", "--backs", "none")
    assert "main: no change" in said and re.search(r"mat: changed .*print mat\.pdf", said)
    table.build("--changed")
    assert len(table.reprinted()) == 6


def test_a_deck_added_later_stays_new_and_one_removed_is_taken_out(table):
    table.build()
    table.edit("tokens:", "chips:", "game.yaml")
    table.build()
    assert "tokens: no longer in the game" in table.build("--changed")
    assert len(table.reprinted("chips-changed.pdf")) == 6


def test_a_draft_is_never_the_copy_on_the_table(table):
    assert "--printed has no effect" in table.build("--draft", "--printed")
    assert not table.record.exists()
    table.build()
    table.edit("Slice", "Dice")
    for _ in range(2):
        assert taken_out(table.build("--draft", "--changed", "--printed")) == ["1 x Melon"]


def test_only_records_and_compares_just_what_it_chose(table):
    table.build("--only", "main/pear")
    table.build("--only", "tokens")
    assert "no record of main" in table.build("--changed")
    table.edit("Slice", "Dice")
    table.edit("Bite", "Chew")
    table.edit("count: 2", "count: 1", "game.yaml")
    assert taken_out(table.build("--only", "main/pear", "--changed", "--printed")) == ["3 x Pear"]
    assert taken_out(table.build("--changed")) == ["1 x Melon", "1 x Coin (gold)", "1 x Coin (Old Silver)"]
    assert "among the chosen cards" in table.build("--only", "main/pear", "--changed")
    assert table.reprinted() == []


def test_comparing_low_ink_with_full_ink_earns_a_note(table):
    table.build("--low-ink")
    assert "built with --low-ink" in table.build("--changed")


@pytest.mark.parametrize(
    "stored",
    [None, b"", b"[]", *(VERSION_1.read_bytes().replace(*each) for each in [(b", 2,", b', "2",'), (b"3.0", b"NaN")])],
    ids=range(5),
)
def test_a_missing_or_damaged_record_means_a_full_build_and_a_note(table, stored):
    table.build()
    table.record.unlink() if stored is None else table.record.write_bytes(stored)
    table.edit("Slice", "Dice")
    assert re.search("note: .*record.*full build", table.build("--changed"))
    assert table.reprinted() == []
    assert "main: no change since the first build" in table.build("--changed")


def test_a_newer_record_is_kept_until_a_build_is_printed(table):
    table.build()
    table.record.write_text('{"format": 4}')
    assert "a newer cardgen" in table.build("--changed")
    assert json.loads(table.record.read_text()) == {"format": 4}
    table.build("--printed")
    assert json.loads(table.record.read_text())["format"] == 3


def test_a_version_1_record_is_still_read(table):
    record = read_record(VERSION_1.read_bytes())
    assert record.pieces["main"].day == date(2026, 3, 14)
    assert read_record(record_bytes(record)) == record
    table.build()
    table.record.write_bytes(VERSION_1.read_bytes())
    said = table.build("--changed")
    assert "main: changed since the copy printed on 2026-03-14" in said and taken_out(said) == ["2 x Quince"]


def test_a_game_is_drawn_twice_only_to_compare_it_with_a_copy_of_another_bleed(table, monkeypatch):
    calls, draw = [], build.render_game
    monkeypatch.setattr(build, "render_game", lambda *game, **named: calls.append(1) or draw(*game, **named))
    table.build("--bleed", "4mm")
    table.build("--bleed", "4mm", "--changed", "--printed")
    table.build()
    assert not calls
    table.build("--changed")
    assert len(calls) == 1


decks = st.dictionaries(st.sampled_from("abcde"), st.tuples(st.integers(1, 4), st.sampled_from("xyz"))).map(
    lambda rows: [PrintedDesign(stem, stem, copies, look, "") for stem, (copies, look) in rows.items()]
)


def pile(items):
    return Counter(item.front for item in items for _ in range(item.copies))


@seeded(100)
@given(decks, decks)
def test_the_difference_turns_one_deck_into_the_other_with_the_fewest_cards(printed, wanted):
    found = difference(printed, wanted, backs=True)
    assert pile(item._replace(copies=found.reprint.get(item.stem, 0)) for item in wanted) == pile(wanted) - pile(
        printed
    )
    assert pile(found.take_out) == pile(printed) - pile(wanted)


def test_new_backs_that_were_left_out_are_still_to_print(table):
    table.build()
    table.edit("Harvest", "Autumn", "back.svg")
    table.build("--changed", "--printed", "--backs", "none")
    table.build("--changed")
    assert "Autumn" in Pdf(table.out / "main-changed.pdf").text


def test_a_changed_rulebook_is_named(table):
    (table.game / "rules.md").write_text("# Rules\n\nDraw one.")
    table.edit("decks:", "rulebook: rules.md\ndecks:", "game.yaml")
    table.build()
    assert "rulebook changed" not in table.build("--changed")
    table.edit("one", "two", "rules.md")
    assert "the rulebook changed; print rules.pdf" in table.build("--changed")


def test_a_second_only_build_says_that_it_replaces_the_first(table):
    assert "replaces" not in table.build("--only", "main/Apple")
    assert "replaces main-only.pdf" in table.build("--only", "main/Pear")


def revisions(table, file="main.pdf"):
    """By card, the number after "rev" that follows its name."""
    found = re.findall(r"(Apple|Melon|Pear|Fig)\D*?rev (\d+)", Pdf(table.out / file).pages[0].text)
    return {name: int(number) for name, number in found}


@pytest.mark.parametrize("stamp", [["--stamp"], []], ids=["stamp", "template"])
def test_a_design_shows_the_printing_in_which_it_last_changed(table, stamp):
    if not stamp:
        table.edit("</svg>", '{{ text("rev " ~ revision, 5, 70, 50, 9) }}</svg>', "card.svg")
    table.build(*stamp)
    assert revisions(table) == {"Apple": 1, "Melon": 1, "Pear": 1}
    table.edit("Slice", "Dice")
    assert taken_out(table.build("--changed", "--printed", *stamp)) == ["1 x Melon"]
    assert revisions(table, "main-changed.pdf") == {"Melon": 2}
    assert "main: no change" in table.build("--changed", "--printed", "--bleed", "0", *stamp)
    table.edit("Apple,2,Crunch", "Apple,3,Crunch\nFig,1,Peel")
    table.build("--changed", "--printed", *stamp)
    assert revisions(table) == {"Apple": 1, "Fig": 3, "Melon": 2, "Pear": 1}
    assert "main: no change" in table.build("--changed")
    assert "rev" not in Pdf(table.out / "main.pdf").pages[1].text


def test_a_proof_in_low_ink_has_the_revisions_of_the_real_print(table):
    table.edit("</svg>", '{{ text("Thin" if low_ink else "Full", 5, 70, 50, 9) }}</svg>', "card.svg")
    table.build()
    table.edit("Slice", "Dice")
    table.build("--stamp", "--low-ink")
    assert revisions(table) == {"Apple": 1, "Melon": 2, "Pear": 1}


def test_it_says_what_changed_on_screen_and_on_the_sheet(table):
    head = "name,count,rules,Cost,notes\n"
    table.edit("</svg>", "{{ text(card.cost, 5, 70, 50, 9) }}</svg>", "card.svg")
    (table.game / "cards.csv").write_text(
        head + "Apple,1,Crunch,2,\nMelon,1,Now cut it in two halves,1,\nPear,3,Bite,1,"
    )
    table.build()
    rows = "Apple,1,Crunch,4,keep this secret\nMelon,1,Now cut it in three halves,1,\nPear,1,Bite,1,\nFig,1,Peel,1,"
    (table.game / "cards.csv").write_text(head + rows)
    said, sheet = table.build("--changed"), " ".join(Pdf(table.out / "main-changed.pdf").text.split())
    for line in (
        "Apple: Cost 2 to 4",
        'Melon: rules "in two halves" to "in three halves"',
        "Pear: count 3 to 1",
        "Fig: new",
    ):
        assert line in said and line in sheet
    assert "secret" not in said + sheet
    table.build("--printed")
    table.edit("size=12", "size=13", "card.svg")
    assert "main: Apple: only its look changed" in table.build("--changed")


def test_a_version_2_record_is_the_first_printing(table):
    table.build("--printed")
    record = json.loads(table.record.read_text())
    for piece in record["pieces"].values():
        piece["designs"] = [design[:5] for design in piece["designs"]]
    del record["printing"]
    table.record.write_text(json.dumps(record | {"format": 2}))
    table.edit("Slice", "Dice")
    said = table.build("--changed", "--printed", "--stamp")
    assert taken_out(said) == ["1 x Melon"] and "only its look" not in said
    assert revisions(table) == {"Apple": 1, "Melon": 2, "Pear": 1}


def test_advice_is_given_once_and_again_when_it_changes(table):
    assert "--pack would" in table.build()
    assert "--pack would" not in table.build()
    table.edit("Pear,3", "Pear,2")
    assert "--pack would" in table.build()
