"""What comparing, sorting, adding and looping mean for cells, which are text that may stand for a number, flag or list.

Where one result is plainly meant, it is given. Where it is not, UnclearCell shows both ways to write it.
"""

import math
import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any

from jinja2 import Environment, Undefined, pass_context, pass_environment, pass_eval_context
from jinja2.filters import FILTERS, make_attrgetter, make_multi_attrgetter

from cardgen.diagnostics import quoted
from cardgen.model.table import comma_hint, exact_number, looks_like_number, parse_flag, parse_flag_word, parse_list
from cardgen.render.template.variables import as_plain_text

NUMBER_HINT = "cells and values are text: write card.cost | int, or | float, to compute with one"
_SHORT_LIST = re.compile(r"[^\s,.]+(?: [^\s,.]+)?(?:, ?[^\s,.]+(?: [^\s,.]+)?)+")
"""Items of one or two words, unlike a sentence with a comma."""
_ORDERS = {"lt": operator.lt, "lteq": operator.le, "gt": operator.gt, "gteq": operator.ge}
_HEX_COLOR = re.compile("#[0-9a-fA-F]+")
_JOIN = FILTERS["join"]
_LEADING_ZEROS = re.compile(r":0\d+\}")


class UnclearCell(TypeError):
    """A template used a cell in a way that has two meanings. Its arguments are the problem and the hint."""


def check_arithmetic(sign: str, left: Any, right: Any) -> None:
    """Raise UnclearCell if Python would repeat a number's text, or run the digits of two numbers together."""
    if sign == "*" and (_shows_number(left) or _shows_number(right)):
        raise UnclearCell("this multiplies text, which would repeat it", NUMBER_HINT)
    if sign == "format" and _LEADING_ZEROS.search(left) and _shows_number(right):
        raise UnclearCell("this pads text with zeros at its end, so 2 would be 200", NUMBER_HINT)
    # `~` binds more tightly than `+`, so either number may already be joined to some words.
    if sign == "+" and isinstance(left, str) and isinstance(right, str) and not _HEX_COLOR.fullmatch(left):
        last, first = left[-40:].rpartition(" ")[2], right[:40].partition(" ")[0]
        if (_shows_number(last) and _shows_number(first)) or (last[-1:].isdecimal() and first[:1].isdecimal()):
            hint = "to add, write (card.a | int + card.b | int), in parentheses; to join, write card.a ~ card.b"
            raise UnclearCell("this adds text, so 1 + 2 would be 12", hint)


def equal(left: Any, right: Any) -> bool:
    """`==`, by value for numbers and flags, and in any case for words.

    Texts such as 007 and +7 differ from the text 7, as codes and signs do. So does Kb from KB.
    """
    if isinstance(right, str) and not isinstance(left, str):
        left, right = right, left
    if not isinstance(left, str):
        return bool(left == right)
    if isinstance(right, bool):
        return parse_flag(left) is right
    if isinstance(right, int | float):
        return bool(_number(left) == right)
    if left == right or not isinstance(right, str):
        return bool(left == right)
    if (flag := parse_flag_word(left)) is not None:
        return flag is parse_flag_word(right)
    if len(left) > 2 and left.casefold().replace("\xa0", " ") == right.casefold().replace("\xa0", " "):
        return True
    return ("." in left or "." in right) and _as_value(left) == _as_value(right)


def contains(item: Any, whole: Any, column: Collection[str] = ()) -> bool:
    """`in`. If `whole` is a cell, `column` may give the others of its column, which show whether it is a list."""
    if isinstance(item, str | int | float) and isinstance(whole, Iterable) and not isinstance(whole, str):
        return (isinstance(whole, Mapping) and item in whole) or any(equal(item, other) for other in whole)
    if type(whole) is str and isinstance(item, int | float):
        return contains(item, parse_list(whole))
    found = item in whole
    is_word = found and type(whole) is str and item.isalnum()
    if is_word and item not in re.split(r"\W", whole) and any(map(_SHORT_LIST.fullmatch, (whole, *column))):
        hint = "for an item of a list, write WORD in card.tags | split; for letters, write card.tags.count(WORD)"
        raise UnclearCell(f"{quoted(item)} is in {quoted(whole)} only as a part of a word", hint)
    return found


def is_word(value: Any) -> bool:
    """Whether it is text that shows no number."""
    return isinstance(value, str) and not _shows_number(value)


def checked_items(items: Any) -> Any:
    """What a loop or a filter is to go through. Raises UnclearCell for a list's text, which would give letters."""
    if type(items) is str and _SHORT_LIST.fullmatch(items):
        hint = "add | split for the items between its commas, or | list for its letters"
        raise UnclearCell(f"this goes through {quoted(items)} letter by letter", hint)
    return items


def _in_order(compare: Callable[[Any, Any], bool], left: Any, right: Any) -> bool:
    if not (isinstance(left, str) or isinstance(right, str)):
        return compare(left, right)
    keys = _sort_key(left, True), _sort_key(right, True)
    _check_alike(keys)
    return compare(*keys) if isinstance(left, str) is isinstance(right, str) else compare(_number(left), _number(right))


def comparisons(originals: Callable[..., Any]) -> Mapping[str, Callable[..., bool]]:
    """The operators, by Jinja's names. A translated cell also matches whatever its original does."""

    def matches(test: Callable[..., bool], wanted: bool, left: Any, right: Any, *column: Any) -> bool:
        return wanted is (test(left, right, *column) or bool((pair := originals(left, right)) and test(*pair, *column)))

    orders = {sign: partial(_in_order, compare) for sign, compare in _ORDERS.items()}
    return orders | {
        "eq": partial(matches, equal, True),
        "ne": partial(matches, equal, False),
        "in": partial(matches, contains, True),
        "notin": partial(matches, contains, False),
    }


def cell_tests(operators: Mapping[str, Callable[..., bool]]) -> dict[str, Callable[..., bool]]:
    """Jinja's tests that compare, as in `selectattr("cost", "gt", 2)`, with the meanings of the operators."""
    names = {"eq": "eq == equalto", "ne": "ne !=", "lt": "lt < lessthan", "lteq": "le <=", "in": "in"}
    names |= {"gt": "gt > greaterthan", "gteq": "ge >="}
    tests = {name: partial(_tested_with, sign, operators[sign]) for sign, own in names.items() for name in own.split()}
    return tests | {
        "true": lambda value: parse_flag(value) is True if isinstance(value, str) else value is True,
        "false": lambda value: parse_flag(value) is False if isinstance(value, str) else value is False,
    }


def _tested_with(sign: str, compare: Callable[..., bool], value: Any, other: Any) -> bool:
    """As with the operators, to be ordered against a word is to be ordered as text."""
    if sign in _ORDERS and is_word(other):
        return bool(_ORDERS[sign](value, other))
    return compare(value, other)


def list_filters() -> dict[str, Callable[..., Any]]:
    """`split`, and Jinja's filters that order, add, round, join or test, made to read cells by value."""
    return {
        "split": lambda value: list(parse_list(as_plain_text(value))),
        "sort": _sort,
        "dictsort": _dictsort,
        "groupby": _groupby,
        "sum": _sum,
        "round": _round,
        "join": pass_eval_context(lambda at, items, *args, **named: _JOIN(at, checked_items(items), *args, **named)),
        "min": _extreme(min),
        "max": _extreme(max),
        **{name: _selecting(name) for name in ("select", "reject", "selectattr", "rejectattr")},
    }


_BLANK, _NUMBER, _TEXT, _OTHER = range(4)


def _sort_key(value: Any, case_sensitive: bool = False) -> tuple[int, Any]:
    """Blanks come first, then numbers by value, then other text."""
    if isinstance(value, list | tuple):
        return _OTHER, [_sort_key(item, case_sensitive) for item in value]
    value = _number(str(value) if isinstance(value, Undefined) else value)
    if isinstance(value, str):
        return _TEXT if value else _BLANK, value if case_sensitive else value.lower()
    return _NUMBER if isinstance(value, int | float) else _OTHER, value


def _check_alike(keys: Iterable[tuple[int, Any]]) -> None:
    kinds = dict(keys)
    if _NUMBER in kinds and _TEXT in kinds:
        hint = "say what it counts as, with a default such as | int(0), or test for it first"
        raise UnclearCell(f"this compares a number with the text {quoted(kinds[_TEXT])}", hint)


@pass_environment
def _sort(
    environment: Environment, value: Any, reverse: bool = False, case_sensitive: bool = False, attribute: Any = None
) -> list[Any]:
    key = make_multi_attrgetter(environment, attribute, partial(_sort_key, case_sensitive=case_sensitive))
    return sorted(checked_items(value), key=key, reverse=reverse)


def _dictsort(value: Any, case_sensitive: bool = False, by: str = "key", reverse: bool = False) -> list[Any]:
    pairs = FILTERS["dictsort"](value, case_sensitive, by, reverse)
    return sorted(pairs, key=lambda pair: _sort_key(pair[by == "value"], case_sensitive), reverse=reverse)


@pass_environment
def _groupby(
    environment: Environment, value: Any, attribute: Any, default: Any = None, case_sensitive: bool = False
) -> list[Any]:
    groups = FILTERS["groupby"](environment, value, attribute, default, case_sensitive)
    return sorted(groups, key=lambda group: _sort_key(group.grouper, case_sensitive))


@pass_environment
def _sum(environment: Environment, items: Any, attribute: Any = None, start: Any = 0) -> Any:
    terms = map(make_attrgetter(environment, attribute), items)
    return sum((_number(term or "0") if isinstance(term, str) else term for term in terms), _number(start))


def _round(value: Any, precision: int = 0, method: str = "common") -> Any:
    """A half goes away from zero, as in a spreadsheet. Python's own makes 2.5 into 2, and 3.5 into 4."""
    if type(value) is float and method == "common" and precision <= 0:
        value += math.copysign(2 * math.ulp(value), value)
    return FILTERS["round"](value, precision, method)


def _extreme(choose: Callable[..., Any]) -> Callable[..., Any]:
    @pass_environment
    def extreme(environment: Environment, value: Any, case_sensitive: bool = False, attribute: Any = None) -> Any:
        if type(checked_items(value)) is str:
            return FILTERS[choose.__name__](environment, value, case_sensitive, attribute)
        items = list(value)
        if not items:
            return environment.undefined("there are no items to choose from")
        keys = [_sort_key(field, case_sensitive) for field in map(make_attrgetter(environment, attribute), items)]
        _check_alike(keys)
        return items[keys.index(choose(keys))]

    return extreme


def _selecting(name: str) -> Callable[..., Any]:
    """The filter, which with no test asks of each item what `if` would."""

    @pass_context
    def select(context: Any, items: Any, *args: Any, **kwargs: Any) -> Any:
        test = ["<tested>"] if len(args) == name.endswith("attr") else []
        return FILTERS[name](context, checked_items(items), *args, *test, **kwargs)

    return select


def _as_value(text: str) -> str | int | float:
    number = exact_number(text.strip())
    return text if number is None else number


def _number(value: Any) -> Any:
    """The number that a text is, or else the value itself. Raises UnclearCell for one like `$5` or `4,5`."""
    value = _as_value(value) if isinstance(value, str) else value
    if isinstance(value, str) and looks_like_number(value):
        hint = comma_hint(value) or 'write a plain number in the cell, or take its sign off: | replace("$", "") | int'
        raise UnclearCell(f"{quoted(value)} is not a plain number, and as text 10 comes before 9", hint)
    return value


def _shows_number(value: Any) -> bool:
    is_cell = isinstance(value, str) and not value.endswith(" ")  # A cell has no outer spaces.
    return is_cell and (looks_like_number(value) or exact_number(value) is not None)
