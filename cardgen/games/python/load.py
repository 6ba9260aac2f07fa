"""`rules: NAME.py`: finds the file and, if the user trusts it, loads it."""

from cardgen.connectors.verdicts import CheckResult
from cardgen.diagnostics import CardgenError, Diagnostic, Fault, error, quoted, suggest
from cardgen.files import GameFiles, shown
from cardgen.games.python.script import RulesScript
from cardgen.games.python.simulator import PythonSimulator
from cardgen.model.game import Game
from cardgen.model.node import Node
from cardgen.model.table import parse_flag
from cardgen.rules.engine import LoadedRules
from cardgen.rules.read import collect_fault, read_players


def load_python(game: Game, rules: Node, files: GameFiles, trust: bool) -> LoadedRules:
    found: list[Diagnostic] = []
    with collect_fault(found):
        path = files.find(rules.text(), rules.span)
        entries = game.settings.entries()
        players, deck = read_players(entries.get("players"), found), _reported_deck(game, entries.get("deck"))
        team = _is_team(entries.get("cooperative"))
        if not trust:
            message = f"the rules are in {shown(path)}, and Python from a game's folder runs only with --trust"
            refusal = CardgenError(message, "read the file, and add --trust if it is safe")
            return LoadedRules(CheckResult(tuple(found)), refusal=refusal)
        script = RulesScript(files.read(path, rules.span), shown(path))
        if not game.damaged:
            simulator = PythonSimulator(game, script, players, deck, team)
            return LoadedRules(CheckResult(tuple(found)), lambda: simulator)
    return LoadedRules(CheckResult(tuple(found)))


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
