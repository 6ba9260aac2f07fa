"""Rewrites a file of rules so that it behaves alike on every run: its loops end, and its sets have an order."""

import ast
import builtins
import itertools
from collections.abc import Callable, Iterator
from operator import length_hint
from types import SimpleNamespace
from typing import Any

from cardgen import limits

_TICK, _SET = "__cardgen_tick__", "__cardgen_set__"
_BLOCK = 1000
_SET_METHODS = ("copy", "union", "intersection", "difference", "symmetric_difference")
_SET_OPERATORS = ("__or__", "__and__", "__sub__", "__xor__")


class Runtime:
    """The builtins of one file of rules. Counting loops needs no timer, so one is stopped alike on every machine."""

    def __init__(self) -> None:
        self._all_blocks, self._block = 0, itertools.repeat(True, 0)
        self.blocks = 0
        """Of rounds, in this call. Set it to 0 before the next."""
        endless = {name: self._counted(getattr(itertools, name)) for name in ("count", "cycle", "repeat")}
        self._itertools = SimpleNamespace(**vars(itertools) | endless)
        calls = self._counted(iter)
        self.builtins: dict[str, Any] = vars(builtins) | {"set": _Set, "frozenset": _FrozenSet, _SET: _Set}
        self.builtins["iter"] = lambda source, *last: calls(source, *last) if last else iter(source)
        self.builtins["__import__"] = self._import
        self.silent = False
        self.builtins["print"] = lambda *words, **options: None if self.silent else print(*words, **options)
        self._start_ticks()

    def _start_ticks(self) -> None:
        """A tick runs no Python code but once in a block."""
        self.builtins[_TICK] = itertools.chain.from_iterable(iter(self._next_block, None)).__next__

    def _next_block(self) -> Iterator[bool]:
        self.blocks += 1
        if (self.blocks - 1) * _BLOCK > limits.RULES_LOOPS:
            self._start_ticks()
            raise TimeoutError(f"this loop never ends: it is past the limit of {limits.RULES_LOOPS:,} rounds")
        self._all_blocks, self._block = self._all_blocks + 1, itertools.repeat(True, _BLOCK)
        return self._block

    def rounds(self) -> int:
        """How many rounds all loops have gone, ever."""
        return self._all_blocks * _BLOCK - length_hint(self._block)

    def _counted(self, make: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
        """For an endless iterator, which `list` or `max` would run through without a line of the rules."""

        def tick(item: object) -> object:
            self.builtins[_TICK]()
            return item

        return lambda *given, **named: map(tick, make(*given, **named))

    def _import(self, name: str, *more: Any) -> Any:
        return self._itertools if name == "itertools" else __import__(name, *more)


class Rewriter(ast.NodeTransformer):
    """Adds a tick to each loop and comprehension, and makes each set that is written out an ordered one."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, ast.While | ast.For):
            node.body.insert(0, ast.copy_location(ast.Expr(_call(_TICK)), node))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.copy_location(_call(_TICK), node.iter))
        elif isinstance(node, ast.Set | ast.SetComp) or (isinstance(node, ast.BinOp) and _joins_views(node)):
            return ast.copy_location(_call(_SET, node), node)
        return node


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), [*arguments], [])


def _joins_views(node: ast.BinOp) -> bool:
    """Whether it is like `a.keys() & b`, which gives a set."""
    called = (side.func for side in (node.left, node.right) if isinstance(side, ast.Call))
    return any(isinstance(method, ast.Attribute) and method.attr in ("keys", "items") for method in called)


def _order(item: Any) -> tuple[int, Any]:
    """Python's own order rests on addresses and on salted hashes, which differ from run to run."""
    if isinstance(item, int | float):
        return 0, item
    if isinstance(item, tuple | frozenset):
        return 1, [*map(_order, item)]
    return (2, (item._order, getattr(item, "_serial", 0))) if hasattr(item, "_order") else (3, repr(item))


def _ordered(base: Any, own_name: str) -> Any:
    """A kind of set that is gone through in sorted order, as are the sets that are made from it."""

    def wrapped(name: str) -> Callable[..., Any]:
        method = getattr(base, name)
        return lambda self, *others: made if (made := method(self, *others)) is NotImplemented else type(self)(made)

    def pop(self: Any) -> Any:
        first = next(iter(self)) if self else set[Any]().pop()
        self.remove(first)
        return first

    methods = {name: wrapped(name) for name in (*_SET_METHODS, *_SET_OPERATORS)} | ({"pop": pop} if base is set else {})
    methods["__iter__"] = lambda self: iter(sorted(base.__iter__(self), key=_order))
    return type(base.__name__, (base,), methods | {"__qualname__": own_name})


_Set, _FrozenSet = _ordered(set, "_Set"), _ordered(frozenset, "_FrozenSet")
