# Draw 3, play what you can afford, discard the rest (any deck-builder's clean-up).
def setup(t):
    t.zones("field")
    t.zone("discard")
    t.draw(t.hands[0], 3)


def moves(t, s):
    return [("Play", c) for c in t.hands[s] if c.cost <= 5] or ["End turn"]


def play(t, s, m):
    if m == "End turn":
        t.discard.extend(t.hands[s])
        t.hands[s].clear()
        t.draw(t.hands[1 - s], 3)
    else:
        t.hands[s].remove(m[1])
        t.field[s].append(m[1])
        t.scores[s] += 1
        t.seat = s


def result(t):
    if not t.stock and not any(t.hands):
        return [s for s in (0, 1) if t.scores[s] == max(t.scores)]
    return None
