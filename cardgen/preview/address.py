"""Where the page is served: on this machine's loopback, and under no other name."""

import errno
import os
import re
import socket
import sys
import threading

from cardgen.diagnostics import CardgenError

USUAL_PORT = 8460
_LOOPBACK = "127.0.0.1"
_PORTS_TO_TRY = 20
# Any port will do, as a tunnel or a container may have mapped ours to another.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE | re.ASCII)


def listen(port: int | None) -> socket.socket:
    """A socket that listens on the loopback. Raises CardgenError.

    With no `port` it takes the usual one if that is free, so that an open page finds a restarted preview.
    """
    for candidate in (*range(USUAL_PORT, USUAL_PORT + _PORTS_TO_TRY), 0) if port is None else (port,):
        try:
            return socket.create_server((_LOOPBACK, candidate))
        except OSError as problem:
            reason = "another program is using it" if problem.errno == errno.EADDRINUSE else _describe_error(problem)
    raise CardgenError(f"cannot serve on port {candidate}: {reason}", "name another --port, or 0 for any free one")


def url_of(listener: socket.socket) -> str:
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"


def is_own_host(host: str) -> bool:
    """Whether a Host header names this machine. A web site can point its own name at 127.0.0.1 to get in."""
    return _OWN_HOST.fullmatch(host) is not None


def open_browser(address: str) -> None:
    """Opens the page in the user's browser, if there is a screen, and does not wait for it."""
    import webbrowser

    # With no screen, webbrowser would hand the terminal to a text browser.
    if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _describe_error(problem: OSError) -> str:
    return os.strerror(problem.errno).lower() if problem.errno else str(problem)
