"""Corrects the size and place of used symbols for the PDF converter."""

from xml.etree.ElementTree import Element, SubElement

from cardgen.render.problems import Problem
from cardgen.render.svg.art_tree import ArtTree

_BOX = {"x": "0", "y": "0", "width": "100%", "height": "100%"}
_VIEW = ("viewBox", "preserveAspectRatio", "overflow")


def correct_symbols(tree: ArtTree, _: list[Problem]) -> bool:
    """The converter misreads percentages on and in a used symbol, and clips it wrongly under a transform.

    Such a use becomes a nested SVG, around a use of a plain group with the symbol's content.
    """
    groups: dict[Element, str] = {}
    for use in list(tree.root.iter("use")):
        symbol = tree.linked(use.get("href"))
        if symbol is None or symbol.tag != "symbol" or not _is_misdrawn(use, symbol):
            continue
        if symbol not in groups:
            groups[symbol] = f"{symbol.get('id')}.content"
            own = {name: value for name, value in symbol.items() if name not in (*_BOX, *_VIEW)}
            SubElement(SubElement(tree.root, "defs"), "g", own, id=groups[symbol]).extend(symbol)
        frame = {name: value for name, value in symbol.items() if name in (*_VIEW, "width", "height")}
        frame |= {name: use.attrib.pop(name) for name in _BOX if name in use.attrib}
        use.tag = "g"
        del use.attrib["href"]
        SubElement(SubElement(use, "svg", _BOX | frame), "use", href=f"#{groups[symbol]}")
    return bool(groups)


def _is_misdrawn(use: Element, symbol: Element) -> bool:
    shares = ("%" in value for it in (use, *symbol.iter()) for name, value in it.items() if name != "offset")
    own_size = any(name in symbol.attrib and name not in use.attrib for name in ("width", "height"))
    return any(shares) or own_size or {"transform", "opacity"} <= use.attrib.keys()
