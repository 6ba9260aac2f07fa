"""Puffin Rocks, as rules.md tells it. No tile is named here: game.yaml says what each column of tiles.csv does."""

from collections import Counter

SIDES = ("northeast", "east", "southeast", "southwest", "west", "northwest")


def setup(table):
    table.add_map()
    table.map.lay(table.stock[-1], table.stock)
    table.zone("box", seen="none")
    table.puffins = [table.settings["puffins"]] * table.players
    table.turns_left = [min(table.settings["turns"], len(table.stock) // table.players)] * table.players
    table.laid = None  # The cell of the tile on which a puffin may still land.
    for hand in table.hands:
        table.draw(hand, min(table.settings["hand"], table.turns_left[0]))
    goal = (
        "Score the most. When sea surrounds an island, whoever has the most puffins on it scores its tiles and fish,"
        " less its skuas, and its puffins fly home. A beacon scores at once, for each tile that it touches."
        " At the end, unfinished islands score half."
    )
    table.explain(goal=goal, prompt=prompt, counters=["puffins", "turns_left"])


def prompt(table, seat):
    if not table.laid:
        return "Lay a tile against two others if you can. Island must meet island, and sea meet sea."
    worths = " ".join(
        f"The {SIDES[island.side]} island is worth {worth(island)}{', and finished' if island.closed else ' so far'}."
        for island in islands(table, table.laid)
    )
    return f"Land a puffin on your tile, or keep it. {worths}"


def islands(table, cell=None):
    return [region for region in table.map.regions(cell) if region.kind == "island"]


def worth(island):
    return max(0, sum(island.points + tile.fish - tile.skuas for tile in island.tiles))


def moves(table, seat):
    if table.laid:
        return [*(("Land a puffin on", island) for island in islands(table, table.laid)), "Keep your puffins"]
    hand = table.hands[seat]
    touching = Counter(beside for cell in table.map.cells() for beside in table.map.neighbors(cell))
    lays = [("Lay", tile, place) for tile in hand for place in table.map.places(tile)]
    return [lay for lay in lays if touching[lay[2].cell] >= 2] or lays or [("Discard", tile) for tile in hand]


def play(table, seat, move):
    if move[0] == "Lay":
        lay_tile(table, seat, move[1], move[2])
        if table.puffins[seat] and islands(table, table.laid):
            table.seat = seat
            return
    elif move[0] == "Land a puffin on":
        table.map.add_piece(seat, move[1])
        table.puffins[seat] -= 1
        if not move[1].closed:
            table.say(f"The island is worth {worth(move[1])} so far. Its puffins: {flock(table, move[1])}.")
    elif move[0] == "Discard":
        table.put(move[1], table.hands[seat], table.box)
    end_turn(table, seat)


def lay_tile(table, seat, tile, place):
    table.map.lay(tile, table.hands[seat], place)
    table.laid = place.cell
    if tile.beacon:
        points = tile.beacon * sum(table.map.tile(cell) is not None for cell in table.map.neighbors(place.cell))
        table.scores[seat] += points
        table.say(f"Player {seat + 1} scores {points} for the tiles beside the beacon.")


def end_turn(table, seat):
    for island in islands(table, table.laid) if table.laid else []:
        if island.closed:
            finish(table, island)
    table.laid = None
    table.turns_left[seat] -= 1
    if len(table.hands[seat]) < table.turns_left[seat]:
        table.draw(table.hands[seat])
    if not any(table.turns_left):
        score_unfinished(table)


def finish(table, island):
    table.say(f"An island is finished. Its puffins: {flock(table, island) or 'none'}.")
    for seat in table.map.leaders(island):
        table.scores[seat] += worth(island)
        table.say(f"Player {seat + 1} scores {worth(island)}.")
    for puffin in table.map.remove_pieces(island):
        table.puffins[puffin.seat] += 1


def score_unfinished(table):
    halves = [(seat, worth(island) // 2) for island in islands(table) for seat in table.map.leaders(island)]
    for seat in range(table.players):
        points = [half for leader, half in halves if leader == seat and half]
        table.scores[seat] += sum(points)
        table.say(f"Player {seat + 1} scores {' + '.join(map(str, points)) or 'nothing'} for unfinished islands.")


def flock(table, island):
    seats = [puffin.seat for puffin in table.map.pieces(island)]
    return ", ".join(f"Player {seat + 1} has {seats.count(seat)}" for seat in sorted(set(seats)))


def result(table):
    if any(table.turns_left):
        return None
    winners = [seat for seat, points in enumerate(table.scores) if points == max(table.scores)]
    table.ending = "the most points from islands and beacons" if len(winners) == 1 else "a tie for the most points"
    return winners
