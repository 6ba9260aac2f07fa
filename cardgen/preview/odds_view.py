"""The Odds view's JSON: what each deck is made of, and the chance of a hand."""

from collections.abc import Mapping

from cardgen import limits
from cardgen.diagnostics import CardgenError, counted
from cardgen.model.game import Deck, Game
from cardgen.model.table import parse_whole
from cardgen.odds import charted_columns, hand_odds, kind_counts, percent, read_want
from cardgen.preview.json_views import Json
from cardgen.preview.snapshot import Snapshot


def odds_json(snapshot: Snapshot, query: Mapping[str, str]) -> Json:
    """The query has a `deck`, the size of a `hand`, and `wants`, one to a line. A damaged deck is left out."""
    game = snapshot.latest.game
    if game is None:
        return {"decks": [], "unread": [*snapshot.decks]}
    decks = [deck for deck in game.decks if deck.name not in game.damaged]
    answer: Json = {
        "decks": [_makeup(game, deck) for deck in decks],
        "unread": sorted(game.damaged & {*snapshot.decks}),
    }
    wants = [line for line in query.get("wants", "").splitlines() if line.strip()]
    chosen = next((deck for deck in decks if query.get("deck", "") in ("", deck.name)), None)
    try:
        return answer | {"hand": chosen and wants and _chance(chosen, query.get("hand", ""), wants)}
    except CardgenError as problem:
        return answer | {"problem": {"message": problem.message, "hint": problem.hint}}


def _makeup(game: Game, deck: Deck) -> Json:
    columns = [[header, deck.piece, [*counts.items()]] for header, counts in charted_columns(game, deck).items()]
    sides = [[name, "side", [*counts.items()]] for name, counts in kind_counts(game, deck).items()]
    about = counted(deck.count, deck.piece) + " in each variant" * bool(deck.variants)
    return {"name": deck.name, "about": about, "charts": [*columns, *sides]}


def _chance(deck: Deck, size: str, wants: list[str]) -> Json:
    hand, most = parse_whole(size), min(deck.count, limits.ODDS_HAND)
    if not hand or hand > most:
        raise CardgenError(f"a hand from {deck.name} has 1 to {counted(most, deck.piece)}", "give its size in digits")
    chance, each, notes = hand_odds(deck, hand, [read_want(text, deck, "the want") for text in wants])
    rows = [[want.in_words, counted(cards, deck.piece), percent(own)] for want, cards, own in each]
    about = f"a hand of {hand} from the {counted(deck.count, deck.piece)} of {deck.name}"
    return {"about": about, "chance": percent(chance), "wants": rows, "notes": notes}
