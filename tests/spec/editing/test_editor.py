"""Edits change just what they name, in files as people save them, or are refused."""

import csv
import io
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from cardgen.diagnostics import CardgenError
from cardgen.pipeline.atomic_write import write_changes
from cardgen.spec.editing.editor import GameEditor
from tests.support.games import read, write_game
from tests.support.geometry import seeded
from tests.support.tables import ods, ods_row, xlsx

SIGNS = [*",;\t|\"'\n #:-=+@<&*![]{}\\ab01.", "é", "火", "🔥", "\x85", "\u2028"]
CELLS = st.text(st.sampled_from(SIGNS), max_size=8).map(str.strip) | st.sampled_from(["no", "010", "null", "3.0", "-1"])
ROWS = st.lists(st.tuples(CELLS, CELLS), min_size=2, max_size=4).map(
    lambda rows: [{"name": f"Card {n}", "cost": cost, "text": text} for n, (cost, text) in enumerate(rows)]
)


def editor_of(folder, name, content, options=""):
    game = f"decks: {{main: {{cards: {{file: {name}, {options}}}}}}}"
    write_game(folder, {"game.yaml": game, name: content.encode() if isinstance(content, str) else content})
    return GameEditor(folder / "game.yaml")


def result(editor):
    (change,) = editor.changes()
    return change.after


def delimited(separator, encoding, ending, quoting=csv.QUOTE_MINIMAL, above=""):
    def write(rows):
        text = io.StringIO()
        writer = csv.DictWriter(text, rows[0], delimiter=separator, lineterminator=ending, quoting=quoting)
        writer.writeheader()
        writer.writerows(rows)
        return (above + text.getvalue()).encode(encoding)

    return write


def dumped(**options):
    return lambda rows: "# Ours\n" + yaml.safe_dump({"cards": rows}, sort_keys=False, **options)


WRITERS = {
    "commas.csv": delimited(",", "utf-8", "\n"),
    "semicolons.csv": delimited(";", "utf-8-sig", "\r\n", above="My deck\r\n\r\n"),
    "quoted.csv": delimited(",", "utf-16-be", "\r\n", csv.QUOTE_ALL, above="\ufeffsep=,\r\n"),
    "tabs.tsv": delimited("\t", "utf-16", "\r\n"),
    "line.json": json.dumps,
    "indented.json": lambda rows: json.dumps({"cards": rows}, indent="\t", ensure_ascii=False),
    "block.yaml": dumped(width=12),
    "flow.yaml": lambda rows: dumped(default_flow_style=None)(rows).replace("\n", "\r\n"),
    "lists.yaml": lambda rows: "".join(f"- {json.dumps([*row], ensure_ascii=False)}\n" for row in _as_lists(rows)),
}


def _as_lists(rows):
    return [rows[0], *([text.replace("\x85", "").replace("\u2028", "") for text in row.values()] for row in rows)]


def filled(rows):
    return [{key: text for key, text in row.items() if text} for row in rows]


def cells_on_disk(folder):
    return [dict(card.fields) for card in read(folder).game.decks[0].cards]


@pytest.mark.parametrize("name", WRITERS)
@seeded(25)
@given(ROWS, CELLS, st.data())
def test_any_edits_are_read_back_as_they_were_made(tmp_path_factory, name, rows, text, data):
    folder = tmp_path_factory.mktemp("game")
    editor = editor_of(folder, name, WRITERS[name](rows))
    rows = cells_on_disk(folder)
    for step in data.draw(st.permutations(["set", "add", "copy", "delete", "column"])):
        row = data.draw(st.integers(0, len(rows) - 1))
        if step == "set":
            editor.set_cells("main", {(row, "cost"): text, (0, "text"): text})
            rows[row]["cost"] = rows[0]["text"] = text
        elif step == "add":
            editor.add_rows("main", row, [{"name": "New", "cost": text, "text": "x"}])
            rows.insert(row + 1, {"name": "New", "cost": text, "text": "x"})
        elif step == "copy":
            editor.copy_rows("main", [0, row])
            rows[row + 1 : row + 1] = [dict(rows[0]), dict(rows[row])]
        elif step == "delete":
            editor.delete_rows("main", [row])
            del rows[row]
        else:
            editor.set_cells("main", {(row, "Flavor Text"): text})
            rows[row]["flavor_text"] = text
    write_changes(editor.changes())
    assert filled(cells_on_disk(folder)) == filled(rows)
    if name.endswith(".json"):
        assert json.loads((folder / name).read_bytes())


@pytest.mark.parametrize("name", WRITERS)
@seeded(15)
@given(ROWS, st.integers(0, 1))
def test_all_other_bytes_stay(tmp_path_factory, name, rows, row):
    def saved(word):
        data = WRITERS[name]([*rows[:row], rows[row] | {"cost": word}, *rows[row + 1 :]])
        return data.encode() if isinstance(data, str) else data

    editor = editor_of(tmp_path_factory.mktemp("game"), name, saved("old"))
    editor.set_cells("main", {(row, "cost"): "new"})
    assert result(editor) == saved("new")
    editor.copy_rows("main", [row])
    editor.add_rows("main", len(rows), [{"name": "Last"}])
    editor.delete_rows("main", [row + 1, len(rows) + 1])
    assert result(editor) == saved("new")


@pytest.mark.parametrize(
    ("name", "before", "text", "after"),
    [
        ("a.csv", 'name, cost, x\r"Run!" he said, 1 , 2', "3", 'name, cost, x\r"Run!" he said, 3 , 2'),
        ("a.csv", "name,x,cost\nOrc\n\x1a", "3", "name,x,cost\nOrc,,3\n\x1a"),
        ("a.csv", "```csv\nname,cost\nOrc,1\n```\n", "a, b", '```csv\nname,cost\nOrc,"a, b"\n```\n'),
        ("a.csv", "name\nOrc\nElf", "3", "name,cost\nOrc,3\nElf,"),
        ("a.csv", 'name,x\nOrc,"a,b"', "3", 'name,x,cost\nOrc,"a,b",3'),
        ("a.csv", "name,,\nOrc,,\n", "3", "name,cost,\nOrc,3,\n"),
        ("a.csv", "name,cost\nOrc,1\n", "=1+1", 'name,cost\nOrc," =1+1"\n'),
        ("a.csv", "name,cost\nOrc,1\n", "+1/+1", 'name,cost\nOrc," +1/+1"\n'),
        ("a.csv", "name,cost\nOrc,1\n", "-2", "name,cost\nOrc,-2\n"),
        ("a.yaml", "- name: Orc  # big\n  cost:  # none\n", "3", "- name: Orc  # big\n  cost: 3  # none\n"),
        ("a.yaml", "- name: Orc  # big\n- Elf", "#1", '- name: Orc  # big\n  cost: "#1"\n- Elf'),
        ("a.yaml", "[Orc, Elf]", "a, b", '[{name: Orc, cost: "a, b"}, Elf]'),
        ("a.yaml", "- {name: Orc, cost: }", "3", "- {name: Orc, cost: 3}"),
        ("a.yaml", "- {name: Orc, Cost: 'a'}", "it's", "- {name: Orc, Cost: 'it''s'}"),
        ("a.yaml", "- cost: |\n    a\n\n  name: Orc\n", "b\nc", "- cost: |\n    b\n    c\n\n  name: Orc\n"),
        ("a.yaml", "- cost:\n  - a\n  name: Orc\n", "b, c", "- cost: [b, c]\n  name: Orc\n"),
        (
            "a.yaml",
            "b: &b {cost: 1}\nc:\n- {<<: *b, name: O}",
            "3",
            "b: &b {cost: 1}\nc:\n- {<<: *b, name: O, cost: 3}",
        ),
        ("a.json", '[{"name":"Orc","cost":1}]', "007", '[{"name":"Orc","cost":"007"}]'),
        ("a.json", '[{"name":"Orc","cost":null}]', "2.5", '[{"name":"Orc","cost":2.5}]'),
    ],
)
def test_a_cell_is_written_in_the_manner_of_its_file(tmp_path, name, before, text, after):
    editor = editor_of(tmp_path, name, before)
    editor.set_cells("main", {(0, "cost"): text})
    assert result(editor) == after.encode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("settings:\n  hand: 4  # cards\n", "settings:\n  hand: 5  # cards\n"),
        ("settings:\n  draw: 1  # cards\n", "settings:\n  draw: 1  # cards\n  hand: 5\n"),
        ("settings: {}\n", "settings: {hand: 5}\n"),
        ("settings:\n", "settings: {hand: 5}\n"),
        ("name: Ours", "name: Ours\nsettings: {hand: 5}"),
    ],
)
def test_a_setting_and_a_table_in_game_yaml_change_together(tmp_path, before, after):
    decks = "decks:\n  main:\n    cards:\n      - {name: Orc, qty: %d}\n"
    editor = GameEditor(write_game(tmp_path, {"game.yaml": decks % 1 + before}) / "game.yaml")
    editor.set_value(("settings", "hand"), "5")
    editor.set_cells("main", {(0, "count"): "2"})
    assert result(editor).decode() == decks % 2 + after


def test_rows_and_columns_are_named_as_the_deck_has_them(tmp_path):
    table = "name,type,text_en,text_de\nOrc,unit,a,b\nZap,spell,c,d\n"
    game = "languages: [en, de]\ndecks: {main: {cards: {file: a.csv, where: type = spell}}}"
    editor = GameEditor(write_game(tmp_path, {"game.yaml": game, "a.csv": table}) / "game.yaml")
    editor.set_cells("main", {(0, "text"): "x", (0, "text_de"): "y"})
    assert result(editor).decode() == table.replace("c,d", "x,y")


def test_a_code_page_is_kept(tmp_path):
    editor = editor_of(tmp_path, "a.csv", "name,text\nčaroděj,a\n".encode("cp1250"), "encoding: cp1250")
    editor.set_cells("main", {(0, "text"): "žába"})
    assert result(editor) == "name,text\nčaroděj,žába\n".encode("cp1250")


@pytest.mark.parametrize(
    ("name", "content", "options", "column", "text", "reason"),
    [
        ("a.csv", "name,text\nCafé,a".encode("cp1252"), "", "text", "č", 'cp1252, which has no "č"'),
        ("a.csv", "name,text\n火,a".encode("shift_jis"), "encoding: shift_jis", "text", "¥", 'has no "¥"'),
        ("a.csv", "name,text\nOrc,a", "", "text", "\ud83d", "which has no"),
        ("a.csv", "name,count\nOrc,1\nElf,2\nTotal,3", "", "count", "2", "on line 4"),
        ("a.csv", "name\nOrc\nElf", "", "name", "", "a card needs something"),
        ("a.csv", "Orc\nElf", "header: [name]", "cost", "1", "no header row"),
        ("a.txt", "Orc\nElf", "", "name", "a\nb", "how the rest"),
        ("a.yaml", "- {name: Orc, cost: &c 1}\n- {name: Elf, cost: *c}", "", "cost", "2", "anchor &c"),
        ("a.yaml", "- &o {name: Orc, cost: 1}\n- {<<: *o, name: Elf}", "", "cost", "2", "how the rest"),
        ("a.csv", 'name,text\n"Orc,a', "", "text", "b", "a.csv:2: a quote opens"),
    ],
)
def test_what_cannot_be_saved_as_typed_is_refused(tmp_path, name, content, options, column, text, reason):
    editor = editor_of(tmp_path, name, content, options)
    with pytest.raises(CardgenError, match=reason):
        editor.set_cells("main", {(0, column): text})
    assert editor.changes() == []


@pytest.mark.parametrize(
    ("name", "content", "options", "said"),
    [
        ("a.xlsx", xlsx([["name", "cost"], ["Orc", 1], ["Elf", 2]]), "", "workbook.*\n.*Sheet!C1: count; Sheet!B3: 4"),
        (
            "a.ods",
            ods(A="", Ours=ods_row("name", "cost") + ods_row("Orc") * 2),
            "sheet: ours",
            "Ours!B3: 4; Ours!C3: 2",
        ),
        ("a.csv", 'name,cost\n"O\nrc",1\nElf,2', "url: 'https://example.com/a.csv'", "pulled.*\n.*; B3: 4; C3: 2"),
    ],
    ids=["xlsx", "ods", "pulled"],
)
def test_a_table_that_is_edited_elsewhere_gives_the_cells_to_type(tmp_path, name, content, options, said):
    with pytest.raises(CardgenError, match=said):
        editor_of(tmp_path, name, content, options).set_cells("main", {(1, "cost"): "4", (1, "count"): "2"})


def test_nothing_is_written_if_one_file_has_changed_meanwhile(tmp_path):
    editor = editor_of(tmp_path, "a.csv", "name,cost\nOrc,1\n")
    editor.set_value(("settings", "hand"), "5")
    editor.set_cells("main", {(0, "cost"): "2"})
    for change in editor.changes():
        change.path.write_bytes(change.before + b"\n")
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        with pytest.raises(CardgenError, match=f"{change.path.name} has changed"):
            write_changes(editor.changes())
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
        change.path.write_bytes(change.before)


def test_a_bare_table_is_written_through_its_link_and_keeps_its_mode(tmp_path):
    table = write_game(tmp_path, {"real.csv": "name,cost\nOrc,1\n"}) / "real.csv"
    table.chmod(0o640)
    (tmp_path / "a.csv").symlink_to(table)
    editor = GameEditor(tmp_path / "a.csv")
    editor.set_cells("cards", {(0, "cost"): "2"})
    write_changes(editor.changes())
    assert (table.read_text(), table.stat().st_mode & 0o777) == ("name,cost\nOrc,2\n", 0o640)
