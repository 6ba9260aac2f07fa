"""A deck that is shared out among processes comes out as it does from one."""

import pytest

from cardgen.render import apprentices
from tests.support.faces import Drawn, flat_picture, printed, svg

TEMPLATE = """{{ text(card.rules, x=5, y=5, width=50, height=20, markup=true) }}
{{ image(card.art, x=5, y=30, width=20, height=20) }}<rect width="{{ number % 3 }}" height="9" fill="{{ card.color }}"/>
{% if card.name == values.runaway %}{{ "x" * 10 ** 10 }}{% endif %}"""
ROWS = [
    {"name": n, "rules": f"**Draw** {n % 9} {{star}}", "art": f"{n // 90}.png", "color": "rde" if n == 95 else "red"}
    for n in range(100)
]
FILES = {"0.png": flat_picture("red"), "1.png": flat_picture("blue"), "back.svg": svg("<rect/>")}


def drawn(folder, monkeypatch, cores, runaway):
    monkeypatch.setattr(apprentices, "usable_cores", lambda: cores)
    monkeypatch.setattr(apprentices, "WORTH_SHARING_SECONDS", 1e-9)
    shares, collect = [], apprentices._collected
    monkeypatch.setattr(apprentices, "_collected", lambda *given: shares.append(collect(*given)) or shares[-1])
    result = Drawn(folder, TEMPLATE, ROWS, FILES, "back: back.svg", f"values: {{runaway: {runaway}}}")
    pdf = printed([face for design in result.designs for face in (design.front, design.back)])
    return (pdf.data, result.diagnostics, result.drawing.files), [share is not None for share in shares]


@pytest.mark.parametrize(("runaway", "used"), [("none", [True, True]), (80, [False, False])])
def test_the_cores_change_nothing(tmp_path, monkeypatch, runaway, used):
    alone, _ = drawn(tmp_path, monkeypatch, 1, runaway)
    assert drawn(tmp_path, monkeypatch, 3, runaway) == (alone, used)
