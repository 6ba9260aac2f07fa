import runpy
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
SCREENSHOTS = {"virtual-table"}
"""Of outside software, which is no part of the project."""


def test_one_script_draws_every_picture_in_the_docs_but_the_screenshots():
    pictures = runpy.run_path(str(DOCS / "make_pictures.py"))["PICTURES"]
    assert {f"{name}.png" for name in (*pictures, *SCREENSHOTS)} == {file.name for file in (DOCS / "images").iterdir()}
