"""Encodings of tables, game.yaml and rulebooks."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardgen.codes.catalog import catalog
from cardgen.files import decode_text
from tests.support.cli import run
from tests.support.games import codes, read, write_game
from tests.support.rulebooks import faults
from tests.support.tables import counts, read_table, xlsx

CZECH = (Path(__file__).parent / "data" / "czech-cp1250.csv").read_bytes()
WESTERN = ["é", "Ñu", "Größe", "Ação", "¿Qué? ¡Él!", "“Déjà” – 5 € … l’œuf", "«\xa0Été\xa0»", "THÉ AU CAFÉ’S", "± 2×½"]
UNICODE = [
    "Ox",
    "{R}{R}: +1/+1 *** ->> $$$",
    "Café",
    "🔥🎲🧙‍♂️",
    "火の玉",
    "화염구",
    "Меч",
    "⚔ ★★☆ → ♥♦",
    "charset=cp1252",
]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_is_never_read_as_anything_else(text):
    assert decode_text(text.encode()) == (text, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_read_with_no_warning(tmp_path, encoding):
    for text in UNICODE:
        result = read_table(tmp_path, "a.csv", f"name,count\n{text},2\n".encode(encoding))
        assert (counts(result), codes(result)) == ([(text, 2)], [])


@pytest.mark.parametrize("end", ["", "\n"], ids=["one length", "a byte longer"])
@pytest.mark.parametrize("text", WESTERN)
def test_windows_1252_is_read_with_a_warning(tmp_path, text, end):
    result = read_table(tmp_path, "a.csv", f"name\n{text}{end}".encode("cp1252"))
    assert (counts(result), codes(result)) == ([(text, 1)], ["assumed-encoding"])


def test_the_warning_quotes_a_word_rather_than_a_dash(tmp_path):
    (problem,) = read_table(tmp_path, "a.csv", "name,text\nA,1 – 2\nB,a naïve orc\n".encode("cp1252")).diagnostics
    assert (problem.line, problem.message.endswith(' "naïve"')) == (3, True)


def test_the_assumed_encoding_passes_strict():
    assert (catalog()["assumed-encoding"].fails_strict, catalog()["unclear-encoding"].fails_strict) == (False, True)


@pytest.mark.parametrize(("name", "content"), [("my, deck.csv", CZECH), ("a.yaml", b"- {name: \xe8arod\xecj, qty: 2}")])
def test_the_hint_for_a_bare_table_is_a_game_that_settles_it(tmp_path, name, content):
    (problem,) = read_table(tmp_path, name, content).diagnostics
    assert (problem.code, '"èarodìj"' in problem.message) == ("assumed-encoding", True)
    game = re.search(r"decks: .*\}", problem.hint)[0].replace("cp1252", "cp1250")
    result = read(write_game(tmp_path, {"game.yaml": game}))
    assert (counts(result), codes(result)) == ([("čaroděj", 2)], [])


def test_the_hint_in_a_game_names_the_file_as_the_game_does(tmp_path):
    files = {"game.yaml": "decks: {d: {cards: data/a.csv}}", "data/a.csv": CZECH}
    (problem,) = read(write_game(tmp_path, files)).diagnostics
    assert '{file: "data/a.csv", encoding: cp1252} in game.yaml' in problem.hint


def test_a_new_game_keeps_the_tables_bytes_and_shows_the_key(tmp_path):
    write_game(tmp_path, {"a.csv": CZECH})
    assert run("new", tmp_path / "copy", "--from", tmp_path / "a.csv").code == 0
    assert codes(read(tmp_path / "copy")) == ["assumed-encoding"]
    text = (tmp_path / "copy" / "game.yaml").read_text("utf-8").replace("    cards: a.csv\n", "")
    text = text.replace("# cards: {file: a.csv, encoding: cp1252}", "cards: {file: a.csv, encoding: cp1250}")
    result = read(write_game(tmp_path / "copy", {"game.yaml": text}))
    assert (counts(result), codes(result)) == ([("čaroděj", 2)], [])


@pytest.mark.parametrize(
    ("text", "encoding", "code"),
    [
        ("ファイアボール", "shift_jis", "bad-encoding"),
        ("ťuk", "Windows-1250", "bad-encoding"),
        ("Strzała", "cp1250", "assumed-encoding"),
        ("Огненный шар", "1251", "assumed-encoding"),
        ("火球", "gbk", "assumed-encoding"),
        ("화염구", "euc_kr", "assumed-encoding"),
        ("Café au lait", "mac_roman", "assumed-encoding"),
        ("Café", "cp1252", "assumed-encoding"),
    ],
)
@pytest.mark.parametrize("end", ["", "\n"], ids=["one length", "a byte longer"])
def test_a_code_page_is_reported_until_it_is_named(tmp_path, text, encoding, code, end):
    content = f"name\n{text}{end}".encode(encoding)
    (problem,) = read_table(tmp_path, "a.csv", content).diagnostics
    assert (problem.code, "encoding: " in problem.hint) == (code, True)
    result = read_table(tmp_path, "a.csv", content, f"encoding: {encoding}")
    assert (counts(result), codes(result)) == ([(text, 1)], [])


@pytest.mark.parametrize("name", ["czech", "''", "zip", "rot13", "punycode", "undefined", "utf7", '"\\0"', "[cp1250]"])
def test_a_name_that_is_no_encoding(tmp_path, name):
    (problem,) = read_table(tmp_path, "a.csv", CZECH, f"encoding: {name}").diagnostics
    assert (problem.code, Path(problem.file).name) == ("bad-value", "game.yaml")


def test_bytes_that_do_not_fit_the_named_encoding(tmp_path):
    (problem,) = read_table(tmp_path, "a.csv", CZECH, "encoding: utf-8").diagnostics
    assert (problem.code, problem.line, "utf-8" in problem.message) == ("bad-encoding", 2, True)


def test_a_named_code_page_is_refused_once_the_file_is_unicode(tmp_path):
    assert codes(read_table(tmp_path, "a.csv", "name\nčaroděj\n", "encoding: cp1250")) == ["bad-encoding"]
    assert codes(read_table(tmp_path, "a.csv", "name\nčaroděj\n".encode("utf-8-sig"), "encoding: utf-8")) == []
    assert codes(read_table(tmp_path, "a.csv", "name\nmag\n", "encoding: cp1250")) == []


def test_the_key_settles_the_byte_order_of_utf16_with_no_mark(tmp_path):
    result = read_table(tmp_path, "a.csv", "name\n♥♦♣♠".encode("utf-16-le"), "encoding: utf-16-le")
    assert (counts(result), codes(result)) == ([("♥♦♣♠", 1)], [])


def test_a_workbook_takes_no_encoding(tmp_path):
    assert codes(read_table(tmp_path, "a.xlsx", xlsx([["name"], ["A"]]), "encoding: cp1250")) == ["bad-value"]


@pytest.mark.parametrize("text", ["CafÃ©", "Caf\ufffd"])
def test_garbled_letters_in_valid_utf8(tmp_path, text):
    (problem,) = read_table(tmp_path, "a.csv", f"name\n{text}\n").diagnostics
    assert (problem.code, problem.line) == ("unclear-encoding", 2)


def test_utf8_joined_to_windows_1252_looks_garbled(tmp_path):
    result = read_table(tmp_path, "a.csv", "name\nCafé\n".encode() + "Dragón\n".encode("cp1252"))
    assert codes(result) == ["assumed-encoding", "unclear-encoding"]


def test_a_game_yaml_in_windows_1252(tmp_path):
    result = read(write_game(tmp_path, {"game.yaml": "decks: {d: {cards: [Café]}}".encode("cp1252")}))
    assert (counts(result), codes(result)) == ([("Café", 1)], ["assumed-encoding"])
    assert result.diagnostics[0].hint == "save the file as UTF-8"


def test_a_rulebook_in_windows_1252(tmp_path):
    (problem,) = faults(tmp_path, "# Rules\n\nCafé\n".encode("cp1252"))
    assert (problem.code, problem.line) == ("assumed-encoding", 3)


def test_a_utf8_table_needs_neither_the_encoding_library_nor_the_workbook_readers(tmp_path):
    write_game(tmp_path, {"a.csv": "name\nCafé\n"})
    script = "import sys, cardgen; cardgen.load(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.csv"], text=True).split()
    assert "cardgen.spec.tables.csv_file" in loaded
    assert {"charset_normalizer", "cardgen.spec.tables.workbook"}.isdisjoint(loaded)
