"""Bunting, as rules.md tells it. docs/python-rules.md explains `table` and these four functions."""


def setup(table):
    table.zone("market")
    table.zone("discards", seen="none")
    table.zones("strings")
    for hand in table.hands:
        table.draw(hand, table.settings["spares"])
    table.draw(table.market, table.settings["market"])
    table.turns_left = table.settings["rounds"] * table.players


def moves(table, seat):
    return [("Take", card) for card in table.market] + [("Use your spare", card) for card in table.hands[seat]]


def play(table, seat, move):
    how, card = move
    if how == "Take":
        table.market.remove(card)
        table.draw(table.market)
    else:
        table.hands[seat].remove(card)
    string = table.strings[seat]
    if string and string[-1].right != card.left:
        tie_off(table, seat)
    string.append(card)
    table.turns_left -= 1
    if not table.turns_left:
        for each in range(table.players):
            score(table, each)


def tie_off(table, seat):
    score(table, seat)
    table.discards += table.strings[seat]
    table.strings[seat].clear()


def score(table, seat):
    string = table.strings[seat]
    if len(string) >= table.settings["shortest"]:
        table.scores[seat] += sum(card.lanterns for card in string)


def result(table):
    if table.turns_left:
        return None
    winners = [seat for seat, points in enumerate(table.scores) if points == max(table.scores)]
    table.ending = "one winner" if len(winners) == 1 else "a shared win"
    return winners
