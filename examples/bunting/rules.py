"""Bunting, as rules.md tells it. docs/python-rules.md explains `table` and these four functions."""


def setup(table):
    table.zone("market")
    table.zone("discards", seen="none")
    table.zones("strings")
    for hand in table.hands:
        table.draw(hand, table.settings["spares"])
    table.draw(table.market, table.settings["market"])
    table.turns_left = [table.settings["rounds"]] * table.players
    goal = (
        "Hang the most lanterns. A string goes on while the halves of its flags match in color. Any other card ties it"
        f" off, and it scores its lanterns if it has {table.settings['shortest']} cards or more."
    )
    table.explain(goal=goal, score="lanterns", prompt=prompt, counters=["turns_left"])


def prompt(table, seat):
    string = table.strings[seat]
    need = f" Only a card with {string[-1].right} at its left adds to your string." if string else ""
    return f"Take a card from the market, or use a spare from your hand.{need}"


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
    table.say(f"Player {seat + 1} " + (f"has a string of {len(string)}." if len(string) > 1 else "begins a string."))
    table.turns_left[seat] -= 1
    if not any(table.turns_left):
        for each in range(table.players):
            score(table, each)


def tie_off(table, seat):
    score(table, seat)
    table.discards += table.strings[seat]
    table.strings[seat].clear()


def score(table, seat):
    string = table.strings[seat]
    points = sum(card.lanterns for card in string) if len(string) >= table.settings["shortest"] else 0
    table.scores[seat] += points
    table.say(f"Player {seat + 1} ties off a string of {len(string)}, which scores {points or 'nothing'}.")


def result(table):
    if any(table.turns_left):
        return None
    winners = [seat for seat, points in enumerate(table.scores) if points == max(table.scores)]
    table.ending = "the most lanterns win" if len(winners) == 1 else "a tie for the most lanterns"
    return winners
