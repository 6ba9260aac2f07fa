"""`ignore` in game.yaml."""

from cardgen.codes.catalog import catalog
from cardgen.diagnostics import nearest, quoted
from cardgen.model.node import Node
from cardgen.spec.report import Report


def read_ignore(node: Node, report: Report) -> frozenset[str]:
    warnings = [name for name, code in catalog().items() if code.severity == "warning"]
    codes = set()
    for item in node.items():
        with report.attempt():
            code = item.text()
            if code in catalog() and code not in warnings:
                raise item.bad(f"takes only warnings, and {code} is an error", "mend it, or build with --draft")
            if code not in warnings:
                match = nearest(code, warnings)
                hint = f'did you mean "{match}"?' if match else "`cardgen explain` lists the codes"
                raise item.bad(f"names {quoted(code)}, which is no warning's code", hint)
            codes.add(code)
    return frozenset(codes)
