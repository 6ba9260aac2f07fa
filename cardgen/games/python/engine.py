"""`rules: NAME.py`: finds the file and, if the user trusts it, loads it."""

from cardgen.diagnostics import CardgenError, Diagnostic, Fault, error, quoted, suggest
from cardgen.files import GameFiles, shown
from cardgen.games.python.script import RulesScript
from cardgen.games.python.simulator import PythonPosition
from cardgen.games.python.table import RulesTable, deck_cards, with_numbers
from cardgen.model.game import Game
from cardgen.model.node import Node
from cardgen.model.table import parse_flag
from cardgen.rules.bots import BOT_NAMES, SearchableRules
from cardgen.rules.plain_engine import PlainEngine
from cardgen.rules.protocols import Profile
from cardgen.rules.read import collect_fault, read_players

_DEFAULT_GAMES = 300


def python_engine(game: Game, rules: Node, files: GameFiles, trust: bool) -> PlainEngine:
    found: list[Diagnostic] = []
    with collect_fault(found):
        path = files.find(rules.text(), rules.span)
        entries = game.settings.entries()
        players, deck = read_players(entries.get("players"), found), _reported_deck(game, entries.get("deck"))
        team = _is_team(entries.get("cooperative"))
        if not trust:
            message = f"the rules are in {shown(path)}, and Python from a game's folder runs only with --trust"
            return PlainEngine(None, found, CardgenError(message, "read the file, and add --trust if it is safe"))
        script = RulesScript(files.read(path, rules.span), shown(path))
        if not game.damaged:
            return PlainEngine(PythonRules(game, script, players, deck, team), found)
    return PlainEngine(None, found)


def _is_team(setting: Node | None) -> bool:
    if setting is None:
        return False
    if (team := parse_flag(setting.text())) is None:
        raise setting.bad(f"cannot be {quoted(setting.text())}", "write true or false")
    return team


def _reported_deck(game: Game, setting: Node | None) -> str:
    names = [*(deck.name for deck in game.decks), *sorted(game.damaged)]
    if not names:
        raise Fault(error("missing-key", "the rules have no cards to play", "add a deck under `decks`", game.span))
    if setting and setting.text() not in names:
        raise setting.bad(f"names {quoted(setting.text())}, which is no deck", suggest(setting.text(), names))
    return setting.text() if setting else names[0]


class PythonRules(SearchableRules[PythonPosition]):
    """A loaded file of rules, with the cards and settings that it plays with."""

    def __init__(self, game: Game, script: RulesScript, players: range, deck: str, team: bool) -> None:
        self._script, self._settings = script, game.settings.plain() or {}
        self._decks = {it.name: deck_cards(it) for it in game.decks}
        self._sizes = {it.name: it.size for it in game.decks}
        events = ("drawn", "played", "stuck")
        self.profile = Profile(
            deck, BOT_NAMES, players, "moves", {}, (), events, games=_DEFAULT_GAMES, team=team, chosen=True
        )

    def seats(self, players: int) -> tuple[str, ...]:
        return ("The team",) if self.profile.team and players == 1 else super().seats(players)

    def start(self, seed: int, players: int) -> PythonPosition:
        table = RulesTable(self._decks, self.profile.deck, with_numbers(self._settings), players, seed)
        return PythonPosition(self._script, table, self.profile, self._sizes)
