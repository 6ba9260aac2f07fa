import multiprocessing
import os
from functools import partial

import pytest

from cardgen.diagnostics import CardgenError
from cardgen.playtest.workers import in_order


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_come_in_order(jobs):
    with in_order(str, partial(range, 20), jobs) as results:
        assert list(results) == [str(number) for number in range(20)]


def test_an_exception_in_a_process_is_raised_here():
    with pytest.raises(ValueError, match="two"), in_order(int, partial(list, ["1", "two"]), 2) as results:
        list(results)


def test_a_lost_process_is_an_error_and_not_a_wait():
    with pytest.raises(CardgenError, match="stopped"), in_order(os._exit, partial(range, 2), 2) as results:
        list(results)


def test_the_processes_end_with_the_block():
    before = set(multiprocessing.active_children())
    with in_order(str, partial(range, 10**12), 2) as results:
        assert next(results) == "0"
    assert set(multiprocessing.active_children()) <= before
