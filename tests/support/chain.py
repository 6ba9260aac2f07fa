"""Games of `rules: chain`, and a referee for their records that shares no code with the rules."""

from itertools import combinations_with_replacement

from cardgen.pipeline.validate import validate_game
from tests.support.games import write_game

DOMINOES = [
    {"name": f"d{low}{high}", "count": 1, "left": str(low), "right": str(high), "pips": low + high, "effect": ""}
    for low, high in combinations_with_replacement(range(7), 2)
]
BLANK = '<svg xmlns="http://www.w3.org/2000/svg"/>'


def write_chain(folder, settings="", cards=DOMINOES, sides="sides: [left, right]", rules="chain"):
    rows = [cards[0].keys(), *(card.values() for card in cards)]
    text = (
        f"rules: {rules}\n"
        f"settings: {{{settings}}}\n"
        "decks: {bones: {cards: bones.csv, size: 50 x 25 mm, front: blank.svg}}\n"
        f"connectors: {{pips: {{kinds: [0, 1, 2, 3, 4, 5, 6], {sides}}}}}\n"
    )
    table = "".join(",".join(map(str, row)) + "\n" for row in rows)
    return write_game(folder, {"game.yaml": text, "bones.csv": table, "blank.svg": BLANK})


def chain_rules(folder, *arguments, **options):
    validation = validate_game(write_chain(folder, *arguments, **options), draw=False)
    assert validation.ok, validation.diagnostics
    return validation.rules.simulator()


def referee(record, cards, hand=7, ends=2, stuck="pass", turns=True):
    """Replays a record by the rules in docs/rules.md, and returns how it ended. Fails at anything illegal."""
    rows = {card["name"]: card for card in cards}
    hands, stock, moves = [list(held) for held in record["hands"]], list(record["stock"]), list(record["moves"])
    dealt = [name for held in (*hands, stock) for name in held]
    assert sorted(dealt) == sorted(name for name in rows for _ in range(rows[name]["count"]))
    assert {len(held) for held in hands} == {hand}
    row, seat, step = [], 0, 1

    def lying(name, turn):
        return [rows[name]["right"], rows[name]["left"]] if turn else [rows[name]["left"], rows[name]["right"]]

    def legal(held):
        if not row:
            return {(name, "right", 0) for name in held}
        ways = [(name, turn) for name in held for turn in ((0, 1) if turns and len(set(lying(name, 0))) > 1 else (0,))]
        right = {(name, "right", turn) for name, turn in ways if lying(name, turn)[0] == row[-1]}
        return right | {(name, "left", turn) for name, turn in ways if ends == 2 and lying(name, turn)[1] == row[0]}

    while all(hands) and (any(map(legal, hands)) or (stock and stuck != "pass")):
        held, effect = hands[seat], ""
        while stuck == "draw" and stock and not legal(held):
            held.append(stock.pop(0))
        if legal(held):
            move = moves.pop(0)
            assert move["seat"] == seat and (move["card"], move["end"], move["turn"]) in legal(held)
            held.remove(move["card"])
            sides = lying(move["card"], move["turn"])
            row = row + sides if move["end"] == "right" else sides + row
            effect = rows[move["card"]]["effect"] if held else ""
        elif stuck == "draw-one" and stock:
            held.append(stock.pop(0))
        step = -step if effect == "reverse" else step
        if effect.startswith("draw"):
            taken = int(effect.split()[1])
            hands[(seat + step) % len(hands)] += stock[:taken]
            del stock[:taken]
        seat = (seat + step * {"again": 0, "": 1, "reverse": 1}.get(effect, 2)) % len(hands)
    scores = [sum(rows[name]["pips"] for name in held) for held in hands]
    best = [held == [] for held in hands] if not all(hands) else [score == min(scores) for score in scores]
    assert not moves and record["scores"] == scores and (record["format"], record["rules"]) == (1, "chain")
    assert record["winners"] == [seat for seat, won in enumerate(best) if won]
    return "blocked" if all(hands) else "out"
