"""All that the page shows after one save."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cardgen.diagnostics import CardgenError
from cardgen.export.options import Options
from cardgen.model.game import Game
from cardgen.pipeline.checking import Checked
from cardgen.pipeline.results import Report
from cardgen.preview.last_good import ShownBoard, ShownDeck, boards_to_show, decks_to_show
from cardgen.render.face import Face
from cardgen.render.fingerprint import fingerprint
from cardgen.render.kit import Kit
from cardgen.rules.engine import Engine


@dataclass(frozen=True, slots=True, kw_only=True)
class Edition:
    run: str
    """Tells this process from earlier ones, whose pictures a browser may still hold."""
    number: int
    folder: Path
    options: Options
    report: Report
    failure: CardgenError | None
    """Why the check itself could not be done."""
    decks: Mapping[str, ShownDeck]
    boards: Mapping[str, ShownBoard]
    keys: Mapping[Face, str]
    """A name for each face that changes just when its look does."""
    kit: Kit | None
    """The decks and boards as they are shown, the last good ones among them."""
    game: Game | None
    engine: Engine | None
    """With `game`, it answers for the cards as they are shown."""

    @property
    def version(self) -> str:
        return f"{self.run}-{self.number}"


def next_edition(
    before: Edition | None, checked: Checked, failure: CardgenError | None, folder: Path, options: Options
) -> Edition:
    run = before.run if before else secrets.token_hex(4)
    decks = decks_to_show(before.decks if before else {}, checked)
    boards = boards_to_show(before.boards if before else {}, checked)
    kit = checked.kit or (before.kit if before else None)
    if kit:
        kit = replace(kit, decks=tuple(it.drawn for it in decks.values()))
        kit = replace(kit, boards=tuple(it.drawn for it in boards.values()))
    judge = before if before and any(deck.frozen for deck in decks.values()) else checked
    known = before.keys if before else {}
    faces = dict.fromkeys(kit.faces() if kit else ())
    return Edition(
        run=run,
        number=before.number + 1 if before else 1,
        folder=folder,
        options=options,
        report=replace(checked.report(), name=before.report.name if before and not checked.game else checked.name),
        failure=failure,
        decks=decks,
        boards=boards,
        keys={face: known.get(face) or key_of(run, fingerprint(face)) for face in faces},
        kit=kit,
        game=judge.game,
        engine=judge.engine,
    )


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]
