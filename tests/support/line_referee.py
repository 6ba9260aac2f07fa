"""A referee for records of Line. It knows the rules and the two tables, and none of the engine."""

from collections import Counter

from tests.support.line import kinds, rows_of


def by_id(text):
    return {row["name"].lower().replace(" ", "-"): row for row in rows_of(text)}


class Referee:
    def __init__(self, tricks, obstacles):
        self.tricks, self.obstacles = by_id(tricks), by_id(obstacles)

    def points(self, card):
        return int(self.tricks[card]["points"])

    def shared(self, left, right):
        return kinds(self.tricks[left]["end"]) & kinds(self.tricks[right]["start"]) if left and right else set()

    def fits(self, card, obstacle, left, right=None):
        return bool(
            kinds(self.tricks[card]["environment"]) & kinds(self.obstacles[obstacle]["environment"])
            and (not left or self.shared(left, card))
            and (not right or self.shared(card, right))
        )

    def score(self, line):
        """Try every stretch of the line in every color, and keep those that cannot be made longer."""
        joints = [set(), *(self.shared(line[n], line[n + 1]) for n in range(len(line) - 1)), set()]
        return sum(
            sum(map(self.points, line[first : last + 1])) * (last - first)
            for first in range(len(line))
            for last in range(first + 1, len(line))
            for _ in set.intersection(*joints[first + 1 : last + 1]) - joints[first] - joints[last + 1]
        )

    def replay(self, record):
        """Asserts every move and score, and returns each player's hand and their line of (card, face up)."""
        assert list(record) == ["obstacles", "scores", "rounds"]
        course, players = record["obstacles"], range(len(record["scores"]))
        assert (len(course), len(record["rounds"])) == (9, 11)
        dealt = Counter(card for turn in record["rounds"] for card in turn["column"])
        for counts, deck in ((dealt, self.tricks), (Counter(course), self.obstacles)):
            assert all(count <= int(deck[card]["count"]) for card, count in counts.items())
        hands, lines, order = [[] for _ in players], [[] for _ in players], list(players)
        for slot, turn in enumerate(record["rounds"], -2):
            assert list(turn) == ["column", "picks", "swaps", "plays"]
            order = self.draft(turn, order, hands)
            swappers = [player for player, _, _ in turn["swaps"]]
            assert len(swappers) == len(set(swappers))
            assert not swappers or slot + 1 in (3, 6, 9)
            for player, place, card in turn["swaps"]:
                self.swap(hands[player], lines[player], course, place, card)
            assert sorted(player for player, _, _ in turn["plays"]) == (list(players) if slot >= 0 else [])
            for player, card, face_up in turn["plays"]:
                self.play(hands[player], lines[player], course[slot], card, face_up)
        assert record["scores"] == [self.score(face_up_cards(line)) for line in lines]
        return hands, lines

    def draft(self, turn, order, hands):
        column = turn["column"]
        assert len(column) == len(order) + 1
        assert list(map(self.points, column)) == sorted(map(self.points, column))
        assert [player for player, _ in turn["picks"]] == order
        assert len({slot for _, slot in turn["picks"]} & set(range(len(column)))) == len(order)
        for player, slot in turn["picks"]:
            hands[player].append(column[slot])
        return [player for player, _ in sorted(turn["picks"], key=lambda pick: pick[1])]

    def swap(self, hand, line, course, place, card):
        assert 0 <= place < len(line)
        around = [None, *face_up_cards(line), None]
        assert self.fits(card, course[place], around[place], around[place + 2])
        hand.remove(card)
        hand.append(line[place][0])
        line[place] = (card, True)

    def play(self, hand, line, obstacle, card, face_up):
        fitting = [held for held in hand if self.fits(held, obstacle, [None, *face_up_cards(line)][-1])]
        assert face_up is bool(fitting)
        assert card in (fitting or hand)
        hand.remove(card)
        line.append((card, face_up))


def face_up_cards(line):
    return [card if face_up else None for card, face_up in line]
