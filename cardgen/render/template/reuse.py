"""Notes which variables a template reads, so that it is run again only when one of them has changed."""

from collections.abc import Mapping
from typing import Any

from jinja2 import Template
from jinja2.environment import TemplateModule
from jinja2.runtime import Context
from jinja2.utils import missing

Reads = dict[str, Any]
"""Each variable that was looked up, and its value then."""

# What an imported file makes with one of these belongs to a single card.
_NOT_KEPT = frozenset(("cycler", "icon", "image", "joiner", "namespace", "text"))


def unchanged(reads: Reads, variables: Mapping[str, Any]) -> bool:
    for name, was in reads.items():
        now = variables.get(name, missing)
        if now is not was and (type(now) is not type(was) or type(now) not in (int, float) or now != was):
            return False
    return True


class ReadingContext(Context):
    def resolve_or_missing(self, key: str) -> Any:
        sandbox: Any = self.environment
        sandbox.reads[key] = sandbox.globals.get(key, missing)
        return self.vars[key] if key in self.vars else self.parent.get(key, missing)


class ReusedTemplate(Template):
    """Its macros see the variables of the card that calls them, and not of the card that first imported them."""

    _kept: tuple[Reads, TemplateModule] | None = None

    def _get_default_module(self, ctx: Context | None = None) -> TemplateModule:
        sandbox: Any = self.environment
        if self._kept and unchanged(self._kept[0], sandbox.globals):
            sandbox.reads.update(self._kept[0])
            return self._kept[1]
        outer, sandbox.reads = sandbox.reads, {}
        try:
            module = TemplateModule(self, self.new_context(sandbox.globals, shared=True))
            self._kept = (sandbox.reads, module) if _NOT_KEPT.isdisjoint(sandbox.reads) else None
            return module
        finally:
            sandbox.reads = outer | sandbox.reads
