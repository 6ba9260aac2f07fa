"""Broken and misleading YAML gets its line and a fix."""

import pytest
import yaml

from cardgen.spec import yaml_parser
from tests.support.games import codes, read, write_game

START = "decks: {d: {cards: [A]}}\nvalues:\n"


def values(tmp_path, text):
    return read(write_game(tmp_path, {"game.yaml": (START + text).encode()}))


@pytest.fixture(autouse=True, params=["C", "Python"])
def parser(request, monkeypatch):
    """PyYAML has no C parser on some machines."""
    if request.param == "Python":
        monkeypatch.setattr(yaml_parser, "_LOADER", yaml.BaseLoader)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("  a: 1\n\tb: 2\n", 4, "tab"),
        ("  a: Note: draw two\n", 3, "holds a colon"),
        ("  a: 1\n  b:2\n  c: 3\n", 4, "no space"),
        ("  a:1\n  b: 2\n", 3, "no space"),
        ("  a: 1\n  b 2\n  c: 3\n", 4, "no colon"),
        ("  a: 1\n  b = 2\n", 4, "= where"),
        ("  a: #ff0000\n", 3, 'write "#ff0000"'),
        ("  a:\n    - #f00\n", 4, 'write "#f00"'),
        ("  a: {name: red, color: #ff0000}\n  b: 1\n", 3, 'write "#ff0000"'),
        ("  a: [#f00, #0f0]\n", 3, 'write "#f00"'),
        ("  a: {text: Draw 2, then pass}\n", 3, "comma"),
        ("  a: {2}\n", 3, "braces"),
        ("  a: {fire} deals 2\n", 3, "in quotes"),
        ("  a: {{ card.name }}\n", 3, "in quotes"),
        ("  a: **Bold** move\n", 3, "in quotes"),
        ("  a: *star\n", 3, "in quotes"),
        ("  a: !Boom now\n", 3, "in quotes"),
        ("  a: @home\n", 3, "in quotes"),
        ('  a: "Run" she said\n', 3, "closing quote"),
        ('  a: "open\n  b: 1\n', 3, "never closes"),
        ('  a: "open\n  b: "x"\n', 3, "not close"),
        ('  a: "art\\cards.csv"\n', 3, "backslash"),
        ("  a: [x, y\n  b: 1\n", 3, "close the bracket"),
        ("    a: 1\n  b: 2\n", 4, "line up"),
        ("  a: 1\n    b: 2\n", 4, "line up"),
        ("  a: 1\n<<<<<<< HEAD\n  b: 1\n", 4, "merge conflict"),
        ("  a: é\n  b: \x07\n", 4, "U+0007"),
        ("  a: 1\n---\nb: 2\n", 5, "second YAML document"),
        ("  a: &a [*a]\n", 3, "alias"),
    ],
)
def test_broken_yaml(tmp_path, text, line, words):
    (problem,) = values(tmp_path, text).diagnostics
    assert (problem.code, problem.line) == ("bad-yaml", line)
    assert words in str(problem)


@pytest.mark.parametrize("text", ["Card #1", "#1", "null", "~"])
def test_text_that_does_not_mean_what_it_seems(tmp_path, text):
    assert codes(values(tmp_path, f"  a: {text}\n")) == ["unclear-yaml"]
    result = values(tmp_path, f'  a: "{text}"\n')
    assert (result.game.values.plain(), codes(result)) == ({"a": text}, [])


@pytest.mark.parametrize(
    ("text", "asked"),
    [("[1,000]", True), ("[500, $1,200]", True), ("[100,200,300]", False), ('["1,000", 2, 500]', False)],
)
def test_a_thousands_comma_in_a_list_is_asked_about(tmp_path, text, asked):
    assert codes(values(tmp_path, f"  a: {text}\n")) == ["assumed-number"] * asked


def test_comments_and_blanks_give_no_warning(tmp_path):
    result = values(tmp_path, "  a: 1 # one\n  b: 2   #two\n  c: # add later\n  d: #bad\n    e: {f: , '🔥': ''}\n---\n")
    assert (result.game.values.plain(), codes(result)) == (
        {"a": "1", "b": "2", "c": "", "d": {"e": {"f": "", "🔥": ""}}},
        [],
    )


def test_a_repeated_key_names_the_first(tmp_path):
    (problem,) = values(tmp_path, "  a: 1\n  b: 2\n  a: 3\n").diagnostics
    assert (problem.code, problem.line, "line 3" in problem.message) == ("repeated-key", 5, True)
