"""`--to press`: one side of one piece a page, with bleed, for a print shop to impose."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import CardgenError, Diagnostic, Fault, counted, listed, quoted
from cardgen.export.bleed_check import white_edges
from cardgen.export.cut import cut_files
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job, Written
from cardgen.export.pieces import NamedFace, card_bleeds, deck_stem, describe_faces, named_faces, piece_counts
from cardgen.export.printable.page_parts import title
from cardgen.files import GameFiles
from cardgen.model.game import Deck, Piece
from cardgen.pdf.document import Document
from cardgen.pdf.inks import Inks
from cardgen.pdf.pdfx import FaceLosses, PdfxDocument, rasters_of
from cardgen.render.face import Face
from cardgen.render.rendered import Bleeds, RenderedDeck, RenderedGame
from cardgen.sheets.printer import Flip, is_landscape
from cardgen.svg.values import hex_color
from cardgen.units import MM_PER_INCH, Rect

_BLEED = MM_PER_INCH / 8
_NEWEST_PROFILE = 2
"""The version of the ICC's format that PDF 1.4 holds."""


class _PressFile(NamedTuple):
    """A PDF file to write. A page with no face is blank. It is `two_sided` if each two pages are one piece."""

    stem: str
    piece: Piece
    pages: Sequence[Face | None]
    contents: str
    order: str
    two_sided: bool = False


def bleeds(options: Options) -> Bleeds:
    return card_bleeds(_bleed(options))


def export(job: Job) -> Exported:
    rendered, inks, bleed = job.rendered, _read_inks(job.options), _bleed(job.options)
    files = [file for drawn in rendered.filled_decks for file in _deck_files(drawn, job.options)]
    for drawn in rendered.boards:
        board = drawn.board
        files.append(_PressFile(board.name, board, [drawn.face] * board.count, counted(board.count, "board"), "whole"))
    written = []
    losses: dict[Face, FaceLosses] = {}
    job.converter.prepare(rendered.faces())
    for file in files:
        losses |= (own := _write(job, file, inks))
        kept = max((loss.kept_ink for loss in own.values()), default=0)
        color = f"PDF/X-1a, at most {max(inks.most, kept):g}% ink" if inks else "RGB"
        how = f"{counted(len(file.pages), 'page')}: {file.order}; {bleed:g} mm bleed, {color}"
        written.append(Written(f"press/{file.stem}.pdf", file.contents, None, how))
    pieces = list({file.piece.name: file.piece for file in files}.values())
    written += [_write_dieline(job, piece) for piece in pieces if _needs_dieline(piece)]
    notes = [
        f"ask the shop to round {piece.name} by {piece.outline.corner:g} mm" for piece in pieces if piece.outline.corner
    ]
    if shaped := [piece.name for piece in pieces if piece.outline.kind != "rectangle"]:
        notes.append(
            f"order a die cut for {listed(shaped)}, and send press/dielines/ too: a page's trim is a rectangle"
        )
    if inks and inks.version > _NEWEST_PROFILE:
        notes.append(f"the profile is of ICC version {inks.version}, and a strict PDF/X-1a check wants version 2")
    notes += _ink_notes(rendered, losses, inks)
    found = white_edges(rendered, bleed, job.converter)
    if inks:
        found += tuple(
            loss for faces in named_faces(rendered) for loss in _loss_warnings(faces, losses, inks, job.options)
        )
    return Exported(tuple(written), found, tuple(notes))


def _bleed(options: Options) -> float:
    return _BLEED if options.bleed is None else options.bleed


def _read_inks(options: Options) -> Inks | None:
    if (path := options.profile) is None:
        return None
    try:
        return Inks(path, GameFiles(path.parent).read(path, None, limits.BINARY_FILE_BYTES), options.ink_limit)
    except Fault as fault:
        raise CardgenError(f"--profile {path}: {fault.diagnostic.message}", "name the shop's .icc file") from None


def _deck_files(drawn: RenderedDeck, options: Options) -> list[_PressFile]:
    """In a deck with backs, a card with none gets a blank page, so that the rest stay in step."""
    copies = drawn.copies()
    fronts = _PressFile(
        deck_stem(drawn), drawn.deck, [design.front for design in copies], piece_counts([drawn]), "fronts only"
    )
    backs = [design.back for design in copies]
    if not any(backs):
        return [fronts]
    if options.press_pages == "separate":
        return [fronts, fronts._replace(stem=f"{fronts.stem}-backs", pages=backs, order="backs, in the fronts' order")]
    if options.press_pages == "back-front":
        pages, order = [face for design in copies for face in (design.back, design.front)], "each back, then its front"
    else:
        pages, order = [face for design in copies for face in (design.front, design.back)], "each front, then its back"
    return [fronts._replace(pages=pages, order=order, two_sided=True)]


def _write(job: Job, file: _PressFile, inks: Inks | None) -> dict[Face, FaceLosses]:
    name, bleed, size = f"press/{file.stem}.pdf", _bleed(job.options), file.piece.size
    trim, page = Rect(bleed, bleed, *size), Rect(0, 0, *size.grown(bleed))
    # The card is turned left to right, which on a landscape page is about the short edge.
    duplex: Flip | None = None if not file.two_sided else "short" if is_landscape(size) else "long"
    start = job.create(name), job.converter, title(job, file.piece.name)
    with PdfxDocument(*start, inks, job.progress) if inks else Document(*start, job.rendered.typesetter, duplex) as doc:
        for done, face in enumerate(file.pages, 1):
            doc.page(size.grown(bleed), trim, page)
            if face:
                doc.place(face, trim, clip=page)
            job.progress(f"Writing {name}", done, len(file.pages))
    return doc.losses if isinstance(doc, PdfxDocument) else {}


def _needs_dieline(piece: Piece) -> bool:
    return piece.shape is not None or not isinstance(piece, Deck) or piece.piece != "card"


def _write_dieline(job: Job, piece: Piece) -> Written:
    """The outline as it lies on a front's page."""
    stem, bleed = f"press/dielines/{piece.name}", _bleed(job.options)
    for kind, data in cut_files(piece.size.grown(bleed), [piece.outline.moved(bleed, bleed)]).items():
        job.create(f"{stem}.{kind}").write_bytes(data)
    return Written(f"{stem}.svg", "outline", None, f"{piece.outline}; also as .dxf")


def _ink_notes(rendered: RenderedGame, losses: Mapping[Face, FaceLosses], inks: Inks | None) -> Iterator[str]:
    pictures = [raster for raster in rasters_of(rendered.faces()) if raster.cmyk is not None]
    if names := [*dict.fromkeys(raster.name for raster in pictures if not (inks and inks.keeps(raster)))]:
        became = f"was made for another profile, and is converted to {inks.name}" if inks else "is converted to RGB"
        yield f"the CMYK of {listed(names, most=3)} {became}: art keeps its inks only if it is in that of --profile"
    for faces in named_faces(rendered) if inks else ():
        if mixed := [(named, color) for named in faces if (color := losses[named.face].dark_mix)]:
            yield (
                f"on {describe_faces([named for named, _ in mixed])}, small text in {hex_color(mixed[0][1])} takes "
                "several inks, and blurs if their plates are apart: black or gray text takes one"
            )


def _loss_warnings(
    faces: Sequence[NamedFace], losses: Mapping[Face, FaceLosses], inks: Inks, options: Options
) -> Iterator[Diagnostic]:
    """For one side of a deck, or for a board."""
    if dulled := [named for named in faces if losses[named.face].dulled]:
        wanted, printed = map(hex_color, losses[dulled[0].face].dulled or ())
        message = f"on {describe_faces(dulled)}, colors will print duller: {wanted} as about {printed} in {inks.name}"
        hint = "look at a proof before the print run, or choose colors that are less vivid"
        yield dulled[0].warning("dull-color", message, hint)
    if flat := [named for named in faces if losses[named.face].flattened]:
        text = quoted(losses[flat[0].face].flattened[0].strip())
        message = f"on {describe_faces(flat)}, text such as {text} is a part of the {options.dpi} dpi art, in four inks"
        hint = "if it is small, give it one opaque color and no outline, and let nothing cut or cover it"
        yield flat[0].warning("flattened-text", message, hint)
