"""Templates, drawings and pictures past a limit are refused by name, in a process with little memory and time."""

import io
import json
import subprocess
import sys

import pytest
from PIL import Image

import cardgen
from cardgen import limits
from cardgen.diagnostics import CardgenError, nearest
from tests.support.faces import Drawn, svg
from tests.support.games import write_game
from tests.support.pdf import Pdf

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
from cardgen import limits
from cardgen.cli.main import main
limits.TEMPLATE_SECONDS = float(sys.argv[2])
sys.exit(main(["validate", "--json", sys.argv[1]]))
"""
BOX = "x=5, y=5, width=50, height=70"
LONG_PATH = '<path id="a" d="M0 0' + "l1 1l-1 -1" * 50_000 + '"/>'
SLOW_FILTER = '<filter id="f"><feMorphology radius="500"/></filter><rect width="60" height="90" filter="url(#f)"/>'

CASES = {
    "a long text": ("{{ 'x' * 10 ** 10 }}", "30,000,000 characters"),
    "an object a letter": ("{{ ('Ж€' * 7000000) | sort | length }}", "200,000 characters"),
    "a method that backtracks": ("{{ ('a' * 5000000).strip('b' * 5000000 + 'a') }}", "30,000,000 characters"),
    "a long format": ("{{ ('%' + '0 ' * 200000) % 1 }}", "30,000,000 characters"),
    "a huge field behind a key": ("{{ '%((a))9999999999d' % {'(a)': 1} }}", "30,000,000 characters"),
    "copies in slices": (
        "{% macro m(a) %}{{ m(a[1:]) }}{% endmacro %}{{ m('€' * 9000000) }}",
        "30,000,000 characters",
    ),
    "a sum of lists": ("{{ ([(1,) * 8] * 200000) | sum(start=()) | length }}", "seconds a card"),
    "searches": ("{% set s = 'a' * 9000000 %}" + "{{ 'aab' in s }}" * 300, "seconds a card"),
    "much Jinja": ("{{ 1 }}" * 100_000, "200,000 words and signs"),
    "much text": (
        "{% for i in range(999) %}{{ text(i ~ ' a' * 5000, " + BOX + ") }}{% endfor %}",
        "200,000 characters",
    ),
    "an icon in many sizes": (
        "{% for i in range(9000) %}{{ icon('big', x=5, y=5, size=5 + i / 100) }}{% endfor %}",
        "30,000,000 characters of SVG",
    ),
    "uses of a long path": (LONG_PATH + '<use href="#a"/>' * 1000, "200,000 elements"),
    "a selector that backtracks": (
        "<style>x" + " g" * 12 + "{fill:red}</style>" + "<g>" * 60 + "</g>" * 60,
        "style sheets take longer",
    ),
    "pixels": (f"{{{{ image('huge.png', {BOX}) }}}}", "100,000,000 pixels"),
}


needs_memory_cap = pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")


def validated(folder, template, files, seconds):
    own = {"game.yaml": "decks: {d: {cards: [A], front: a.svg, size: 60 x 90 mm}}", "a.svg": template.encode()}
    command = [sys.executable, "-c", CAPPED, write_game(folder, own | files), str(seconds)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    return json.loads(done.stdout)["diagnostics"]


@needs_memory_cap
@pytest.mark.parametrize("case", CASES)
def test_a_limit_is_named_before_time_or_memory_runs_out(tmp_path, case):
    template, limit = CASES[case]
    files = {"icons/big.svg": svg(LONG_PATH)}
    if case == "pixels":
        Image.new("1", (11_000, 11_000)).save(file := io.BytesIO(), "PNG", compress_level=1)
        files["huge.png"] = file.getvalue()
    found = validated(tmp_path, svg(template), files, 0.3 if "second" in limit or "longer" in limit else 5)[0]
    assert found["code"] == "over-limit" and limit in found["message"]


BACKTRACKING = {
    "a word": '<rect stroke-linecap="' + "a" * 300_000 + '"/>',
    "a transform": '<rect transform="' + "a" * 300_000 + '"/>',
    "links": '<rect fill="' + "url(" * 100_000 + '" stroke="url(' + " " * 300_000 + 'x"/>',
    "comments": '<rect style="' + "/* " * 1_000_000 + '"/>',
    "broken references": "".join(f'<rect id="a{n}" fill="url(#b{n})"/>' for n in range(9000)),
    "a path of many folders": f"{{{{ image('a/' * 1000000, {BOX}) }}}}",
}


@needs_memory_cap
def test_long_values_are_read_in_linear_time(tmp_path):
    entities = "".join(f'<!ENTITY e{n} "x">' for n in range(50_000))
    found = validated(tmp_path, f"<!DOCTYPE svg [{entities}]>" + svg("".join(BACKTRACKING.values())), {}, 5)
    assert {it["code"] for it in found} == {"bad-svg", "bad-color", "missing-file"}


def test_a_slow_template_is_allowed_a_few_cards_but_not_many(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ALL_TEMPLATES_SECONDS", 1)
    monkeypatch.setattr(limits, "TEMPLATE_CARDS_A_SECOND", 1000)
    template = "{% for i in range(99999) %}{% endfor %}<!-- {{ card.name }} -->"
    rows = [{"name": number} for number in range(5000)]
    assert not Drawn(tmp_path / "few", template, rows[:2]).codes
    assert "too slow for so many cards" in Drawn(tmp_path / "many", template, rows).only.message


def test_only_art_that_differs_counts_toward_a_games_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "GAME_ART_CHARACTERS", 2_000_000)
    rows, name = [{"name": number} for number in range(9)], f"{{{{ text(card.name, {BOX}) }}}}"
    assert not Drawn(tmp_path / "shared", LONG_PATH + name, rows).codes
    own = Drawn(tmp_path / "own", LONG_PATH.replace("M0", "M{{ number }}"), rows)
    assert own.codes == ["over-limit"] and "2,000,000" in own.only.message and len(own.designs) == 4


def test_a_whole_drawing_may_pass_through_the_plain_filters(tmp_path):
    template = "{% set art %}" + LONG_PATH + "{% endset %}{{ art | trim | replace('M0', 'M1') | safe }}"
    assert "M1 0" in Drawn(tmp_path, template).face.layers[0].art.body


def test_noise_of_countless_octaves_is_drawn(tmp_path):
    noise = '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="1000000"/></filter>'
    page = Drawn(tmp_path, noise + '<rect width="9" height="9" filter="url(#f)"/>').page
    assert len({page.color(x, 4) for x in range(1, 9)}) > 1


def test_art_that_takes_too_long_to_convert_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0)
    with pytest.raises(CardgenError, match=r"card\.svg takes longer to draw than the limit"):
        _ = Drawn(tmp_path, SLOW_FILTER).pdf


def test_one_slow_filter_is_an_error_on_its_card_and_a_draft_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 1)
    front = svg(f"{{% if card.name == 'Slow' %}}{SLOW_FILTER}{{% endif %}}{{{{ text(card.name, 9, 9, 40, 9) }}}}")
    write_game(
        tmp_path, {"game.yaml": "decks: {d: {cards: [Fine, Slow], size: 60x90mm, front: f.svg}}", "f.svg": front}
    )
    failed = cardgen.build(tmp_path, tmp_path / "out")
    assert [(it.code, it.card, it.severity) for it in failed.diagnostics] == [("art-failed", "slow", "error")]
    assert failed.diagnostics[0].message.startswith('on the front of "Slow", the art of ')
    assert not list(tmp_path.glob("out/*/*.pdf"))
    draft = cardgen.build(tmp_path, tmp_path / "out", draft=True)
    assert [it.code for it in draft.diagnostics] == ["art-failed"]
    assert {"Fine", "Slow"} <= set(Pdf(draft.folder / "d.pdf").text.split())


def test_drawing_a_png_has_a_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DRAWING_SECONDS", 0)
    dashes = '<path d="M0 0' + "l60 .1l-60 .1" * 400 + '" stroke="red" fill="none" stroke-dasharray=".1 .1"/>'
    write_game(tmp_path, {"game.yaml": "decks: {d: {cards: [A], size: 60x90mm, front: f.svg}}", "f.svg": svg(dashes)})
    with pytest.raises(CardgenError, match=r"f\.svg takes longer to draw than the limit"):
        cardgen.build(tmp_path, tmp_path / "out", to="png")


def test_a_misnamed_picture_finds_the_nearest_name_among_thousands():
    assert nearest("card1234.png", (f"card{n}.jpg" for n in range(5000))) == "card1234.jpg"
