"""A template reads a cell as the number, flag or list that it is, or stops and shows both ways to write it."""

import pytest

from cardgen.model.edition import edition
from cardgen.render.render_game import render_game
from tests.support.cli import run
from tests.support.faces import Drawn, svg
from tests.support.games import read, write_game

ORC = {"name": "Orc", "a": "9", "b": "10", "two": "2.00", "minus": "−1", "blank": "", "x": "X", "price": "$5"}
ORC |= {"rare": "FALSE", "foil": "0", "cost": "0", "time": "4,5", "tags": "dice, small", "tag": "dice"}
ORC |= {"half": "2.5", "dash": "–2", "big": "1,200", "epic": "N", "selten": "FALSCH"}
ELF = ORC | {"epic": "Y", "name": "Elf", "foil": "1", "cost": "2", "tag": "ice, big"}


def drawn(folder, expression):
    template = f"{{% if number == 1 %}}{{{{ text({expression}, x=5, y=5, width=50, height=80) }}}}{{% endif %}}"
    result = Drawn(folder, template, [ORC, ELF])
    return result, [found for found in result.diagnostics if found.severity == "error"]


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("[card.a, card.b] | max ~ [card.two, card.b, 3] | min", "102.00"),
        ("[card.b, card.x, card.a, card.minus] | sort | join(' ')", "−1 9 10 X"),
        ("[{'n': card.b}, {'n': card.a}] | sort(attribute='n') | map(attribute='n') | join", "910"),
        ("[{'n': card.b}, {'n': card.a}] | groupby('n') | map('first') | join", "910"),
        ("{card.b: 1, card.a: 2} | dictsort | map('first') | join", "910"),
        ("['b', 'C', 'a'] | sort(reverse=true) | join ~ ['b', 'C'] | max", "CbaC"),
        ("[card.a, card.b, card.blank, card.two] | sum", "21"),
        ("[card.a, card.b] | select('gt', '9') | join", "10"),
        ("[card.a < card.b, 8 < card.a <= 9, card.b > '9', card.two == 2, card.two == '2'] | unique | join", "True"),
        ("[card.a in [9], card.a in range(10), 5 in card.time, 'dice' in card.tags] | unique | join", "True"),
        ("[card.rare == false, card.rare == 'no', card.rare is false, card.a < 'M'] | unique | join", "True"),
        ("['007' == '7', card.x == 0, 1 in card.b, 'ice' in card.tags | split] | unique | join", "False"),
        ("'R2D2' | max ~ 'R2D2' | select('ge', 'E') | join", "RR"),
        ("'rc' in card.name", "True"),
        ("card.b | int / 2", "5"),
        ("'HP ' ~ (card.b | int / 2) ~ ' ' ~ (0.1 + 0.2) ~ ' ' ~ (card.b | int / 4)", "HP 5 0.3 2.5"),
        ("(card.half | float | round) ~ (-0.5) | round ~ 2.49 | round ~ card.half | float | int", "3-122"),
        ("card.dash | int(0) + 5", "3"),
        ("card.tags | split", "dice, small"),
        ("{9: 'nine'}[card.a] ~ {'orc': '!'}.get(card.name, '?')", "nine!"),
        ("[card.name == 'orc', 'Dice' in card.tags | split, card.name != card.name | upper] | unique | join", "True"),
        ("[card.epic | flag, card.selten | flag, card.x == 'x'] | unique | join", "False"),
        ("{9: 'nine'}.get(card.a, 'other')", "nine"),
        ("card.tags | split | join('+')", "dice+small"),
        ("(card.minus | int + card.two | int) ~ card.x | float(7) ~ card.x | int(0) ~ 'f' | int(0, 16)", "17015"),
        ("'costs' if card.cost and not card.rare | flag", "costs"),
        ("card.a + ' gold ' + '#ff0000' ~ ('#ff0000' + '80')", "9 gold #ff0000#ff000080"),
    ],
)
def test_what_is_plainly_meant(tmp_path, expression, text):
    result, errors = drawn(tmp_path, expression)
    assert (errors, " ".join(result.lines)) == ([], text)


@pytest.mark.parametrize(
    ("expression", "code", "words"),
    [
        ("card.a + card.b ~ ' damage'", "template-error", "card.a ~ card.b"),
        ("'Deal ' ~ card.a + card.minus", "template-error", "card.a ~ card.b"),
        ("'Deal ' + card.a + card.b", "template-error", "card.a ~ card.b"),
        ("card.a | int + card.b | int ~ ' damage'", "template-error", "parentheses"),
        ("card.minus * 2", "template-error", "| int"),
        ("card.price * 2", "template-error", "| int"),
        ("[card.a, card.x] | max", "template-error", "| int(0)"),
        ("card.x > card.a", "template-error", "| int(0)"),
        ("[card.price, '$10'] | sort | join", "template-error", "plain number"),
        ("card.time > 4", "template-error", "4.5 for a number, or 4, 5 for a list"),
        ("card.time | float", "not-a-number", "4.5 for a number, or 4, 5 for a list"),
        ("card.half | int * 2", "not-a-number", "| float"),
        ("card.big | int(0)", "not-a-number", "1200 for a number"),
        ("card.price | float(0)", "not-a-number", "plain number"),
        ("'{:03}'.format(card.a)", "template-error", "| int"),
        ("card.tags | join('/')", "template-error", "| split"),
        ("'Epic' if card.epic", "unclear-flag", "| flag"),
        ("'Rare' if card.selten", "unclear-flag", "| flag"),
        ("'1.000' | int", "not-a-number", "no point"),
        ("card.time | max", "template-error", "| split"),
        ("'ice' in card.tags", "template-error", "| split"),
        ("'ice' in card.tag", "template-error", "| split"),
        ("'Rare' if card.rare", "unclear-flag", "| flag"),
        ("'Rare' if card.rare | default('')", "unclear-flag", "| flag"),
        ("card.rare and 'Rare' or 'Common'", "unclear-flag", "| flag"),
        ("[card] | selectattr('rare') | list | length", "unclear-flag", "| flag"),
        ("'Foil' if card.foil", "unclear-flag", "| flag"),
    ],
)
def test_what_has_two_meanings(tmp_path, expression, code, words):
    (found,) = drawn(tmp_path, expression)[1]
    assert found.code == code and words in found.hint


@pytest.mark.parametrize(
    ("template", "codes"),
    [
        ("{% for tag in card.tags %}{% endfor %}", ["template-error"]),
        ("{% macro mark(on) %}{% if on %}{% endif %}{% endmacro %}{{ mark(card.rare) }}", ["unclear-flag"]),
        ('<g transform="translate(5 {{-bleed }})"/>', ["lost-minus"]),
        ("{# {{-bleed}} #}", []),
    ],
)
def test_statements(tmp_path, template, codes):
    assert Drawn(tmp_path, template, [{"name": "Orc", "tags": "a, b", "rare": "no"}]).codes == codes


def test_a_computed_number_in_svgs_own_text(tmp_path):
    text = '<text x="9" y="{{ 20.0 }}" font-size="5">{{ 10 / 2 }} <tspan>{{ 0.1 * 3 }}</tspan> {{ 4 / 2 }}</text>'
    assert Drawn(tmp_path, text).lines == ["5 0.3 2"]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("card.type == 'Unit' and card.type == 'Einheit' and kind | lower in ['unit']", True),
        ("'ice' in card.tags | split and 'ice' in card.tags and card.type != card.type_en", True),
        ("{'Unit': 1}[kind] and {'Unit': 1}.get(kind) and values.colors[kind] and values.colors.get(kind)", True),
        ("[card] | selectattr('type', 'eq', 'Unit') | list", True),
        ("card.type != 'Unit' or card.cost == '2' or 'ice' not in card.tags | split", False),
    ],
)
def test_a_condition_holds_in_every_edition(tmp_path, condition, holds):
    words = f"{{% set kind = card.type %}}{{{{ text(kind ~ (' ja' if {condition} else ' nein'), 5, 5, 50, 9) }}}}"
    game = "languages: [en, de]\nvalues: {colors: {Unit: red}}\ndecks: {d: {cards: d.csv, front: f.svg}}"
    table = 'name,type_en,type_de,tags,tags_de,cost,cost_de\nOrc,Unit,Einheit,"big, ice","groß, Eis",2.5,"2,5"'
    found = read(write_game(tmp_path, {"game.yaml": game, "d.csv": table, "f.svg": svg(words, "")}))
    (design,) = render_game(edition(found.game, "de"), None).rendered.decks[0].designs
    text = "".join(run.text for layer in design.front.layers for run in getattr(layer, "runs", ()))
    assert text == ("Einheit ja" if holds else "Einheit nein")


def test_only_a_draft_prints_in_spite_of_it_even_if_the_game_ignored_the_warning(tmp_path):
    game = "decks: {d: {cards: [{name: Orc, rare: no}], front: f.svg}}\nignore: [unclear-flag]"
    write_game(tmp_path / "g", {"game.yaml": game, "f.svg": svg("{% if card.rare %}<g/>{% endif %}")})
    refused = run("build", tmp_path / "g", "-o", tmp_path / "out")
    assert refused.code == 1 and "bad-value" not in refused.out + refused.err
    assert run("build", tmp_path / "g", "-o", tmp_path / "out", "--draft").code == 0
    assert (tmp_path / "out/g/d.pdf").exists()
