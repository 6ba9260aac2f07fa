"""Runs a designer's Python file, and turns whatever goes wrong in it into an error at its line."""

import ast
import sys
import traceback
from collections.abc import Callable
from types import FunctionType
from typing import Any

from cardgen.diagnostics import Fault, Span, error, quoted
from cardgen.games.python.cards import RulesCard, describe_missing
from cardgen.games.python.runtime import Rewriter, Runtime
from cardgen.rules.position import UNNAMED_ENDING
from cardgen.rules.simulator import COMPUTED

FUNCTIONS = {"setup": "table", "moves": "table, seat", "play": "table, seat, move", "result": "table"}


class RulesScript:
    """A file of rules, loaded. Making one runs the file, and raises Fault. It is pickled as its source."""

    def __init__(self, source: bytes, file: str) -> None:
        self._source, self._file, self._runtime = source, file, Runtime()
        self._silent = False
        # dataclasses look a class's module up.
        self._globals: dict[str, Any] = {"__name__": "builtins", "__builtins__": self._runtime.builtins}
        try:
            tree = ast.parse(source, file)
            self._refuse_own_randomness(tree)
            code = compile(ast.fix_missing_locations(Rewriter().visit(tree)), file, "exec", dont_inherit=True)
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
        self.bots = {name[4:].lower(): name for name, value in self._globals.items() if _is_bot(name, value)}
        """The author's own bots, with the name of each one's function."""

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return RulesScript, (self._source, self._file)

    def rounds(self) -> int:
        """How many rounds the loops of the rules have gone: a measure of their work that every machine agrees on."""
        return self._runtime.rounds()

    def function(self, name: str) -> Any:
        return self._globals[name]

    def call(self, name: str, *arguments: object) -> Any:
        """Call one of FUNCTIONS."""
        return self.guarded(name, self._globals[name], *arguments)

    def guarded(self, name: str, work: Callable[..., Any], *arguments: object) -> Any:
        """Do some work that runs, or uses what came from, the function `name`."""
        self._runtime.blocks, self._runtime.silent = 0, self._silent
        # stdout may be kept for JSON.
        stdout, sys.stdout = sys.stdout, sys.stderr
        try:
            return work(*arguments)
        except Fault:
            raise
        except (Exception, SystemExit) as problem:
            raise self._blame(name, problem) from None
        finally:
            # If it was stderr already, another thread is running rules, and will put it back.
            if stdout is not sys.stderr:
                sys.stdout = stdout

    def _blame(self, name: str, problem: BaseException) -> BaseException:
        frames = traceback.extract_tb(problem.__traceback__)
        if isinstance(problem, SystemExit) and frames[-1].filename.endswith("__main__.py"):
            return problem  # The handler of a signal raised it, while the rules happened to run.
        words = str(problem)
        if isinstance(problem, AttributeError) and isinstance(problem.obj, RulesCard) and problem.name:
            words = describe_missing(problem.obj, problem.name)
        lines = [frame.lineno for frame in frames if frame.filename == self._file]
        asked = f"{name}({FUNCTIONS[name]})" if name in FUNCTIONS else "the rules"
        hint = "correct the line" if lines else f"see what docs/python-rules.md asks of {asked}"
        return self.fault(name, f"{type(problem).__name__}: {words}", hint, *lines[-1:])

    def silenced(self) -> "RulesScript":
        """The same functions, with a `print` that does nothing: for games that bots only imagine, and for replays."""
        other = object.__new__(RulesScript)
        vars(other).update(vars(self), _silent=True)
        return other

    def line_of_call(self, method: str) -> int | None:
        """Where the rules first call a method of the table."""
        nodes = ast.walk(ast.parse(self._source))
        return min(
            (node.lineno for node in nodes if isinstance(node, ast.Attribute) and node.attr == method), default=None
        )

    def endings(self) -> tuple[str, ...]:
        """The texts that the rules assign to `table.ending`."""
        values, found = dict[ast.AST, ast.expr](), [UNNAMED_ENDING]
        for node in ast.walk(ast.parse(self._source)):
            if isinstance(node, ast.Assign):
                values |= dict.fromkeys(node.targets, node.value)
            elif isinstance(node, ast.Tuple) and isinstance(value := values.get(node), ast.Tuple):
                values |= zip(node.elts, value.elts, strict=False)
            elif isinstance(node, ast.Attribute) and node.attr == "ending" and isinstance(node.ctx, ast.Store):
                found += _texts(values.get(node))
        return tuple(dict.fromkeys(found))

    def line_of_outside_state(self) -> int | None:
        """The likeliest place where a function changes something that is not on the table."""
        functions = [node for node in ast.walk(ast.parse(self._source)) if isinstance(node, ast.FunctionDef)]
        for node in (node for function in functions for node in ast.walk(function)):
            stored = isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)
            names = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
            if isinstance(node, ast.Global | ast.Nonlocal) or (stored and next(names, "") in self._globals):
                return getattr(node, "lineno", None)
        return None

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

    def _refuse_own_randomness(self, tree: ast.Module) -> None:
        for node in ast.walk(tree):
            plain = isinstance(node, ast.Import) and any(alias.name == "random" for alias in node.names)
            if plain or (isinstance(node, ast.ImportFrom) and node.module == "random"):
                message = "with the module `random`, a seed would not play the same games again"
                at = Span(self._file, getattr(node, "lineno", None))
                raise Fault(error("broken-rules", message, "use table.random, which has the same functions", at))


def _is_bot(name: str, value: object) -> bool:
    """Other functions may have such a name too, like one that takes the turn of a solo game's opponent."""
    if not (name.startswith("bot_") and name[4:] and isinstance(value, FunctionType)):
        return False
    return value.__code__.co_argcount - len(value.__defaults__ or ()) <= 3 <= value.__code__.co_argcount


def _texts(node: ast.expr | None) -> list[str]:
    """What an expression may come to."""
    if isinstance(node, ast.IfExp):
        return _texts(node.body) + _texts(node.orelse)
    if isinstance(node, ast.JoinedStr):
        return ["".join(_texts(part)[0] for part in node.values)]
    return [str(node.value) if isinstance(node, ast.Constant) else COMPUTED]
