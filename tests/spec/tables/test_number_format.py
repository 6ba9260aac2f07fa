"""Excel's number formats."""

import pytest

from cardgen.spec.tables.number_format import UnknownFormat, show_number, show_text


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (3.0, "General", "3"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (123456789012, "General", "123456789012"),
        (2.5, "0", "3"),
        (1.005, "0.00", "1.01"),
        (-0.004, "0.00", "0.00"),
        (7, "000", "007"),
        (0.5, "#.0#", ".5"),
        (0.256, "0.0%", "25.6%"),
        (-1234567.891, "#,##0.00", "-1,234,567.89"),
        (1500, '0.0,"k"', "1.5k"),
        (2, "+0;-0;0", "+2"),
        (-2, "[Red]0;[Blue](0)", "(2)"),
        (0, "0;;", ""),
        (3, 'General" gold"', "3 gold"),
        (3, "#,##0.00\\ [$€-407]", "3.00 €"),
        (0, '_($* #,##0_);_($* (#,##0);_($* "-"??_);_(@_)', "$-"),
        (999, '[>=1000]0,"k";0', "999"),
        (5551234, "000-0000", "555-1234"),
        (99990, "0.00E+00", "1.00E+05"),
        (2.5, "# ?/?", "2 1/2"),
        (0.25, "?/8", "2/8"),
        (45123.5625, "dd.mm.yy hh:mm", "16.07.23 13:30"),
        (45123.5625, "[$-409]ddd, mmmm d, yyyy h:mm AM/PM;@", "Sun, July 16, 2023 1:30 PM"),
        (1.0625, "[h]:mm", "25:30"),
        (90.5 / 86400, "mm:ss.0", "01:30.5"),
        (1, "yyyy-mm-dd", "1900-01-01"),
    ],
)
def test_number_formats(value, code, shown):
    assert show_number(float(value), code) == shown


@pytest.mark.parametrize(("value", "code"), [(1, "[$-407]mmmm"), (-1, "yyyy"), (1e9, "yyyy"), (1, "[DBNum1]0")])
def test_a_format_that_cannot_be_shown_says_so(value, code):
    with pytest.raises(UnknownFormat):
        show_number(float(value), code)


def test_a_text_format():
    assert show_text("3", '0;0;0;"Level "@') == "Level 3"
