"""Line's `settings`: how many play, and the skateboard colors and environments with their looks."""

from collections.abc import Mapping
from dataclasses import dataclass

from cardgen.connectors.matching import kind_key
from cardgen.diagnostics import Diagnostic, Fault, Span, error, listed, quoted, suggest, warning
from cardgen.games.line.pieces import Kinds, places
from cardgen.model.node import Node
from cardgen.rules.settings import hex_color, known_entries, noting

PATTERNS = ("stripes", "dots", "checks", "zigzag", "plain", "crosses", "bars", "stars")
TERRAINS = ("flat", "ramp", "rail", "bowl", "stairs", "ledge", "bank", "gap")
COLORS: Mapping[str, str] = {
    "red": "#e5322d",
    "green": "#1fa84f",
    "blue": "#1760d0",
    "yellow": "#f5b800",
    "purple": "#8a3fc7",
    "orange": "#f57c1f",
    "pink": "#f06eaa",
    "teal": "#12a5a5",
    "brown": "#8a5a33",
    "gray": "#85858f",
    "black": "#26262e",
    "white": "#ffffff",
}
RULEBOOK_KINDS = ("red", "green", "blue")
_RULEBOOK_PLAYERS = range(2, 5)
# What tells each family's kinds apart without color, and its choices.
_MARKS = {"skateboards": ("pattern", PATTERNS), "environments": ("terrain", TERRAINS)}


@dataclass(frozen=True, slots=True)
class Family:
    """The skateboard colors, or the environments, in their order along a card's edge."""

    key: str
    names: tuple[str, ...]
    looks: tuple[Mapping[str, str], ...]
    spans: tuple[Span, ...]
    sound: bool = True
    """False if the list could not be read, so that a card's kinds cannot be judged."""

    def named(self, kinds: Kinds) -> list[str]:
        return [self.names[place] for place in places(kinds)]

    def place(self, word: str) -> int | None:
        names, word = (self.names, word) if word in self.names else (tuple(map(kind_key, self.names)), kind_key(word))
        return names.index(word) if word in names else None


@dataclass(frozen=True, slots=True)
class Settings:
    players: range
    skateboards: Family
    environments: Family


def read_settings(node: Node, found: list[Diagnostic]) -> Settings:
    """A faulty value is added to `found`, and a default stands in for it so that the other checks still run."""
    entries = known_entries(node, ("players", *_MARKS), found)
    return Settings(
        _players(entries.get("players"), found),
        _family("skateboards", entries.get("skateboards"), node.span, found),
        _family("environments", entries.get("environments"), node.span, found),
    )


def _players(node: Node | None, found: list[Diagnostic]) -> range:
    entries = known_entries(node, ("min", "max"), found) if node else {}
    with noting(found):
        fewest = entries["min"].whole(_RULEBOOK_PLAYERS[0]) if "min" in entries else _RULEBOOK_PLAYERS[0]
        most = entries["max"].whole(fewest) if "max" in entries else max(fewest, _RULEBOOK_PLAYERS[-1])
        return range(fewest, most + 1)
    return _RULEBOOK_PLAYERS[:1]


def _family(key: str, node: Node | None, at: Span, found: list[Diagnostic]) -> Family:
    kinds = {name: Node("", at, name) for name in RULEBOOK_KINDS}
    sound = node is None
    if node is not None:
        with noting(found):
            kinds, sound = _declared(node), True
    mark, marks = _MARKS[key]
    looks = [_look(name, kind, mark, marks, found) for name, kind in kinds.items()]
    for part, choices in (("color", tuple(COLORS.values())), (mark, marks)):
        _warn_of_twins(kinds, looks, part, found)
        spare = [choice for choice in choices if all(look.get(part) != choice for look in looks)]
        for look in looks:
            if part not in look:
                look[part] = spare.pop(0)
    return Family(key, tuple(kinds), tuple(looks), tuple(kind.key or kind.span for kind in kinds.values()), sound)


def _declared(node: Node) -> dict[str, Node]:
    """The kinds by name, from a mapping of looks or a bare list."""
    if isinstance(node.value, Mapping):
        named = list(node.value.items())
    else:
        named = [(item.text(), Node("", item.span, item.text())) for item in node.items()]
    if not named:
        raise node.bad("is empty", "list at least one, or remove the key to get red, green and blue")
    if len(named) > len(PATTERNS):
        message = f"{quoted(node.label)} lists {len(named)} kinds, but a card's edge has room for {len(PATTERNS)}"
        raise Fault(error("over-limit", message, "remove some of them", node.key or node.span))
    seen = set()
    for name, kind in named:
        if "," in name or not name.strip():
            raise kind.bad("cannot be typed in a cell", "give it a name, without a comma")
        if kind_key(name) in seen:
            raise kind.bad("is listed twice", "remove one, or rename it; upper and lower case are the same")
        seen.add(kind_key(name))
    return {name.strip(): kind for name, kind in named}


def _look(name: str, node: Node, mark: str, marks: tuple[str, ...], found: list[Diagnostic]) -> dict[str, str]:
    """The parts of a look that are written, or that the name implies."""
    look = {"color": COLORS[name.lower()]} if name.lower() in COLORS else {}
    if name.lower() in marks:
        look[mark] = name.lower()
    short = isinstance(node.value, str) and node.value
    for key, value in ({"color": node} if short else known_entries(node, ("color", mark), found)).items():
        with noting(found):
            if key == "color":
                look[key] = _color(value)
            elif key == mark:
                if (word := value.text().lower()) not in marks:
                    raise value.bad(f"cannot be {quoted(value.text())}", suggest(word, marks))
                look[key] = word
    return look


def _color(node: Node) -> str:
    color = hex_color(node.text(), COLORS)
    if color is None:
        hint = f'write it in quotes, like "#f5b800", or use {listed(list(COLORS), "or")}'
        raise node.bad(f"cannot be {quoted(node.text())}", hint)
    return color


def _warn_of_twins(kinds: Mapping[str, Node], looks: list[dict[str, str]], mark: str, found: list[Diagnostic]) -> None:
    owners: dict[str, str] = {}
    for (name, node), look in zip(kinds.items(), looks, strict=True):
        if mark in look and (owner := owners.setdefault(look[mark], name)) != name:
            message = f"{quoted(name)} and {quoted(owner)} have the same {mark}, {look[mark]}"
            hint = f"give one of them another {mark}, so that players can tell them apart"
            found.append(warning("same-look", message, hint, node.span))
