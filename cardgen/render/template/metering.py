"""Makes a template's loops, joins, filters and calls report to the meter."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from jinja2 import nodes, pass_context
from jinja2.visitor import NodeTransformer

from cardgen.render.template.meter import Meter
from cardgen.render.template.numerals import compared, is_with_numbers

# The size of their answer, or the time that they take, is a product of their subject and an argument.
_GROWING = frozenset(
    ("batch", "center", "format", "format_map", "indent", "join", "ljust", "replace", "rjust", "round", "slice")
) | {"zfill", "wordwrap", "tojson", "trim", "strip", "lstrip", "rstrip", "rfind", "rindex", "rsplit", "rpartition"}
# These are quick on a text of any length, such as a whole drawing.
_SWEEPING = frozenset(("safe", "string", "length", "count", "default", "d", "e", "escape", "trim", "strip", "replace"))


def metered_tree(tree: nodes.Template) -> nodes.Template:
    """The environment's filters must be `metered_filters`."""
    _Metering().visit(tree)
    return tree


def metered_filters(meter: Meter, filters: Mapping[str, Any]) -> dict[str, Any]:
    """With those that a `metered_tree` calls, under names that no template can write."""
    return {name: _metered(meter, name, function) for name, function in filters.items()} | {
        "<charged>": pass_context(lambda _, value: meter.charged(value)),
        "<paced>": pass_context(lambda _, items: meter.paced(items)),
        "<compared>": pass_context(lambda _, value: compared(value)),
        "<timed>": pass_context(lambda _, value: meter.timed(value)),
    }


def before_call(meter: Meter, method: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> tuple[Any, ...]:
    """Answers the arguments to call it with: an iterator is spelled out to be measured."""
    name = getattr(method, "__name__", "")
    subject = getattr(getattr(method, "__wrapped__", method), "__self__", "")
    if name not in _SWEEPING:
        meter.before_reading(subject)
    if name in _GROWING:
        args = tuple(list(it) if isinstance(it, Iterator) else it for it in args)
        given = (value for key, value in kwargs.items() if key not in ("_loop_vars", "_block_vars"))
        meter.before_growth(name, subject, (*args, *given))
    return args


def _metered(meter: Meter, name: str, function: Any) -> Callable[..., Any]:
    subject = int(hasattr(function, "jinja_pass_arg"))

    @functools.wraps(function)
    def metered(*args: Any, **kwargs: Any) -> Any:
        meter.tick()
        if name not in _SWEEPING:
            meter.before_reading(args[subject])
        if name == "sum":  # Of lists, it copies them all at each step.
            args = (args[0], meter.paced(args[1]), *args[2:])
        if name in _GROWING and type(args[subject]) is not float:
            args = tuple(list(meter.paced(it)) if isinstance(it, Iterator) else it for it in args)
        if name in _GROWING:
            meter.before_growth(name, args[subject], (*args[subject + 1 :], *kwargs.values()))
        result = function(*args, **kwargs)
        return meter.paced(result) if isinstance(result, Iterator) else meter.charged(result)

    return metered


class _Metering(NodeTransformer):
    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _through("<paced>", node.iter)
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        node.nodes = [it if isinstance(it, nodes.Const) else _through("<charged>", it) for it in node.nodes]
        return node

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        self.generic_visit(node)
        return _through("<charged>", node) if isinstance(node.arg, nodes.Slice) else node

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        with_numbers = is_with_numbers(node)
        self.generic_visit(node)
        node.expr = _through("<compared>", node.expr) if with_numbers else node.expr
        return node

    def visit_Const(self, node: nodes.Node) -> nodes.Node:
        return node

    visit_Name = visit_TemplateData = visit_Const

    def visit_Operand(self, node: nodes.Operand) -> nodes.Node:
        self.generic_visit(node)
        if node.op in ("in", "notin"):
            node.expr = _through("<timed>", node.expr)
        return node

    def visit_List(self, node: nodes.Expr) -> nodes.Node:
        constant = next(node.find_all((nodes.Name, nodes.Filter, nodes.Call)), None) is None
        self.generic_visit(node)
        return node if constant or getattr(node, "ctx", "load") != "load" else _through("<charged>", node)

    visit_Tuple = visit_Dict = visit_List


def _through(name: str, node: Any) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno, environment=node.environment)
