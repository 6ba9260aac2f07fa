def setup(t):
    t.zone("tide", seen="none", deck="tide")
    t.zones("field")
    t.draw(t.hands[0], 4)
    t.draw(t.hands[1], 4, t.tide)


def moves(t, s):
    return list(t.hands[s])


def play(t, s, c):
    t.hands[s].remove(c)
    t.field[s].append(c)
    t.scores[s] += c.power


def result(t):
    if not any(t.hands):
        return [s for s in (0, 1) if t.scores[s] == max(t.scores)]
    return None
