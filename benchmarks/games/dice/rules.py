"""Pushing one's luck, as in the folk game Pig: roll to add to the pot, or bank it. A 1 loses the pot."""


def setup(table):
    table.pot = 0


def moves(table, seat):
    return ["Roll", "Bank"] if table.pot else ["Roll"]


def play(table, seat, move):
    if move == "Bank":
        table.scores[seat] += table.pot
    elif (die := table.random.randint(1, 6)) > 1:
        table.pot += die
        table.seat = seat
        return
    table.pot = 0


def result(table):
    return [seat for seat, score in enumerate(table.scores) if score >= table.settings["goal"]] or None


def bot_twenty(table, seat, moves):
    """Bank at 20, where one more roll stops paying on average, or as soon as that wins."""
    return "Bank" if table.pot >= min(20, table.settings["goal"] - table.scores[seat]) else "Roll"
