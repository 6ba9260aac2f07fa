"""The cards that rules in Python are given, with and without state. docs/python-rules.md describes them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from cardgen.diagnostics import listed, quoted, suggest
from cardgen.rules.position import ShownCard

State = int | float | str | None


class RulesCard:
    """A card, with an attribute for each column. All copies that hold no state are one object, which cannot change."""

    id: str
    name: str
    variant: str | None
    _shown: ShownCard
    _card: "RulesCard"
    """The same card with no state."""
    __iter__ = None

    def __init__(self, shown: ShownCard, name: str, cells: Mapping[str, object]) -> None:
        vars(self).update({"variant": shown.variant, **cells, "id": shown.card, "name": name})
        vars(self).update(_shown=shown, _card=self, _order=f"{shown.deck}/{shown.card}/{shown.variant}")

    def __getitem__(self, column: str) -> Any:
        return getattr(self, column)

    if TYPE_CHECKING:  # At run time it would slow the reading of every column.

        def __getattr__(self, column: str) -> Any: ...

    def __setattr__(self, name: str, value: State) -> None:
        hint = f"give it state first, with card = table.put(card, source, to, {name}=...)"
        raise AttributeError(f"a card cannot be changed: {hint}")

    def __deepcopy__(self, memo: object) -> "RulesCard":
        return self

    def __repr__(self) -> str:
        return self.name


class CardCopy(RulesCard):
    """One copy of a card, which holds state. It equals itself on every copy of the table, and no other card."""

    _serial: int
    _names: tuple[str, ...]

    def __init__(self, card: RulesCard, state: Mapping[str, State], serial: int) -> None:
        vars(self).update(vars(card._card), _serial=serial, _names=tuple(sorted(state)))
        for name, value in state.items():
            if name in ("id", "name", "variant") or name.startswith("_"):
                raise ValueError(f"a card's state cannot be called {quoted(name)}: choose another name")
            setattr(self, name, value)

    def __setattr__(self, name: str, value: State) -> None:
        if name not in self._names:
            raise AttributeError(f"this card holds {listed(self._names)}, and no {quoted(name)}: add it in table.put")
        if not isinstance(value, int | float | str | None):
            raise TypeError(
                f"a card's state is a number, a string, True, False or None, and {name} cannot be {value!r}"
            )
        vars(self)[name] = value

    def __eq__(self, other: object) -> bool:
        return type(other) is CardCopy and other._serial == self._serial

    def __hash__(self) -> int:
        return self._serial

    def __deepcopy__(self, memo: object) -> "CardCopy":
        other = object.__new__(CardCopy)
        other.__dict__.update(self.__dict__)
        return other


def state_of(card: RulesCard) -> dict[str, State]:
    return {name: getattr(card, name) for name in card._names} if type(card) is CardCopy else {}


def disguise(copy: CardCopy, card: RulesCard) -> None:
    """Make a hidden copy another card, with 0, False or no text for all of its state."""
    blank = {name: None if value is None else type(value)() for name, value in state_of(copy).items()}
    fields = vars(CardCopy(card, blank, copy._serial))
    vars(copy).clear()
    vars(copy).update(fields)


def describe_missing(card: RulesCard, name: str) -> str:
    """In words, that a card has no such attribute."""
    known = [key for key in vars(card) if not key.startswith("_")]
    return f"{quoted(card.name)} has no column or state {quoted(name)} ({suggest(name, known)})"
