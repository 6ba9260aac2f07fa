"""Higher Still, as rules.md tells it. No card is named here: game.yaml says what each column of cards.csv does."""


def setup(table):
    table.zone("market")
    table.zone("box", seen="none")
    table.zones("pile", seen="contents")
    table.zones("discards", seen="contents")
    deal_starting_cards(table)
    fill_market(table)
    for seat in range(table.players):
        draw(table, seat, table.settings["hand"])
    table.rounds_left = table.settings["rounds"]
    goal = (
        f"Be the highest after {table.rounds_left} rounds. On each turn, either spend your hand's coins on cards, which"
        " come round in later hands, or climb by its lift. Buy early, and climb late."
    )
    table.explain(goal=goal, score="height", prompt=prompt, counters=["rounds_left", "coins", "lift"])
    begin_turn(table, 0)


def deal_starting_cards(table):
    for card in dict.fromkeys(card for card in table.stock if card.start):
        needed = card.start * table.players
        if table.stock.count(card) < needed:
            raise ValueError(f"{table.players} players start with {needed} of {card.name}: raise its count")
        for pile in table.pile * card.start:
            table.put(card, table.stock, pile)
        while card in table.stock:
            table.put(card, table.stock, table.box)
    for pile in table.pile:
        table.random.shuffle(pile)


def fill_market(table):
    while table.stock and len(table.market) < table.settings["market"]:
        # On a bot's copy of the table the hidden cards are dealt again, so the stock may hold some from the box.
        table.draw(table.box if table.stock[-1].start else table.market)


def draw(table, seat, count):
    pile, discards = table.pile[seat], table.discards[seat]
    for _ in range(count):
        if not pile:
            table.draw(pile, len(discards), discards)
            table.random.shuffle(pile)
        table.draw(table.hands[seat], 1, pile)


def begin_turn(table, seat):
    hand = table.hands[seat]
    for card in hand:  # The hand grows as this runs, so a card that is drawn draws too.
        draw(table, seat, card.draw)
    table.seat = seat
    table.drops = sum(card.drop for card in hand)
    table.shopping = False
    add_up(table, hand)


def add_up(table, hand):
    kinds = [card.kind for card in hand]
    table.coins = sum(card.coins for card in hand)
    table.lift = max(0, sum(card.lift + card.bonus * (kinds.count(card.kind) - 1) for card in hand))


def prompt(table, seat):
    if table.shopping:
        return f"Buy another card with the {table.coins} left, or end your turn."
    buy = f"Buy from the market (coins: {table.coins}), or climb" if for_sale(table) else "You cannot buy, so climb"
    drop = " First, you may throw a card overboard, with the card that lets you." * bool(table.drops)
    return f"{buy} (lift: {table.lift}).{drop}"


def for_sale(table):
    return [card for card in table.market if card.cost <= table.coins]


def moves(table, seat):
    buys = [("Buy", card) for card in for_sale(table)]
    if table.shopping:
        return [*buys, "End turn"]
    drops = [("Throw overboard", card) for card in table.hands[seat] if table.drops and not card.drop]
    return [*buys, *drops, ("Climb", table.lift)]


def play(table, seat, move):
    table.seat = seat
    if move[0] == "Throw overboard":
        throw_overboard(table, seat, move[1])
        return
    if move[0] == "Buy":
        buy(table, seat, move[1])
        if for_sale(table):
            return
    if move[0] == "Climb":
        climb(table, seat)
    if move == "End turn":
        table.say(f"Coins left unspent: {table.coins}.")
    end_turn(table, seat)


def throw_overboard(table, seat, card):
    hand = table.hands[seat]
    # The card that lets you goes too, unless one that has gone still has a drop left.
    unused = [other for other in hand if other.drop]
    used = unused[:1] if table.drops == sum(other.drop for other in unused) else []
    for gone in [card, *used]:
        table.put(gone, hand, table.box)
        table.say(f"{gone.name} is out of the game.")
    table.drops -= 1
    add_up(table, hand)


def buy(table, seat, card):
    table.put(card, table.market, table.discards[seat])
    fill_market(table)
    table.coins -= card.cost
    table.shopping, table.lift = True, 0
    table.say(f"Player {seat + 1} pays {card.cost}, and will draw {card.name} after the next shuffle.")


def climb(table, seat):
    hand = table.hands[seat]
    table.scores[seat] += table.lift
    lifters = ", ".join(card.name for card in hand if card.lift or card.bonus) or "no lift"
    table.say(f"Player {seat + 1} is at {table.scores[seat]}, with {lifters}.")
    gust = sum(card.gust for card in hand)
    for rival, height in enumerate(table.scores):
        if gust and height > table.scores[seat]:
            table.scores[rival] = max(0, height - gust)
            table.say(f"A gust sinks Player {rival + 1} to {table.scores[rival]}.")


def end_turn(table, seat):
    table.draw(table.discards[seat], len(table.hands[seat]), table.hands[seat])
    draw(table, seat, table.settings["hand"])
    if seat == table.players - 1:
        table.rounds_left -= 1
        if table.market:  # The oldest card drifts away, so that cards that nobody wants do not clog the market.
            table.stock.insert(0, table.market.pop(0))
            fill_market(table)
    if table.rounds_left:
        begin_turn(table, (seat + 1) % table.players)


def result(table):
    if table.rounds_left:
        return None
    winners = [seat for seat, height in enumerate(table.scores) if height == max(table.scores)]
    table.ending = "the highest balloon at sunset wins" if len(winners) == 1 else "level at sunset"
    return winners
