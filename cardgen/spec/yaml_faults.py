"""The YAML parser's complaints, turned into what the writer did and how to mend it."""

import re

import yaml

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error

QUOTE_IT = "put the whole value in quotes"
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_KEY = r"\s*(?:- +)*[^\s:#'\"{\[][^:#]*"
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
# What a line looks like, what is wrong with it, and the mend. The first that fits is used.
_SLIPS = (
    (r" *\t", "this line is indented with a tab", "indent with spaces"),
    (r" *[\xa0\u3000]", "this line is indented with special spaces", "retype the indent with plain spaces"),
    (r"[^:#]*:[\xa0\u3000]", "the space after the colon is a special one", "retype it"),
    (r"(<{7}|={7}|>{7})", "a merge conflict is left in the file", "keep one side, and remove the markers"),
    (r"\s*(?:- +)*[\w-]+:[^\s:]+[^:]*$", "a colon has no space after it", "write key: value"),
    (r"\s*[\w-]+ *=[^:]*$", "this line has = where YAML has a colon", "write key: value"),
    (_KEY + r": +[^\s'\"{\[#][^#]*:(\s|$)", "the value holds a colon, which starts another key", QUOTE_IT),
    (rf"(?:{_KEY}:|\s*-) +[*&!%@`|>?,-]", "the value starts with a sign that has a meaning in YAML", QUOTE_IT),
    (rf"(?:{_KEY}:|\s*-) +(\{{[^{{}}]*\}}|\[[^\[\]]*\]) *[^\s#,\]}}]", "text follows a closing bracket", QUOTE_IT),
    (
        rf"(?:{_KEY}:|\s*-) +(\"[^\"]*\" *[^\s#,:\]}}]|'[^']*' *[^\s#,':\]}}])",
        "text follows a closing quote",
        "put the whole value in the other kind of quotes",
    ),
)


def syntax_fault(problem: yaml.YAMLError, text: str, lines: list[str], file: str) -> Fault:
    if isinstance(problem, yaml.MarkedYAMLError) and problem.problem_mark is not None:
        if "nesting depth" in (problem.problem or ""):
            return too_deep(Span(file, problem.problem_mark.line + 1))
        line, message, hint = _explain(problem, lines)
        column = problem.problem_mark.column + 1 if line == problem.problem_mark.line else None
        return Fault(error("bad-yaml", message, hint, Span(file, line + 1, column)))
    odd = _UNPRINTABLE.search(text)
    at = Span(file, text.count("\n", 0, odd.start()) + 1 if odd else None)
    what = f"the control character U+{ord(odd[0]):04X}" if odd else "a character in this file"
    return Fault(error("bad-yaml", f"YAML does not allow {what}", "retype the line without it", at))


def _explain(problem: yaml.MarkedYAMLError, lines: list[str]) -> tuple[int, str, str]:
    """The line at fault from 0, which is often above the one where the parser gave up, a message and a hint."""
    last = max((number for number, line in enumerate(lines) if line.strip()), default=0)
    stop = min(problem.problem_mark.line if problem.problem_mark else 0, last)
    start = min(problem.context_mark.line, stop) if problem.context_mark else stop
    context, complaint = problem.context or "", problem.problem or ""
    if "escape" in complaint or "hexdecimal" in complaint:
        return stop, "a backslash between double quotes starts an escape", "use single quotes, or / in a path"
    if "quoted scalar" in context:
        return start, "a quote opens here and never closes", "close it"
    if "flow" in context:
        return _explain_brackets(lines, start, stop, context)
    above = next((n for n in range(stop - 1, -1, -1) if lines[n].strip()[:1] not in ("", "#")), stop)
    for number in (start,) if "simple key" in context else (stop, above):
        for pattern, message, hint in _SLIPS:
            if re.match(pattern, lines[number][:500]):
                return number, message, hint
    if "simple key" in context:
        return start, "this line has no colon", "write key: value, or indent it further if it goes on from above"
    for number in range(start, stop):
        if re.search(r"[:-] +(\"[^\"]*|'[^']*)$", lines[number][:500]) and re.search("[\"']", lines[stop]):
            return number, "a quote opens here and does not close on its line", "close it"
    if "mapping values" in complaint and ":" not in lines[above]:
        return above, "this line has no colon", "end a key with a colon"
    if "mapping values" in complaint or "block" in context or "document start" in complaint:
        return stop, "this line does not line up with those above", "indent keys of one level by the same spaces"
    return stop, f"this is not YAML: {complaint}", f"check the line's indent and brackets, or {QUOTE_IT}"


def _explain_brackets(lines: list[str], start: int, stop: int, context: str) -> tuple[int, str, str]:
    for number in range(max(0, start - 1) if "node" in context else start, stop + 1):
        if color := re.search(r"[:,\[] *(#\w+)", _QUOTED.sub("", lines[number][:500])):
            return number, f"{color[1]} has no quotes, so YAML takes it for a comment", f'write "{color[1]}"'
    hint = "close the bracket, put commas between its items, and put text that holds : , [ ] { } or ? in quotes"
    return start, "what is in brackets here cannot be read", hint


def too_deep(at: Span) -> Fault:
    message = f"values are nested deeper than the limit of {limits.YAML_DEPTH} levels"
    return Fault(error("over-limit", message, "nest them less deeply", at))
