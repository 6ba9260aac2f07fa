"""The ready layouts as the page offers them: one of the designer's cards in each, and the edit that chooses one."""

import os
from itertools import count

from cardgen import bundled
from cardgen.diagnostics import CardgenError, Problem, quoted
from cardgen.export.printable.exporter import bleeds
from cardgen.model.game import Deck, Game
from cardgen.model.quoted_cells import fill_quotes
from cardgen.preview.edit_history import Edit
from cardgen.preview.json_views import Json
from cardgen.preview.snapshot import Snapshot
from cardgen.preview.table_edits import holds
from cardgen.render.default_face.looks import look_template
from cardgen.render.face import Face
from cardgen.render.render_game import side_variables
from cardgen.render.resources import Resources
from cardgen.render.side import SideRenderer
from cardgen.spec.editing.editor import GameEditor
from cardgen.spec.editing.source_text import FileChange
from cardgen.spec.file_names import safe_id


def looks_json(snapshot: Snapshot, query: Json) -> Json:
    """Each look's name, and the first error that it has on a `deck`'s `card` and `variant`."""
    found = {look: draw_look(snapshot, query | {"look": look})[1] for look in bundled.LOOKS}
    errors = {look: [p.diagnostic.message for p in found[look] if p.diagnostic.severity == "error"] for look in found}
    return {"looks": [{"look": look, "error": next(iter(errors[look]), None)} for look in found]}


def draw_look(snapshot: Snapshot, query: Json) -> tuple[Face | None, list[Problem]]:
    """That card in one `look`. Raises CardgenError."""
    game, deck, source = _template(snapshot, query)
    deck, resources, path = fill_quotes(deck)[0], Resources(game), bundled.TEMPLATES / "looks" / "front.svg"
    cards = ((card, number) for number, card in enumerate(deck.in_play, 1) if card.id == query["card"])
    if (card := next(cards, None)) is None:
        raise CardgenError("this card is not printed", "choose another")
    of_card = side_variables(resources, game, snapshot.validation.engine, deck, "front", bleeds(snapshot.options))
    variables = of_card(*card, next((row for row in deck.variants if row.id == query.get("variant")), None))
    resources.runner.supply(path, source)
    return SideRenderer(resources, path, deck.outline, variables["bleed"], deck.safe).draw(variables)


def choose_look(editor: GameEditor, request: Json, snapshot: Snapshot) -> Edit:
    """Saves a `look` as a new file, and names that as the `deck`'s front. The template that it had stays as it is."""
    game, deck, source = _template(snapshot, request)
    stem, data = f"{safe_id(deck.name) or 'deck'}-{request['look']}", source.encode()
    paths = (game.folder / f"{stem}{f'-{number}' if number > 1 else ''}.svg" for number in count(1))
    path = next(path for path in paths if not os.path.lexists(path) or holds(path, data))
    editor.table(deck.name)  # A deck that has left game.yaml since the snapshot must not be put back.
    editor.set_value(("decks", deck.name, "front"), path.name)
    new = [] if path.exists() else [FileChange(path, None, data)]
    return Edit(f"choosing the look {request['look']}", [*new, *editor.changes()], {"file": path.name})


def _template(snapshot: Snapshot, request: Json) -> tuple[Game, Deck, str]:
    shown, look = snapshot.decks.get(request["deck"]), request["look"]
    if not (shown and snapshot.rendered) or shown.frozen:
        raise CardgenError("the deck cannot be read as it is saved now", "fix its errors first")
    if look not in bundled.LOOKS:
        raise CardgenError(f"there is no look {quoted(look)}", f"choose one of {', '.join(bundled.LOOKS)}")
    game, deck = snapshot.rendered.game, shown.drawn.deck
    return game, deck, look_template(look, game, deck)
