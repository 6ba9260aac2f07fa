from cardgen.connectors.union_find import Groups


def test_groups_come_largest_first_with_members_in_order():
    groups = Groups("abcde")
    groups.join("e", "c")
    groups.join("b", "f", "e")
    assert groups.all() == [list("bcef"), ["a"], ["d"]]
    assert groups.root("c") == groups.root("f") != groups.root("a")


def test_a_long_chain():
    groups = Groups()
    for number in range(20_000):
        groups.join(number + 1, number)
    assert len(groups.all()) == 1
