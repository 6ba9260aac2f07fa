import pytest

from tests.fuzz.cases import SEEDS, run_case
from tests.support.cli import run


def test_the_seed_game_is_sound():
    assert run("validate", next(iter(SEEDS)), "--strict").code == 0


@pytest.mark.parametrize("first", [0, 30])
def test_spoiled_games_are_refused_without_a_traceback(tmp_path, first):
    codes = {code for seed in range(first, first + 30) for code in run_case(seed, tmp_path / str(seed))}
    assert {0, 1} <= codes <= {0, 1, 2}
