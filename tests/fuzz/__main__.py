"""Runs many spoiled games through cardgen, and lists each that ends in a traceback or a hang.

python -m tests.fuzz --cases 20000
"""

import argparse
import os
import signal
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.fuzz.cases import run_case, write_case

HANG_SECONDS = 30


class Hang(BaseException):
    pass


def hang(*_):
    raise Hang


def attempt(seed):
    """The case's first exit code, or else where it failed."""
    os.environ["CARDGEN_DEBUG"] = "1"
    signal.signal(signal.SIGPROF, hang)
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return run_case(seed, Path(scratch) / "game")[0]
        except (Exception, Hang) as failure:
            ours = [frame for frame in traceback.extract_tb(failure.__traceback__) if "cardgen" in frame.filename]
            return f"{type(failure).__name__} at {ours[-1].filename}:{ours[-1].lineno}" if ours else repr(failure)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first case")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--write", type=Path, help="only write the first case's game into this new folder")
    options = parser.parse_args()
    if options.write:
        for command in write_case(options.first, options.write):
            print("cardgen", *command)
        return 0
    seeds, results = range(options.first, options.first + options.cases), Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for seed, result in zip(seeds, pool.map(attempt, seeds, chunksize=20), strict=True):
            results[result] += 1
            if isinstance(result, str) and results[result] == 1:
                print(f"case {seed}: {result}", flush=True)
    failed = sum(count for result, count in results.items() if isinstance(result, str))
    print(f"{options.cases} cases: {results[0]} passed, {results[1] + results[2]} were refused, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
