"""One game in several languages."""

import pytest

import cardgen
from cardgen.model.edition import edition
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


def small_game(folder, table, languages="en, de", more="", template="{{ text(card.text, 5, 5, 50, 9) }}"):
    front = ", size: 60 x 90 mm, front: f.svg" if template else ""
    files = {"game.yaml": f"languages: [{languages}]\ndecks: {{d: {{cards: d.csv{front}}}}}\n{more}"}
    return write_game(folder / "g", files | {"d.csv": table, "f.svg": svg(template)})


def printed_in(language, folder):
    return Pdf(cardgen.build(folder, folder.parent / "out", lang=language).folder / "d.pdf").text


@pytest.mark.parametrize(
    "header",
    ["Text (DE)", "Text[de]", "text-de", "text.de", "TextDE", "DE Text", "de:text", "Text - German", "Text (de-DE)"],
)
def test_a_translation_however_its_header_is_written(tmp_path, header):
    found = read(small_game(tmp_path, f"Name,Text (English),{header}\nAnt,Bites,Beisst"))
    card = edition(found.game, "de").decks[0].cards[0]
    assert (codes(found), card.fields["text"], card.original.fields["text"]) == ([], "Beisst", "Bites")


def test_languages_that_differ_by_region(tmp_path):
    found = read(small_game(tmp_path, "Text,Text (pt),Text (pt-BR),Text (es)\na,b,c,d", "en, pt, pt-BR, es-MX"))
    assert [edition(found.game, code).decks[0].cards[0].fields["text"] for code in found.game.languages] == [*"abcd"]


@pytest.mark.parametrize("header", ["Txet DE", "German", "Name (Deutsch)"])
def test_a_translation_that_is_not_used_fails_strict(tmp_path, header):
    folder = small_game(tmp_path, f"Name,Name DE,Text,{header}\nAnt,Ameise,Bites,Beisst")
    assert (codes(read(folder)), run("validate", folder, "--strict").code) == (["unclear-column"], 1)


@pytest.mark.parametrize(
    ("header", "cell", "asked", "used"),
    [
        ("set_id", "S01", True, "Forest"),
        ("SetID", "4", True, "Forest"),
        ("set_id", "Hutan", True, "Hutan"),
        ("set (id)", "Hutan", False, "Hutan"),
    ],
)
def test_a_suffix_that_could_be_a_language_is_a_question(tmp_path, header, cell, asked, used):
    found = read(small_game(tmp_path, f"name,name_id,art_id,set,{header}\nFox,Rubah,7,Forest,{cell}", "en, id"))
    card = edition(found.game, "id").decks[0].cards[0]
    assert (codes(found), card.name, card.fields["set"]) == (["assumed-translation"] * asked, "Rubah", used)


def test_words_that_no_translation_gives_are_a_question(tmp_path):
    table = "Text,Text DE,Text FR,Lore,Artist\nBites,Beisst,Mord,Tiny,Ada"
    template = "{{ text([card.text | upper, card.lore, card.artist, 'Attack 2 HP'] | join(' '), 5, 5, 50, 30) }}"
    folder = small_game(tmp_path, table, "en, de, fr", "translations: {fr: {Attack: Attack}}", template)
    assert [found.message for found in cardgen.validate(folder).diagnostics] == [
        'in de, d prints words that no translation gives: "Tiny" and "Attack"',
        'in fr, d prints words that no translation gives: "Tiny"',
    ]


def test_the_rulebooks_heading_needs_a_translation(tmp_path):
    (found,) = cardgen.validate(game(tmp_path, game_yaml=GAME.replace(" rules: Regeln,", ""))).diagnostics
    assert (found.code, found.message[-7:]) == ("same-words", '"rules"')


def test_the_default_face_translates_cells_that_are_phrases(tmp_path):
    folder = small_game(
        tmp_path, "Name,Name DE,Type\nAnt,Ameise,Beast", more="translations: {de: {Beast: Tier}}", template=""
    )
    assert (codes(cardgen.validate(folder)), "Tier" in printed_in("de", folder)) == ([], True)


def test_a_tiles_kinds_are_translated(tmp_path):
    text = """
        languages: [en, de]
        translations: {de: {road: Strasse}}
        connectors: {c: {kinds: [{name: road}, {name: river, name_de: Fluss}], tile: square, sides: [n, e, s, w]}}
        decks: {d: {size: 50mm, cards: [{name: Ford, name_de: Furt, count: 2, n: road, e: river, s: road, w: river}]}}
    """
    printed = printed_in("de", write_game(tmp_path / "g", {"game.yaml": text}))
    assert [word in printed for word in ("Strasse", "Fluss", "road", "river")] == [True, True, False, False]


def test_a_box_says_which_of_its_words_have_no_translation(tmp_path):
    folder = game(tmp_path, game_yaml=GAME.replace(" cards: Karten,", ""))
    result = run("build", folder, "-o", tmp_path / "out", "--to", "box", "--lang", "de")
    assert 'the boxes say "cards"' in result.out + result.err
