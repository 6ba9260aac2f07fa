"""`cardgen defaults`."""

import click

from cardgen.cli.console import Console
from cardgen.cli.flags import flip_option, offset_option, paper_option
from cardgen.cli.saved import as_flags, clear_saved, read_saved, saved_file, write_saved
from cardgen.pipeline.request import make_options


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
        write_saved(saved)
        console.tell(f"Saved {as_flags(saved)} in {saved_file()}")
    elif clear:
        clear_saved()
        console.tell("Your saved defaults are cleared.")
    elif saved := read_saved():
        console.say(as_flags(saved))
        console.notes([f"these are saved in {saved_file()}"])
    else:
        console.say("No defaults are saved. To save some: cardgen defaults --paper letter")
