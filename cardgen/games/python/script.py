"""Runs a designer's Python file, and turns whatever goes wrong in it into an error at its line."""

import ast
import sys
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error, quoted

FUNCTIONS = {"setup": "table", "moves": "table, seat", "play": "table, seat, move", "result": "table"}
_COUNTER = "__cardgen_count_loop__"


class RulesScript:
    """A file of rules, loaded. Making one runs the file, and raises Fault. It is pickled as its source."""

    def __init__(self, source: bytes, file: str) -> None:
        self._source, self._file, self._loops = source, file, 0
        # stdout may be kept for JSON.
        self._globals: dict[str, Any] = {"print": partial(print, file=sys.stderr), _COUNTER: self._count_loop}
        self._globals["__name__"] = "builtins"  # dataclasses look a class's module up
        try:
            tree = ast.parse(source, file)
            self._refuse_own_randomness(tree)
            code = compile(_with_counted_loops(tree), file, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError) as problem:
            at = Span(file, getattr(problem, "lineno", None))
            message = f"this is not valid Python: {getattr(problem, 'msg', problem)}"
            raise Fault(error("broken-rules", message, "correct the line", at)) from None
        self._lines = {node.name: node.lineno for node in tree.body if isinstance(node, ast.FunctionDef)}
        self.guarded("", exec, code, self._globals)
        for name, arguments in FUNCTIONS.items():
            if not callable(self._globals.get(name)):
                raise self.fault("", f"the rules have no function {quoted(name)}", f"add `def {name}({arguments}):`")
        self._kept = self._data()

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return RulesScript, (self._source, self._file)

    def function(self, name: str) -> Any:
        return self._globals[name]

    def call(self, name: str, *arguments: object) -> Any:
        """Call one of FUNCTIONS."""
        return self.guarded(name, self._globals[name], *arguments)

    def guarded(self, name: str, work: Callable[..., Any], *arguments: object) -> Any:
        """Do some work that runs, or uses what came from, the function `name`."""
        self._loops = 0
        try:
            return work(*arguments)
        except (Exception, SystemExit) as problem:
            lines = [
                frame.lineno for frame in traceback.extract_tb(problem.__traceback__) if frame.filename == self._file
            ]
            hint = "correct the line" if lines else f"see what docs/python-rules.md asks of {name}({FUNCTIONS[name]})"
            raise self.fault(name, f"{type(problem).__name__}: {problem}", hint, *lines[-1:]) from None

    def fault(self, name: str, message: str, hint: str, line: int | None = None) -> Fault:
        """An error at a line, or else at the function `name`."""
        return Fault(error("broken-rules", message, hint, Span(self._file, line or self._lines.get(name, 1))))

    def check_nothing_is_kept(self) -> None:
        """Raises Fault if a game has changed a global, which `smart` could not take back after playing ahead."""
        for name, value in self._data().items():
            if value != self._kept.get(name):
                raise self.fault("play", f"the game changed the global {quoted(name)}", f"keep it as table.{name}")

    def _data(self) -> dict[str, str]:
        data = (int, float, str, tuple, list, dict, set, type(None))
        return {
            name: repr(value) for name, value in self._globals.items() if isinstance(value, data) and name[:2] != "__"
        }

    def _count_loop(self) -> None:
        self._loops += 1
        if self._loops > limits.RULES_LOOPS:
            raise TimeoutError(f"this loop never ends: it is past the limit of {limits.RULES_LOOPS:,} rounds")

    def _refuse_own_randomness(self, tree: ast.Module) -> None:
        for node in ast.walk(tree):
            plain = isinstance(node, ast.Import) and any(alias.name == "random" for alias in node.names)
            if plain or (isinstance(node, ast.ImportFrom) and node.module == "random"):
                message = "with the module `random`, a seed would not play the same games again"
                at = Span(self._file, getattr(node, "lineno", None))
                raise Fault(error("broken-rules", message, "use table.random, which has the same functions", at))


def _with_counted_loops(tree: ast.Module) -> ast.Module:
    """Counting needs no timer or thread, so an endless loop is stopped alike on every machine."""
    for loop in [node for node in ast.walk(tree) if isinstance(node, ast.While | ast.For)]:
        loop.body.insert(0, ast.copy_location(ast.Expr(ast.Call(ast.Name(_COUNTER, ast.Load()), [], [])), loop))
    return ast.fix_missing_locations(tree)
