"""Drop discs into columns, and be the first with four in a line. It is open, and too large to solve."""


def setup(table):
    table.columns = [[] for _ in range(table.settings["columns"])]
    table.winner = None


def moves(table, seat):
    return [("Drop", column) for column, discs in enumerate(table.columns) if len(discs) < table.settings["rows"]]


def play(table, seat, move):
    column = move[1]
    if makes_four(table, seat, column, len(table.columns[column])):
        table.winner = seat
    table.columns[column].append(seat)


def result(table):
    if table.winner is not None:
        return [table.winner]
    return None if moves(table, 0) else [0, 1]


def bot_careful(table, seat, moves):
    """Win, block, never play under the rival's winning cell, and lean to the middle."""

    def merit(move):
        column = move[1]
        row = len(table.columns[column])
        opens = row + 1 < table.settings["rows"] and makes_four(table, 1 - seat, column, row + 1)
        middle = 2 * table.random.random() - abs(column - (len(table.columns) - 1) / 2)
        return makes_four(table, seat, column, row), makes_four(table, 1 - seat, column, row), not opens, middle

    return max(moves, key=merit)


def makes_four(table, seat, column, row):
    for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
        run = 1
        for sign in (1, -1):
            x, y = column + sign * across, row + sign * up
            while 0 <= x < len(table.columns) and 0 <= y < len(table.columns[x]) and table.columns[x][y] == seat:
                run, x, y = run + 1, x + sign * across, y + sign * up
        if run >= 4:
            return True
    return False
