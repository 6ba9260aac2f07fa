# Each seat rolls its purse and buys one card. Score = purse rolled + VP. The Statue does nothing at all.
def setup(t):
    t.zone("row")
    t.zones("own")
    t.draw(t.row, 18)
    t.n = 0
    t.purse = [t.random.randint(1, 8) for _ in (0, 1)]
    for s in (0, 1):
        t.scores[s] = t.purse[s]


def moves(t, s):
    return [("Buy", c) for c in t.row if c.cost <= t.purse[s]]


def play(t, s, m):
    t.row.remove(m[1])
    t.own[s].append(m[1])
    t.scores[s] += m[1].vp
    t.n += 1


def result(t):
    if t.n == 2:
        return [s for s in (0, 1) if t.scores[s] == max(t.scores)]
    return None
