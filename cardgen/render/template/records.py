"""The values that templates see, and what happens when they ask for one that is not there."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn

from jinja2 import Undefined, UndefinedError

from cardgen.model.cells import column_key
from cardgen.model.node import Plain
from cardgen.model.table import Card
from cardgen.render.template.places import Place, caller


class Record(Mapping[str, Any]):
    """Named values. A name wins over a method, so that a column may be called `items` or `values`."""

    __slots__ = ("fields", "label")

    def __init__(self, label: str, fields: Mapping[str, Any]) -> None:
        self.label = label
        self.fields = fields

    def __getitem__(self, name: str) -> Any:
        if name in self.fields or not isinstance(name, str):
            return self.fields[name]
        return self.fields[column_key(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __repr__(self) -> str:
        return f"<{self.label}>"


def row_record(label: str, row: Card) -> Record:
    """An id prints as it was typed, though its file's name may differ."""
    return Record(label, {**row.fields, "id": row.fields.get("id") or row.id, "name": row.name, "count": row.count})


def plain_record(label: str, value: Plain) -> Any:
    if isinstance(value, dict):
        return Record(label, {name: plain_record(f"{label}.{name}", item) for name, item in value.items()})
    return tuple(plain_record(label, item) for item in value) if isinstance(value, list) else value


def unknown_type(report: Callable[[Any, Any, str | None, Place | None], None]) -> type[Undefined]:
    """Any use of an unknown name is reported. It then counts as blank, so that one run finds every such name."""

    def tell(unknown: Any) -> None:
        # A mistyped name is at fault where it was typed, though a macro in another file may be the first to use it.
        place = caller() if unknown._undefined_hint else unknown._place
        report(unknown._undefined_obj, unknown._undefined_name, unknown._undefined_hint, place)

    def blank(result: Callable[[], Any]) -> Any:
        def used(self: Undefined, *_: Any) -> Any:
            tell(self)
            return result()

        return used

    def fail(self: Undefined, *_: Any, **__: Any) -> NoReturn:
        tell(self)
        raise UndefinedError

    class Unknown(Undefined):
        __slots__ = ("_place",)
        __str__ = __html__ = blank(str)
        __bool__ = __eq__ = __contains__ = blank(bool)
        __len__ = __hash__ = __int__ = __index__ = blank(int)
        __float__ = blank(float)
        __ne__ = blank(lambda: True)
        __iter__ = blank(lambda: iter(()))

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs)
            self._place = caller()

        def __repr__(self) -> str:
            return str(self)

    for name, method in vars(Undefined).items():
        if method is Undefined._fail_with_undefined_error and name not in vars(Unknown):
            setattr(Unknown, name, fail)
    return Unknown
