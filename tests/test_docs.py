"""The manual agrees with the project."""

import re
from pathlib import Path

import pytest

from cardgen import limits

HOME = Path(__file__).parent.parent
PAGES = [HOME / "README.md", *sorted((HOME / "docs").glob("*.md"))]


def text_of(path):
    return path.read_text(encoding="utf-8")


def anchors(page):
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in re.findall(r"(?m)^#+ (.+)", text_of(page))}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?ms)^(`{3,}).*?^\1|`[^`\n]*`", "", text_of(page))
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_page_and_picture_is_linked():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in text_of(PAGES[0])] == []
    manual = "".join(map(text_of, PAGES))
    assert [picture.name for picture in (HOME / "docs/images").iterdir() if picture.name not in manual] == []


def test_every_limit_is_stated():
    stated = set(re.findall(r"\d[\d,]*\d(?: MB)?|\d(?: MB)?", text_of(HOME / "docs/limits.md")))
    values = {name: value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"}
    written = {name: f"{it // limits.MEGABYTE} MB" if "BYTES" in name else f"{it:,}" for name, it in values.items()}
    assert {name: it for name, it in written.items() if it not in stated} == {}


def test_every_package_is_in_the_architecture():
    names = {path.stem for path in (HOME / "cardgen").iterdir() if path.name[0] != "_" and path.name != "py.typed"}
    assert {name for name in names if f"`{name}`" not in text_of(HOME / "docs/architecture.md")} == set()


def test_ci_ends_with_the_readmes_test_command():
    (command,) = (line for line in text_of(PAGES[0]).splitlines() if "-m pytest" in line)
    assert text_of(HOME / ".ci/run").splitlines()[-1] == command
