import pytest

from cardgen.diagnostics import Fault, Span
from cardgen.model.scene import Laid
from cardgen.units import Rect
from tests.support.rayracers import edited, opened


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    _, engine = opened(edited(tmp_path_factory.mktemp("game")))
    return lambda text: engine.example(text.splitlines(), Span("rules.md", 10))


def test_cards_lie_in_their_cells_turned_to_fit(play):
    example = play("Blue at 2:  left-turn, forward")
    assert example.scene.cards == (
        Laid("racer", "left-turn", 123, 39, "blue", 180),
        Laid("racer", "forward", 165, 39, "blue", 90),
    )
    assert (example.scene.view, example.scene.board, example.notes) == (Rect(102, 0, 84, 60), "arena", ())


def test_a_view_names_its_corner_cells(play):
    assert play("view 1,1 to 9,2\n\nblue at 2: forward").scene.view == Rect(60, 60, 396, 84)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("blue at 2: forward, left-turn, left-turn, left-turn, forward", "Blue crosses with 1 Breakthru"),
        ("blue at 2: forward, cover left-turn-reverse", "now heads east"),
        ("blue at 2: forward, forward, forward & red at 2: forward, forward, forward", "Blue and Red collide"),
        ("blue at 2: left-turn, left-turn", "only a Reverse can save it"),
        ("blue at 2: left-turn, forward, cover left-turn-reverse", "it will crash"),
    ],
)
def test_the_engine_says_what_happened(play, text, note):
    assert note in play(text).notes[-1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("forward", "cannot read"),
        ("gren at 2: forward", 'did you mean "green"'),
        ("green: forward", "where N is 2, 5 or 7"),
        ("blue at 4: forward", "already started"),
        ("blue: foward", 'did you mean "forward"'),
        ("blue: breakthru", "laid as they are needed"),
        ("blue: left-turn, left-turn, left-turn, left-turn, left-turn, left-turn, left-turn", "blocked"),
        ("blue: cover forward", "cannot cover"),
        ("blue: forward-reverse, forward-reverse, forward-reverse", "only 2 copies"),
        ("blue: forward & blue: forward", "two cards in one act"),
        ("view 0,0 to 10,3", "not on the grid"),
    ],
)
def test_a_bad_line_is_reported_where_it_stands(play, line, words):
    with pytest.raises(Fault) as raised:
        play(f"blue at 2: forward\n{line}")
    fault = raised.value.diagnostic
    assert (fault.code, fault.line) == ("bad-race-example", 11)
    assert words in str(fault)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "lays no card"),
        ("blue at 2: forward, forward, forward, forward & red at 2: forward, forward, forward", "crashed"),
    ],
)
def test_an_impossible_example_is_refused(play, text, words):
    with pytest.raises(Fault, match=words):
        play(text)
