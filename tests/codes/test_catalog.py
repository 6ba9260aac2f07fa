"""The catalog, the source, the tests and the docs have the same codes."""

import ast
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from cardgen.codes.catalog import catalog
from tests.support import code_docs

PROJECT = Path(__file__).parents[2]


def sources(folder):
    return [path.read_text(encoding="utf-8") for path in (PROJECT / folder).rglob("*.py")]


@pytest.fixture(scope="module")
def nodes():
    return [node for source in sources("cardgen") for node in ast.walk(ast.parse(source))]


def test_every_code_in_the_source_is_in_the_catalog_with_its_severity(nodes):
    used = {
        (code.value, call.func.id)
        for call in nodes
        if isinstance(call, ast.Call) and getattr(call.func, "id", None) in ("error", "warning") and call.args
        for code in (call.args[0], getattr(call.args[0], "body", None), getattr(call.args[0], "orelse", None))
        if isinstance(code, ast.Constant)
    }
    assert ("missing-file", "error") in used
    assert used - {(code.name, code.severity) for code in catalog().values()} == set()


def test_every_code_in_the_catalog_is_in_the_source(nodes):
    assert catalog().keys() - {node.value for node in nodes if isinstance(node, ast.Constant)} == set()


def test_every_code_is_named_in_a_test():
    named = {word for source in sources("tests") for word in re.findall(r"""["'\[]([a-z-]+)(?=["'\]])""", source)}
    assert catalog().keys() - named == set()


def test_no_code_is_defined_twice():
    files = (PROJECT / "cardgen/codes").glob("*.toml")
    names = Counter(name for file in files for name in tomllib.loads(file.read_text(encoding="utf-8")))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_warnings_are_listed_as_passing_strict():
    _comment, *names = (PROJECT / "cardgen/codes/passes_strict.txt").read_text(encoding="utf-8").splitlines()
    assert {(catalog()[name].severity, catalog()[name].fails_strict) for name in names} == {("warning", False)}


def test_the_page_of_diagnostics_is_current():
    assert code_docs.PAGE.read_text(encoding="utf-8") == code_docs.page(), "run python -m tests.support.code_docs"
