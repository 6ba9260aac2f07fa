"""Uses all that rules are given. The assertions hold the types that the manual promises."""


def setup(table):
    assert table.seat == 0 and table.settings["bonus"] is True and table.settings["rounds"] == 2
    assert {(card.id, card.name, card.price, card["from"]) for card in table.stock} == {
        ("salt", "Salt", 2, "Coast"),
        ("wool", "Wool", 0, "Hills"),
    }
    assert {card.variant for card in table.stock} == {"plain", "fine"} and len(set(table.stock)) == 4
    table.zone("events", seen="none", deck="events")
    table.zone("weather")
    table.zones("stalls")
    table.zones("cellars", seen="owner")
    table.zones("carts", seen="contents")
    table.draw(table.weather, source=table.events)
    for seat in range(table.players):
        table.draw(table.hands[seat], 3)
        table.draw(table.carts[seat])
    table.turns = table.settings["rounds"] * table.players
    table.sold = False


def moves(table, seat):
    if table.sold:
        return ["Roll", 0]
    return [*table.hands[seat], *(("Store", card) for card in table.hands[seat])]


def play(table, seat, move):
    if table.sold:
        table.scores[seat] += table.random.randint(-1, 2) if move == "Roll" else move
        table.sold = False
    elif move in table.hands[seat]:
        table.hands[seat].remove(move)
        table.stalls[seat].append(move)
        table.scores[seat] += move.price + table.weather[-1].extra
        table.sold, table.seat = True, seat
        return
    else:
        table.hands[seat].remove(move[1])
        table.cellars[seat].append(move[1])
    table.turns -= 1


def result(table):
    if table.turns:
        return None
    table.ending = "closing time"
    return [seat for seat, score in enumerate(table.scores) if score == max(table.scores)]
