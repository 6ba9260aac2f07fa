"""An engine builder: buy from a changing offer, first for income and then for points. Moves name slots."""


def setup(table):
    table.zone("offer")
    table.zone("gone")
    table.zones("town")
    table.draw(table.offer, table.settings["offer"])
    table.coins = [3 + seat for seat in range(table.players)]
    table.turns_left = table.settings["rounds"] * table.players


def moves(table, seat):
    return [("Buy", slot) for slot, card in enumerate(table.offer) if card.cost <= table.coins[seat]] + ["Save"]


def play(table, seat, move):
    if move == "Save":
        table.gone.append(table.offer.pop(0))
    else:
        card = table.offer.pop(move[1])
        table.town[seat].append(card)
        table.coins[seat] -= card.cost
        table.scores[seat] += card.points
    table.draw(table.offer)
    table.coins[seat] += 1 + sum(card.income for card in table.town[seat])
    table.turns_left -= 1


def result(table):
    if table.turns_left:
        return None
    return [seat for seat, score in enumerate(table.scores) if score == max(table.scores)]


def bot_payback(table, seat, moves):
    """Buy what gains the most by the end, counting a coin as half a point while there is time to spend it."""
    rounds = (table.turns_left - 1) // table.players

    def gain(move):
        if move == "Save":
            return 0
        card = table.offer[move[1]]
        return card.points + (card.income * rounds - card.cost) * (0.5 if rounds else 0)

    return max(moves, key=gain)
