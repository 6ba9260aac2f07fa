"""`cardgen pull`, against a server of the test's own."""

import ssl
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from cardgen import limits
from cardgen.pipeline.pull import DownloadFailed, table_address
from tests.support.cli import run
from tests.support.games import write_game

SHEETS = "https://docs.google.com/spreadsheets/d/"
FIRST, SECOND = b"name,count\nOrc,2\n", b"name,count\nOrc,2\nElf,1\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, headers, body = self.server.answers[self.path]
        self.send_response(status)
        for name, value in ({"Content-Length": 9 if body is None else len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body) if body is not None else self.server.done.wait()

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch, tls=None):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.asked, server.done = {"/t": (200, {}, FIRST)}, [], threading.Event()
        server.socket = tls.wrap_socket(server.socket, server_side=True) if tls else server.socket
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.done.set()
            server.shutdown()


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


@pytest.fixture
def game(tmp_path, server):
    return write_game(tmp_path, {"game.yaml": f"decks: {{d: {{cards: {{file: t.csv, url: '{server.url}/t'}}}}}}"})


@pytest.mark.parametrize(
    ("link", "suffix", "address"),
    [
        ("ID/edit?usp=sharing", ".csv", "ID/export?format=csv"),
        ("ID/edit?gid=1#gid=7", ".csv", "ID/export?format=csv&gid=7"),
        ("ID/edit#gid=7", ".xlsx", "ID/export?format=xlsx"),
        ("ID/edit#gid=7&range=A3:F40", ".csv", "ID/export?format=csv&gid=7&range=A3%3AF40"),
        ("ID/gviz/tq?tqx=out:csv&range=A:C", ".tsv", "ID/export?format=tsv&range=A%3AC"),
        ("e/KEY/pub?gid=3&range=A3:F", ".csv", "e/KEY/pub?gid=3&range=A3%3AF&single=true&output=csv"),
        ("e/KEY/pubhtml?gid=3", ".csv", "e/KEY/pub?gid=3&single=true&output=csv"),
    ],
)
def test_a_pasted_link_becomes_a_download(link, suffix, address):
    assert table_address(SHEETS + link, suffix) == SHEETS + address


@pytest.mark.parametrize(
    ("link", "suffix", "words"),
    [
        ("gviz/tq?tqx=out:csv&sheet=Spells", ".csv", "gid="),
        ("gviz/tq?tqx=out:csv&sheet=Spells", ".xlsx", "`sheet` beside"),
        ("export?range=Spells!A1:C9", ".csv", "by its name"),
        ("gviz/tq?tq=select A", ".csv", "`where`"),
        ("edit#gid=7&range=A3:F40", ".xlsx", "range"),
        ("edit#gid=7&range=B5", ".csv", "range"),
        ("edit#rangeid=12", ".csv", "range"),
    ],
)
def test_a_part_that_cannot_be_fetched_is_never_swapped_for_another(link, suffix, words):
    with pytest.raises(DownloadFailed, match=words):
        table_address(f"{SHEETS}ID/{link}", suffix)


@pytest.mark.parametrize("link", ["http://example.invalid/t.csv", "file:///t.csv", "t.csv", "https://"])
def test_only_https_is_asked(link):
    with pytest.raises(DownloadFailed):
        table_address(link, ".csv")


def test_it_shows_each_address_and_follows_the_sheet(game, server):
    server.answers = {"/t": (302, {"Location": "/moved"}, b""), "/moved": (200, {}, FIRST)}
    done = run("pull", game)
    assert (done.code, (game / "t.csv").read_bytes()) == (0, FIRST)
    assert f"{server.url}/t\n" in done.out and f"{server.url}/moved\n" in done.out
    assert "up to date" in run("pull", game).out
    server.answers["/moved"] = (200, {}, SECOND)
    assert "pulled, 2 rows" in run("pull", game).out


def test_no_other_command_asks(game, server):
    assert "cardgen pull" in run("validate", game).out
    (game / "t.csv").write_bytes(FIRST)
    assert (run("build", game, "-o", game / "out").code, server.asked) == (0, [])


def test_local_edits_are_kept_until_they_are_given_up(game):
    run("pull", game)
    (game / "t.csv").write_bytes(SECOND)
    done = run("pull", game)
    assert (done.code, "local-edits" in done.out, (game / "t.csv").read_bytes()) == (1, True, SECOND)
    assert (run("pull", game, "--force").code, (game / "t.csv").read_bytes()) == (0, FIRST)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((200, {}, b"<!DOCTYPE html><title>Sign in</title>"), "Anyone with the link"),
        ((200, {}, b"<?xml version='1.0'?>\n<Error>No</Error>"), "web page"),
        ((200, {}, "<title>Sign in</title>\nnow".encode("utf-16")), "web page"),
        ((200, {"Content-Type": "text/html; charset=utf-8"}, b"Sorry, no.\nSign in"), "web page"),
        ((200, {"Content-Type": "application/xml"}, b"<Error>a,b\nc,d</Error>"), "web page"),
        ((401, {}, b"no"), "Anyone with the link"),
        ((404, {}, b"no"), "pull-failed"),
        ((200, {"Content-Length": 10**9}, b"name"), "larger than the limit"),
        ((200, {"Content-Length": 99}, SECOND), "broke off"),
        ((200, {}, None), "passes the limit"),
        ((302, {"Location": "ftp://127.0.0.1/t"}, b""), "stays on https"),
        ((200, {}, b"name,count\nOrc,many"), "t.csv:2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_only_a_table_that_can_be_read_replaces_the_file(game, server, monkeypatch, answer, words):
    run("pull", game)
    if answer[2] is None:
        monkeypatch.setattr(limits, "PULL_SECONDS", 0.2)
    server.answers["/t"] = answer
    done = run("pull", game)
    assert (done.code, (game / "t.csv").read_bytes()) == (1, FIRST)
    assert words in done.out


@pytest.mark.parametrize(
    ("kind", "table"), [("text/html", b"name,text\nOrc,<b>Big</b>\n"), ("text/csv", b"<b>name</b>\nOrc\n")]
)
def test_a_table_with_tags_or_a_wrong_type_is_still_a_table(game, server, kind, table):
    server.answers["/t"] = (200, {"Content-Type": kind}, table)
    assert (run("pull", game).code, (game / "t.csv").read_bytes()) == (0, table)


@pytest.mark.skipif(sys.platform != "linux", reason="only there does SSL_CERT_FILE name what the system trusts")
def test_a_certificate_must_be_one_that_the_system_trusts(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with serving(monkeypatch, context) as server:
        game = write_game(tmp_path, {"game.yaml": f"decks: {{d: {{cards: {{file: t.csv, url: '{server.url}/t'}}}}}}"})
        refused = run("pull", game)
        assert (refused.code, server.asked) == (1, [])
        assert "certificate is not trusted" in refused.out and "online" not in refused.out
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert (run("pull", game).code, (game / "t.csv").read_bytes()) == (0, FIRST)


def test_a_game_with_no_url(tmp_path):
    done = run("pull", write_game(tmp_path, {"game.yaml": "decks: {d: {cards: [A]}}"}))
    assert (done.code, "url" in done.err) == (2, True)
