"""Where the bundled games, examples and templates are, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

DECKS = _ROOT / "decks"
TEMPLATES = _ROOT / "templates"
ICONS = TEMPLATES / "icons"
STARTER = TEMPLATES / "starter"
BUILTIN = "builtin:"
LOOKS = ("creature", "full-art", "text-only", "playing-card", "quiz", "token")
"""The ready layouts, in templates/looks."""


def games() -> dict[str, Path]:
    """The bundled games' folders, by name."""
    return {file.parent.name: file.parent for file in sorted(DECKS.glob("*/game.yaml"))}


def examples() -> dict[str, Path]:
    """The examples' folders, by name."""
    return {file.parent.name: file.parent for file in sorted((_ROOT / "examples").glob("*/game.yaml"))}


def templates() -> dict[str, Path]:
    """The bundled templates, by the name that follows `builtin:`. Icons and the starter game are left out."""
    files = sorted(file for file in TEMPLATES.rglob("*.svg") if file.parent not in (ICONS, STARTER))
    return {file.relative_to(TEMPLATES).with_suffix("").as_posix(): file for file in files}
