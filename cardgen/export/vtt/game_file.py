"""Writes the ZIP file that VirtualTabletop loads: the widgets in `0.json`, and their pictures in `assets/`."""

import io
import json
import zlib
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cardgen.diagnostics import CardgenError
from cardgen.export.job import Exported, Job, Written
from cardgen.export.options import Options
from cardgen.export.sides import card_bleeds
from cardgen.export.virtual_table import game_stem, piece_counts
from cardgen.export.vtt.widgets import shown_back, widgets
from cardgen.model.game import Deck
from cardgen.pdf.rasterize import RasterRequest, images
from cardgen.render.face import Art, ArtLayer, Face
from cardgen.render.matrix import IDENTITY
from cardgen.render.result import Bleeds
from cardgen.render.svg.thin_lines import with_thin_lines
from cardgen.units import MM_PER_INCH, Rect

_VERSION = 16
"""Of the file's format. A server updates an older file, and refuses a newer one."""
_MOST_JSON_BYTES = 20 * 2**20
_MOST_PIXELS = 2800
"""A side. Even noise then stays under the 10 MiB that the server takes for a picture."""
_QUALITY = 90


def bleeds(options: Options) -> Bleeds:
    return card_bleeds(0)


def export(job: Job) -> Exported:
    rendered = job.rendered
    if not (faces := rendered.faces()):
        return Exported()
    backless = (drawn.deck for drawn in rendered.decks if not all(shown_back(drawn.deck, it) for it in drawn.designs))
    blanks = {deck.name: _plain_back(deck) for deck in backless}
    name = f"vtt/{game_stem(job)}.vtt"
    with ZipFile(job.create(name), "w") as archive:
        archive.comment = b"Made by cardgen"
        pictures = _add_pictures(job, list(dict.fromkeys([*faces, *blanks.values()])), archive)
        meta = {"version": _VERSION, "info": {"name": rendered.game.name, "image": pictures[faces[0]]}}
        state = {widget["id"]: widget for widget in widgets(rendered, pictures, blanks)} | {"_meta": meta}
        if len(text := json.dumps(state, separators=(",", ":"))) >= _MOST_JSON_BYTES:
            message = f"{piece_counts(rendered)} are more than VirtualTabletop loads: its limit is 20 MiB of JSON"
            raise CardgenError(message, "choose fewer with --only")
        archive.writestr(ZipInfo("0.json"), text, ZIP_DEFLATED)
    return Exported((Written(name, piece_counts(rendered), None, "add it to a room's games at VirtualTabletop.io"),))


def _plain_back(deck: Deck) -> Face:
    """It is gray, since a white one would not show in a holder."""
    box = Rect(0, 0, *deck.size).grown(1)
    ground = Art('<rect x="{}" y="{}" width="{}" height="{}" fill="#5c6270"/>'.format(*box), box)
    return Face(deck.size, 0, (ArtLayer(ground, IDENTITY),), deck.shape and deck.shape.mirrored())


def _add_pictures(job: Job, faces: list[Face], archive: ZipFile) -> dict[Face, str]:
    """The address of each face's picture. The server names it by its CRC-32, as a signed number, and its length."""
    requests, addresses, stored = [], {}, set()
    for face in with_thin_lines(faces, job.options.dpi):
        dpi = min(job.options.dpi, _MOST_PIXELS / max(face.size) * MM_PER_INCH)
        requests.append(RasterRequest.of(face, dpi)._replace(cut=face.shape))
    for face, image in zip(faces, images(requests, job.converter), strict=True):
        image.save(file := io.BytesIO(), "webp", quality=_QUALITY, method=2)
        data = file.getvalue()
        name = f"assets/{int.from_bytes(zlib.crc32(data).to_bytes(4), signed=True)}_{len(data)}"
        if name not in stored:
            stored.add(name)
            archive.writestr(ZipInfo(name), data)
        addresses[face] = f"/{name}"
        job.progress("Drawing pictures", len(addresses), len(faces))
    return addresses
