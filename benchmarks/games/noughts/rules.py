"""Noughts and crosses. Right play never loses."""

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def setup(table):
    table.cells = [None] * 9


def moves(table, seat):
    return [cell for cell in range(9) if table.cells[cell] is None]


def play(table, seat, move):
    table.cells[move] = seat


def result(table):
    for first, second, third in LINES:
        if table.cells[first] is not None and table.cells[first] == table.cells[second] == table.cells[third]:
            return [table.cells[first]]
    return None if None in table.cells else [0, 1]


def bot_forks(table, seat, moves):
    """Win, block, make two threats at once, or else take the center or a corner."""

    def lines(cell, owner, marks):
        held = [[table.cells[other] for other in line] for line in LINES if cell in line]
        return sum(line.count(owner) == marks and 1 - owner not in line for line in held)

    def merit(cell):
        return lines(cell, seat, 2), lines(cell, 1 - seat, 2), lines(cell, seat, 1) > 1, cell == 4, cell % 2 == 0

    return max(table.random.sample(moves, len(moves)), key=merit)
