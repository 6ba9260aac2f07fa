"""Jinja, set up so that a stranger's template reaches no Python and uses bounded time and memory.

Jinja's own sandbox has hooks for attributes, calls and operators, and `Sandbox` overrides those. It has none for loops,
literals, comparisons and `~`, so `_AddChecks` wraps them in filters before a template is compiled. Both charge the work
to a `Budget`, and give cells the meanings of `cell_operators`.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, MutableMapping
from itertools import pairwise
from types import MethodType
from typing import Any, NoReturn, Protocol

from jinja2 import Template, Undefined, UndefinedError, nodes, pass_context
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace, missing
from jinja2.visitor import NodeTransformer
from markupsafe import Markup, escape

from cardgen.model.table import column_key
from cardgen.render.template.budget import Budget
from cardgen.render.template.cell_operators import (
    cell_tests,
    check_arithmetic,
    checked_items,
    comparisons,
    is_word,
    list_filters,
)
from cardgen.render.template.source_map import TemplateLine, current_line
from cardgen.render.template.variables import Variables, as_shown, as_text, as_xml_text, length, without_address

ReportUnknown = Callable[[Any, Any, str | None, TemplateLine | None], None]
"""Takes an unknown name's owner, the name, Jinja's own hint, and the line where it was typed."""
NO_OWNER: object = missing
"""The owner of an unknown name that is a variable, and not part of another value."""

_BARRED_METHODS = frozenset(("expandtabs", "translate", "to_bytes", "encode", "fromkeys", "maketrans"))
"""Their results can be of any size, and the budget cannot tell it beforehand."""
_MAPPING_METHODS = ("get", "items", "keys", "values")
_NUMBERS = (int, float)
_CASES = frozenset(("upper", "lower", "title", "capitalize"))
_IN_TEXT = re.compile(r"<(?:svg:)?(?:text\w*|tspan|flow\w+)[^>]*>|</(?:svg:)?(?:tspan|flowSpan)>")


class CellChecks(Protocol):
    """What the sandbox asks about the deck that is being drawn. A `key` is blank for a value of no known column."""

    def column(self, key: str) -> Collection[str]:
        """The column's different cells."""

    def tested(self, value: Any, key: str) -> Any:
        """Check a value that is taken as true or false, and return it."""

    def originals(self, *values: Any) -> list[Any]:
        """The values with each translated cell as it is in the first language, or none in that language's edition."""


class Sandbox(ImmutableSandboxedEnvironment):
    """The Jinja environment of one game. It bars unsafe attributes, and charges all work to its `budget`."""

    intercepted_binops = frozenset(("+", "-", "*", "**", "%"))
    find_template: Callable[[str, str], Template]
    """From a name, and the file of the template that uses it."""

    def __init__(self, report: ReportUnknown, trusted: type, filters: Mapping[str, Any], cells: CellChecks) -> None:
        """`report` is called for each use of an unknown name. Methods of the `trusted` type have their own limits."""
        super().__init__(autoescape=True, undefined=_undefined_type(report), optimized=False)
        self.finalize = self._printable
        self.trusted = trusted
        self.budget = Budget()
        self._operators = comparisons(cells.originals)
        self.concat = self._join  # type: ignore[method-assign]
        # The same input gives the same cards, so nothing is random.
        del self.globals["lipsum"], self.filters["random"], self.filters["urlize"], self.filters["pprint"]
        self.globals["namespace"] = _Namespace
        self.filters["length"] = self.filters["count"] = length
        self.filters["e"] = self.filters["escape"] = lambda value: escape(self._printable(None, value))
        self.filters = {
            name: self.budget.limit_filter(name, function, subject=int(hasattr(function, "jinja_pass_arg")))
            for name, function in {**self.filters, **list_filters(), **filters}.items()
        } | _check_filters(self.budget, cells, self._operators)
        self.tests |= cell_tests(self._operators) | {"<tested>": lambda value: bool(cells.tested(value, ""))}
        # Jinja's own would format a text with %, unchecked.
        self.tests["divisibleby"] = lambda value, num: self._operate("%", value, num) == 0
        self.tests["even"] = lambda value: self._operate("%", value, 2) == 0
        self.tests["odd"] = lambda value: self._operate("%", value, 2) == 1

    def compile_template(self, tree: nodes.Template, filename: str) -> Template:
        """Compile a parsed template, with the checks added."""
        _AddChecks().visit(tree)
        return Template.from_code(self, self.compile(tree, filename, filename), self.globals)

    def run(self, template: Template) -> str:
        """What the template writes, with `globals` as its variables."""
        return self.concat(template.root_render_func(template.new_context(self.globals, shared=True)))

    def get_template(self, name: str | Template, parent: str | None = None, globals: Any = None) -> Template:
        self.budget.check_time()
        template = self.find_template(str(name), parent or "")
        # Jinja would keep the result of the first import, whose macros see the first card's variables.
        template._module = None
        return template

    def select_template(self, names: Iterable[str | Template], parent: str | None = None, globals: Any = None) -> Any:
        raise SecurityError("a template may include one file at a time, and not a list")

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return self.globals

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Look up `obj.attribute`. A key comes before a method of its name."""
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        if type(obj) is not Variables:
            return super().getattr(obj, attribute)
        if attribute in obj.fields:
            return obj.fields[attribute]
        try:
            return obj[attribute]
        except KeyError:
            return getattr(obj, attribute) if attribute in _MAPPING_METHODS else self.undefined(obj=obj, name=attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        """Look up `obj[argument]`. Jinja's own would take an absent column for the Python attribute of its name."""
        if type(obj) in (dict, Variables):
            argument = self._key(obj, argument)
        if type(obj) is not Variables:
            return super().getitem(obj, argument)
        try:
            return obj[argument]
        except (TypeError, KeyError):
            return self.undefined(obj=obj, name=argument)

    def _key(self, mapping: Mapping[Any, Any], cell: Any) -> Any:
        """The key that a cell is equal to. `{1: "one"}.get(card.cost)` would never find the cell's text."""
        if not isinstance(cell, str | int | float) or cell in mapping:
            return cell
        return next((key for key in mapping if self._operators["eq"](key, cell)), cell)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        is_barred = attr in _BARRED_METHODS and not isinstance(value, Macro)
        return not is_barred and type(obj) is not Variables and super().is_safe_attribute(obj, attr, value)

    def unsafe_undefined(self, obj: Any, attribute: str) -> NoReturn:
        raise SecurityError(f'templates may not use ".{attribute}"')

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        budget = __self.budget
        budget.check_time()
        # Jinja adds these for functions that take the context, and templates are given none.
        kwargs.pop("_loop_vars", None)
        kwargs.pop("_block_vars", None)
        if type(__obj) is Macro and (__obj.catch_varargs or __obj.catch_kwargs):
            budget.charge((args, kwargs))
        # A macro's body is template code, which is charged as it runs.
        if type(__obj) is Macro or (type(__obj) is MethodType and type(__obj.__self__) is __self.trusted):
            return __obj(*args, **kwargs)
        owner: Any = getattr(getattr(__obj, "__wrapped__", __obj), "__self__", None)
        if args and type(owner) in (dict, Variables) and __obj.__name__ == "get":
            args = (__self._key(owner, args[0]), *args[1:])
        if len(args) == 1 and isinstance(owner, str) and __obj.__name__ == "format":
            check_arithmetic("format", owner, *args)
        if not isinstance(__obj, Undefined):
            args = budget.before_method(__obj, args, kwargs.values())
        return budget.charge(without_address(super().call(__context, __obj, *args, **kwargs), args))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        # Only arithmetic on two plain numbers is free. Whatever else an operator makes is checked and charged.
        if type(left) in _NUMBERS and type(right) in _NUMBERS and (type(left) is float or type(right) is float):
            return self.binop_table[operator](left, right)
        if type(left) is int and type(right) is int and operator != "**" and abs(left) + abs(right) < 1e18:
            return self.binop_table[operator](left, right)
        return self._operate(operator, left, right)

    def _operate(self, operator: str, left: Any, right: Any) -> Any:
        check_arithmetic(operator, left, right)
        self.budget.before_arithmetic(operator, left, right)
        result = self.binop_table[operator](left, right)
        if type(result) is set:
            # `card.keys() - ["name"]` is a set, whose order would differ from run to run.
            result = [item for item in left if item in result]
        return self.budget.charge(without_address(result, (left, right)))

    # With a context to pass, Jinja does not call it while it compiles, where an error would have no line.
    @pass_context
    def _printable(self, _context: Context | None, value: Any) -> Any:
        """Check and charge what a `{{ }}` prints, before Jinja escapes it."""
        kind = type(value)
        if kind is float or kind is int:
            return value
        if kind is Markup:
            self.budget.spend(len(value))
            return value
        return as_xml_text(self.budget.charge(as_text(value)))

    def _join(self, pieces: Iterable[str]) -> str:
        """Join a template's output, charging long output as it arrives."""
        kept, size = [], 0
        for piece in pieces:
            kept.append(piece)
            size += len(piece)
            if size > 100_000:
                self.budget.spend(size)
                size = 0
        return "".join(kept)


class _Namespace(Namespace):
    """Jinja's namespace, which prints without its content: that could be of any size."""

    def __repr__(self) -> str:
        return "<namespace>"


class _AddChecks(NodeTransformer):
    """Rewrites a parsed template to pass its values through the `_check_filters`."""

    _last_tag = ""
    """The SVG so far, from its last `<` on."""

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        """Numbers in a text are tidied. Those in attributes are not, since fingerprints depend on their digits."""
        self.generic_visit(node)
        for at, part in enumerate(node.nodes):
            if isinstance(part, nodes.TemplateData):
                self._last_tag = "".join((self._last_tag + part.data).rpartition("<")[1:])
            elif _IN_TEXT.match(self._last_tag):
                node.nodes[at] = _filtered("<shown>", part)
        return node

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _filtered("<charge each>", node.iter)
        node.test = node.test and _with_tested(node.test)
        return node

    def visit_If(self, node: nodes.If | nodes.CondExpr) -> nodes.Node:
        self.generic_visit(node)
        node.test = _with_tested(node.test)
        return node

    visit_CondExpr = visit_If

    def visit_Not(self, node: nodes.Not) -> nodes.Node:
        self.generic_visit(node)
        node.node = _with_tested(node.node)
        return node

    def visit_And(self, node: nodes.And) -> nodes.Node:
        self.generic_visit(node)
        node.left = _with_tested(node.left)
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        node.nodes = [part if isinstance(part, nodes.Const) else _filtered("<joined>", part) for part in node.nodes]
        return node

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        self.generic_visit(node)
        return _filtered("<charge>", node) if isinstance(node.arg, nodes.Slice) else node

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        self.generic_visit(node)
        operands = [node.expr, *(operand.expr for operand in node.ops)]
        signs = " ".join(operand.op for operand in node.ops)
        # To be ordered against a word, as in `card.name < "M"`, is to be ordered as text.
        orders = {operand.op for operand in node.ops} <= {"lt", "lteq", "gt", "gteq"}
        if orders and any(isinstance(operand, nodes.Const) and is_word(operand.value) for operand in operands):
            return node
        # `word == word | upper` asks about the case.
        names = {getattr(part, "attr", getattr(part, "name", "")) for part in node.find_all(nodes.Expr)}
        if signs in ("eq", "ne") and not any(isinstance(side, nodes.Const) for side in operands) and names & _CASES:
            return node
        key = nodes.Const(_column_of(operands[-1]))
        return _filtered("<compared>", node.expr, nodes.Const(signs), key, *operands[1:])

    def visit_Const(self, node: nodes.Node) -> nodes.Node:
        """Most nodes are leaves, and have no children to search."""
        return node

    visit_Name = visit_TemplateData = visit_Const

    def visit_List(self, node: nodes.Expr) -> nodes.Node:
        constant = next(node.find_all((nodes.Name, nodes.Filter, nodes.Call)), None) is None
        self.generic_visit(node)
        return node if constant or getattr(node, "ctx", "load") != "load" else _filtered("<charge>", node)

    visit_Tuple = visit_Dict = visit_List


def _check_filters(budget: Budget, cells: CellChecks, operators: Mapping[str, Any]) -> dict[str, Callable[..., Any]]:
    """The filters that _AddChecks inserts, under names that no template can write."""

    def compared(first: Any, signs: str, key: str, *others: Any) -> bool:
        budget.check_time()
        operands = first, *others
        if key and signs in ("in", "notin"):
            return bool(operators[signs](*operands, cells.column(key)))
        return all(operators[sign](*pair) for sign, pair in zip(signs.split(), pairwise(operands), strict=True))

    def joined(value: Any) -> Any:
        budget.charge(value)
        if not isinstance(value, str | int | float | Undefined):
            return as_text(value)
        return as_shown(value)

    # With a context to pass, Jinja does not call them while it compiles.
    return {
        "<charge>": pass_context(lambda _, value: budget.charge(value)),
        "<charge each>": pass_context(lambda _, items: budget.charge_each(checked_items(items))),
        "<compared>": pass_context(lambda _, *args: compared(*args)),
        "<joined>": pass_context(lambda _, value: joined(value)),
        "<shown>": pass_context(lambda _, value: as_shown(value)),
        "<tested>": pass_context(lambda _, value, key: cells.tested(value, key)),
    }


def _with_tested(test: Any) -> Any:
    """A condition in which whatever may be a cell goes through the filter `<tested>`."""
    if isinstance(test, nodes.Or):
        test.left = _with_tested(test.left)
    if isinstance(test, nodes.And | nodes.Or):
        test.right = _with_tested(test.right)
    may_be_cell = isinstance(test, nodes.Getattr | nodes.Getitem | nodes.Name | nodes.Call | nodes.Filter)
    return _filtered("<tested>", test, nodes.Const(_column_of(test))) if may_be_cell else test


def _column_of(node: Any) -> str:
    """The column's key if the expression is `card.KEY` or `card["KEY"]`, or else blank."""
    if not isinstance(node, nodes.Getattr | nodes.Getitem) or getattr(node.node, "name", "") != "card":
        return ""
    return column_key(str(node.attr if isinstance(node, nodes.Getattr) else getattr(node.arg, "value", "")))


def _filtered(name: str, node: Any, *args: Any) -> nodes.Filter:
    return nodes.Filter(node, name, list(args), [], None, None, lineno=node.lineno, environment=node.environment)


def _undefined_type(report: ReportUnknown) -> type[Undefined]:
    """The type of unknown names. Any use of one is reported, and then counts as blank, so one run finds them all."""

    def report_use(unknown: Any) -> None:
        # A mistyped name is at fault where it was typed, though a macro in another file may be the first to use it.
        place = current_line() if unknown._undefined_hint else unknown._place
        report(unknown._undefined_obj, unknown._undefined_name, unknown._undefined_hint, place)

    def blank(result: Callable[[], Any]) -> Any:
        def used(self: Undefined, *_: Any) -> Any:
            report_use(self)
            return result()

        return used

    def fail(self: Undefined, *_: Any, **__: Any) -> NoReturn:
        report_use(self)
        raise UndefinedError

    class Unknown(Undefined):
        """A name that does not exist, and the line where it was typed."""

        __slots__ = ("_place",)
        __str__ = __html__ = blank(str)
        __bool__ = __eq__ = __contains__ = blank(bool)
        __len__ = __hash__ = __int__ = __index__ = blank(int)
        __float__ = blank(float)
        __ne__ = blank(lambda: True)
        __iter__ = blank(lambda: iter(()))

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs)
            self._place = current_line()

        def __repr__(self) -> str:
            return str(self)

    for name, method in vars(Undefined).items():
        if method is Undefined._fail_with_undefined_error and name not in vars(Unknown):
            setattr(Unknown, name, fail)
    return Unknown
