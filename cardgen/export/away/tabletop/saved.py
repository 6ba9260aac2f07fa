"""The saved object: every deck and variant, and every board."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from cardgen.diagnostics import counted, listed
from cardgen.export.away.sides import reaching
from cardgen.export.away.tabletop.atlas import FOLDER, Atlas, Sheet, Sides
from cardgen.export.away.tabletop.objects import Object, Slot, stack, tile
from cardgen.export.away.tabletop.table import spots, units_per_mm
from cardgen.export.job import Exported, Job, Written
from cardgen.export.options import Options
from cardgen.render.face import Face
from cardgen.render.kit import Bleeds, Design, Kit
from cardgen.units import Size


class _Pile(NamedTuple):
    """One variant of a deck."""

    name: str
    stem: str
    size: Size
    designs: list[Design]


def bleeds(options: Options) -> Bleeds:
    return reaching(0)


def export(job: Job) -> Exported:
    kit, atlas, piles = job.kit, Atlas(job), list(_piles(job.kit))
    if not piles and not kit.boards:
        return Exported()
    name = f"{FOLDER}/{kit.game.slug}{'-only' if job.whole else ''}.json"
    saved = {"SaveName": kit.game.name, "Note": "Made by cardgen", "ObjectStates": _objects(job, atlas, piles)}
    job.create(name).write_bytes(json.dumps(saved, indent=1).encode() + b"\n")
    cards = sum(drawn.count for drawn in kit.decks)
    contents = listed([counted(*count) for count in ((cards, "card"), (len(kit.boards), "board")) if count[0]])
    pictures, base = f"the {counted(atlas.count, 'picture')} beside it", job.options.base_url
    if base:
        note = f"upload {pictures} to {base}"
    else:
        note = f"it points at {pictures}, which other players cannot see: host them, and pass --base-url"
    return Exported((Written(name, contents, None, "copy to Saves/Saved Objects"),), notes=(f"{name}: {note}",))


def _piles(kit: Kit) -> Iterator[_Pile]:
    for drawn in kit.filled_decks:
        deck = drawn.deck
        for variant, designs in groupby(drawn.designs, lambda design: design.variant):
            name, stem = (f"{deck.name} ({variant.name})", f"{deck.name}-{variant.id}") if variant else (deck.name,) * 2
            yield _Pile(name, stem, deck.size, list(designs))


def _objects(job: Job, atlas: Atlas, piles: list[_Pile]) -> list[Object]:
    boards, sizes = job.kit.boards, [pile.size for pile in piles]
    board_sizes = [drawn.board.size for drawn in boards]
    # Sheet after sheet would each start the converter anew.
    job.press.prepare(job.kit.faces())
    per_mm = units_per_mm(sizes, board_sizes)
    places = iter(spots(board_sizes, sizes, per_mm))
    objects = [tile(it.board, atlas.board(it.board.name, it.face), per_mm, next(places)) for it in boards]
    sheets: dict[int, Sheet] = {}
    for done, pile in enumerate(piles, 1):
        objects.append(stack(pile.name, _slots(pile, atlas, sheets), sheets, pile.size, per_mm, next(places)))
        job.progress("Drawing sheets", done, len(piles))
    return objects


def _slots(pile: _Pile, atlas: Atlas, sheets: dict[int, Sheet]) -> list[Slot]:
    """One for each physical card. Its sheets join `sheets`, by numbers that no other pile has."""
    blank = Face(pile.size, 0, ())
    sides = [(design.front, design.back or blank) for design in pile.designs]
    places: dict[Sides, tuple[int, int]] = {}
    for number, sheet in enumerate(atlas.sheets(pile.stem, sides), len(sheets) + 1):
        sheets[number] = sheet
        places |= {own: (number, index) for index, own in enumerate(sheet.slots)}
    return [
        Slot(design.card.name, *places[own])
        for design, own in zip(pile.designs, sides, strict=True)
        for _ in range(design.card.count)
    ]
