"""The report's charts: the numbers for those that CSS draws to fit any screen, and the board's heat map."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import ceil, isfinite
from typing import NamedTuple

from markupsafe import Markup

from cardgen.model.game import Board, Grid
from cardgen.model.scene import Scene
from cardgen.playtest.intervals import Estimate
from cardgen.playtest.report.face_images import FaceImages
from cardgen.playtest.statistics import CardResults, Results, Spread
from cardgen.playtest.wording import event_label
from cardgen.render.rendered import RenderedGame
from cardgen.svg.matrix import number
from cardgen.units import Rect

_MOST_BARS = 32
_MOST_LABELS = 9
_STEPS = (1, 2, 5, 10, 20, 25, 50, 100)

_RAMP = ((43, 24, 92), (122, 36, 130), (200, 62, 110), (247, 132, 84), (252, 226, 150))
"""Ever lighter, so that it reads without color vision too."""
_MOST_LABELS_ACROSS = 20


class Bar(NamedTuple):
    """A histogram's bar. `height` is a share of the tallest one's, and `tick` is empty if it has no label."""

    values: str
    tick: str
    games: int
    height: float
    holds_median: bool


class HeatMap(NamedTuple):
    """The board, colored by use. `least` and `most` are shares of the games, and the two ends of `ramp`."""

    picture: Markup
    least: float
    most: float
    ramp: str


class CostDot(NamedTuple):
    """A place in the plot of effect against cost. Places are shares of the plot's width and height."""

    cards: list[CardResults]
    """Those that would hide each other share a dot."""
    x: float
    y: float
    room: float
    """How far it is to the nearest name at its height, as a share of the width."""


class CostPlot(NamedTuple):
    """The dots, and each mark on the axes as a label and a place. Levels begin with 0 and the threshold."""

    dots: list[CostDot]
    costs: list[tuple[str, float]]
    levels: list[tuple[str, float]]


def cost_plot(cards: Sequence[CardResults], threshold: float) -> CostPlot | None:
    """None unless the judged cards have several costs. Where names would collide, the greater effect keeps its own."""
    points = [
        (card, cost, card.effect.value)
        for card in cards
        if (cost := card.cost) is not None and isfinite(cost) and card.effect and card.effect.trusted
    ]
    costs = sorted({cost for _, cost, _ in points})
    if len(costs) < 2:
        return None
    effects = [threshold, -threshold, *(effect for _, _, effect in points)]

    def place(value: float, values: Sequence[float]) -> float:
        return 0.04 + 0.92 * (value - min(values)) / (max(values) - min(values))

    dots: list[CostDot] = []
    for card, cost, effect in sorted(points, key=lambda point: -abs(point[2])):
        x, y = place(cost, costs), place(effect, effects)
        near = [dot for dot in dots if abs(dot.y - y) < 0.05]
        if same := next((dot for dot in near if dot.x == x and abs(dot.y - y) < 0.015), None):
            same.cards.append(card)
        else:
            dots.append(CostDot([card], x, y, min((abs(dot.x - x) for dot in near if dot.room > 0.1), default=1)))
    ticks = [(f"{cost:g}", place(cost, costs)) for cost in costs[:: ceil(len(costs) / _MOST_LABELS)]]
    marks = [0, threshold, -threshold, *(end for end in (min(effects), max(effects)) if abs(end) > 1.5 * threshold)]
    levels = [(f"{100 * level:+.0f}" if level else "0", place(level, effects)) for level in marks]
    return CostPlot(dots, ticks, levels)


def fates(card: CardResults) -> list[tuple[str, str, float]]:
    """What becomes of a card in hand, each as a CSS class, a label and a share. Plays are split by their first word."""
    shares = {event: share.value for event, share in card.shares.items() if share and event != "picked"}
    played, words = shares.pop("played"), sorted(card.times_by_move.items(), key=lambda pair: -pair[1])
    found = [
        (
            "used" if place else "played",
            "played" if word == "play" else f"“{word}”",
            played * times / card.times["played"],
        )
        for place, (word, times) in enumerate(words)
    ]
    return found + [(event, event_label(event), share) for event, share in shares.items() if share]


def histogram(spread: Spread) -> list[Bar]:
    """A few bars of a round width, which hold every game."""
    width = _round_step((spread.most - spread.least + 1) / _MOST_BARS)
    games = dict.fromkeys(range(spread.least // width, spread.most // width + 1), 0)
    for value, times in spread.games.items():
        games[value // width] += times
    tallest, median, every = max(games.values()), spread.quantile(0.5), _round_step(len(games) / _MOST_LABELS)
    return [
        Bar(
            values=str(place) if width == 1 else f"{place * width} to {(place + 1) * width - 1}",
            tick="" if place % every else str(place * width),
            games=times,
            height=times / tallest,
            holds_median=place == median // width,
        )
        for place, times in games.items()
    ]


def axis_limit(estimates: Iterable[Estimate | None], least: float) -> float:
    """A round share that is as far from 0 as any of the intervals, for an axis."""
    ends = [abs(end) for estimate in estimates if estimate for end in estimate.interval() or ()]
    return min(1.0, ceil(round(100 * max([least, *ends]), 6)) / 100)


def heat_map(results: Results, rendered: RenderedGame, pictures: FaceImages) -> HeatMap | None:
    """How often each cell got a card. None for a game that has no board with a grid."""
    board = results.game.board(results.profile.board or "")
    if board is None or board.grid is None:
        return None
    places = product(range(board.grid.columns), range(board.grid.rows))
    shares = {place: results.cells.get(place, 0) / results.plan.games for place in places}
    least, most = min(shares.values()), max(shares.values())
    cells = "".join(
        _cell(board, board.grid, place, share, (share - least) / (most - least or 1))
        for place, share in shares.items()
        if share
    )
    picture = pictures.scene(
        rendered,
        Scene(Rect(0, 0, *board.size), (), board.name),
        "Heat map of the board",
        _backdrop(board, board.grid) + cells,
    )
    return HeatMap(picture, least, most, ", ".join(_color(step / 4) for step in range(5)))


def _round_step(least: float) -> int:
    return next((step for step in _STEPS if step >= least), 100 * ceil(least / 100))


def _backdrop(board: Board, grid: Grid) -> str:
    """Keeps the board's own art from showing between the cells."""
    x, y, width, height = map(number, (*grid.origin(board.size), *grid.extent))
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#0d0b1a" fill-opacity=".9"/>'


def _cell(board: Board, grid: Grid, place: tuple[int, int], share: float, heat: float) -> str:
    (x, y), half = grid.center(board.size, *place), 0.46 * grid.cell
    box = f'x="{number(x - half)}" y="{number(y - half)}" width="{number(2 * half)}" height="{number(2 * half)}"'
    if grid.shape == "square":
        cell = f'<rect {box} fill="{_color(heat)}"/>'
    else:
        cell = f'<path d="{grid.outline(board.size, *place).grown(half - grid.cell / 2).path}" fill="{_color(heat)}"/>'
    if max(grid.columns, grid.rows) > _MOST_LABELS_ACROSS:
        return cell
    shade = "dark" if heat > 0.6 else "light"
    size = number(0.34 * grid.cell)
    return f'{cell}<text class="{shade}" x="{number(x)}" y="{number(y)}" font-size="{size}">{100 * share:.0f}</text>'


def _color(heat: float) -> str:
    place = heat * (len(_RAMP) - 1)
    step = min(int(place), len(_RAMP) - 2)
    channels = (
        round(low + (high - low) * (place - step)) for low, high in zip(_RAMP[step], _RAMP[step + 1], strict=True)
    )
    return "#" + bytes(channels).hex()
