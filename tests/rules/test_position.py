"""What every game's rules promise through the step-by-step interface."""

from random import Random

import pytest

from cardgen import bundled
from cardgen.diagnostics import CardgenError
from cardgen.rules.match import Match, move_code
from tests.support.chain import chain_rules
from tests.support.maps import rules_of


@pytest.fixture(scope="module", params=["rayracers", "line", "chain", "brookside", "thin-ice", "bunting"])
def rules(request, tmp_path_factory):
    if request.param == "chain":
        return chain_rules(tmp_path_factory.mktemp("chain"), "stuck: draw")
    return rules_of(bundled.examples().get(request.param, request.param))


@pytest.mark.parametrize("seed", range(4))
def test_a_game_taken_step_by_step_is_described_and_replays(rules, seed):
    position, rng, made = rules.start(seed, 3), Random(seed), []
    while seats := position.to_move():
        seat = rng.choice(seats)
        moves = position.moves(seat)
        actions = [position.describe(seat, move) for move in moves]
        seen = {card[:3] for zone in position.view(seat).zones for card in zone.cards}
        seen |= {
            (card.deck, card.card, card.variant)
            for card in (
                *position.scene().cards,
                *(action.place for action in actions if action.place and action.place.deck == "skaters"),
            )
        }
        assert len({action.key for action in actions}) == len(moves) > 0
        assert all(action.label and (action.card is None or action.card[:3] in seen) for action in actions)
        # A bot can take over at any point.
        move = rules.bots(position, ["smart" if len(made) % 7 == 3 else "random"] * 3, seed)[seat](moves)
        action = position.describe(seat, move)
        assert action in actions
        position.play(seat, move)
        made.append(move_code(seat, action))
        if action.place and len(seats) == 1:
            assert (action.place.card, action.place.turn) in {(card.card, card.turn) for card in position.scene().cards}
    match = Match(rules, seed, 3)
    match.follow("".join(made))
    again = match.position
    assert not again.to_move() and (again.record(), again.scene()) == (position.record(), position.scene())
    for wrong in ([*made, made[-1]], ["absurd"]):
        with pytest.raises(CardgenError, match=f"move {len(wrong)} "):
            Match(rules, seed, 3).follow("".join(wrong))


def test_a_seat_sees_no_other_hand_but_in_line(rules):
    position = rules.start(1, 3)
    for seat in (0, 1, None):
        for zone in position.view(seat).zones:
            if zone.name in ("hand", "stock", "deck"):
                assert all(
                    (card.card is not None) == (zone.name == "hand" and zone.seat == seat) for card in zone.cards
                )


def test_the_runner_counts_turns_and_those_with_no_choice(rules):
    position, counts = rules.start(5, 2), []
    bots = rules.bots(position, ["random"] * 2, 5)
    while seats := position.to_move():
        counts.append(len(moves := position.moves(seats[0])))
        position.play(seats[0], bots[seats[0]](moves))
    outcome = rules.play(5, ["random"] * 2)
    assert (outcome.turns, outcome.forced_turns) == (len(counts), counts.count(1))
