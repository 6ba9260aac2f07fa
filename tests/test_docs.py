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
    headings = re.findall(r"(?m)^#+ (.+)", text_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


OTHER_PAGES = [HOME / "CHANGELOG.md", HOME / "examples/README.md"]


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=lambda page: page.relative_to(HOME).as_posix())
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


LIMITS = {
    "Cards in a build": "{CARDS}",
    "Decks in a game": "{PIECES}",
    "Kinds on all sides": "{CONNECTORS}",
    "A connector": "{SIDE_PORTS} ports; {CLAIMS} claims",
    "The search for a claim": "{PROOF_SIZE} conditions; {PROOF_STEPS} steps; {DRAWN_COMPARISONS} sides",
    "What a proof lists": "{NAMED_SLIPS} wrongly; {LISTED_TILES} missing",
    "A table": "{CARDS} rows; {TABLE_COLUMNS} columns; {TABLE_CELLS} cells; {TABLE_LINES} lines; {TABLE_ROW_BYTES} a",
    "All of a game's tables": "{GAME_TABLE_BYTES}; {GAME_TABLE_ROWS} rows",
    "A YAML or JSON file": "{YAML_FILE_BYTES}; {YAML_DEPTH} levels; {YAML_ALIASED_VALUES} values",
    "Any other text file": "{TEXT_FILE_BYTES}",
    "A picture, font or workbook": "{BINARY_FILE_BYTES}",
    "A workbook, unpacked": "{WORKBOOK_UNPACKED_BYTES}; {WORKBOOK_PARTS} parts; {WORKBOOK_TAGS} tags",
    "Errors before": "{READING_ERRORS}",
    "A side of a card": "{SIDE_MM} mm",
    "A side of a board's grid": "{GRID_SIDE_CELLS} cells",
    "An outline": "{OUTLINE_POINTS} points",
    "A board's tiles": "{BOARD_SHEETS} sheets",
    "A picture that is read": "{PICTURE_PIXELS} pixels",
    "A picture that is written": "{OUTPUT_PIXELS} pixels",
    "A template, for one card": "{TEMPLATE_SECONDS} seconds; {TEMPLATE_OUTPUT_CHARACTERS} char; {TEMPLATE_CALLS} calls",
    "Templates, for all cards": "{ALL_TEMPLATES_SECONDS} seconds; {TEMPLATE_CARDS_A_SECOND} faces",
    "A template's Jinja": "{TEMPLATE_TOKENS} tokens; {TEMPLATE_FILTERED_CHARACTERS} characters",
    "All of a game's art": "{GAME_ART_CHARACTERS} characters",
    "An SVG": "{SVG_DEPTH} levels; {SVG_ELEMENTS} elements; {TEMPLATE_SECONDS} seconds",
    "Text": "{TEXT_CHARACTERS} characters in one text; {FACE_TEXT_CHARACTERS} on one face",
    "Styles": "{STYLE_WORDS}",
    "Languages": "{LANGUAGES}",
    "A download": "{PULL_SECONDS} seconds",
    "Converting art": "{CONVERSION_SECONDS} seconds; {CONVERSION_BYTES} of memory",
    "Decoding a picture": "{UNPACKING_SECONDS} seconds",
    "Rasterizing a face": "{DRAWING_SECONDS} seconds",
    "Pieces of art that a draft": "{DRAFT_FAILURES}",
    "A rulebook": "{RULEBOOK_CHARACTERS} characters; {RULEBOOK_DEPTH} levels",
    "`--bleed`": "{BLEED_MM} mm; {BACK_OFFSET_MM} mm",
    "`--dpi`": "{MOST_DPI}, and at least {LEAST_DPI}",
    "Rules in Python": "{RULES_TURNS} turns; {RULES_LOOPS} loop",
    "Odds": "{ODDS_HAND} cards; {ODDS_STEPS} steps; {CONDITION_CHARACTERS} characters",
    "A search by `tune`": "{TUNE_VALUES} values; {TUNE_LEAST_GAMES} games",
    "A playtest": "{PLAYTEST_GAMES} games; {PLAYTEST_JOBS} jobs; to {PLAYTEST_EFFORT}; "
    "{REPORT_ROWS} cards; {REPORT_FACE_BYTES} of",
}
"""How each row of docs/limits.md starts, and the phrases that it must hold."""


def test_every_limit_is_stated_in_its_own_row():
    values = {name: value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"}
    assert set(re.findall(r"{(\w+)}", "".join(LIMITS.values()))) == values.keys()
    written = {
        name: f"{value // limits.MEGABYTE} MB" if "BYTES" in name else f"{value:,}" for name, value in values.items()
    }
    page = text_of(HOME / "docs/limits.md")
    for start, phrases in LIMITS.items():
        (row,) = re.findall(rf"(?m)^\| {start}[^|]*\|(.*)", page)
        for phrase in phrases.format(**written).split("; "):
            assert re.search(rf" {phrase}(?!,?\d)", row), f"{start}: {phrase}"


def test_every_package_is_in_the_architecture():
    names = {path.stem for path in (HOME / "cardgen").iterdir() if path.name[0] != "_" and path.name != "py.typed"}
    assert {name for name in names if f"`{name}`" not in text_of(HOME / "docs/architecture.md")} == set()


def test_ci_ends_with_the_readmes_test_command():
    (command,) = (line for line in text_of(PAGES[0]).splitlines() if "-m pytest" in line)
    assert text_of(HOME / ".ci/run").splitlines()[-1] == command
