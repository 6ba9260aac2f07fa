"""`cardgen explain`."""

import textwrap

import click

from cardgen.cli.console import Console, table
from cardgen.cli.shared_options import completing
from cardgen.codes.catalog import catalog
from cardgen.diagnostics import CardgenError, nearest, quoted


@click.command("explain")
@click.argument("code", required=False, shell_complete=completing(catalog))
@click.pass_obj
def command(console: Console, code: str | None) -> None:
    """Say what CODE means, and how to fix it. Without CODE, list every code."""
    if code is None:
        console.say(table([(each.name, each.severity, each.summary) for each in catalog().values()], indent=""))
        return
    # People paste `error[dead-connector]:` whole.
    name = code.rpartition("[")[2].strip(" ]:").lower()
    known = catalog().get(name)
    if known is None:
        match = nearest(name, catalog())
        hint = f'did you mean "{match}"?' if match else "cardgen explain lists them all"
        raise CardgenError(f"there is no code {quoted(name)}", hint)
    paragraphs = [f"{known.severity}[{known.name}]: {known.summary}", known.explanation, f"To fix it: {known.fix}"]
    if known.severity == "warning":
        strict = "" if known.fails_strict else "It does not fail --strict. "
        paragraphs.append(f"{strict}If it is what you mean, put `ignore: [{known.name}]` in game.yaml.")
    console.say("\n\n".join(textwrap.fill(text, 100, break_on_hyphens=False) for text in paragraphs))
