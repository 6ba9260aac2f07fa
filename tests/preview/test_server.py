"""The command and its server, as a browser or a script meets them."""

import io
import os
import re
import signal
import socket
import sys
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from PIL import Image, ImageChops, ImageStat
from selenium.webdriver.support.wait import WebDriverWait

from cardgen.cli import preview as command
from cardgen.preview import server
from tests.support.browser import PATIENCE
from tests.support.cli import run
from tests.support.preview import Preview
from tests.support.sheets import Built
from tests.support.tiny_game import CARDS, GAME, tiny_game, written

AT_ONCE = SimpleNamespace(Thread=lambda target, args, daemon: SimpleNamespace(start=lambda: target(*args)))
CONNECTED = "connectors: {stem: {kinds: [long, short], sides: [main.stem]}}\n"
TABLE = "name,count,rules,Stem\nApple,2,Crunch,long\nMelon,1,Slice,short\nPear,3,Bite,short\nFig,0,Dry,long\n"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder, config = tmp_path_factory.mktemp("served"), tmp_path_factory.mktemp("config")
    game = tiny_game(folder / "tiny", {"game.yaml": GAME + CONNECTED, "cards.csv": TABLE, "secret.txt": "hidden"})
    (config / "cardgen").mkdir()
    (config / "cardgen" / "defaults.json").write_text('{"format": 1, "paper": "letter"}')
    before = written(folder)
    with Preview(game, cwd=folder, env=os.environ | {"XDG_CONFIG_HOME": str(config)}) as preview:
        preview.folder = game
        preview.game()
        yield preview
    assert written(folder) == before


def test_it_lists_every_card_variant_and_board(served):
    game = served.game()
    main, tokens = game["decks"]
    assert [(card["name"], card["count"]) for card in main["cards"]] == [
        ("Apple", 2),
        ("Melon", 1),
        ("Pear", 3),
        ("Fig", 0),
    ]
    assert len({card["sides"][0]["back"] for card in main["cards"][:3]}) == 1
    assert len({side["front"] for card in tokens["cards"] for side in card["sides"]}) == 4
    assert [board["name"] for board in game["boards"]] == ["mat"]
    assert game["proved"][-1] == "drew 12 cards (7 designs) and 1 board"


def test_a_face_is_an_svg_with_its_bleed_that_the_browser_may_keep(served):
    reply = served.get("/face/" + served.game()["decks"][0]["cards"][0]["sides"][0]["front"])
    assert ElementTree.fromstring(reply.body).get("viewBox") == "-1.5 -1.5 66.5 91.9"
    assert "immutable" in reply.headers["Cache-Control"]
    assert "sandbox" in reply.headers["Content-Security-Policy"]


def test_joins(served):
    assert served.get("/joins?deck=main&card=melon").json == [
        {"side": "Stem", "kind": "short", "partners": [["main", "pear"]], "order": ""}
    ]
    assert served.get("/joins?deck=main&card=fig").json == []
    assert served.get("/joins?deck=main&card=plum").status == 404


def test_the_sheets_are_the_pages_that_a_build_writes_on_the_saved_paper(served, tmp_path):
    files = {file["name"]: file for file in served.get("/sheets").json}
    assert files["main"]["about"].startswith("6 cards on 1 sheet of Letter, two-sided, flip on the long edge")
    built = Built(tiny_game(tmp_path / "tiny", {"cards.csv": CARDS}), "--paper", "letter")
    for name in ("main", "mat"):
        for (key, *_), page in zip(files[name]["pages"], built[name].pages, strict=True):
            shown = Image.open(io.BytesIO(served.get(f"/sheet/{key}").body)).convert("L")
            printed = page.image(130).convert("L")
            assert shown.size == printed.size
            assert shown.getextrema()[0] < 50
            assert ImageStat.Stat(ImageChops.difference(shown, printed)).mean[0] < 0.01


def test_the_page_allows_only_its_own_assets(served):
    reply = served.get("/")
    policy = dict(rule.strip().split(" ", 1) for rule in reply.headers["Content-Security-Policy"].split(";"))
    assert policy["default-src"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'", "'script'"}
    links = re.findall(r'(?:src|href)="(.*?)"', reply.body.decode())
    assert {served.get(f"/{link}").status for link in links} == {200}


def test_head_gets_no_body(served):
    # http.client would not read one.
    with socket.create_connection(("127.0.0.1", served.port), PATIENCE) as connection:
        connection.sendall(f"HEAD {served.prefix}/ HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode())
        with connection.makefile("rb") as reply:
            headers, _, body = reply.read().partition(b"\r\n\r\n")
    assert headers.startswith(b"HTTP/1.1 200") and body == b""


@pytest.mark.parametrize(
    "path",
    ["/secret.txt", "/game.yaml", "/cards.csv", "/../server.py", "/%2e%2e/server.py", "/face/../secret.txt", "/face/0"],
)
def test_no_file_is_exposed(served, path):
    assert served.get(path).status == 404
    assert served.get(f"/{served.folder.as_posix()}{path}").status == 404


@pytest.mark.parametrize(
    "host", ["example.test", "localhost.example.test", "127.0.0.1.example.test", "a@localhost", ""]
)
@pytest.mark.parametrize("path", ["/", "/game"])
def test_a_request_that_names_another_host_is_refused(served, host, path):
    assert served.get(path, {"Host": f"{host}:{served.port}"}).status == 403
    assert served.get(path, {"Origin": f"http://{host}"}).status == 403
    assert served.request(f"http://{host}{served.prefix}{path}", {"Host": "localhost"}).status == 403


@pytest.mark.parametrize("host", ["localhost", "LocalHost:9000", "127.0.0.1:80", "[::1]:8460"])
def test_its_own_names_are_answered(served, host):
    assert served.get("/game", {"Host": host}).status == 200


@pytest.mark.parametrize("path", ["/", "/game", "/main.js", "/sheets", "/proofs", "/play", "/lang/de/game"])
def test_without_the_secret_it_says_only_where_to_find_the_address(served, path):
    for start in ("", served.prefix[:-1], served.prefix + "0", "/" + "0" * 32, "/%C3%A9"):
        reply = served.request(start + path)
        assert (reply.status, reply.body) == (403, served.request("/").body)
    assert b"cardgen preview" in reply.body and served.prefix[1:].encode() not in reply.body


def test_the_secret_goes_to_no_other_port_and_no_other_port_may_use_it(served):
    headers = served.get("/").headers
    assert "Set-Cookie" not in headers and headers["Referrer-Policy"] == "no-referrer"
    assert served.get("/game", {"Origin": f"http://127.0.0.1:{served.port}"}).status == 200
    for origin in (f"http://127.0.0.1:{served.port + 1}", "http://127.0.0.1", "null"):
        assert served.get("/game", {"Origin": origin}).status == 403


@pytest.fixture
def start(monkeypatch, tmp_path):
    """Runs the command up to where it would serve, with a key of its own."""

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(server, "serving", interrupt)
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path / "state")
    return lambda port, *flags: run("preview", "line", "--port", port, *flags).out.splitlines()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_a_port_keeps_its_address_while_the_key_is_private(start, tmp_path):
    with command.listen(0) as one, command.listen(0) as another:
        port, other = one.getsockname()[1], another.getsockname()[1]
    address, key = start(port, "--no-open")[0], tmp_path / "state" / "preview-key"
    assert start(port, "--no-open")[0] == address
    assert urlsplit(start(other, "--no-open")[0]).path != urlsplit(address).path
    for spoil in (lambda: key.chmod(0o644), lambda: key.write_text("")):
        spoil()
        assert address != (address := start(port, "--no-open")[0])
        assert (key.stat().st_mode & 0o777, key.stat().st_size) == (0o600, 32)


def test_a_key_that_cannot_be_kept_still_gives_a_secret(start, tmp_path):
    (tmp_path / "state").touch()
    address, note, *_ = start(0, "--no-open")
    assert len(urlsplit(address).path) == 34 and "lasts only until the preview stops" in note


def test_the_private_file_leads_a_browser_to_the_game(served, browser, monkeypatch):
    monkeypatch.setenv("BROWSER", "any")
    monkeypatch.setattr("webbrowser.open", browser.get)
    monkeypatch.setattr(command, "threading", AT_ONCE)
    with command._opened_in_browser(served.address):
        WebDriverWait(browser, PATIENCE).until(lambda _: "Melon" in browser.page_source)
    assert browser.current_url == served.address


def test_it_takes_in_nothing_but_edits(served):
    assert served.get("/game", method="POST").status == 404
    assert served.get("/edit/table", method="PUT").status == 501


def test_it_listens_on_loopback_and_moves_on_from_a_busy_usual_port(monkeypatch):
    with command.listen(0) as taken:
        monkeypatch.setattr(command, "USUAL_PORT", taken.getsockname()[1])
        with command.listen(None) as other:
            assert other.getsockname()[0] == "127.0.0.1"
            assert other.getsockname()[1] != command.USUAL_PORT


def test_a_busy_port_that_was_asked_for_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("preview", "line", "--port", taken.getsockname()[1])
    assert (result.code, result.out) == (2, "")
    assert "another program is using it" in result.err


@pytest.mark.parametrize("arguments", [["no-such-game"], ["line", "--port", "70000"]])
def test_a_job_that_cannot_be_done_gives_out_no_address(arguments):
    assert run("preview", *arguments)[:2] == (2, "")


@pytest.mark.parametrize(("flags", "times"), [([], 1), (["--no-open"], 0)])
def test_it_opens_a_browser_through_a_private_file_unless_told_not_to(start, monkeypatch, flags, times):
    def open_page(link):
        page = Path(url2pathname(urlsplit(link).path))
        assert sys.platform == "win32" or not page.stat().st_mode & 0o077
        opened.append((page, page.read_text()))

    opened = []
    monkeypatch.setenv("BROWSER", "any")
    monkeypatch.setattr("webbrowser.open", open_page)
    monkeypatch.setattr(command, "threading", AT_ONCE)
    address = start(0, *flags)[0]
    assert [address in text and not page.exists() for page, text in opened] == [True] * times


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_it_cleanly(tmp_path):
    with Preview(tiny_game(tmp_path), preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as preview:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", preview.address)
        preview.game()
        # A browser leaves connections open.
        with socket.create_connection(("127.0.0.1", preview.port)):
            preview.process.send_signal(signal.SIGINT)
            assert preview.process.wait(PATIENCE) == 130
        assert preview.process.stderr.read() == ""
