"""One game in several languages."""

import pytest

import cardgen
from tests.support.cli import run
from tests.support.faces import svg
from tests.support.games import codes, read, write_game
from tests.support.pdf import Pdf

GAME = """
    name: Orchard
    rulebook: rules.md
    languages: [en, de]
    translations: {de: {Orchard: Obstgarten, fruit: Obst, rules: Regeln, cards: Karten, Sweet: Süß}}
    decks: {fruit: {cards: cards.csv, size: 60 x 90 mm, front: card.svg}}
    connectors: {stem: {kinds: [long], sides: [stem]}}
"""
TABLE = "name,name_de,count,text,Text DE,stem,stem_de\nApple,Apfel,2,Bite,Beiße,long,lang\nPear,Birne,1,,,long,lang\n"
FILES = {
    "game.yaml": GAME,
    "cards.csv": TABLE,
    "card.svg": svg(
        "{{ text([card.name, card.text, card.stem, 'Sweet' | translate, game.lang] | join(' '), 5, 5, 50, 9) }}"
    ),
    "rules.md": "# Play\nEat.",
    "rules.de.md": "# Spiel\nIss.\n\n```cards\nfruit/apple\n```",
}


def game(folder, **changed):
    return write_game(folder / "orchard", FILES | {name.replace("_", "."): text for name, text in changed.items()})


def test_an_edition_is_whole_and_has_its_own_folder(tmp_path):
    for more in ((), ("--lang", "DE")):
        assert run("build", game(tmp_path), "-o", tmp_path / "out", "--to", "pdf,box,png", *more).code == 0
    first, german = tmp_path / "out/orchard", tmp_path / "out/orchard-de"
    assert Pdf(first / "fruit.pdf").text.count("Apple Bite long Sweet en") == 2
    assert Pdf(german / "fruit.pdf").text.count("Apfel Beiße lang Süß de") == 2
    rules, box = Pdf(german / "rules.pdf").text, Pdf(german / "fruit-box.pdf").text
    assert [word in rules for word in ("Iss.", "Apfel", "Obstgarten", "Regeln", "Eat.")] == [True] * 4 + [False]
    assert [word in box for word in ("Obstgarten", "3 Karten", "Orchard")] == [True, True, False]
    assert (german / "png/fruit/apple-front.png").is_file()


def test_the_library_builds_an_edition(tmp_path):
    built = cardgen.build(game(tmp_path), tmp_path / "out", lang="de")
    assert (built.name, built.folder.name) == ("Obstgarten", "orchard-de")
    with pytest.raises(cardgen.CardgenError, match="no edition"):
        cardgen.build(game(tmp_path), tmp_path / "out", lang="fr")


def test_validate_finds_the_german_that_overflows(tmp_path):
    assert run("validate", game(tmp_path), "--strict").code == 0
    folder = game(tmp_path, cards_csv=TABLE.replace("Beiße", "Beiße kräftig " * 40))
    (found,) = cardgen.validate(folder).diagnostics
    assert (found.code, found.line, found.column, found.message[:6]) == ("text-overflow", 2, 5, "in de,")
    assert cardgen.build(folder, tmp_path / "out").ok


def test_a_blank_falls_back_with_a_warning(tmp_path):
    folder = game(tmp_path, cards_csv=TABLE.replace("Beiße", ""))
    assert [(found.code, found.line, found.column) for found in cardgen.validate(folder).diagnostics] == [
        ("untranslated", 2, 5)
    ]
    assert "Apfel Bite" in Pdf(cardgen.build(folder, tmp_path / "out", lang="de").folder / "fruit.pdf").text


def test_a_rulebook_or_phrase_that_nobody_translated(tmp_path):
    folder = game(tmp_path, game_yaml=GAME.replace(", Sweet: Süß", ""))
    (folder / "rules.de.md").unlink()
    assert codes(cardgen.validate(folder)) == ["untranslated"] * 2


def test_a_fault_of_every_edition_stands_once(tmp_path):
    assert len(cardgen.validate(game(tmp_path, card_svg=svg("{{ card.nope }}"))).diagnostics) == 1


def test_translations_are_no_columns_on_the_default_face(tmp_path):
    table = "name_en,name_de,text_en,text_de\nApple,Apfel,Bite,Beiße"
    folder = write_game(
        tmp_path / "g", {"game.yaml": "languages: [en, de]\ndecks: {d: {cards: d.csv}}", "d.csv": table}
    )
    for language, own, other in (("en", "Bite", "Beiße"), ("de", "Beiße", "Bite")):
        text = Pdf(cardgen.build(folder, tmp_path / "out", lang=language).folder / "d.pdf").text
        assert (text.count(own), other in text) == (1, False)


@pytest.mark.parametrize("line", ["languages: [en, ../de]", "translations: {fr: {a: b}}"])
def test_a_bad_language(tmp_path, line):
    assert codes(read(write_game(tmp_path, {"game.yaml": f"decks: {{d: {{cards: [A]}}}}\n{line}"}))) == ["bad-value"]
