"""One name means one thing in the package."""

import ast
from collections import defaultdict
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "cardgen"


def test_no_two_classes_share_a_name_but_for_the_same_part_of_two_engines():
    places = defaultdict(set)
    for file in PACKAGE.rglob("*.py"):
        place = file.name if file.parents[1].name == "games" else file.relative_to(PACKAGE).as_posix()
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                places[node.name.lstrip("_")].add(place)
    assert len(places) > 100
    assert {name: files for name, files in places.items() if len(files) > 1} == {}
