"""Jinja, set up so that a stranger's template reaches no Python and uses bounded time and memory."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from types import MethodType
from typing import Any, NoReturn

from jinja2 import Template, Undefined, pass_context
from jinja2.environment import TemplateModule
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace
from markupsafe import Markup, escape

from cardgen.render.template.meter import Meter
from cardgen.render.template.metering import before_call, metered_filters
from cardgen.render.template.numerals import check_arithmetic
from cardgen.render.template.records import Record
from cardgen.render.template.reuse import ReadingContext, Reads

LINE_BREAK = "\u2028"
"""What a cell's line break becomes in the SVG, where an ordinary one would be white space."""

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_BARRED_METHODS = frozenset(("expandtabs", "translate", "to_bytes", "encode", "fromkeys", "maketrans"))
_RECORD_METHODS = ("get", "items", "keys", "values")


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("+", "-", "*", "**", "%"))
    context_class = ReadingContext
    find_template: Callable[[str, str], Template]
    """From a name, and the file of the template that uses it."""

    def __init__(self, undefined: type[Undefined], trusted: tuple[type, ...], filters: Mapping[str, Any]) -> None:
        """Methods of the `trusted` types are ours, and keep their own bounds."""
        super().__init__(autoescape=True, undefined=undefined, optimized=False)
        # With a context to pass, Jinja works nothing out while it compiles, where a fault would have no line.
        self.finalize = pass_context(lambda _, value: self._printed(value))
        self.trusted = trusted
        self.meter = Meter()
        self.reads: Reads = {}
        self.concat = self._joined  # type: ignore[method-assign]
        # The same input gives the same cards, so nothing is random.
        del self.globals["lipsum"], self.filters["random"], self.filters["urlize"], self.filters["pprint"]
        self.globals["namespace"] = _Namespace
        self.filters["e"] = self.filters["escape"] = lambda value: escape(self._printed(value))
        self.filters = metered_filters(self.meter, {**self.filters, **filters})

    def get_template(self, name: str | Template, parent: str | None = None, globals: Any = None) -> Template:
        self.meter.tick()
        return self.find_template(str(name), parent or "")

    def select_template(self, names: Iterable[str | Template], parent: str | None = None, globals: Any = None) -> Any:
        raise SecurityError("a template may include one file at a time, and not a list")

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return self.globals

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        if type(obj) is TemplateModule and type(macro := obj.__dict__.get(attribute)) is Macro:
            return macro
        if type(obj) is not Record:
            return super().getattr(obj, attribute)
        if attribute in obj.fields:
            return obj.fields[attribute]
        try:
            return obj[attribute]
        except KeyError:
            return getattr(obj, attribute) if attribute in _RECORD_METHODS else self.undefined(obj=obj, name=attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        """Jinja's own would take an absent column for the Python attribute of its name."""
        if type(obj) is not Record:
            return super().getitem(obj, argument)
        try:
            return obj[argument]
        except (TypeError, KeyError):
            return self.undefined(obj=obj, name=argument)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return type(obj) is not Record and attr not in _BARRED_METHODS and super().is_safe_attribute(obj, attr, value)

    def unsafe_undefined(self, obj: Any, attribute: str) -> NoReturn:
        raise SecurityError(f'templates may not use ".{attribute}"')

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        meter = __self.meter
        meter.tick()
        if type(__obj) is Macro or (type(__obj) is MethodType and type(__obj.__self__) in __self.trusted):
            # The most usual calls skip Jinja's search for what else to pass.
            kwargs.pop("_loop_vars", None)
            kwargs.pop("_block_vars", None)
            if type(__obj) is Macro and (__obj.catch_varargs or __obj.catch_kwargs):
                meter.charged((args, kwargs))
            return __obj(*args, **kwargs)
        if not isinstance(__obj, Undefined):
            args = before_call(meter, __obj, args, kwargs)
        return meter.charged(super().call(__context, __obj, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if type(left) is float or type(right) is float:
            return self.binop_table[operator](left, right)
        if type(left) is int and type(right) is int and operator != "**" and abs(left) + abs(right) < 1e18:
            return self.binop_table[operator](left, right)
        check_arithmetic(operator, left, right)
        self.meter.before_arithmetic(operator, left, right)
        result = self.binop_table[operator](left, right)
        if type(result) is set:
            # `card.keys() - ["name"]` is a set, whose order would differ from run to run.
            result = [item for item in left if item in result]
        return self.meter.charged(result)

    def _printed(self, value: Any) -> Any:
        kind = type(value)
        if kind is float or kind is int:
            return value
        if kind is Markup:
            self.meter.spend(len(value))
            return value
        text = self.meter.charged(as_text(value))
        return text if text.isprintable() else _NOT_XML.sub("", re.sub("\r\n?|[\n\v\f]", LINE_BREAK, text))

    def _joined(self, pieces: Iterable[str]) -> str:
        kept, size = [], 0
        for piece in pieces:
            kept.append(piece)
            size += len(piece)
            if size > 100_000:
                self.meter.spend(size)
                size = 0
        return "".join(kept)


def as_text(value: Any) -> str:
    """A value as it prints. A function's own text would be an address in memory."""
    if callable(value) and not isinstance(value, Undefined):
        raise TypeError(f'"{getattr(value, "__name__", "this")}" is a function, and has no text to print')
    if isinstance(value, Iterator):
        raise TypeError("a filter's items must be joined to be printed, as with | join(', ')")
    return "" if value is None else str(value)


class _Namespace(Namespace):
    def __repr__(self) -> str:
        return "<namespace>"
