"""Any table survives being written and read, and no damage to a file gives a traceback."""

import csv
import io
import json
import random

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from cardgen.codes.catalog import catalog
from cardgen.connectors.check import check_connectors
from cardgen.diagnostics import CardgenError, has_errors
from tests.support.games import read, write_game
from tests.support.geometry import seeded
from tests.support.tables import cards, ods, ods_row, raw_xlsx, read_table, unzipped, xlsx, xlsx_row, zipped

LETTERS = st.sampled_from([*",;\t|\"'\n #:-=<&\\ab01.", "é", "火", "🔥"]) | st.characters(
    categories=["L", "N", "P", "S"]
)
CELLS = st.text(LETTERS, max_size=12).map(str.strip) | st.sampled_from(["no", "010", "1:30", "null", "Title", "3.0"])


@st.composite
def tables(draw):
    others = draw(st.lists(st.sampled_from(["text", "Main Text", "Größe", "火", "a,b", "x;y"]), unique=True))
    headers = draw(st.permutations(["name", "count", *others]))
    cells = {"name": CELLS.filter(bool), "count": st.integers(1, 9).map(str)}
    return [headers, *draw(st.lists(st.tuples(*(cells.get(key, CELLS) for key in headers)), min_size=1, max_size=5))]


def delimited(separator, encoding, ending, quoting=csv.QUOTE_MINIMAL):
    def write(rows):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
        return text.getvalue().encode(encoding)

    return write


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


WRITERS = {
    "commas.csv": delimited(",", "utf-8", "\n"),
    "semicolons.csv": delimited(";", "utf-8-sig", "\r\n"),
    "quoted.csv": delimited(",", "utf-8", "\r\n", csv.QUOTE_ALL),
    "tabs.tsv": delimited("\t", "utf-8", "\n"),
    "unicode.txt": delimited("\t", "utf-16", "\r\n"),
    "a.json": lambda rows: json.dumps(records(rows)),
    "a.yaml": lambda rows: yaml.safe_dump({"cards": records(rows)}, allow_unicode=True, sort_keys=False),
    "a.xlsx": lambda rows: raw_xlsx("".join(xlsx_row(*row) for row in rows)),
    "a.ods": lambda rows: ods(Cards="".join(ods_row(*row) for row in rows)),
}


@seeded(60)
@given(tables())
def test_any_table_survives_writing_and_reading(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("table")
    for name, write in WRITERS.items():
        result = read_table(folder, name, write(rows))
        assert not has_errors(result.diagnostics), name
        assert list(result.game.decks[0].table.headers.values()) == list(rows[0]), name
        assert [tuple(card.fields.values()) for card in cards(result)] == rows[1:], name


GAME = """\
format: 1
decks:
  a: &deck
    cards: {file: a.csv, columns: {name: Title}}
    size: 40 x 40 mm
    front: {picture: left, bleed: 3mm}
    variants: [{name: blue, color: "#00f"}, red]
  b: {<<: *deck, cards: [{name: A, left: [x, y], count: 2}], total: 2, safe: 1mm}
boards:
  map: {size: a4, grid: {columns: 2, rows: 2, cell: 1in}, front: a.csv}
connectors:
  c: {kinds: [x, y], sides: [a.left], meets: [b.left], pairs: [[x, y]]}
fonts: [a.csv]
ignore: [split-deck]
"""
ROWS = [["Title", "Qty", "left"], ["A", "2", "x, y"], ["Bé", "1", 'x\n"y"'], ["Total", "3", ""]]
SPLICES = [*"\"'{}[],:;#&*!|<>=-/.%@?0\t\n\r\0 ", "\n  ", "- ", "9" * 30, "e999", "nan", "²", "\u2028", "\\ud800", "~"]


def styled(book):
    for row, code in enumerate(["#,##0.0%;[<0]0E+00", "[$-409]d mmm yy h:mm:ss.0", "# ?/?"], 2):
        book.active.cell(row, 4, 1.5).number_format = code
    book.active.merge_cells("C2:C3")


def mutated(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        start, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        splice = rng.choice([rng.choice(SPLICES).encode(), rng.randbytes(1), data[other : other + 20], b""])
        data = data[:start] + splice + data[start + rng.choice([0, 0, 1, 4, 20]) :]
    return data


def check_damage(folder, name, seeds):
    intact = GAME if name == "game.yaml" else xlsx(ROWS, styled) if name == "a.xlsx" else WRITERS[name](ROWS)
    intact = intact.encode() if isinstance(intact, str) else intact
    for seed in seeds:
        rng = random.Random(seed)
        if intact.startswith(b"PK") and seed % 5:
            parts = unzipped(intact)
            part = rng.choice([part for part in parts if "theme" not in part and "Props" not in part])
            data = zipped(parts | {part: mutated(parts[part], rng)})
        else:
            data = mutated(intact, rng)
        write_game(folder, {"a.csv": WRITERS["commas.csv"](ROWS), name: data})
        try:
            result = read(folder / name)
        except CardgenError as refusal:
            assert "format" in refusal.message
            continue
        assert result.game or has_errors(result.diagnostics), seed
        for problem in (*result.diagnostics, *(check_connectors(result.game).diagnostics if result.game else ())):
            assert (catalog()[problem.code].severity, bool(problem.file and problem.hint)) == (problem.severity, True)
            assert str(problem).encode()


@pytest.mark.parametrize("name", ["game.yaml", *WRITERS])
def test_a_damaged_file_gives_diagnostics(tmp_path, name):
    check_damage(tmp_path, name, range(300 if name == "game.yaml" else 60))
