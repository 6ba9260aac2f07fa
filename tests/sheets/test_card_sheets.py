import math
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cardgen.diagnostics import CardgenError
from cardgen.model.card_and_paper_sizes import CARD_SIZES, PAPERS
from cardgen.model.outline import Outline
from cardgen.sheets.card_sheets import DeckToPrint, plan_sheets
from cardgen.sheets.printer import Printer, is_landscape
from cardgen.units import Size
from tests.support.geometry import box_of, inside, overlap, printers, seeded, sizes, turned_over, unmarked_cuts

POKER = CARD_SIZES["poker"]
cards, counts = sizes(25, 130), st.integers(1, 30)


def plan_of(card, count, has_backs, printer):
    return plan_sheets([DeckToPrint(Outline.rectangle(card), count, has_backs, "the cards of maps")], printer)


def best_slots(card, printer):
    try:
        return plan_of(card, 1, True, printer).layouts[0].blocks[0].block.grid
    except CardgenError:
        return None


def planned(card, count, printer):
    assume(best_slots(card, printer) and card not in printer.pages)
    return plan_of(card, count, True, printer)


def sides(pages, side):
    return {p.numbers[at.slot]: (p.sheet, at) for p in pages for at in p.layout.placements if at.side == side}


@pytest.mark.parametrize(
    ("card", "printer", "grid", "landscape"),
    [
        (POKER, Printer(), (3, 3), False),
        (POKER, Printer(paper=PAPERS["letter"]), (4, 2), True),
        (POKER, Printer(paper=PAPERS["letter"], bleed=0), (3, 3), False),
        (POKER, Printer(paper=PAPERS["a3"]), (6, 3), True),
        (POKER, Printer(backs="fold"), (4, 1), True),
        (POKER.turned(), Printer(), (3, 3), True),
        (CARD_SIZES["tcg"], Printer(bleed=3, margin=1), (3, 3), False),
        (Size(40, 40), Printer(paper=Size(297, 210)), (4, 6), False),
        (POKER, Printer(paper=POKER, margin=0, bleed=0), (1, 1), False),
    ],
)
def test_known_grids(card, printer, grid, landscape):
    slots = best_slots(card, printer)
    assert (slots.columns, slots.rows) == grid
    assert is_landscape(plan_of(card, 1, True, printer).page) == landscape


@seeded(80)
@given(cards, printers(backs="duplex"))
def test_no_grid_holds_more(card, printer):
    assume(card not in printer.pages)
    edge = 2 * (printer.margin + max(printer.bleed, 1))
    most = 0
    for page in printer.paper, printer.paper.turned():
        fitting = [
            max(n for n in range(20) if n == 0 or n * side + (n - 1) * 2 * printer.bleed + edge <= room + 1e-6)
            for side, room in zip(card, page, strict=True)
        ]
        most = max(most, math.prod(fitting))
    assert len(best_slots(card, printer) or ()) == most


@seeded(80)
@given(cards, counts, printers())
def test_cards_are_true_to_size_printable_and_apart(card, count, printer):
    plan = planned(card, count, printer)
    printable = printer.printable(plan.page)
    assert list(sides(plan.pages, "front")) == list(range(count))
    for layout in {page.layout for page in plan.pages + plan.back_pages}:
        for at in layout.placements:
            assert at.trim[2:] == card
            assert inside(at.trim.grown(printer.bleed), printable)
            assert inside(at.trim.grown(printer.bleed), at.clip)
        for a, b in combinations(layout.placements, 2):
            assert not overlap(a.clip, b.trim.grown(max(0, printer.bleed - 0.1)))
            assert not overlap(b.clip, a.trim.grown(max(0, printer.bleed - 0.1)))


@seeded(80)
@given(cards, counts, printers(), st.tuples(st.floats(-3, 3), st.floats(-3, 3)))
def test_each_back_is_behind_its_front(card, count, printer, offset):
    assume(printer.backs != "none")
    plan = planned(card, count, replace(printer, back_offset=offset))
    page, backs = plan.page, sides(plan.pages + plan.back_pages, "back")
    assert sides(plan.pages, "front") == sides(planned(card, count, printer).pages, "front")
    for number, (sheet, front) in sides(plan.pages, "front").items():
        if printer.backs == "fold":
            (x1, y1), (x2, y2) = plan.pages[0].layout.fold
            x, y, width, height = front.trim
            mirrored = (2 * x1 - x - width, y) if x1 == x2 else (x, 2 * y1 - y - height)
            assert (x1 + x2, y1 + y2)[x1 != x2] == pytest.approx(page[x1 != x2])
            place, turn = mirrored, 0 if x1 == x2 else 180
        else:
            trim, turn = turned_over(front.trim, page, printer.flip)
            place = trim.x + offset[0], trim.y + offset[1]
        back_sheet, back = backs[number]
        assert (back_sheet, back.turn) == (sheet, turn)
        assert back.trim[:2] == pytest.approx(place, abs=1e-6)


@seeded(80)
@given(cards, counts, printers())
def test_every_cut_is_marked_and_nothing_enters_a_trim(card, count, printer):
    plan = planned(card, count, printer)
    printable = printer.printable(plan.page)
    for layout in {page.layout for page in plan.pages + plan.back_pages}:
        marks = [box_of(mark) for mark in layout.marks]
        strips = [strip.box for strip in (layout.label, layout.scale) if strip]
        if layout.side != "back" or printer.backs == "separate":
            cut = [at.trim for at in layout.placements if layout.side != "fold" or at.side == "front"]
            assert not unmarked_cuts(cut, marks)
        assert all(inside(box, printable) for box in marks + strips)
        assert not any(overlap(mark.grown(0.3), at.trim) for mark in marks for at in layout.placements)
        assert not any(overlap(strip, at.clip) for strip in strips for at in layout.placements)
        assert not any(overlap(strip, mark) for strip in strips for mark in marks)


@seeded(50)
@given(cards, counts, printers())
def test_slots_do_not_depend_on_how_full_a_sheet_is(card, count, printer):
    few, many = planned(card, count, printer), planned(card, 1000, printer)
    for side in "front", "back":
        full = sides(many.pages[:60] + many.back_pages[:60], side)
        assert all(at.trim == full[n][1].trim for n, (_, at) in sides(few.pages + few.back_pages, side).items())


@seeded(40)
@given(cards, counts, printers())
def test_a_note_among_the_empty_slots_covers_nothing(card, count, printer):
    plan = planned(card, count, printer)
    layout = next(page.layout for page in plan.pages if page.sheet == plan.sheets)
    assume(layout.spare)
    assert inside(layout.spare, printer.printable(plan.page))
    assert not any(
        overlap(layout.spare, box) for box in [*(at.clip for at in layout.placements), *map(box_of, layout.marks)]
    )


def test_full_sheets_share_their_layout():
    plan = plan_of(POKER, 20_000, True, Printer())
    assert (plan.sheets, len(plan.pages), len({page.layout for page in plan.pages})) == (2223, 4446, 4)


def test_cards_without_backs_need_no_fold_and_no_second_page():
    for backs in "duplex", "fold", "separate":
        plan = plan_of(POKER, 10, False, Printer(backs=backs))
        assert (len(plan.pages), plan.back_pages, plan.printer.backs) == (2, (), "none")


@pytest.mark.parametrize(
    ("card", "printer", "hint"),
    [
        (Size(250, 300), Printer(), "pass --paper a3;"),
        (Size(198, 280), Printer(), "pass --bleed 0mm, or --margin 4mm, or --paper a3;"),
        (Size(180, 200), Printer(backs="fold"), "pass --backs separate, or --paper a3;"),
        (Size(250, 300), Printer(paper=PAPERS["letter"]), "pass --paper tabloid;"),
        (Size(500, 500), Printer(), "pass a larger paper"),
    ],
)
def test_a_card_too_large_names_the_options_that_work(card, printer, hint):
    with pytest.raises(CardgenError, match=r"the cards of maps are .* too large for .*(A4|Letter)") as raised:
        plan_of(card, 1, True, printer)
    assert raised.value.hint.startswith(hint)
