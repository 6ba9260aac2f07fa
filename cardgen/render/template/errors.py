"""Turns what went wrong in a template into a diagnostic in a designer's words."""

import inspect
import re
import traceback
from collections.abc import Iterable, Mapping
from typing import Any

from jinja2 import TemplateSyntaxError
from jinja2.exceptions import SecurityError

from cardgen.diagnostics import Diagnostic, Problem, Span, error, listed, nearest, quoted, suggest
from cardgen.model.table import comma_hint, looks_like_number, parse_number
from cardgen.render.template.budget import BudgetExceeded
from cardgen.render.template.cell_operators import NUMBER_HINT, UnclearCell
from cardgen.render.template.draw import Draw
from cardgen.render.template.functions import BadArgument, TemplateFunctions, text_call
from cardgen.render.template.sandbox import NO_OWNER
from cardgen.render.template.variables import Variables


def unknown_name(owner: Any, name: Any, hint: str | None, variables: Iterable[str], at: Span | None) -> Diagnostic:
    """The error for a variable, column or attribute that `owner` does not have, with the nearest name that exists."""
    word = str(name)
    if owner is NO_OWNER and hint:
        return error("template-error", hint, "give it a value", at)
    if owner is NO_OWNER:
        return error("unknown-variable", f"there is no variable {quoted(word)}", suggest(word, variables), at)
    if isinstance(owner, Variables) and owner.label in ("card", "variant"):
        match = nearest(word, owner)
        written = f'"{match}"' if str(match).isidentifier() else f'{owner.label}["{match}"]'
        fix = f"did you mean {written}?" if match else f"add the column, or use {listed(list(owner), 'or')}"
        return error("unknown-column", f"the {owner.label}s have no column {quoted(word)}", fix, at)
    if isinstance(owner, Mapping):
        label = owner.label if isinstance(owner, Variables) else "this value"
        fix = suggest(word, map(str, owner))
        if label.partition(".")[0] == "values" and not nearest(word, map(str, owner)):
            fix = f"add it under `{label}` in game.yaml" + (f", or {fix}" if owner else "")
        elif (label, word) == ("facts", "sides"):
            fix = "name this deck's columns in the `sides` of a connector in game.yaml, or read a cell as card.NAME"
        return error("unknown-variable", f"{label} has no {quoted(word)}", fix, at)
    if owner is None:
        fix = "give the deck `variants`, or test for the value first: {% if variant %}"
        return error("unknown-variable", f"{quoted(word)} is asked of a value that is not there", fix, at)
    return error("unknown-variable", f"{quoted(str(owner))} has no {quoted(word)}", "remove it, or correct it", at)


def not_a_number(value: str, at: Span | None) -> Problem:
    """The error for text that `| int` or `| float` cannot read."""
    if comma_hint(value) or parse_number(value) is None:
        message, fix = "is not a number", comma_hint(value) or "write a plain number, with a point for decimals"
    else:
        message, fix = "is not a whole number", "write | float to keep a fraction, or thousands with no point"
    hint = fix if looks_like_number(value) else f"{fix}; or give the template a default, as in | int(0)"
    return Problem(error("not-a-number", f"{quoted(value)} {message}", hint, at), value)


def syntax_failure(failure: TemplateSyntaxError, file: str, filters: Iterable[str]) -> Diagnostic:
    """The error for a template that Jinja cannot parse."""
    message = re.sub(r"( at \d+|\.)$", "", failure.message or "")
    hint = 'close each {{ and {% on this line; write a column as card.main_text or card["Price ($)"]'
    if unknown := re.fullmatch(r"No filter named '(.*)'", message):
        hint = suggest(unknown[1], (name for name in filters if name.isidentifier()))
    elif "end of template" in message:
        hint = "end each block, as with {% endif %} and {% endfor %}"
    elif "end of comment" in message:
        hint = "{# starts a Jinja comment: end it with #}, or put a space between the two"
    return error("template-syntax", f"Jinja cannot read this: {message}", hint, Span(file, failure.lineno))


def _is_ours(failure: BaseException) -> bool:
    """Whether it is no refusal of a value, and comes from below the code that checks what templates pass in."""
    frames = traceback.walk_tb(failure.__traceback__)
    modules = [str(frame.f_globals.get("__name__")) for frame, _ in frames]
    innermost = next((name for name in reversed(modules) if name.startswith("cardgen.")), "")
    is_below = innermost.startswith(("cardgen.model.", "cardgen.svg.", "cardgen.render.text."))
    is_slip = isinstance(failure, TypeError | AttributeError | LookupError | ZeroDivisionError)
    return isinstance(failure, NameError | ImportError) or (is_below and is_slip)


def run_failure(failure: BaseException, at: Span | None) -> Problem:
    """The problem for an exception that a running template raised. One that is a bug of ours is raised again."""
    if _is_ours(failure):
        raise failure
    # Python's messages have our names for the functions that a template knows as text(), icon() or draw.grid().
    message = str(failure).replace(f"{TemplateFunctions.__name__}.", "").replace(f"{Draw.__name__}.", "draw.")
    message = message.replace(f"{text_call.__name__}()", "text()")[:300]
    if isinstance(failure, BudgetExceeded):
        return Problem(error("over-limit", f"the template {failure}", "look for a loop that runs away", at))
    if isinstance(failure, MemoryError):
        return Problem(error("over-limit", "the template passes the limit of the memory", "make it draw less", at))
    if isinstance(failure, RecursionError):
        message = "the template calls or includes itself past the limit on nesting"
        return Problem(error("over-limit", message, "give the macro a case in which it stops", at))
    if isinstance(failure, OverflowError) and "Range too big" in message:
        return Problem(error("over-limit", "a range is past the limit of 100,000 numbers", "make it shorter", at))
    if isinstance(failure, SecurityError):
        hint = "use filters and the documented variables; build a list with +, not with .append"
        return Problem(error("template-error", message, hint, at))
    if isinstance(failure, BadArgument):
        return Problem(error("template-error", message, failure.hint, at), failure.value)
    if isinstance(failure, UnclearCell):
        return Problem(error("template-error", failure.args[0], failure.args[1], at))
    hint = NUMBER_HINT if "str" in message and isinstance(failure, TypeError) else "correct this expression"
    hint += (
        "; put a sum in parentheses before joining it with ~" if "for +" in message or "concatenate" in message else ""
    )
    if keyword := re.match(r"(text|icon|image)\(\) got an unexpected keyword argument '(\w+)'", message):
        function = text_call if keyword[1] == "text" else getattr(TemplateFunctions, keyword[1])
        names = list(inspect.signature(function).parameters)
        hint = suggest(keyword[2], names[names.index("x") :])
    elif "required positional" in message:
        message, hint = message.replace(" required positional", ""), "add it to the call"
    return Problem(error("template-error", message, hint, at))
