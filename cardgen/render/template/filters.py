"""Filters that read a cell as a number or a flag, and say so when it is neither."""

import math
from collections.abc import Callable
from typing import Any

from jinja2.filters import do_float, do_int

from cardgen.diagnostics import quoted
from cardgen.model.cells import parse_flag


class BadArgument(ValueError):
    def __init__(self, message: str, hint: str, value: object = "") -> None:
        super().__init__(message)
        self.hint = hint
        self.value = value if isinstance(value, str) else ""


def cell_filters(not_a_number: Callable[[str], None]) -> dict[str, Callable[..., Any]]:
    """Jinja's own `int` and `float` take any other text for 0. With a default of the template's own, that is meant."""

    def checked(convert: Callable[..., Any]) -> Callable[..., Any]:
        def number(value: Any, *args: Any, **kwargs: Any) -> Any:
            if (
                isinstance(value, str)
                and value.strip()
                and not (args or kwargs)
                and math.isnan(do_float(value, math.nan))
            ):
                not_a_number(value)
            return convert(value, *args, **kwargs)

        return number

    return {"int": checked(do_int), "float": checked(do_float), "flag": lambda value: as_flag("a flag", value)}


def as_flag(name: str, value: Any) -> bool:
    flag = parse_flag(value) if isinstance(value, str) else bool(value)
    if flag is None:
        raise BadArgument(f"{name} cannot be {quoted(value)}", "write yes or no, true or false, 1 or 0, or x", value)
    return flag
