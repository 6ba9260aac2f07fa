"""`python -m cardgen`."""

import sys

if __name__ == "__main__":
    # `-m` puts the current folder first on sys.path. It may be a stranger's game, with a `yaml.py` in it.
    if not sys.flags.safe_path:
        del sys.path[0]

    from cardgen.cli.main import main

    sys.exit(main())
