import pytest

from cardgen.codes.catalog import catalog
from tests.support.cli import run


def test_without_a_code_it_lists_them_all():
    assert [line.split()[0] for line in run("explain").out.splitlines()] == list(catalog())


@pytest.mark.parametrize("typed", ["dead-connector", "Dead-Connector", "error[dead-connector]:"])
def test_it_gives_the_meaning_and_the_fix(typed):
    said, code = " ".join(run("explain", typed).out.split()), catalog()["dead-connector"]
    assert code.explanation in said and code.fix in said and "ignore:" not in said


def test_a_warning_says_how_to_accept_it():
    assert "ignore: [unused-kind]" in run("explain", "unused-kind").out


def test_an_unknown_code_gets_the_nearest():
    result = run("explain", "ded-connector")
    assert result.code == 2 and 'did you mean "dead-connector"?' in result.err
