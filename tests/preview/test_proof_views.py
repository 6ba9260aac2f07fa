"""What the Proofs view is told after each save."""

import pytest

from cardgen import bundled
from cardgen.export.formats import Options
from cardgen.preview.proof_views import proofs_json
from cardgen.preview.reload import snapshots
from cardgen.spec.find_game import locate
from tests.support.watched_game import watched_example

DRAWN, FILL = "The art agrees with the table", "The tiles fill 7 x 7"


def claims(game):
    (connector,) = proofs_json(game.snapshot, {})["connectors"]
    return {claim["title"]: claim for claim in connector["claims"]}


def test_a_verdict_is_never_that_of_an_earlier_save(tmp_path):
    game = watched_example("brookside", tmp_path)
    table = (game.folder / "tiles.csv").read_text()
    assert [claim["verdict"] for claim in claims(game).values()] == ["holds", "holds"]
    assert len(claims(game)[FILL]["witness"]["cards"]) == 49

    game.save({"tiles.csv": "".join(row for row in table.splitlines(True) if not row.startswith("Bridge,"))})
    assert (claims(game)[FILL]["verdict"], claims(game)[FILL]["witness"], game.stale_cards) == ("fails", None, [])

    for files, code in [
        ({"tiles.csv": table.replace("Spring,3,meadow", "Spring,3,medow")}, "unknown-kind"),
        ({"tiles.csv": 'name,"count'}, "bad-table"),
        ({"tiles.csv": table, "game.yaml": "decks: ["}, "bad-yaml"),
    ]:
        found = claims(game.save(files))
        seen = {title: (claim["verdict"], claim["causes"][0]["code"]) for title, claim in found.items()}
        assert seen == dict.fromkeys((DRAWN, FILL), ("not checked", code))
        assert proofs_json(game.snapshot, {})["connectors"][0]["proved"] == []


def test_every_missing_tile_is_given_with_its_row(tmp_path):
    game = watched_example("thin-ice", tmp_path)
    game.edit("ice.csv", 'Track 2,"1-2, 3-4, 5-7, 6-8"\n', "")
    (connector,) = proofs_json(game.snapshot, {})["connectors"]
    assert [connector[key] for key in ("lacking", "possible", "must_be_complete")] == [1, 35, True]
    missing = proofs_json(game.snapshot, {"missing": "tracks"})
    assert missing["tiles"] == [[[""] * 4, ((1, 2), (3, 4), (5, 7), (6, 8))]]
    assert missing["rows"].endswith('"1-2, 3-4, 5-7, 6-8"')


@pytest.mark.parametrize(("name", "decks"), [("line", ["tricks", "obstacles"]), ("rayracers", ["racer"])])
def test_the_bundled_games_show_what_was_proved_with_a_witness_for_each_card(name, decks):
    snapshot = next(snapshots(locate(bundled.games()[name]), None, Options()))
    rules = proofs_json(snapshot, {})["rules"]
    assert (rules["proved"], rules["causes"], rules["decks"]) == (snapshot.report.proved[:3], [], decks)
    for deck in map(snapshot.latest.game.deck, decks):
        for card in deck.in_play:
            witnesses = proofs_json(snapshot, {"deck": deck.name, "card": card.id})["witnesses"]
            laid = [[each["design"].split("/")[-1] for each in witness["scene"]["cards"]] for witness in witnesses]
            assert laid and all(card.id in cards for cards in laid)
            if name == "line":
                joins = snapshot.latest.engine.joins(deck, card)
                assert [witness["title"] for witness in witnesses] == [f"{join.side}: {join.kind}" for join in joins]
