"""RayRacers from its rules alone, sharing no code with the engine: a referee for records, and a brute-force search.

`cards` maps each card's id to (move, reverse, count). The board maps a cell to what lies on top of it: the heading of
a Forward that may be crossed, or else None.
"""

from itertools import product
from typing import NamedTuple

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
LEFT_OF = {"north": "west", "west": "south", "south": "east", "east": "north"}
RIGHT_OF = {left: heading for heading, left in LEFT_OF.items()}
INWARD = {"north": "south", "south": "north", "east": "west", "west": "east"}


class Player(NamedTuple):
    starts: tuple
    deck: tuple
    hand: tuple = ()
    discards: tuple = ()
    breakthrus: int = 1
    lead: tuple | None = None
    """The leading card's cell, entry and exit, and whether it may be covered."""


def without(cards, card):
    place = cards.index(card)
    return cards[:place] + cards[place + 1 :]


def new_player(cards, cells, heading):
    deck = tuple(card for card, (_, _, count) in cards.items() for _ in range(count))
    first = next(card for card in deck if cards[card][0] == "breakthru")
    return Player(tuple((tuple(cell), heading) for cell in cells), tuple(sorted(without(deck, first))))


def ready_to_draw(player):
    """The player, ready for the next card of the draw; None if the draw is over."""
    if len(player.hand) == 3 or not (player.deck or player.discards):
        return None
    return player if player.deck else player._replace(deck=player.discards, discards=())


def after_draw(cards, player, card):
    player = player._replace(deck=without(player.deck, card))
    if cards[card][0] == "breakthru":
        return player._replace(breakthrus=player.breakthrus + 1)
    return player._replace(hand=tuple(sorted((*player.hand, card))))


def ahead(cell, heading):
    return cell[0] + STEPS[heading][0], cell[1] + STEPS[heading][1]


def record_entry(action, card, cell, heading, crossed):
    return {"action": action, "card": card, "cell": list(cell), "heading": heading, "breakthrus": crossed}


def legal_entries(cards, grid, board, player, first):
    """Every entry that the record may have for this player in this act; [None] if it must have none."""
    entries = []
    ways = [(ahead(player.lead[0], player.lead[2]), player.lead[2])] if player.lead else player.starts
    for card in sorted(set(player.hand)):
        for cell, heading in ways:
            crossed = []
            while board.get(cell) in (LEFT_OF[heading], RIGHT_OF[heading]):
                crossed.append(list(cell))
                cell = ahead(cell, heading)
            inside = 0 <= cell[0] < grid[0] and 0 <= cell[1] < grid[1]
            if inside and cell not in board and len(crossed) <= player.breakthrus:
                entries.append(record_entry("play", card, cell, heading, crossed))
        if cards[card][1] and player.lead and player.lead[3]:
            entries.append(record_entry("cover", card, *player.lead[:2], []))
        if not first:
            entries.append({"action": "discard", "card": card})
    return entries or [{"action": "crash"} if first else None]


def after_act(cards, board, players, act):
    """The board and the players still racing, after an act."""
    board, players, visitors = dict(board), dict(players), {}
    for color, entry in act.items():
        player = players.pop(color)
        if entry["action"] == "crash":
            continue
        player = player._replace(hand=without(player.hand, entry["card"]))
        if entry["action"] == "discard":
            players[color] = player._replace(discards=tuple(sorted((*player.discards, entry["card"]))))
            continue
        cell, heading, move = tuple(entry["cell"]), entry["heading"], cards[entry["card"]][0]
        onward = {"forward": heading, "left": LEFT_OF[heading], "right": RIGHT_OF[heading]}[move]
        lead = cell, heading, onward, entry["action"] == "play"
        players[color] = player._replace(lead=lead, breakthrus=player.breakthrus - len(entry["breakthrus"]))
        for place in (cell, *map(tuple, entry["breakthrus"])):
            board[place] = heading if place == cell and move == "forward" else None
            visitors.setdefault(place, []).append(color)
    for place, colors in visitors.items():
        if len(colors) > 1:
            board[place] = None
            players = {color: player for color, player in players.items() if color not in colors}
    for color, player in players.items():
        if player.lead and visitors.get(player.lead[0], [color]) != [color]:
            players[color] = player._replace(lead=(*player.lead[:3], False))
    return board, dict(sorted(players.items()))


def check_record(cards, edges, record):
    """Assert that a record is one whole legal game. `edges` has each color's edge, in seat order."""
    assert list(record) == ["grid", "arrows", "winner", "rounds"]
    assert list(record["arrows"]) == list(edges)[: len(record["arrows"])]
    players = {color: new_player(cards, cells, INWARD[edges[color]]) for color, cells in record["arrows"].items()}
    board = {}
    for round_ in record["rounds"]:
        assert len(players) > 1, "a round after the end"
        assert list(round_) == ["draws", "acts"]
        assert list(round_["draws"]) == [color for color in edges if color in players]
        for color, draws in round_["draws"].items():
            for card in draws:
                player = ready_to_draw(players[color])
                assert player and card in player.deck, f"{color} cannot draw {card}"
                players[color] = after_draw(cards, player, card)
            assert ready_to_draw(players[color]) is None, f"{color} drew too few"
        for number, act in enumerate(round_["acts"]):
            assert len(players) > 1, "an act after the end"
            assert set(act) <= set(players)
            for color, player in players.items():
                assert act.get(color) in legal_entries(cards, record["grid"], board, player, number == 0)
            board, players = after_act(cards, board, players, act)
        assert len(round_["acts"]) == 3 or (len(round_["acts"]) < 3 and len(players) < 2)
    assert len(players) < 2, "the game is not over"
    assert record["winner"] == next(iter(players), None)


def every_draw(cards, player):
    if (ready := ready_to_draw(player)) is None:
        return {player}
    return {end for card in set(ready.deck) for end in every_draw(cards, after_draw(cards, ready, card))}


def everything_laid(cards, grid, players, most_acts):
    """Each (color, card, action) that any game at all lays without a crash; "breakthru" is a card and an action.

    None if that takes more than `most_acts` to find out.
    """
    laid, seen, waiting = set(), set(), [({}, players, 0)]
    while waiting:
        board, players, number = waiting.pop()
        hands = [every_draw(cards, player) if number == 0 else [player] for player in players.values()]
        for dealt in product(*hands):
            table = dict(zip(players, dealt, strict=True))
            for entries in product(*(legal_entries(cards, grid, board, player, number == 0) for player in dealt)):
                if (most_acts := most_acts - 1) < 0:
                    return None
                act = {color: entry for color, entry in zip(players, entries, strict=True) if entry}
                after, racing = after_act(cards, board, table, act)
                for color in racing.keys() & act.keys():
                    laid.add((color, act[color]["card"], act[color]["action"]))
                    if act[color].get("breakthrus"):
                        laid.add((color, "breakthru", "breakthru"))
                key = frozenset(after.items()), tuple(racing.items()), (number + 1) % 3
                if len(racing) > 1 and key not in seen:
                    seen.add(key)
                    waiting.append((after, racing, key[2]))
    return laid
