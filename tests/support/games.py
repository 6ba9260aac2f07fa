"""Small games for tests, written to a folder and read as a user's would be."""

from textwrap import dedent

from cardgen.spec.find_game import locate
from cardgen.spec.game_yaml import read_game


def write_game(folder, files):
    """Write `files`, text (dedented, as UTF-8) or bytes by name, into `folder`, and return it."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return folder


def read(game, root=None):
    """The ReadResult of a folder, a file or a bundled name."""
    return read_game(locate(game), root)


def codes(result):
    """The codes of a ReadResult's or a CheckResult's diagnostics, in order."""
    return [diagnostic.code for diagnostic in result.diagnostics]
