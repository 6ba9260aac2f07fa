"""Pictures written into an SVG as `data:` links."""

import base64
import re
from urllib.parse import unquote_to_bytes

_LONG_LINK = re.compile(r"""(?<=href=["'])data:[\w/+.;=-]{0,80};base64,[^"'{}<>]{1000,}(?=["'])""")
_ENTITY = re.compile(r"&#\w+;")
_LIFTED = "data:lifted,"


class Embedded:
    """Holds a template's large pictures aside, so that they are not copied and parsed for each card."""

    def __init__(self) -> None:
        self._links: dict[str, str] = {}

    def lift(self, source: str) -> str:
        return _LONG_LINK.sub(self._lifted, source)

    def content(self, link: str) -> bytes:
        """Raises ValueError if the link is broken."""
        head, _, body = self._links.get(link, link).partition(",")
        if head.endswith(";base64"):
            return base64.b64decode(unquote_to_bytes(_ENTITY.sub("", body)) + b"==")
        return unquote_to_bytes(body)

    def _lifted(self, link: re.Match[str]) -> str:
        name = f"{_LIFTED}{len(self._links)}"
        self._links[name] = link[0]
        return name + "\n" * link[0].count("\n")
