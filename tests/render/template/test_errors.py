"""Who is blamed when a template stops."""

import pytest

from cardgen.model.outline import Outline
from tests.support.cli import run
from tests.support.games import write_game


def game(folder, code):
    front = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63 88">{{{{ {code} }}}}</svg>'
    return write_game(folder, {"game.yaml": "decks: {d: {cards: [A], front: f.svg}}", "f.svg": front})


@pytest.mark.parametrize("code", ["draw.outline(1, 2)", "draw.outline([])", "1 / 0", "[] + 1"])
def test_a_mistake_in_a_template_is_the_templates(tmp_path, code):
    assert "f.svg:1: error[template-error]" in run("validate", game(tmp_path, code)).out


def test_a_bug_of_ours_is_not(tmp_path, monkeypatch):
    grown = Outline.grown
    monkeypatch.setattr(Outline, "grown", lambda self, by: grown(self, "broken" if by == -7.25 else by))
    with pytest.raises(TypeError):
        run("validate", game(tmp_path, "draw.outline(7.25)"))
