"""Games of `rules: tiles` and `paths`, and referees for their records.

The referees share no code with the rules: they find what touches what from coordinates.
"""

from itertools import product
from math import cos, radians, sin, sqrt

from cardgen.pipeline.validate import validate_game
from tests.support.chain import BLANK
from tests.support.games import write_game

SIDES = {"square": 4, "hex": 6, "flat-hex": 6}
POINTS = {"sea": 3, "land": 1, "": 0}


def write_map(folder, rules, settings, shape, rows, connector, grid=(4, 3)):
    outline = "size: 30 x 30 mm" if shape == "square" else f"shape: {shape}, size: 30mm"
    text = (
        f"rules: {rules}\n"
        f"settings: {{{settings}}}\n"
        f"decks: {{tiles: {{cards: tiles.csv, {outline}, front: blank.svg}}}}\n"
        "boards: {mat: {size: 190 x 190 mm, front: blank.svg, "
        f"grid: {{shape: {shape}, columns: {grid[0]}, rows: {grid[1]}, cell: 30mm}}}}}}\n"
        f"connectors: {{fit: {{tile: {shape.removeprefix('flat-')}, {connector}}}}}\n"
    )
    table = "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)
    return write_game(folder, {"game.yaml": text, "tiles.csv": table, "blank.svg": BLANK})


def write_tiles(folder, settings, tiles, shape="square"):
    columns = [f"s{side}" for side in range(SIDES[shape])]
    rows = [("name", "count", *columns), *((name, 2, *sides) for name, sides in tiles.items())]
    kinds = f"kinds: [{{name: sea, points: 3}}, {{name: land}}], sides: [{', '.join(columns)}]"
    return write_map(folder, "tiles", settings, shape, rows, kinds)


def write_paths(folder, settings, tiles, shape="square", grid=(4, 3)):
    rows = [("name", "paths"), *((name, ", ".join(f"{a}-{b}" for a, b in paths)) for name, paths in tiles.items())]
    return write_map(folder, "paths", settings, shape, rows, "ports: 2, paths: paths", grid)


def rules_of(game):
    validation = validate_game(game, draw=False, trust=True)
    assert validation.ok, validation.diagnostics
    return validation.rules.simulator()


def point(shape, cell, side, along=0.0):
    """A point on a side of a cell that is 1 across, rounded so that the cell beside it gives the same."""
    (x, y), first = cell, 30 if shape == "hex" else 0
    if shape == "hex":
        x, y = x + y % 2 / 2, y * sqrt(3) / 2
    elif shape == "flat-hex":
        x, y = x * sqrt(3) / 2, y + x % 2 / 2
    angle = radians(first + 360 * side / SIDES[shape])
    x, y = x + sin(angle) / 2 + along * cos(angle), y - cos(angle) / 2 + along * sin(angle)
    return round(x * 1000 + 0.123), round(y * 1000 + 0.123)


def around(cell):
    return [(cell[0] + x, cell[1] + y) for x, y in product((-1, 0, 1), repeat=2) if x or y]


def tiles_referee(record, tiles, shape, hand, regions, grid):
    """Replays a record, and returns how many tiles were discarded. Fails at anything illegal."""
    count = SIDES[shape]
    hands, stock, moves = [list(held) for held in record["hands"]], list(record["stock"]), list(record["moves"])
    assert sorted([record["start"], *stock, *(name for held in hands for name in held)]) == sorted([*tiles] * 2)
    assert {len(held) for held in hands} == {hand}
    laid, edges, scores, discards = {}, {}, [0] * len(hands), 0

    def lying(name, cell, turn):
        return {point(shape, cell, side + turn): kind for side, kind in enumerate(tiles[name])}

    def lay(name, cell, turn):
        laid[cell] = lying(name, cell, turn)
        for edge, kind in laid[cell].items():
            edges.setdefault(edge, []).append((cell, kind))

    def empty_cells():
        near = {beside for cell in laid for beside in around(cell)} - set(laid)
        return {cell for cell in near if not grid or (0 <= cell[0] < grid[0] and 0 <= cell[1] < grid[1])}

    def fits(name, cell, turn):
        touching = [kind == edges[edge][0][1] for edge, kind in lying(name, cell, turn).items() if edge in edges]
        return bool(touching) and all(touching)

    def closed_size(cell, kind):
        cells, size = {cell}, 0
        while size < len(cells):
            size, rim = len(cells), {edge for cell in cells for edge, own in laid[cell].items() if own == kind}
            cells |= {other for edge in rim for other, _ in edges[edge]}
        return 0 if rim & {point(shape, cell, side) for cell in empty_cells() for side in range(count)} else size

    lay(record["start"], (grid[0] // 2, grid[1] // 2) if grid else (0, 0), 0)
    while any(hands):
        for seat, held in enumerate(hands):
            if any(fits(*way) for way in product(held, empty_cells(), range(count))):
                move = moves.pop(0)
                way = name, cell, _ = move["card"], (move["column"], move["row"]), move["turn"]
                assert move["seat"] == seat and cell in empty_cells() and fits(*way)
                joined = sum(POINTS[kind] for edge, kind in lying(*way).items() if edge in edges)
                held.remove(name)
                lay(*way)
                closed = sum(POINTS[kind] * closed_size(cell, kind) for kind in set(tiles[name]))
                scores[seat] += closed if regions else joined
            elif held:
                discards += bool(held.pop(0))
            held += [stock.pop(0)] if stock else []
    assert not moves and record["scores"] == scores and record["rules"] == "tiles"
    assert record["winners"] == [seat for seat, score in enumerate(scores) if score == max(scores)]
    return discards


def paths_referee(record, tiles, shape, grid, hand=3):
    """Replays a record, and returns how many pawns are left. Fails at anything illegal."""
    hands, stock, moves = [list(held) for held in record["hands"]], list(record["stock"]), list(record["moves"])
    assert sorted([*stock, *(name for held in hands for name in held)]) == sorted(tiles)

    def port(cell, number, turn=0):
        return point(shape, cell, (number - 1) // 2 + turn, 0.1 if number % 2 == 0 else -0.1)

    cells_at, lines = {}, {}
    for cell, number in product(product(*map(range, grid)), range(1, 2 * SIDES[shape] + 1)):
        cells_at.setdefault(port(cell, number), set()).add(cell)

    def lying(name, cell, turn):
        return {port(cell, a, turn): port(cell, b, turn) for path in tiles[name] for a, b in (path, path[::-1])}

    def walk(cell, at, laid):
        while cell in laid:
            at = laid[cell][at]
            (cell,) = cells_at[at] - {cell} or {None}
        return cell, at

    starts = [((start["column"], start["row"]), start["port"]) for start in record["starts"]]
    pawns = {seat: (cell, port(cell, number)) for seat, (cell, number) in enumerate(starts)}
    assert len(set(starts)) == len(hands) and all(len(cells_at[at]) == 1 for _, at in pawns.values())
    seat, out = 0, []
    while len(pawns) > (len(hands) > 1) and (stock or any(hands)):
        while seat in pawns and stock and len(hands[seat]) < hand:
            hands[seat].append(stock.pop(0))
        if hands[seat]:
            move, cell = moves.pop(0), pawns[seat][0]
            ways = product(hands[seat], range(SIDES[shape]))
            safe = [way for way in ways if walk(*pawns[seat], lines | {cell: lying(way[0], cell, way[1])})[0]]
            assert move["seat"] == seat and (not safe or (move["card"], move["turn"]) in safe)
            hands[seat].remove(move["card"])
            lines[cell] = lying(move["card"], cell, move["turn"])
            pawns = {owner: walk(*pawn, lines) for owner, pawn in pawns.items()}
            for owner in (out := [owner for owner, pawn in pawns.items() if pawn[0] is None]):
                stock += hands[owner]
                hands[owner] = []
                del pawns[owner]
        seat = (seat + 1) % len(hands)
    assert not moves and record["rules"] == "paths" and "scores" not in record
    assert record["winners"] == (list(pawns) or (out if len(hands) > 1 else []))
    return len(pawns)
