"""Playtests and builds that the page starts."""

import json
import shutil
import time

import pypdfium2
import pytest
from PIL import Image

from cardgen import bundled
from tests.support.browser import PATIENCE
from tests.support.preview import Preview
from tests.support.tiny_game import edit

JSON = {"Content-Type": "application/json"}


def post(preview, job, **form):
    return preview.get(f"/job/{job}", JSON, "POST", json.dumps(form)).json


def finish(preview, job, **form):
    status, deadline = post(preview, job, **form), time.monotonic() + PATIENCE
    while "progress" in status:
        assert time.monotonic() < deadline
        time.sleep(0.05)
        status = preview.get(f"/job/{job}").json
    return status


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_playtest_shows_the_edits_and_a_build_offers_its_pdfs_and_neither_writes_to_the_game(tmp_path):
    game = shutil.copytree(bundled.examples()["grand-tour"], tmp_path / "game")
    Image.new("RGB", (200, 200), "red").save(game / "logo.png")
    logo = '{{ image("logo.png", 5, 30, 9, 9) }}'
    edit(game / "front.svg", "</svg>", logo + "</svg>")
    with Preview(game, cwd=game) as preview:
        preview.game()
        # The report shows a card that is gone, whose picture is gone too.
        edit(game / "front.svg", logo, "")
        (game / "logo.png").unlink()
        edit(game / "tour.csv", "Causeway,", "Sandbar,")
        edit(game / "tour.csv", "Night Train,3,Land,City,Port,2", "Night Train,3,Land,City,Port,9")
        version = preview.game(lambda seen: "9" in seen["decks"][0]["cards"][0]["cells"])["version"]
        before = contents(game)

        assert "progress" in post(preview, "playtest", games="100000", bots="random")
        assert post(preview, "playtest", stop="yes").keys() == {"version", "run"}
        status = finish(preview, "playtest", games="8", bots="random", compare="yes")
        assert status["compared"] and status["version"].split("-")[0] == version.split("-")[0]
        report = preview.get(f"/job/playtest/{status['report']}")
        assert b"from 2 to 9" in report.body and "sandbox" in report.headers["Content-Security-Policy"]

        names = [name for name, *_ in finish(preview, "print", paper="letter")["outputs"]]
        assert names == ["cards.pdf", "rules.pdf", "print-guide.pdf"]
        with pypdfium2.PdfDocument(preview.get("/job/print/cards.pdf").body) as pdf:
            assert sorted(pdf[0].get_size()) == pytest.approx([612, 792])
        assert contents(game) == before

        assert preview.request("/job/print/cards.pdf").status == 403
        assert preview.get("/job/print/../game.yaml").status == 404
        assert preview.get("/job/print", {"Content-Type": "text/plain"}, "POST", "{}").status == 400
        assert "from 1 to" in finish(preview, "playtest", games="many")["problems"][0]["message"]

        edit(game / "tour.csv", "Land,City,Port,9", "Land,Cty,Port,9")
        preview.game(lambda seen: seen["problems"])
        refused = finish(preview, "print")
        assert (refused["outputs"], refused["problems"][0]["code"]) == ([], "unknown-kind")
        assert preview.get("/job/print/cards.pdf").status == 404


@pytest.mark.parametrize("flags", [[], ["--trust"]])
def test_rules_in_python_are_played_only_with_trust(flags):
    with Preview(bundled.examples()["bunting"], *flags) as preview:
        status = finish(preview, "playtest", games="2", bots="random", players="2", compare="yes")
    if flags:
        assert (status["report"], status["compared"]) == ("playtest.html", False)
    else:
        assert "--trust" in status["problems"][0]["message"]
