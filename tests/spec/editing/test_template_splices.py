"""Edits of a template's source, checked against what Jinja makes of the result."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Environment

from cardgen.diagnostics import CardgenError
from cardgen.render.template.runner import restore_jinja
from cardgen.spec.editing import template_splices as splices
from cardgen.spec.editing.source_text import SourceText
from cardgen.spec.editing.template_elements import find_elements
from cardgen.units import Rect

seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)
STILL = Rect(0, 0, 0, 0)


def edited(source, make):
    return SourceText(source.encode(), "card.svg").spliced(make(*find_elements(source))).decode()


def moved(source, *step):
    return edited(source, lambda element, *_: splices.move(source, element, STILL, Rect(*step)))


def calls(source):
    """The arguments of each text(), as a template that runs gets them."""
    made = []
    Environment().from_string(restore_jinja(source)).render(
        text=lambda *given, **named: made.append((given, named)), width=63, card={"a, b)": 2, "n": "4"}, low=False
    )
    return made


@pytest.mark.parametrize(
    ("written", "step", "wanted"),
    [
        ("5", 2.5, "7.5"),
        ("0.1", 0.2, "0.3"),
        ("1", -3, "-2"),
        ("width - 10", 2, "width - 8"),
        ("width-10", -0.5, "width-10.5"),
        ("width - 10", 10, "width"),
        ("width - 1", 3, "width + 2"),
        ("width / 2", -1, "width / 2 - 1"),
        ("12 + bleed", 1, "13 + bleed"),
        ("width - 3 - 2 * bleed", 1, "width - 2 - 2 * bleed"),
        ("[width - 1, 4] | max", 1, "[width - 1, 4] | max + 1"),
        ("3 if low else 4", 1, "(3 if low else 4) + 1"),
    ],
)
def test_a_move_changes_the_number_that_is_added(written, step, wanted):
    source = "{{ text(card.name,  x = %s , y=1, width=2, height=3) }}"
    assert moved(source % written, step, 0, 0, 0) == source % wanted


@pytest.mark.parametrize(
    ("source", "step", "wanted"),
    [
        ("{{ icon('a', 1, 2, 3) }}", (1, 1, 2, 2), "{{ icon('a', 2, 3, 5) }}"),
        ("<rect width='4'\n  y=\"{{ h - 2 }}\"/>", (1, 1, 1, 0), '<rect width=\'5\'\n  y="{{ h - 1 }}" x="1"/>'),
        ('<rect x="{{1 + a}}"/>', (-2, 0, 0, 0), '<rect x="{{ -1 + a}}"/>'),
        ('<circle cx="5" cy="5" r="2"/>', (0, -2, 2, 2), '<circle cx="6" cy="4" r="3"/>'),
        (
            "{% macro m(a, x) %}{% endmacro %}{{ m(1, 2) }}",
            (1, 1, 0, 0),
            "{% macro m(a, x) %}{% endmacro %}{{ m(1, 3) }}",
        ),
    ],
)
def test_each_kind_moves_by_its_own_arguments(source, step, wanted):
    assert moved(source, *step) == wanted


def test_a_length_with_a_unit_is_refused():
    with pytest.raises(CardgenError, match="its width is not a plain number"):
        moved('<rect width="100%"/>', 0, 0, 1, 0)


SPACES = st.sampled_from(["", " ", "  ", "\n   ", "\r\n\t"])
EXPRESSIONS = st.recursive(
    st.sampled_from(["width", "3", "0.25", "-7", "10.50", 'card["a, b)"]', "card.n | int", "-width"]),
    lambda inner: st.one_of(
        st.tuples(inner, SPACES, st.sampled_from("+-*"), SPACES, inner).map("".join),
        inner.map("({})".format),
        inner.map("{} / 2".format),
        st.builds("[{}, {}] | max".format, inner, inner),
        st.builds("{} if low else {}".format, inner, inner),
    ),
    max_leaves=4,
)


@seeded
@given(
    st.lists(EXPRESSIONS, min_size=4, max_size=4), st.integers(0, 4), st.integers(0, 3), st.integers(-999, 999), SPACES
)
def test_a_move_adds_just_that_much_to_just_that_argument(codes, positional, changed, tenths, space):
    written = [code if at < positional else f"{Rect._fields[at]}={code}" for at, code in enumerate(codes)]
    head = '{# {{ text("no", 1, 1, 1, 1) }} é #}\r\n<g>{{- text("}} (,"' + "".join(
        f",{space}{w}" for w in written[:changed]
    )
    tail = "".join(f",{space}{w}" for w in written[changed + 1 :]) + f"{space}) -}}}}</g>"
    source, step = f"{head},{written[changed]}{tail}", [tenths / 10 * (at == changed) for at in range(4)]
    result = moved(source, *step)
    (before,), (after,) = ([[*given[1:], *named.values()] for given, named in calls(text)] for text in (source, result))
    assert after == pytest.approx([old + change for old, change in zip(before, step, strict=True)])
    assert result.startswith(head)
    assert result.endswith(tail)


PIECES = ["{{", "}}", "{%", "%}", "{#", "#}", "{", "}", '"', "'", "\\", "\n", "\r", "&quot;", "<tspan>", "é", " ", ")"]
PIECES += ["href=", "%7B%7B%22", " sodipodi:absref=", "\u2028", "\U000e0001", "7 * 7"]


@seeded
@given(st.lists(st.one_of(st.sampled_from(PIECES), st.characters(codec="utf-8")), max_size=8).map("".join))
def test_typed_text_stays_text(typed):
    source = '<svg>\n  {{ text(card.name, 1, 2, 3, 4, fill="red") }}\n</svg>'
    result = edited(source, lambda element: splices.set_arguments(element, {"value": typed, "font": typed}))
    result = edited(result, lambda _: [splices.add(result, "text", typed, Rect(1, 2, 3, 4))])
    first, second = calls(result)
    assert first == ((typed, 1, 2, 3, 4), {"fill": "red", "font": typed})
    assert second[0] == (typed,)
    assert result.count("\n") == 3


def test_ordinary_words_are_written_as_they_are_typed():
    source, typed = "{{ text(1, 1, 1, 1, 1) }}", "Zoë's 50% {star} & more"
    assert f'"{typed}"' in edited(source, lambda element: splices.set_arguments(element, {"value": typed}))


@pytest.mark.parametrize(
    ("source", "values", "wanted"),
    [
        (
            "{{ text(a, 1, 2, 3, 4, 9,) }}",
            {"size": 8.5, "italic": True},
            "{{ text(a, 1, 2, 3, 4, 8.5, italic=true,) }}",
        ),
        ("{{ text(a, italic=true, x=1) }}", {"italic": None, "markup": None}, "{{ text(a, x=1) }}"),
        ("{{ icon(a, x=1) }}", {"name": {"column": "größe"}}, '{{ icon(card["größe"], x=1) }}'),
        ('<rect fill="red" />', {"fill": {"column": "hue"}, "rx": 2}, '<rect fill="{{ card.hue }}" rx="2" />'),
        ('<rect fill="a" style="fill:b;stroke:c"/>', {"fill": "d"}, '<rect fill="a" style="fill:d;stroke:c"/>'),
        ("<rect/>", {"fill": '"{{ 1 }}'}, '<rect fill="&quot;&#123;&#123; 1 }}"/>'),
    ],
)
def test_setting_arguments(source, values, wanted):
    assert edited(source, lambda element: splices.set_arguments(element, values)) == wanted


UNITS = [
    "  {{ text(N, 1, 1, 1, 1) }}\n",
    "  {# Why. #}\n  {{ text(N, 1, 1,\n          1, 1) }}\n",
    "  {% if width > 1 %}\n  {{ text(N, 1, 1, 1, 1) }}\n  {% endif %}\n",
    "\t<g a=\"{{ '>' if width > 1 }}\">{{ text(N, 1, 1, 1, 1) }}</g>  \n",
]


@seeded
@given(st.lists(st.sampled_from(UNITS), min_size=2, max_size=5), st.randoms(use_true_random=False), st.booleans())
def test_reordering_takes_along_the_condition_group_and_comment(shapes, random, crlf):
    def template(units):
        return "".join(["<svg>\n", *units, "</svg>\n"]).replace("\n", "\r\n" if crlf else "\n")

    units = [shape.replace("N", str(index)) for index, shape in enumerate(shapes)]
    source, (own, other) = template(units), random.sample(range(len(units)), 2)
    units.insert(other, units.pop(own))
    assert edited(source, lambda *found: splices.reorder(source, found[own], found[other])) == template(units)


@pytest.mark.parametrize("source", ["<svg></svg>", "<svg>\r\n\t<rect/>\r\n</svg>\r\n", "<svg>\n    <g/>\n  </svg>"])
@pytest.mark.parametrize("kind", ["text", "icon", "image", "<rect>"])
def test_removing_what_was_added_gives_the_same_bytes(source, kind):
    added = edited(source, lambda *_: [splices.add(source, kind, {"column": "name"}, Rect(1, 2, 3, 3))])
    assert find_elements(added)[-1].kind == kind
    assert not re.search("[^\r]\n", added) or "\r" not in source
    assert edited(added, lambda *found: [splices.remove(added, found[-1])]) == source


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("\n{% for n in a %}\n{{ text(n, 1, 1, 1, 1) }}{% endfor %}", "the loop on line 2"),
        ("{% macro m() %}<rect/>{% endmacro %}{{ m() }}{{ m() }}", "the macro m()"),
        ("{{ text(a, *box) }}", "from a list"),
        ("{{ text(a, 1, 1, 1, 1, font=&quot;A&quot;) }}", "drawing program"),
        ('<text x="1"><tspan\n x="1">A</tspan></text>', "drawing program"),
        ('<rect {% if a %}x="1"{% endif %}/>', "Jinja chooses"),
    ],
)
def test_what_cannot_be_edited_safely_says_why(source, reason):
    (element,) = find_elements(source + "<!-- <rect/> -->{% raw %}{{ text(1) }}{% endraw %}")
    assert reason in element.locked


def test_what_follows_a_loop_is_free_but_overlapping_blocks_keep_their_order():
    source = "{% for a in b %}{% endfor %}{% if a %}<g><rect/>{% endif %}</g><rect/>"
    assert [element.locked for element in find_elements(source)] == ["", ""]
    with pytest.raises(CardgenError, match="overlap"):
        splices.reorder(source, *find_elements(source))
