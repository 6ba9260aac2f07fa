import pytest

import cardgen
from cardgen.model.condition import BadCondition, parse_condition

CARDS = """Name,Cost,Card Type,Tags,Rare,Roll,Price,Foil,Kinds
Imp,1,Unit,"fire, small",TRUE,"2,3",$5,Y,fire; ice
Ogre,10,unit,fire and ice,x,"2, 3",3,N,"fire
ice"
Bolt,X,Spell,Fire,FALSE,"1,2,3"
Dew,2.50,Spell,,,2.3
Vault,?,Café,a=b,no,hit or miss
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    file = tmp_path_factory.mktemp("table") / "cards.csv"
    file.write_text(CARDS, encoding="utf-8")
    return cardgen.load(file).decks[0].table


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("card type = UNIT", "Imp Ogre"),
        ("card_type==unit AND cost>2", "Ogre"),
        ("cost < 3", "Imp Dew"),
        ("cost >= 2.5", "Ogre Dew"),
        ("cost = 1.0", "Imp"),
        ("cost != 1", "Ogre Bolt Dew Vault"),
        ("cost = x", "Bolt"),
        ("cost = 1 OR 10 or x and tags has fire", "Imp Bolt"),
        ("card type != unit or spell", "Vault"),
        ("tags has small or 'fire and ice' or \"a=b\"", "Imp Ogre Vault"),
        ("roll = hit or miss", "Vault"),
        ("roll = 2.3 or Hit or Miss", "Dew Vault"),
        ('name = "Imp or Dew"', ""),
        ("roll has 3", "Imp Ogre Bolt"),
        ("roll = 2,3", "Imp Ogre"),
        ("kinds has ice", "Imp Ogre"),
        ("foil = yes", "Imp"),
        ("rare = yes", "Imp Ogre"),
        ("rare = false", "Bolt Dew Vault"),
        ("tags has fire", "Imp Bolt"),
        ('tags has "fire and ice"', "Ogre"),
        ("tags = 'a=b'", "Vault"),
        ('tags = "" and id = dew and count <= 1', "Dew"),
        ("“Card Type” = cafe\u0301", "Vault"),
    ],
)
def test_the_rows_that_meet_it(table, text, names):
    condition = parse_condition(text, table)
    assert [card.name for card in table.rows if condition.holds(card)] == names.split()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "cannot read"),
        ("cost", "cannot read"),
        ("cost =", "cannot read"),
        ("cost =< 2", "cannot read"),
        ("cost = 1 or cost = 2", "joined by `and`"),
        ("tags has fire and ice", 'cannot read "ice"'),
        ("roll > 2", "write 2.3 for a number, or 2, 3 for a list"),
        ("price > 2", "write a plain number"),
        ("cost < 2 or 3", "needs a number"),
        ('name = "Imp', "cannot read"),
        ("cost < X", "needs a number"),
        ("cosst = 1", 'did you mean "cost"'),
        ("cost = 1 and " * 100, "limit"),
    ],
)
def test_what_cannot_be_read(table, text, words):
    with pytest.raises(BadCondition) as raised:
        parse_condition(text, table)
    assert words in " ".join(raised.value.args)
