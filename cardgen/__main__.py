"""The process that `cardgen` and `python -m cardgen` start."""

import gc
import os
import sys


def launch() -> int:
    if sys.getfilesystemencoding() == "ascii":
        # In a strict C locale, Python could open no file with an accent in its name. Only a new start changes that.
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
    # A worker process would otherwise start by importing from the current folder, which may be a stranger's game.
    os.environ["PYTHONSAFEPATH"] = "1"
    # A run makes many small objects that live until it ends. Searching them for cycles, again and again and once more
    # at the exit, would only cost time.
    gc.set_threshold(500_000, 10, 10)
    import signal  # Not before the current folder is off the path.

    # Leaving by an exception ends the workers, and clears the files that were being written.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        from cardgen.cli.main import main

        return main()
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()


if __name__ == "__main__":
    # `-m` puts the current folder first on sys.path. It may be a stranger's game, with a `yaml.py` in it.
    if not sys.flags.safe_path:
        del sys.path[0]
    sys.exit(launch())
