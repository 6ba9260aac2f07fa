"""What a template sees, and what it is told when it is wrong."""

import pytest

from cardgen.render.fingerprint import fingerprint
from cardgen.render.fingerprint_v1 import fingerprint_v1
from cardgen.render.rendered import Bleeds
from tests.support.faces import Drawn, svg

BOX = "x=5, y=5, width=50, height=80"
TWO = [{"name": "Apple", "Main Text": "Crunch", "cost": "2"}, {"name": "Pear", "Main Text": "Bite", "cost": "0"}]


def shown(tmp_path, expression, rows=TWO, **options):
    drawn = Drawn(tmp_path, f"{{{{ text({expression}, {BOX}) }}}}", rows, **options)
    assert not drawn.diagnostics
    return " ".join(drawn.lines)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("card.main_text", "Crunch"),
        ('card["Main Text"]', "Crunch"),
        ("card.id ~ card.count", "apple1"),
        ('number ~ "/" ~ total', "1/2"),
        ('game.name ~ " " ~ deck.name', "Test main"),
        ('width ~ " " ~ height ~ " " ~ bleed', "60 90 1.5"),
        ("card.cost | int * 2", "4"),
        ("(card.cost == '2' and card.count == 1 and card.name != 0) ~ (card.cost + ' g')", "True2 g"),
        ("card.name | int(7) ~ '' | int", "70"),
        ("'No' | flag ~ 'x' | flag", "FalseTrue"),
        ('card.flavor | default("plain")', "plain"),
        ('"yes" if card.flavor is defined else "no"', "no"),
        ('"a" ~ ("b" if low_ink)', "a"),
        ('deck.columns.values() | join(",")', "name,Main Text,cost"),
        ('"none" if not variant', "none"),
    ],
)
def test_variables(tmp_path, expression, text):
    assert shown(tmp_path, expression) == text


def test_a_column_wins_over_a_method_of_its_name(tmp_path):
    assert shown(tmp_path, "card.items ~ card.values", [{"items": "rope", "values": "7"}]) == "rope7"


def test_values_and_variants(tmp_path):
    options = {"deck": "variants: [{name: blue, hue: cold}]", "top": "values: {set: {items: [a, b]}}"}
    assert shown(tmp_path, "variant.hue ~ values.set.items[1]", **options) == "coldb"


def test_an_id_prints_as_typed(tmp_path):
    assert shown(tmp_path, "card.id", [{"id": "001/120", "name": "Apple"}]) == "001/120"


def test_imported_macros_see_each_card(tmp_path):
    parts = f"{{% set word = card.name %}}{{% macro title() %}}{{{{ text(word, {BOX}) }}}}{{% endmacro %}}"
    template = '{% import "parts/title.jinja" as parts %}\n<?xml version="1.0"?>' + svg("{{ parts.title() }}")
    drawn = Drawn(tmp_path, template, TWO, {"parts/title.jinja": parts})
    assert [page.text for page in drawn.pdf.pages] == ["Apple", "Pear"]


def test_every_mistyped_column_is_named_once_with_its_line(tmp_path):
    drawn = Drawn(tmp_path, f'\n{{{{ text(card.nmae, {BOX}) }}}}\n\n<rect fill="{{{{ card.cots }}}}"/>', TWO)
    assert [(it.code, it.line, it.hint) for it in drawn.diagnostics] == [
        ("unknown-column", 2, 'did you mean "name"?'),
        ("unknown-column", 4, 'did you mean "cost"?'),
    ]
    assert drawn.diagnostics[0].file.endswith("card.svg")


@pytest.mark.parametrize(
    ("template", "code", "words"),
    [
        ("{% if card.rulez %}{% endif %}", "unknown-column", "rulez"),
        ("{% for x in card.rulez %}{% endfor %}", "unknown-column", "rulez"),
        ("{{ card.rulez | upper }}", "unknown-column", "rulez"),
        ("{{ card.rulez + 1 }}", "unknown-column", "rulez"),
        ("{{ crad.name }}", "unknown-variable", '"card"'),
        ("{{ values.size }}", "unknown-variable", "values has no"),
        ("{{ variant.color }}", "unknown-variable", "variants"),
        ("{{ card.name", "template-syntax", "{{"),
        ("{% if card.name %}", "template-syntax", "endif"),
        ("{{ card.name | uper }}", "template-syntax", '"upper"'),
        ("{{ card.name > 1 if number == 1 }}", "template-error", "| int"),
        ("{{ card.cost * 2 }}", "template-error", "| int"),
        ("{{ '1' + '2' }}", "template-error", "| int"),
        ("{{ card.name.upper }}", "template-error", "function"),
        (f"{{{{ text('a', {BOX}, aling='left') }}}}", "template-error", '"align"'),
        (f"{{{{ text('a', {BOX}, align='centre') }}}}", "template-error", '"center"'),
        ("{{ text('a', x=1, y=1, width=0, height=5) }}", "template-error", "above 0"),
        ("{{ text('a', x=1, y=1) }}", "template-error", " text() missing 2 arguments: 'width'"),
        ("{{ draw.grid(1, 1) }}", "template-error", " draw.grid() missing 1 argument: 'cell'"),
        ('{% include "nothing.svg" %}', "missing-file", "nothing.svg"),
        ("{{ 'maybe' | flag }}", "template-error", "yes or no"),
        ("{{ '2 min' | int }}", "not-a-number", "| int(0)"),
        ("<g>", "bad-svg", "close each"),
        ("<text>&nbsp;</text>", "bad-svg", "entity"),
        ('<rect width="1,5"/>', "bad-svg", "decimal point"),
        ('<g transform="rotate(a)"/>', "bad-svg", "transform"),
        ('<rect fill="crimsn"/>', "bad-color", '"crimson"'),
        ('<rect fill=""/>', "blank-color", "blank"),
        ('<rect fill="url(#nothing)"/>', "bad-svg", "nothing"),
        ('<rect mask="url(#nothing)"/>', "broken-reference", "nothing"),
        ("<rectangle/>", "undrawable-svg", '"rect"'),
        ("<foreignObject/>", "undrawable-svg", "foreignObject"),
        ("<animate/>", "unsupported-svg", "animate"),
    ],
)
def test_a_fault_names_its_line_and_fix(tmp_path, template, code, words):
    found = Drawn(tmp_path, f"{{% for n in range(3) %}}\n<g/>{{% endfor %}}\n{template}", TWO).only
    assert (found.code, found.line) == (code, 3)
    assert words in f" {found.message} {found.hint}"


def test_a_fault_in_an_included_file_is_placed_there(tmp_path):
    found = Drawn(tmp_path, '{% include "part.svg" %}', files={"part.svg": '<g/>\n<rect fill="nope"/>'}).only
    assert (found.file.endswith("part.svg"), found.line) == (True, 2)


def test_a_fault_of_one_card_names_it(tmp_path):
    found = Drawn(tmp_path, "{{ 1 / card.cost | int }}", TWO).only
    assert (found.code, found.card) == ("template-error", "pear")


def test_a_bad_cell_is_reported_where_it_is_written(tmp_path):
    rows = [{"name": "Apple", "color": "red"}, {"name": "Pear", "color": "c0392b"}]
    found = Drawn(tmp_path, '<rect fill="{{ card.color }}"/>', rows).only
    assert (found.code, found.line, found.column, found.card) == ("bad-color", 3, 2, "pear")
    assert found.file.endswith("cards.csv")
    assert found.hint == 'did you mean "#c0392b"?'


@pytest.mark.parametrize(
    ("attributes", "codes"),
    [
        ("", []),
        ('viewBox="0 0 600 903"', []),
        ('width="60mm" height="90mm"', []),
        ('width="100%" height="100%"', []),
        ('viewBox="0 0 210 297"', ["wrong-proportions"]),
        ('width="90mm" height="60mm"', ["wrong-proportions"]),
        ('width="600" height="900"', ["no-viewbox"]),
        ('viewBox="0 0 60"', ["bad-svg"]),
    ],
)
def test_the_page_must_have_the_cards_proportions(tmp_path, attributes, codes):
    assert Drawn(tmp_path, svg("", attributes)).codes == codes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_templates_in_any_usual_encoding(tmp_path, encoding):
    template = svg('\r\n<text x="9" y="20" font-size="4">Café</text>').encode(encoding)
    assert Drawn(tmp_path, template).lines == ["Café"]


@pytest.mark.parametrize("encoding", ["windows-1251", "KOI8-R", "Shift_JIS"])
def test_a_template_is_read_in_the_encoding_that_it_declares(tmp_path, encoding):
    template = f'<?xml version="1.0" encoding="{encoding}"?>' + svg('<text x="9" y="20" font-size="4">Кот</text>')
    assert Drawn(tmp_path, template.encode(encoding)).lines == ["Кот"]


def test_equal_faces_are_one_and_a_back_may_be_left_out(tmp_path):
    rows = [{"name": name} for name in ("Apple", "Pear", "Token")]
    back = "{% if card.name != 'Token' %}" + svg('<rect width="{{ bleed }}" height="9"/>') + "{% endif %}"
    drawn = Drawn(tmp_path, "", rows, {"back.svg": back}, "back: back.svg", bleeds=Bleeds(1, 4))
    apple, pear, token = drawn.designs
    assert apple.back is pear.back
    assert (apple.back.bleed, token.back, drawn.codes) == (4, None, [])


def test_a_draft_draws_what_it_can(tmp_path):
    template = "{{ 1 / card.cost | int }}"
    assert [it.card.id for it in Drawn(tmp_path, template, TWO).designs] == ["apple"]
    assert Drawn(tmp_path, template, TWO, draft=True).pdf.pages[1].text == "Pear"


def test_a_fingerprint_follows_the_look(tmp_path):
    def of(size=9, **cells):
        template = f'<rect fill="{{{{ card.color }}}}"/>{{{{ text(card.name, {BOX}, size={size}) }}}}'
        return fingerprint(Drawn(tmp_path, template, [{"name": "Apple", "color": "red", "note": ""} | cells]).face)

    assert of() == of(note="not drawn") == of(color="#f00")
    assert len({of(), of(name="Apples"), of(color="blue"), of(size=10)}) == 4


def test_a_template_is_run_again_when_anything_that_it_reads_changes(tmp_path):
    files = {
        "back.svg": '{% from "parts.jinja" import word %}' + svg("{{ word() }}"),
        "parts.jinja": """{% import "inner.jinja" as inner %}
            {% macro word() %}{{ text(inner.name ~ inner.next(), x=5, y=5, width=50, height=9) }}{% endmacro %}""",
        "inner.jinja": """{% set name, counter = variant.name, namespace(n=0) %}
            {% macro next() %}{% set counter.n = counter.n + number %}{{ counter.n }}{% endmacro %}""",
    }
    drawn = Drawn(tmp_path, "", TWO, files, "back: back.svg, variants: [red, blue]")
    assert [design.back.layers[0].runs[0].text for design in drawn.designs] == ["red1", "red2", "blue1", "blue2"]


def test_fingerprints_stay_what_released_records_hold(tmp_path):
    """Records of printed cards hold these. A change here needs a migration, or every card would count as changed."""
    template = f"""<linearGradient id="g"><stop stop-color="red"/></linearGradient>
        <g style="fill:url(#g)" transform="rotate(5)"><rect width="50%" height="9"/></g>
        {{{{ text(card.name, {BOX}) }}}}{{{{ icon("own", x=5, y=5, size=9) }}}}"""
    drawn = Drawn(tmp_path, template, files={"icons/own.svg": svg('<circle r="9"/>')})
    assert fingerprint_v1(drawn.face) == "c555fe70015617bb0b541bad"
    assert fingerprint(drawn.face) == "2:51c5a4cab178306eeea48ba7"


def test_a_column_that_is_no_plain_word_is_suggested_as_it_must_be_written(tmp_path):
    assert (
        Drawn(tmp_path, "{{ card.price }}", [{"name": "a", "Price ($)": "1"}]).only.hint
        == 'did you mean card["price_($)"]?'
    )


def test_a_fault_in_a_shared_template_is_listed_once(tmp_path):
    assert Drawn(tmp_path, "<g>", top="boards: {mat: {size: 60 x 90 mm, front: card.svg}}").codes == ["bad-svg"]


def test_a_mistyped_argument_is_reported_where_it_was_typed(tmp_path):
    template = '{% import "parts.jinja" as parts %}\n{{ parts.label(card.nmae) }}'
    files = {"parts.jinja": "{% macro label(words) %}\n\n\n<desc>{{ words }}</desc>{% endmacro %}"}
    found = Drawn(tmp_path, template, files=files).only
    assert found.code == "unknown-column" and found.file.endswith("card.svg") and found.line == 2


@pytest.mark.parametrize("column", ["label", "fields", "items"])
def test_a_column_that_is_absent_is_so_whatever_its_name(tmp_path, column):
    assert shown(tmp_path, f'card["{column}"] | default("none")') == "none"
    assert shown(tmp_path, f'[card] | map(attribute="{column}", default="none") | join') == "none"


def test_an_include_may_be_missing_only_if_it_says_so(tmp_path):
    files = {"apple.svg": f"{{{{ text('its own', {BOX}) }}}}"}
    drawn = Drawn(tmp_path, '{% include card.id ~ ".svg" ignore missing %}', TWO, files)
    assert (drawn.codes, drawn.lines, len(drawn.designs)) == ([], ["its own"], 2)
    assert Drawn(tmp_path, '{% include card.id ~ ".svg" %}', TWO, files).codes == ["missing-file"]
    assert Drawn(tmp_path, '{% include "../pear.svg" ignore missing %}').codes == ["outside-folder"]


@pytest.mark.parametrize(
    ("top", "hint"), [("", "game.yaml"), ("values: {size: 2}", "game.yaml"), ("values: {color: a}", '"color"')]
)
def test_a_value_that_is_not_there_is_to_be_added(tmp_path, top, hint):
    assert hint in Drawn(tmp_path, "{{ values.colors }}", top=top).only.hint


@pytest.mark.parametrize(("x", "codes"), [("{{-bleed}}", ["lost-minus"]), ("{{ -bleed }}", []), ("{{- 3 -}}", [])])
def test_a_minus_that_jinja_swallows(tmp_path, x, codes):
    assert Drawn(tmp_path, f'<rect x="{x}" width="9" height="9"/>').codes == codes


@pytest.mark.parametrize("value", ["draw.grid", "draw", "text", "[text]", "'a' ~ draw.grid", "[1] | map('int')"])
def test_no_address_in_memory_is_printed(tmp_path, value):
    assert Drawn(tmp_path, f'<text x="5" y="9" font-size="1">{{{{ {value} }}}}</text>').only.code == "template-error"


@pytest.mark.parametrize("huge", ['"%400000000f" % 1.0', '"%*d" % (400000000, 1)', '"%.400000000f" | format(1.0)'])
def test_a_format_cannot_make_a_huge_text(tmp_path, huge):
    assert Drawn(tmp_path, f"{{% set a = {huge} %}}").only.code == "over-limit"
