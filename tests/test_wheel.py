import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

PROJECT = Path(__file__).parents[1]


def test_a_built_wheel_holds_the_bundled_games_and_runs_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    package = tmp_path / "site/cardgen"
    for source, packed in (
        ("decks", "_bundled/decks"),
        ("templates", "_bundled/templates"),
        ("cardgen/codes", "codes"),
    ):
        files = [path for path in (PROJECT / source).rglob("*") if path.is_file() and path.suffix != ".pyc"]
        assert (
            files
            and [path for path in files if not (package / packed / path.relative_to(PROJECT / source)).exists()] == []
        )
    script = """
import sys
sys.path.insert(0, "site")
from cardgen import bundled
from cardgen.cli.main import main
assert bundled.TEMPLATES.parent.name == "_bundled"
sys.exit(main(["build", "rayracers", "line", "--only", "racer/blue/forward", "--only", "obstacles/rail"]))
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "output/rayracers/racer-only.pdf").is_file()
    assert (tmp_path / "output/line/obstacles-only.pdf").is_file()
