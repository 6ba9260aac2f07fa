import re
from html.parser import HTMLParser

import pytest

from cardgen.pipeline.validate import validate_game
from cardgen.playtest.report.charts import histogram
from cardgen.playtest.report.face_images import FaceImages
from cardgen.playtest.statistics import Spread
from tests.support.cli import run
from tests.support.playtest import plain_copy
from tests.support.tiny_game import edit, tiny_game

MARKUP = "<img src=x onerror=alert(1)> & {{ 7*7 }}"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source, self.tags, self._words = path.read_text(encoding="utf-8"), [], []
        self.feed(self.source)
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._words.append(data)

    def section(self, name):
        return re.search(rf'(?s)<(section|figure) [^>]*?id="{name}".*?</\1>', self.source)[0]


def report(game, folder, *flags):
    result = run("playtest", game, "--jobs", 1, "--json", "-o", folder / "out", *flags)
    assert result.code == 0, result.err
    (path,) = folder.glob("out/*/playtest.html")
    return Page(path), result.json


@pytest.mark.parametrize("game", ["line", "rayracers"])
def test_a_bundled_games_report_is_whole_small_and_has_the_figures(game, tmp_path):
    page, results = report(game, tmp_path, "--games", 40, "--bots", "random")
    ids = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
    links = [value for _, found in page.tags for name, value in found.items() if name in ("href", "xlink:href", "src")]
    links += re.findall(r"url\(([^)]*)\)", page.source)
    assert len(ids) == len(set(ids)) and set(links) <= {f"#{name}" for name in ids}
    assert "script" not in dict(page.tags) and len(page.source) < 3_000_000 and str(tmp_path) not in page.source
    assert page.section("cards").count('class="face"') == len(results["cards"])
    assert all(card["name"] in page.text for card in results["cards"])
    for seat in results["seats"]:
        assert "{value:.1%} {low:.1%} to {high:.1%}".format(**seat["win_share"]) in page.text
    assert page.source.count('class="scene"') == 3 + (game == "rayracers")


def test_the_heat_map_has_each_cells_figure_in_its_place(tmp_path):
    game = plain_copy("rayracers", tmp_path / "race")
    page, results = report(game, tmp_path, "--games", 100, "--bots", "random", "--players", 3)
    labels = re.findall(r'<text [^>]*x="([\d.]+)" y="([\d.]+)"[^>]*>(\d+)<', page.section("heat"))
    shown = [int(label) for _, _, label in sorted(labels, key=lambda label: (float(label[1]), float(label[0])))]
    assert shown == [games for row in results["board"]["cells"] for games in row if games]


def test_a_sample_is_the_game_on_its_line_of_the_record(tmp_path):
    record = tmp_path / "games.jsonl"
    page, results = report(plain_copy("line", tmp_path / "line"), tmp_path, "--games", 20, "--record", record)
    number, points = re.search(r"The highest score game (\d+) .*? with a score of (\d+)", page.text).groups()
    assert int(points) == results["winning_score"]["max"]
    assert points in re.search(r'"scores":\[(.*?)\]', record.read_text().splitlines()[int(number) - 1])[1].split(",")


def test_a_dominant_card_is_called_out_beside_its_face_and_its_name_stays_text(tmp_path):
    old, new = plain_copy("line", tmp_path / "old"), plain_copy("line", tmp_path / "new")
    edit(new / "game.yaml", "name: Line", f'name: "{MARKUP}"')
    with (new / "tricks.csv").open("a") as file:
        file.write(f"{MARKUP},1,40" + ',"red, green, blue"' * 3 + "\n")
    page, results = report(new, tmp_path, "--games", 200, "--players", 2, "--against", old)
    assert results["cards"][-1]["verdicts"] == ["dominant"]
    assert re.search(rf"dominant {re.escape(MARKUP)} A player who may not take it wins \d+ games in 100", page.text)
    assert 'class="face"' in page.section("callouts") and f"added {MARKUP}" in page.text
    assert "img" not in dict(page.tags) and f"{MARKUP}: playtest report" in page.text


def test_a_game_that_nobody_ever_wins_has_no_shares_and_a_dead_card(tmp_path):
    game = plain_copy("rayracers", tmp_path / "race")
    text = re.sub(r"columns: \d+, rows: \d+", "columns: 4, rows: 4", (game / "game.yaml").read_text(encoding="utf-8"))
    (game / "game.yaml").write_text(re.sub(r"at: \[.*?\]", "at: [1, 2]", text).replace("total: 40", "total: 4"))
    (game / "cards.csv").write_text("name,count,move,reverse\nForward,3,forward,\nBreakthru,1,breakthru,\n")
    page, results = report(game, tmp_path, "--games", 100, "--players", 2)
    assert [seat["win_share"] for seat in results["seats"]] == [None, None]
    assert "Too few wins" in page.text and "nearly dead Breakthru It is never played" in page.text


def test_a_game_in_which_cards_are_only_taken_calls_none_unplayed(tmp_path):
    game = tiny_game(tmp_path / "tiny")
    (game / "game.yaml").write_text((game / "game.yaml").read_text() + "rules: rules.py\nsettings: {players: 2}\n")
    (game / "rules.py").write_text(
        "def setup(table): table.zones('kept'); table.zone('row'); table.draw(table.row, 3)\n"
        "def moves(table, seat): return [*table.row]\n"
        "def play(table, seat, move): table.put(move, table.row, table.kept[seat])\n"
        "def result(table): return None if table.row else [0]\n"
    )
    page, _ = report(game, tmp_path, "--trust", "--games", 4, "--bots", "random")
    assert "Apple" in page.section("cards") and "never" not in page.section("cards")


def test_a_face_is_defined_once_and_a_full_page_takes_no_more(tmp_path):
    rendered = validate_game(tiny_game(tmp_path / "tiny")).rendered
    pictures = FaceImages()
    first = pictures.card(rendered, "main", "apple")
    defined = pictures.definitions()
    assert pictures.card(rendered, "main", "apple") == first and pictures.definitions() == defined
    tight = FaceImages(room=len(defined))
    for card in ("apple", "melon", "pear"):
        tight.card(rendered, "main", card)
    assert tight.left_out == 2 and "Apple" in tight.definitions() and "Pear" not in tight.definitions()


@pytest.mark.parametrize("games", [{11: 5}, {3: 1, 9: 4}, {0: 1, 57: 2, 140: 1}, {2: 1, 900_000: 1}])
def test_a_histogram_holds_every_game_in_few_bars(games):
    bars = histogram(Spread(games))
    assert sum(bar.games for bar in bars) == sum(games.values()) and len(bars) <= 33
    assert sum(bar.holds_median for bar in bars) == 1 and max(bar.height for bar in bars) == 1
