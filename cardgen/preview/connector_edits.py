"""The page's edits to game.yaml's connectors: making a chain of a deck, and adding a kind."""

from collections.abc import Iterable

from cardgen.connectors.matching import kind_key
from cardgen.diagnostics import CardgenError
from cardgen.model.game import Game
from cardgen.model.table import parse_list
from cardgen.preview.edit_history import Edit
from cardgen.preview.json_views import Json
from cardgen.preview.snapshot import Snapshot
from cardgen.spec.editing.editor import GameEditor


def add_chain(editor: GameEditor, request: Json, snapshot: Snapshot) -> Edit:
    """Joins a `deck`'s columns `left` and `right`, and gives a game with no rules `chain`, scored by `points`."""
    game, deck = _game(snapshot), request["deck"]
    table = editor.table(deck)
    keys = {header: key for key, header in table.whole.headers.items()}
    left, right = keys.get(request["left"]), keys.get(request["right"])
    kinds = _kinds(card.fields.get(key or "", "") for card in table.cards for key in (left, right))
    if not (left and right and kinds) or left == right:
        raise CardgenError("a card's ends need two columns that hold kinds", "choose another column")
    left, right = (f"{deck}.{key}" if len(game.decks) > 1 else key for key in (left, right))
    sides = {"sides": [left, right]} if request["turns"] else {"sides": [right], "meets": [left]}
    for key, items in {"kinds": [*kinds.values()], **sides}.items():
        editor.add_items(("connectors", "ends", key), items)
    if game.rules is None:
        # Some cards stay in the stock, so that the game can still be dealt after a few are deleted.
        cards = sum(card.count for card in table.cards)
        hand = min(max(cards // 3, 1), 5)
        editor.set_value(("rules",), "chain")
        editor.set_value(("settings", "players", "max"), str(min(max(cards // (hand + 1), 2), 4)))
        for key, text in {"hand": str(hand), "stuck": "draw-one", "points": keys.get(request["points"])}.items():
            if text:
                editor.set_value(("settings", key), text)
    return Edit("joining the cards", editor.changes())


def add_kinds(editor: GameEditor, request: Json, snapshot: Snapshot) -> Edit:
    """Adds the unknown words of a `cell` to the kinds of each connector that reads a `deck`'s `column`."""
    for connector in _game(snapshot).connectors:
        if any((side.deck, side.column) == (request["deck"], request["column"]) for side in connector.columns):
            known = _kinds(kind.name for kind in connector.kinds)
            new = [word for key, word in _kinds([request["cell"]]).items() if key not in known]
            editor.add_items(("connectors", connector.name, "kinds"), new)
    return Edit("adding a kind", editor.changes())


def _game(snapshot: Snapshot) -> Game:
    if snapshot.validation.game is None:
        raise CardgenError("the game cannot be read as it is saved now", "fix its errors first")
    return snapshot.validation.game


def _kinds(cells: Iterable[str]) -> dict[str, str]:
    """Each kind in the cells by its key, as it is first spelled."""
    kinds: dict[str, str] = {}
    for word in (word for cell in cells for word in parse_list(cell)):
        kinds.setdefault(kind_key(word), word)
    return kinds
