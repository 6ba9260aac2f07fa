"""Each color's look: its ink, and the emblem that tells it apart without ink."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardgen.diagnostics import Diagnostic, error, listed, quoted, suggest, warning
from cardgen.model.table import Card
from cardgen.rules.settings import hex_color

EMBLEMS = ("circle", "square", "star", "bolt", "hexagon", "diamond", "hourglass", "ring")
NEONS: Mapping[str, str] = {
    "blue": "#1e9bff",
    "green": "#19d66b",
    "yellow": "#ffc61a",
    "red": "#ff3355",
    "purple": "#b061ff",
    "orange": "#ff8324",
    "pink": "#ff6ad5",
    "cyan": "#22e0e0",
    "white": "#b9c3dc",
}


@dataclass(frozen=True, slots=True)
class Livery:
    color: str
    emblem: str


def read_liveries(variants: Sequence[Card], found: list[Diagnostic]) -> dict[str, Livery]:
    """By variant id. What a variant leaves out, it takes from those that no other has."""
    colors = _filled([_color(variant, found) for variant in variants], tuple(NEONS.values()))
    emblems = _filled([_emblem(variant, found) for variant in variants], EMBLEMS)
    owners: dict[str, Card] = {}
    for variant, emblem in zip(variants, emblems, strict=True):
        if (owner := owners.setdefault(emblem, variant)) is not variant:
            message = f"{quoted(variant.name)} and {quoted(owner.name)} have the same emblem, the {emblem}"
            hint = "give one of them another emblem, so that they differ on a gray printer too"
            found.append(warning("same-emblem", message, hint, variant.at("emblem")))
    return {variant.id: Livery(*look) for variant, *look in zip(variants, colors, emblems, strict=True)}


def _filled(given: Sequence[str | None], choices: Sequence[str]) -> list[str]:
    spare = [choice for choice in reversed(choices) if choice not in given]
    return [value or (spare.pop() if spare else choices[place % len(choices)]) for place, value in enumerate(given)]


def _color(variant: Card, found: list[Diagnostic]) -> str | None:
    text = variant.fields.get("color", "").strip()
    if color := hex_color(text, NEONS):
        return color
    if text:
        message = f"the color of {quoted(variant.name)} cannot be {quoted(text)}"
        hint = f'write it in quotes, like "#1e9bff", or use {listed(list(NEONS), "or")}'
        found.append(error("bad-value", message, hint, variant.at("color")))
    return NEONS.get(variant.name.lower())


def _emblem(variant: Card, found: list[Diagnostic]) -> str | None:
    text = variant.fields.get("emblem", "").strip()
    if text.lower() in EMBLEMS:
        return text.lower()
    if text:
        message = f"the emblem of {quoted(variant.name)} cannot be {quoted(text)}"
        found.append(error("bad-value", message, suggest(text, EMBLEMS), variant.at("emblem")))
    return None
