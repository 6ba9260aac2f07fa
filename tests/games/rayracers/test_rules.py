"""What the rulebook fixes, and then each of our rulings, played out on the engine."""

import pytest

from cardgen.games.rayracers.cards import HEADINGS
from cardgen.games.rayracers.rules import BLOCKED, COLLIDED, NO_CARD, GameState, Move
from cardgen.rules.position import IllegalMove
from tests.support.rayracers import KINDS, load_game, setup_of, write_rayracers

BLUE, GREEN, YELLOW = range(3)
PLENTY = dict.fromkeys(KINDS, 9)


class Race:
    """A race on a 7 x 7 grid, with the draws and moves named by the test. Blue starts at [3, 0], heading south."""

    def __init__(self, arrows=((3,), (6,)), counts=PLENTY, columns=7, rows=7):
        self.state = GameState(setup_of(counts, columns, rows, arrows), len(arrows))
        self.place = self.state.track.arena.coordinates

    def draw(self, *hands):
        """Each seat draws the cards named, and then Forwards or whatever is left."""
        wanted = {seat: hand.split() for seat, hand in enumerate(hands)}

        def deal(seat, deck):
            ids = [piece.id for piece in deck]
            return (
                ids.index(wanted[seat].pop(0)) if wanted.get(seat) else ids.index("forward") if "forward" in ids else 0
            )

        return {seat: [piece.id for piece in pieces] for seat, pieces in self.state.draw(deal).items()}

    def act(self, *words):
        """A card's id plays it, `cover ID` covers, and `-` or nothing discards the last card, or plays if it must."""

        def choose(seat, legal):
            word = words[seat] if seat < len(words) else "-"
            if word == "-":
                return legal[-1]
            action, card = word.split() if " " in word else ("play", word)
            return next(move for move in legal if (move.action, move.piece.id) == (action, card))

        return self.state.act(choose)

    def round(self, *runs):
        """Each seat draws the cards of its run, and lays them from the first act on."""
        words = [[word.strip() for word in run.split(",") if word] for run in runs]
        self.draw(*(" ".join(word.split()[-1] for word in run if word != "-") for run in words))
        for number in range(3):
            if not self.state.over:
                self.act(*(run[number] if number < len(run) else "-" for run in words))
        return self

    def options(self, seat=BLUE):
        """(action, cell, cells crossed) of each way to lay a card."""
        lays = (move for move in self.state.legal(seat) if move.action != "discard")
        return {(move.action, self.place(move.cell), tuple(map(self.place, move.crossed))) for move in lays}

    def lead(self, seat=BLUE):
        (head,) = self.state.track.heads[seat]
        return self.place(head.cell), HEADINGS[head.heading], HEADINGS[head.exit]

    def out_reasons(self):
        return [player.out_reason for player in self.state.players]


def facing_yellow(third="forward"):
    """Blue is at [3, 0] heading south, and yellow has laid `third` at [3, 1] as its leading card, heading west."""
    race = Race(arrows=((3,), (0,), (1,)), columns=6)
    return race.round("forward", "", f"forward, forward, {third}")


def test_the_setup_puts_one_breakthru_in_each_pile():
    for player in Race().state.players:
        assert [piece.id for piece in player.pile] == ["breakthru"]
        assert len(player.deck) == 9 * len(KINDS) - 1


def test_a_drawn_breakthru_goes_to_the_pile_and_is_replaced():
    race = Race()
    assert race.draw("left breakthru breakthru right")[BLUE] == ["left", "breakthru", "breakthru", "right", "forward"]
    blue = race.state.players[BLUE]
    assert ([piece.id for piece in blue.hand], len(blue.pile)) == (["left", "right", "forward"], 3)


def test_only_the_second_and_third_acts_allow_a_discard():
    race, allowed = Race(), []
    race.draw()
    for _ in range(3):
        allowed.append({move.action for move in race.state.legal(BLUE)})
        race.act()
    assert allowed == [{"play"}, {"play", "discard"}, {"play", "discard"}]
    assert len(race.state.players[BLUE].discards) == 2


def test_the_engine_refuses_what_is_out_of_turn_or_illegal():
    race = Race()
    with pytest.raises(IllegalMove):
        race.act()
    race.draw()
    with pytest.raises(IllegalMove):
        race.draw()
    with pytest.raises(IllegalMove):
        race.state.act(lambda seat, legal: Move("discard", legal[0].piece))


def test_1_left_and_right_are_relative_to_travel():
    race = Race(arrows=((3,), (3,))).round("left, right", "left, right")
    assert race.lead(BLUE) == ((4, 0), "east", "south")
    assert race.lead(GREEN) == ((2, 6), "west", "north")


def test_2_seats_fill_north_south_east_west_however_the_colors_are_listed(tmp_path):
    _, engine = load_game(write_rayracers(tmp_path, {"[blue, green, yellow, red]": "[red, yellow, green, blue]"}))
    assert engine.simulator().seats(3) == ("blue", "green", "yellow")


def test_2_the_first_card_picks_an_arrow():
    race = Race(arrows=((1, 3), (6,), (2,), (5,)))
    race.draw()
    assert [{cell for _, cell, _ in race.options(seat)} for seat in range(4)] == [
        {(1, 0), (3, 0)},
        {(6, 6)},
        {(6, 2)},
        {(0, 5)},
    ]
    race.act("forward")
    assert race.options() == {("play", (1, 1), ())}


def test_3_facing_a_wall_is_a_crash_only_at_the_next_first_act():
    race = Race().round("left, left")
    assert (race.lead(), race.out_reasons()) == (((4, 0), "east", "north"), [None, None])
    race.draw()
    assert race.act()[BLUE] is None
    assert race.out_reasons() == [BLOCKED, None]


def test_3_a_reverse_turns_away_from_the_wall():
    race = Race().round("left, left")
    race.draw("right_shift")
    assert race.options() == {("cover", (4, 0), ())}
    race.act("cover right_shift")
    assert race.options() == {("play", (4, 1), ())}


@pytest.mark.parametrize(("card", "crossable"), [("forward", True), ("forward_shift", True), ("left", False)])
def test_4_only_a_forward_can_be_crossed(card, crossable):
    race = facing_yellow(card)
    race.draw()
    assert race.options() == ({("play", (3, 2), ((3, 1),))} if crossable else set())


def test_4_a_forward_is_not_crossed_lengthwise():
    race = Race(arrows=((3,), (3,)), rows=4).round("forward, forward", "forward, forward")
    race.draw()
    assert race.options(BLUE) == set()
    # The rest of a Forward's line always blocks the way beyond it, so only the track shows the rule itself.
    track = race.state.track
    assert [cells >> track.arena.cell(3, 2) & 1 for cells in track.crossable] == [0, 1]


def test_4_ones_own_forward_can_be_crossed_and_takes_a_breakthru():
    race = Race().round("forward, left, left").round("left, forward")
    assert race.lead() == ((2, 0), "west", "west")
    assert race.state.players[BLUE].pile == []


def test_4_a_crashed_players_forward_can_be_crossed():
    race = Race(arrows=((0,), (3,), (3,)), columns=4, rows=9)
    race.round("forward", "", "forward, forward, forward").round("forward", "", "forward").round("forward")
    assert race.out_reasons() == [None, None, BLOCKED]
    race.draw()
    assert race.options() == {("play", (0, 4), ((0, 3),))}


def test_4_a_forward_laid_in_the_same_act_is_a_collision_and_no_crossing():
    race = Race(arrows=((3,), (0,), (1,)), columns=5).round("forward, forward", "", "forward, forward")
    assert race.out_reasons() == [COLLIDED, None, COLLIDED]


def test_4_no_cell_is_crossed_twice():
    race = facing_yellow().round("forward")
    track = race.state.track
    assert not (track.crossable[0] | track.crossable[1] | track.free) >> track.arena.cell(3, 1) & 1


def test_4_breakthrus_go_only_with_a_play_beyond_them():
    race = Race(arrows=((3,), (0,), (1,)), columns=6, rows=2).round("forward", "right", "forward, forward, forward")
    race.draw()
    assert race.options() == set()


@pytest.mark.parametrize(("drawn", "options"), [("", set()), ("breakthru", {("play", (3, 3), ((3, 1), (3, 2)))})])
def test_several_breakthrus_go_in_a_row(drawn, options):
    race = Race(arrows=((3,), (0,), (1,), (2,)), columns=6)
    race.round("forward_shift", "", "forward, forward, forward", "forward, forward, forward")
    race.round("cover forward_shift", "", "forward", "forward")
    race.draw(drawn)
    assert race.options() == options


def test_5_a_cover_keeps_the_entry_replaces_the_exit_and_is_a_play():
    race = Race().round("forward, left").round("cover right_shift")
    assert (race.lead(), race.out_reasons()) == (((3, 1), "south", "west"), [None, None])


def test_5_a_reverse_laid_normally_can_be_covered_but_a_cover_cannot():
    race = Race().round("left_shift, cover right_shift")
    race.draw("forward_shift forward_shift")
    assert race.options() == {("play", (2, 0), ())}
    race.act("forward_shift")
    assert ("cover", (2, 0), ()) in race.options()


def test_5_a_cover_may_keep_the_direction():
    assert Race().round("forward, cover forward_shift").lead() == ((3, 0), "south", "south")


def test_5_only_the_top_card_counts_for_a_crossing():
    for under, over, crossable in (("left", "forward_shift", True), ("forward", "left_shift", False)):
        race = Race(arrows=((3,), (0,), (1,)), columns=5).round("forward", "", f"forward, {under}, cover {over}")
        race.draw()
        assert bool(race.options()) == crossable


def test_5_a_leading_card_that_was_crossed_cannot_be_covered():
    race = Race(arrows=((3,), (0,), (1,)), columns=5)
    race.draw("forward forward", "", "forward forward left_shift")
    race.act("forward", "-", "forward")
    race.act("-", "-", "forward")
    assert ("cover", (3, 1), ()) in race.options(YELLOW)
    race.act("forward", "-", "discard left_shift")
    race.draw("", "", "left_shift")
    assert race.options(YELLOW) == {("play", (2, 1), ())}


def test_6_a_cover_and_a_breakthru_on_one_cell_collide():
    race = facing_yellow().round("forward", "", "cover left_shift")
    assert race.out_reasons() == [COLLIDED, None, COLLIDED]


def test_6_colliders_cards_stay_and_cannot_be_crossed():
    race = Race(arrows=((1,), (0,), (1,), (1,)), columns=3, rows=9)
    race.round("forward", "", "forward, forward", "forward, forward")
    assert race.out_reasons() == [None, None, COLLIDED, COLLIDED]
    race.draw()
    assert race.options() == set()


def test_7_a_sole_survivor_wins_as_the_act_ends():
    race = Race().round("left, left").round()
    assert (race.state.over, race.state.racing, race.state.acts_left) == (True, (GREEN,), 2)
    with pytest.raises(IllegalMove):
        race.act()


@pytest.mark.parametrize(("rows", "out_reason"), [(3, COLLIDED), (4, BLOCKED)])
def test_7_the_last_racers_crashing_together_is_a_draw(rows, out_reason):
    race = Race(arrows=((3,), (3,)), rows=rows).round("forward, forward", "forward, forward")
    if not race.state.over:
        race.round()
    assert (race.state.racing, race.out_reasons()) == ((), [out_reason, out_reason])


def test_8_discards_refill_the_deck_then_a_short_hand_is_played_then_the_racer_is_out():
    race, hands = Race(counts={"forward": 4, "breakthru": 1}), []
    while not race.state.over:
        hands.append(len(race.draw()[BLUE]))
        acted = [BLUE in race.act() for _ in range(3) if not race.state.over]
        assert acted.count(True) == max(hands[-1], 1)
    assert (hands, race.out_reasons()) == ([3, 3, 2, 1, 0], [NO_CARD, NO_CARD])
