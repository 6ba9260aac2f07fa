"""What is known only once a game is exported: art that could not be converted, and PDF files too large to hand in."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Span, counted, error, quoted, warning
from cardgen.files import shown
from cardgen.pdf.svg_converter import FAILURE_HINT, origin_of
from cardgen.render.face import Art, arts_of
from cardgen.render.result import RenderedGame

_LARGE_PDF_BYTES = 100 * limits.MEGABYTE


def failed_art(rendered: RenderedGame, failures: Mapping[Art, str]) -> Iterator[Diagnostic]:
    """An error at the first card, or the board, that each piece of failed art is on."""
    for art, why in failures.items():
        said = f"its art{origin_of([art])} {why}, and is left out"
        for drawn in rendered.decks:
            if cards := [it.card for it in drawn.designs if art in arts_of((it.front, it.back))]:
                others = f" and {counted(len(cards) - 1, 'other')}" if cards[1:] else ""
                found = error("art-failed", f"{quoted(cards[0].name)}{others}: {said}", FAILURE_HINT, cards[0].span)
                yield replace(found, deck=drawn.deck.name, card=cards[0].id)
        for board in (it.board for it in rendered.boards if art in arts_of([it.face])):
            yield error("art-failed", f"{quoted(board.name)}: {said}", FAILURE_HINT, Span(shown(board.front.path)))
        if art not in arts_of(rendered.faces()):
            yield error("art-failed", f"a picture: {said}", FAILURE_HINT, rendered.game.span)


def large_pdfs(staged: Mapping[str, Path], folder: Path) -> Iterator[Diagnostic]:
    for name, path in staged.items():
        if name.endswith(".pdf") and (size := path.stat().st_size) > _LARGE_PDF_BYTES:
            message = f"it is {size / limits.MEGABYTE:,.0f} MB, and many copy shops refuse a file of over 100 MB"
            hint = "--dpi 150 stores pictures at 300 dpi at most; or save art as JPEG, or build it in parts with --only"
            yield warning("large-pdf", message, hint, Span(shown(folder / name)))
