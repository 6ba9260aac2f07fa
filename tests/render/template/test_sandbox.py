"""A game folder is data: its templates reach no Python, no other file and no network, and use bounded resources."""

import os

import pytest

from cardgen import limits
from cardgen.render.face_svg import face_svg
from tests.support.faces import Drawn, flat_picture, svg

BOX = "x=5, y=5, width=50, height=80"


@pytest.mark.parametrize(
    "expression",
    [
        "''.__class__.__mro__",
        "text.__globals__",
        "text.__self__",
        "card.fields.clear()",
        "draw.grid.__func__",
        "cycler.__init__.__globals__",
        "'{0.__class__}'.format(card)",
        "card | attr('__class__')",
        "('{0.__class__}' | attr('format'))(card)",
        "[].append(1)",
        "lipsum()",
    ],
)
def test_python_is_out_of_reach(tmp_path, expression):
    drawn = Drawn(tmp_path, f"<text>{{{{ {expression} }}}}</text>")
    assert drawn.codes[0] in ("template-error", "unknown-variable", "unknown-column")
    assert not drawn.designs or not drawn.runs


@pytest.mark.parametrize(
    "template",
    [
        '{% include "../secret.svg" %}',
        '{% import "OUTSIDE/secret.svg" as secret %}',
        '{% extends "../secret.svg" %}',
        f'{{{{ image("../secret.png", {BOX}) }}}}',
        f'{{{{ image("link.png", {BOX}) }}}}',
        f'{{{{ image("nested.svg", {BOX}) }}}}',
        '{{ icon("../../secret.png", x=5, y=5, size=9) }}',
        '<image href="OUTSIDE/secret.png" width="9" height="9"/>',
        '<image xlink:href="file://OUTSIDE/secret.png" width="9" height="9"/>',
        '<image href="%2e%2e/secret.png" width="9" height="9"/>',
        '<image href="https://example.invalid/a.png" width="9" height="9"/>',
        '<rect fill="url(../secret.svg#a)"/>',
        '<rect style="filter: url(https://example.invalid/a.svg#a)"/>',
        '<!DOCTYPE svg [<!ENTITY x SYSTEM "OUTSIDE/secret.svg">]>' + svg("<text>&x;</text>"),
    ],
)
def test_nothing_outside_the_folder_is_read(tmp_path, template):
    (tmp_path / "secret.svg").write_text(svg(""))
    (tmp_path / "secret.png").write_bytes(flat_picture("red"))
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "link.png").symlink_to(tmp_path / "secret.png")
    files = {"nested.svg": svg('<image href="../secret.png" width="9" height="9"/>'), "icons/own.svg": svg("")}
    drawn = Drawn(tmp_path / "game", template.replace("OUTSIDE", tmp_path.as_posix()), files=files)
    assert drawn.codes == ["outside-folder"]
    assert not any("data:" in face_svg(design.front) for design in drawn.designs)


def test_root_allows_a_shared_picture(tmp_path):
    (tmp_path / "outside.png").write_bytes(flat_picture("red"))
    template = '<image href="../outside.png" width="9" height="9"/>'
    assert "--root" in Drawn(tmp_path / "game", template).only.hint
    assert Drawn(tmp_path / "game", template, root=tmp_path).page.color(4, 4) == (255, 0, 0)


def test_no_script_or_link_reaches_an_output(tmp_path):
    template = """<script>alert(1)</script><a href="javascript:alert(1)"><rect onload="alert(1)" width="9" height="9"
      mask="image-set('//example.invalid/a' 1x)" clip-path="\\75rl(//example.invalid/a)"/></a>
      <style>@import url(//example.invalid/a.css);</style><use href="//example.invalid/a.svg#a"/>
      <filter id="f"><feImage href="//example.invalid/a.png"/></filter><g filter="url(#f)"><rect/></g>
      <set attributeName="href" to="javascript:alert(1)"/>"""
    drawn = Drawn(tmp_path, template)
    assert set(drawn.codes) == {"unsupported-svg", "undrawable-svg"}
    assert not any(word in face_svg(drawn.face) for word in ("alert", "example.invalid"))


@pytest.mark.parametrize(
    "cell",
    ["Salt & Iron <3", "{{ 7 * 7 }}", "{% raw %}", "</text><script>", '"quoted" &amp;', "**a** {b}", "a) Tj (b\\"],
)
@pytest.mark.parametrize(
    "template", [f"{{{{ text(card.name, {BOX}) }}}}", '<text x="5" y="9" font-size="3">{{ card.name }}</text>']
)
def test_a_cell_prints_as_typed(tmp_path, cell, template):
    drawn = Drawn(tmp_path, template, [{"name": cell}])
    assert drawn.page.text == cell
    assert "<script" not in face_svg(drawn.face)


def test_control_characters_do_not_break_the_svg(tmp_path):
    assert Drawn(
        tmp_path, '<text x="5" y="9" font-size="3">{{ card.name }}</text>', [{"name": "a\x01\x03b"}]
    ).lines == ["ab"]


DOUBLING = "{% set n = namespace(v=FIRST) %}{% for i in range(99) %}{% set n.v = NEXT %}{% endfor %}{{ n.v }}"
USES = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 9 + "</g>" for n in range(12))
TIME, CHARACTERS = "seconds a card", "1,000,000 characters"


@pytest.mark.parametrize(
    ("template", "limit"),
    [
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", TIME),
        ("{% for a in range(99999) %}" + "x" * 9999 + "{% endfor %}", CHARACTERS),
        ("{% for a in range(10 ** 9) %}{% endfor %}", "100,000 numbers"),
        ("{{ 'x' * 10 ** 10 }}", CHARACTERS),
        ("{{ [0] * 10 ** 10 }}", CHARACTERS),
        ("{{ 'x' | center(10 ** 10) }}", CHARACTERS),
        ("{{ 'x'.ljust(10 ** 10) }}", CHARACTERS),
        ("{{ '%9999999999d' % 1 }}", CHARACTERS),
        ("{{ '{:9999999999}'.format(1) }}", CHARACTERS),
        ("{{ ('x' * 99999).replace('x', 'y' * 99999) }}", CHARACTERS),
        ("{{ range(99999) | join('y' * 99999) }}", CHARACTERS),
        ("{{ [1] | batch(10 ** 10, 0) | list }}", CHARACTERS),
        (DOUBLING.replace("FIRST", "'x'").replace("NEXT", "n.v ~ n.v"), CHARACTERS),
        (DOUBLING.replace("FIRST", "'x'").replace("NEXT", "n.v + n.v"), CHARACTERS),
        (DOUBLING.replace("FIRST", "[]").replace("NEXT", "[n.v, n.v]"), CHARACTERS),
        (DOUBLING.replace("FIRST", "[]").replace("NEXT", "dict(a=n.v, b=n.v)"), CHARACTERS),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "on nesting"),
        ("{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(60) }}", TIME),
        ('{% include "card.svg" %}', "on nesting"),
        ("<g>" * 500 + "</g>" * 500, "nests deeper"),
        (f'<defs><rect id="g0"/>{USES}</defs><use href="#g12"/>', "5,000 elements"),
        (f'<defs><text id="g0">a</text>{USES}</defs><use href="#g12"/>', "5,000 elements"),
        ('<g id="a"><use href="#a"/></g>', "nests deeper"),
        ('<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + svg("<text>&b;</text>"), "XML entity"),
        (f'{{{{ image("loop.svg", {BOX}) }}}}', "link to themselves"),
        (f"{{{{ text('word ' * 9999, {BOX}, overflow='cut') }}}}", "text is longer"),
    ],
    ids=lambda template: template[:50],
)
def test_a_runaway_template_is_refused_by_a_named_limit(tmp_path, monkeypatch, template, limit):
    if limit == TIME:
        monkeypatch.setattr(limits, "TEMPLATE_SECONDS", 0.2)
    elif limit == CHARACTERS:
        monkeypatch.setattr(limits, "TEMPLATE_OUTPUT_CHARACTERS", 1_000_000)
    monkeypatch.setattr(limits, "SVG_ELEMENTS", 5000)
    found = Drawn(tmp_path, template, files={"loop.svg": svg('<image href="loop.svg" width="9" height="9"/>')})
    assert limit in next(it.message for it in found.diagnostics if it.code == "over-limit")


@pytest.mark.parametrize("expression", ["9 ** 9 ** 9", "1 | round(10 ** 9, 'ceil')"])
def test_a_huge_number_is_refused(tmp_path, expression):
    assert Drawn(tmp_path, f"{{{{ {expression} }}}}").codes == ["template-error"]


@pytest.mark.parametrize("name", ["//host.invalid/a.png", r"\\host.invalid\a.png", r"\??\UNC\host.invalid\a.png"])
@pytest.mark.parametrize("template", ['<image href="{{ card.name }}"/>', "{% include card.name %}"])
def test_a_network_share_is_not_even_looked_for(tmp_path, monkeypatch, name, template):
    asked = []
    for ask in (os.stat, os.lstat):
        monkeypatch.setattr(os, ask.__name__, lambda path, ask=ask, **how: asked.append(str(path)) or ask(path, **how))
    assert "never uses the network" in Drawn(tmp_path, template, [{"name": name}]).only.message
    assert asked and not any("host.invalid" in path for path in asked)


def test_the_columns_that_remain_keep_their_order(tmp_path):
    template = f"{{{{ text((card.keys() - ['name', 'id', 'count']) | join, {BOX}) }}}}"
    assert Drawn(tmp_path, template, [{"name": "A"} | dict.fromkeys("qwertzuk", "x")]).lines == ["qwertzuk"]


def test_an_imported_macro_may_have_the_name_of_a_barred_method(tmp_path):
    files = {"parts.jinja": '{% macro translate() %}{{ text("Moved", 5, 5, 50, 9) }}{% endmacro %}'}
    drawn = Drawn(tmp_path, '{% import "parts.jinja" as parts %}{{ parts.translate() }}', files=files)
    assert (drawn.codes, drawn.lines) == ([], ["Moved"])
