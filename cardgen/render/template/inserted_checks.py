"""The checks that are added to a template's syntax tree, where Jinja's sandbox has no hook for them.

They charge loops and new values to the budget, and catch a cell's text that is used as a number or a flag.
"""

import re
from collections.abc import Callable
from operator import ge, gt, le, lt
from typing import Any

from jinja2 import Undefined, nodes, pass_context
from jinja2.visitor import NodeTransformer

from cardgen.render.template.budget import Budget
from cardgen.render.template.printing import as_text

_NUMERAL = re.compile(r"-?\d+(\.\d+)?")
_ORDERS = {"lt": lt, "lteq": le, "gt": gt, "gteq": ge}


class TextAsNumber(TypeError):
    """A template computed with text that looks like a number, and forgot to convert it."""


class AddChecks(NodeTransformer):
    """Its `visit` routes values through the `check_filters` and `<tested>`, which the environment must have."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _filtered("<charge each>", node.iter)
        return node

    def visit_If(self, node: nodes.If | nodes.CondExpr) -> nodes.Node:
        self.generic_visit(node)
        node.test = _tested(node.test)
        return node

    visit_CondExpr = visit_If

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        node.nodes = [it if isinstance(it, nodes.Const) else _filtered("<joined>", it) for it in node.nodes]
        return node

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        self.generic_visit(node)
        return _filtered("<charge>", node) if isinstance(node.arg, nodes.Slice) else node

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        with_numbers = _is_with_numbers(node)
        self.generic_visit(node)
        node.expr = _filtered("<compared>", node.expr) if with_numbers else node.expr
        if len(node.ops) == 1 and node.ops[0].op in _ORDERS and not with_numbers:
            ordered = _filtered("<ordered>", node.expr)
            ordered.args = [nodes.Const(node.ops[0].op), node.ops[0].expr]
            return ordered
        return node

    def visit_Const(self, node: nodes.Node) -> nodes.Node:
        return node

    visit_Name = visit_TemplateData = visit_Const

    def visit_Operand(self, node: nodes.Operand) -> nodes.Node:
        self.generic_visit(node)
        if node.op in ("in", "notin"):
            node.expr = _filtered("<timed>", node.expr)
        return node

    def visit_List(self, node: nodes.Expr) -> nodes.Node:
        constant = next(node.find_all((nodes.Name, nodes.Filter, nodes.Call)), None) is None
        self.generic_visit(node)
        return node if constant or getattr(node, "ctx", "load") != "load" else _filtered("<charge>", node)

    visit_Tuple = visit_Dict = visit_List


def check_filters(budget: Budget) -> dict[str, Callable[..., Any]]:
    """The filters that AddChecks inserts, under names that no template can write."""

    def timed(value: Any) -> Any:
        budget.check_time()
        return value

    def joined(value: Any) -> Any:
        budget.charge(value)
        if not isinstance(value, str | int | float | Undefined):
            as_text(value)
        return value

    # With a context to pass, Jinja does not call them while it compiles.
    return {
        "<charge>": pass_context(lambda _, value: budget.charge(value)),
        "<charge each>": pass_context(lambda _, items: budget.charge_each(items)),
        "<compared>": pass_context(lambda _, value: _check_comparison(value)),
        "<joined>": pass_context(lambda _, value: joined(value)),
        "<ordered>": pass_context(lambda _, left, order, right: _in_order(left, order, right)),
        "<timed>": pass_context(lambda _, value: timed(value)),
    }


def check_arithmetic(operator: str, left: Any, right: Any) -> None:
    """Raise TextAsNumber if Python would repeat or join a numeral that was meant as a number."""
    if operator == "*" and (_is_numeral(left) or _is_numeral(right)):
        raise TextAsNumber("this multiplies text, which would repeat it")
    if operator == "+" and _is_numeral(left) and _is_numeral(right):
        raise TextAsNumber("this adds text, so 1 + 2 would be 12 (to join text on purpose, use ~)")


def _check_comparison(value: Any) -> Any:
    if _is_numeral(value):
        raise TextAsNumber("this compares text with a number")
    return value


def _in_order(left: Any, order: str, right: Any) -> Any:
    """Compares, unless two numerals stand in another order as text than as numbers."""
    result = _ORDERS[order](left, right)
    if _is_numeral(left) and _is_numeral(right) and result != _ORDERS[order](float(left), float(right)):
        raise TextAsNumber("this compares text, in which 10 comes before 9")
    return result


def _tested(test: Any) -> Any:
    """A condition in which each bare cell or value goes through the filter `<tested>`."""
    if isinstance(test, nodes.Not):
        test.node = _tested(test.node)
    elif isinstance(test, nodes.And | nodes.Or):
        test.left, test.right = _tested(test.left), _tested(test.right)
    return _filtered("<tested>", test) if isinstance(test, nodes.Getattr | nodes.Getitem) else test


def _is_with_numbers(comparison: nodes.Compare) -> bool:
    """Whether a comparison's right side is written as a number, or as a list of numbers."""
    operator, other = comparison.ops[0].op, comparison.ops[0].expr
    listed = other.items if operator in ("in", "notin") and isinstance(other, nodes.List | nodes.Tuple) else [other]
    return bool(listed) and all(isinstance(it, nodes.Const) and type(it.value) in (int, float) for it in listed)


def _is_numeral(value: Any) -> bool:
    return isinstance(value, str) and _NUMERAL.fullmatch(value) is not None


def _filtered(name: str, node: Any) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno, environment=node.environment)
