import runpy
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def test_one_script_draws_every_picture_in_the_docs():
    pictures = runpy.run_path(str(DOCS / "make_pictures.py"))["PICTURES"]
    assert {f"{name}.png" for name in pictures} == {file.name for file in (DOCS / "images").iterdir()}
