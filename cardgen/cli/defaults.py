"""`cardgen defaults`, and the file in which it saves the settings that belong to a printer and not to a game."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

import click

from cardgen.cli.console import Console
from cardgen.cli.shared_options import flip_option, offset_option, paper_option
from cardgen.diagnostics import CardgenError
from cardgen.pipeline.atomic_write import replacing, writing_to
from cardgen.pipeline.options import flag, make_options

SETTINGS = ("paper", "flip", "back_offset")
_FORMAT = 1


def read_saved() -> dict[str, str]:
    """Each setting as it was typed. Raises CardgenError if they are damaged: to go on could waste paper."""
    path, hint = _saved_file(), "remove them with cardgen defaults --clear, and save them again"
    damaged = CardgenError(f"cannot read your saved defaults in {path}", hint)
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") != _FORMAT or not stored.keys() <= set(SETTINGS):
            raise ValueError
        saved = {name: stored[name].strip() for name in SETTINGS if name in stored}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise damaged from None
    try:
        make_options(**saved)
    except CardgenError:
        raise damaged from None
    return saved


def with_saved(console: Console, **given: str | None) -> dict[str, str | None]:
    """These settings, with saved values for those not given. It tells the user of any that it takes."""
    missing = [name for name, value in given.items() if value is None]
    used = {name: value for name, value in (read_saved() if missing else {}).items() if name in missing}
    if used:
        console.notes([f"using your saved defaults: {_as_flags(used)}"])
    return given | used


@click.command("defaults")
@paper_option
@flip_option
@offset_option
@click.option("--clear", is_flag=True, help="Forget what is saved.")
@click.pass_obj
def command(console: Console, /, clear: bool, **given: str | None) -> None:
    """Save your printer's settings for every later build. With no option, show them.

    A flag given to `build` wins over a saved setting.
    """
    make_options(**given)
    fresh = {name: value for name, value in given.items() if value is not None}
    if fresh:
        saved = ({} if clear else read_saved()) | fresh
        # A dotfiles manager may have made the file a link.
        with replacing(_saved_file().resolve()) as part:
            part.write_text(json.dumps({"format": _FORMAT, **saved}, indent=2) + "\n", encoding="utf-8")
        console.tell(f"Saved {_as_flags(saved)} in {_saved_file()}")
    elif clear:
        with writing_to(_saved_file()):
            _saved_file().unlink(missing_ok=True)
        console.tell("Your saved defaults are cleared.")
    elif saved := read_saved():
        console.say(_as_flags(saved))
        console.notes([f"these are saved in {_saved_file()}"])
    else:
        console.say("No defaults are saved. To save some: cardgen defaults --paper letter")


def _saved_file() -> Path:
    home = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    if home.is_absolute():
        return home / "cardgen" / "defaults.json"
    from platformdirs import user_config_path

    return user_config_path("cardgen", appauthor=False) / "defaults.json"


def _as_flags(saved: Mapping[str, str]) -> str:
    return " ".join(
        f'{flag(name)} "{value}"' if " " in value else f"{flag(name)} {value}" for name, value in saved.items()
    )
