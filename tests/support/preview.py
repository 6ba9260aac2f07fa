"""A running `cardgen preview`, for tests and the benchmark."""

import http.client
import json
import subprocess
import time
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.support.browser import PATIENCE
from tests.support.cli import COMMAND

_BRIEFLY = (
    "import runpy; from cardgen.rules import learning; learning.STEPS //= 100; "
    "runpy.run_module('cardgen', run_name='__main__', alter_sys=True)"
)
BRIEF_LEARNING = [COMMAND[0], "-c", _BRIEFLY]
"""The command, with bots that learn for a hundredth as long."""


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        assert self.status == 200, self
        return json.loads(self.body)


class Client:
    def __init__(self, address):
        self.address = address
        self.port = urlsplit(address).port
        self.prefix = urlsplit(address).path.rstrip("/")

    def get(self, path, headers=None, method="GET", body=None):
        """Asks for a path under the printed address, and so with the secret."""
        return self.request(self.prefix + path, headers, method, body)

    def request(self, target, headers=None, method="GET", body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request(method, target, body, headers or {})
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())

    def game(self, condition=lambda game: True):
        """The first snapshot, from the present one on, that meets the condition."""
        game, deadline = {"version": ""}, time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            reply = self.get(f"/game?seen={game['version']}")
            if reply.status != 204 and condition(game := reply.json):
                return game
        raise AssertionError(f"the preview never got there: {game}")


class Preview(Client):
    """It is stopped when its `with` block ends."""

    def __init__(self, *arguments, port=0, program=BRIEF_LEARNING, **options):
        command = [*program, "preview", *map(str, arguments), "--no-open", "--port", str(port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)
        address = self.process.stdout.readline().strip()
        assert address, self.process.communicate()
        super().__init__(address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        with self.process:
            self.process.kill()
