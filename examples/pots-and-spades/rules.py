"""Pots and Spades, as rules.md tells it. No card is named here: game.yaml says what each column does."""

SIDES = ("The Kitchen", "The Shed")
RIVAL = "the rival"


def setup(table):
    table.zone("kitchen", seen="none")
    table.draw(table.kitchen, len(table.stock))  # The first deck begins as the stock.
    table.zone("shed", seen="none", deck="shed")
    table.sides = table.random.sample(SIDES, 2)
    table.piles = [table.kitchen if side == SIDES[0] else table.shed for side in table.sides]
    table.zones("fighters")
    table.zone("discards", seen="none")
    table.scores[:] = [table.settings["nerve"], table.settings["second_nerve"]]
    for hand, pile in zip(table.hands, table.piles, strict=True):
        table.draw(hand, table.settings["hand"], pile)
    table.pep = [table.settings["first_pep"], 0]
    table.rounds_left = table.settings["rounds"]
    goal = (
        "Bring your rival's nerve to 0, or have the most when the rounds run out."
        f" Player 1 is {table.sides[0]}, and Player 2 {table.sides[1]}. Cards cost pep. What you do not spend is kept."
        " A fighter rests when it is played, and then attacks once a turn. Fighters hit back, and dents stay."
    )
    table.explain(goal=goal, score="nerve", prompt=prompt, counters=["pep", "rounds_left"])


def prompt(table, seat):
    options = []
    if playable(table, seat):
        options.append(f"play a card (pep: {table.pep[seat]})")
    if attackers(table, seat):
        options.append("attack with a fighter" + ("" if RIVAL in defenders(table, seat) else " (guards first)"))
    if not options:
        return f"You can do no more. End your turn, and you get {table.settings['pep']} more pep for the next."
    return f"{', '.join(options).capitalize()}, or end your turn."


def playable(table, seat):
    has_room = len(table.fighters[seat]) < table.settings["row"]
    return [card for card in table.hands[seat] if card.cost <= table.pep[seat] and (has_room or not card.health)]


def attackers(table, seat):
    return [fighter for fighter in table.fighters[seat] if not fighter.resting and fighter.power + fighter.boost > 0]


def defenders(table, seat):
    rivals = table.fighters[1 - seat]
    return [fighter for fighter in rivals if fighter.guard] or [*rivals, RIVAL]


def moves(table, seat):
    found = []
    for card in playable(table, seat):
        if card.zap:
            found += [("Play", card, "and hit", target) for target in (*table.fighters[1 - seat], RIVAL)]
        else:
            found.append(("Play", card))
    targets = defenders(table, seat)
    found += [("Send", fighter, "against", target) for fighter in attackers(table, seat) for target in targets]
    return [*found, "End turn"]


def play(table, seat, move):
    if move == "End turn":
        end_turn(table, seat)
        return
    table.seat = seat
    act = play_card if move[0] == "Play" else attack
    act(table, seat, move[1], move[-1])


def play_card(table, seat, card, target):
    table.pep[seat] -= card.cost
    if card.zap:
        hit(table, 1 - seat, target, card.zap)
    if card.sweep:
        for fighter in list(table.fighters[1 - seat]):
            hit(table, 1 - seat, fighter, card.sweep)
    if card.cheer:
        for fighter in table.fighters[seat]:
            boost(table, fighter, card.cheer)
    if card.mend:
        table.scores[seat] += card.mend
        table.say(f"{table.sides[seat]} gains {card.mend} nerve.")
    if card.draw:
        table.draw(table.hands[seat], card.draw, table.piles[seat])
        table.say(f"{table.sides[seat]} draws {card.draw}.")
    if card.health:
        table.put(card, table.hands[seat], table.fighters[seat], dents=0, boost=0, resting=not card.quick)
        table.say(f"{card.name} joins the fight" + (", ready to attack." if card.quick else "."))
    else:
        table.put(card, table.hands[seat], table.discards)


def attack(table, seat, fighter, target):
    fighter.resting = True
    hit(table, 1 - seat, target, fighter.power + fighter.boost)
    if target != RIVAL:
        hit(table, seat, fighter, target.power + target.boost)


def hit(table, owner, target, force):
    if target == RIVAL:
        table.scores[owner] = max(0, table.scores[owner] - force)
        table.say(f"{table.sides[owner]} loses {force} nerve, and has {table.scores[owner]}.")
        return
    dents = max(0, force - target.shell)
    target.dents += dents
    if target.dents >= target.health:
        table.say(f"{target.name} is knocked out.")
        table.put(target, table.fighters[owner], table.discards)
    elif force:
        table.say(f"{target.name} takes {dents}, and has {target.health - target.dents} health left.")


def boost(table, fighter, power):
    fighter.boost += power
    table.say(f"{fighter.name} now has {fighter.power + fighter.boost} power.")


def end_turn(table, seat):
    for fighter in table.fighters[seat]:
        fighter.resting = False
    rival = 1 - seat
    if rival == 0:
        table.rounds_left -= 1
    if not table.rounds_left:
        return
    table.pep[rival] += table.settings["pep"]
    table.draw(table.hands[rival], 1, table.piles[rival])
    table.say(f"{table.sides[rival]} begins a turn, with {table.pep[rival]} pep.")
    for fighter in table.fighters[rival]:
        if fighter.grow:
            boost(table, fighter, fighter.grow)


def result(table):
    if all(table.scores) and table.rounds_left:
        return None
    loser = table.sides[table.scores.index(min(table.scores))]
    table.ending = "the most nerve at dawn" if all(table.scores) else f"{loser} lost its nerve"
    return [seat for seat in (0, 1) if table.scores[seat] == max(table.scores)]
