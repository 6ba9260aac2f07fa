"""`cardgen prove`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.exceptions import Exit

from cardgen import limits
from cardgen.cli.console import Console
from cardgen.cli.shared_options import game_argument, json_option, output_option
from cardgen.cli.validate import exit_on_errors
from cardgen.diagnostics import listed, quoted
from cardgen.files import shown

if TYPE_CHECKING:
    from cardgen.pipeline.prove import ConnectorProofs

_UNFINISHED_SET = ("dead-connector", "short-deck", "wrong-total", "unused-kind", "split-deck", "unknown-card")
"""A set that is still growing has these, and they do not change what is proved of it."""
_NAMED_TWINS = 20


@click.command("prove")
@game_argument
@click.option("--missing", is_flag=True, help="Print only the missing tiles, as CSV rows for the deck's table.")
@json_option
@output_option
@click.pass_obj
def command(console: Console, game: str, missing: bool, as_json: bool, output: Path) -> None:
    """Report each connector's twins, missing tiles and claims, and draw the solutions in DIR/<game>/proofs.html.

    It exits with 1 if a claim fails.
    """
    from cardgen.pipeline.output_folder import save_file
    from cardgen.pipeline.prove import connector_proofs, proofs_json, proofs_page
    from cardgen.pipeline.validate import validate_game

    only_rows = missing and not as_json
    console.messages_to_stderr |= only_rows
    with console.progress() as progress:
        validation = validate_game(game, console.root, trust=console.trust, progress=progress)
    others = [found for found in validation.diagnostics if not found.code.startswith("claim-")]
    stopping = tuple(found for found in others if found.code not in _UNFINISHED_SET)
    exit_on_errors(console, [replace(validation, diagnostics=stopping)], as_json, "nothing was proved")
    proofs = list(connector_proofs(validation))
    if only_rows:
        _print_rows(console, proofs)
    elif as_json:
        console.json({"format": 1, "connectors": list(map(proofs_json, proofs))})
    else:
        console.diagnostics(found for found in others if found not in stopping)
        _print_report(console, proofs)
    if not proofs:
        console.tell(f"{validation.name} has no connectors, so there is nothing to prove")
    elif validation.rendered and not only_rows:
        page = proofs_page(validation.rendered, proofs).encode(errors="replace")
        console.tell(f"Pictures: {shown(save_file(output, validation.rendered.game.slug, 'proofs.html', page))}")
    if any(claim.finding.verdict == "fails" for claim in validation.claims):
        raise Exit(1)


def _print_report(console: Console, proofs: "Sequence[ConnectorProofs]") -> None:
    for proof in proofs:
        console.say(proof.connector.name, bold=True)
        for _, claim, (verdict, reason, hint, _) in proof.claims:
            outcome = "is undecided" if verdict == "undecided" else verdict
            console.say(f"  {claim.name} {outcome}: {reason}" + f"\n    hint: {hint}" * bool(hint))
        for words in proof.twins_in_words()[:_NAMED_TWINS] or ["none"] * bool(proof.tiles):
            console.say(f"  twins: {words}")
        if proof.twins[_NAMED_TWINS:]:
            console.say(f"  twins: {len(proof.twins) - _NAMED_TWINS:,} more groups, which --json lists")
        console.say(f"  missing: {proof.missing_in_words()}")


def _print_rows(console: Console, proofs: "Sequence[ConnectorProofs]") -> None:
    from cardgen.pipeline.prove import missing_rows

    lacking = [proof for proof in proofs if proof.lacking]
    if len(lacking) > 1:
        names = listed([quoted(proof.connector.name) for proof in lacking])
        console.notes([f"the rows are for {names} in turn, with a blank line between them"])
    console.notes(f"{proof.connector.name}: {proof.missing_in_words()}" for proof in proofs if not proof.lacking)
    for proof in lacking:
        console.data("\n" * (proof is not lacking[0]) + missing_rows(proof))
        if proof.lacking > limits.LISTED_TILES:
            console.say(f"note: these are the first {limits.LISTED_TILES:,} of {proof.lacking:,} missing tiles")
