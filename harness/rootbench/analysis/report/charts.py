"""Score against cost and against turns, drawn by matplotlib as SVG that the page's style sheet colours."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, product
from math import floor, log10
from xml.etree import ElementTree

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter
from matplotlib.transforms import Bbox

_INK, _MUTED, _RULE, _ACCENT, _PAPER = "#010101", "#020202", "#030303", "#040404", "#050505"
_VARIABLES = {_INK: "ink", _MUTED: "muted", _RULE: "rule", _ACCENT: "accent", _PAPER: "card"}
_FONT = 12
_LONGEST_LABEL = 46
_WIDTH_FOR_A_NAME = 75
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "rootbench",
    "text.parse_math": False,
    "font.size": _FONT,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "axes.labelpad": 8,
    **dict.fromkeys(("axes.labelcolor", "xtick.color", "ytick.color"), _MUTED),
    **dict.fromkeys(("axes.edgecolor", "grid.color"), _RULE),
    **dict.fromkeys((f"axes.spines.{side}" for side in ("left", "top", "right")), False),
    **dict.fromkeys(("xtick.major.size", "xtick.minor.size", "ytick.major.size"), 0),
    **dict.fromkeys(("xtick.major.pad", "ytick.major.pad"), 7),
}


@dataclass(frozen=True)
class Point:
    number: int
    name: str
    x: float
    score: float
    interval: tuple[float, float]
    on_frontier: bool
    description: str


@dataclass(frozen=True)
class Chart:
    name: str
    x_label: str
    points: Sequence[Point]
    is_cost: bool
    """Dollars go on a log scale, which has no place for 0, so free arms get a strip of their own beside it."""
    constant: float
    """The score of the best constant answer."""


def draw(chart: Chart, width: int, height: int) -> Markup:
    """One unit of the figure is one CSS pixel at its natural size."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser's fonts draw the text.
        figure = Figure(figsize=(width / 72, height / 72), dpi=72)
        panels = _panels(figure, chart)
        for axes, points in panels:
            _plot(axes, points, chart)
        _label(figure, panels)
        figure.savefig(svg := io.BytesIO(), format="svg", transparent=True)
    return _for_page(svg.getvalue(), chart, f"{chart.name}-{width}")


def _panels(figure: Figure, chart: Chart) -> list[tuple[Axes, list[Point]]]:
    width, height = figure.bbox.size
    free = [point for point in chart.points if chart.is_cost and not point.x]
    rest = [point for point in chart.points if point not in free]
    left, right = 46.0, width - 14

    def panel(start: float, stop: float) -> Axes:
        axes = figure.add_axes((start / width, 52 / height, (stop - start) / width, 1 - 62 / height))
        axes.set_ylim(-0.04, 1.04)
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0) if start == left else NullFormatter())
        return axes

    panels, edge = [], left + min(width * 0.25, 50 + 22 * len(free))
    if free:
        strip = panel(left, edge)
        strip.set(xlim=(0, 1), xticks=[0.5], xticklabels=["free"])
        strip.xaxis.grid(False)
        # Side by side, so that equal scores do not hide each other.
        panels.append((strip, [replace(point, x=(n + 0.5) / len(free)) for n, point in enumerate(free)]))
    axes, values = panel(edge + 16 if free else left, right), [point.x for point in rest]
    axes.set_xlabel(chart.x_label)
    if chart.is_cost:
        low, high = min(values) / 1.7, max(values) * 2.4
        axes.set(xscale="log", xlim=(low, high))
        crowded = high / low > 10 ** (axes.bbox.width / 170)
        axes.xaxis.set_major_locator(LogLocator(subs=(1,) if crowded and high / low > 30 else (1, 2, 5)))
        axes.xaxis.set_major_formatter(FuncFormatter(_dollar_tick))
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_xlim(0, max(values) * 1.15 + 1)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return [*panels, (axes, rest)]


def _dollar_tick(amount: float, _: int) -> str:
    """A tick is 1, 2 or 5 times a power of ten."""
    return f"${amount:,.{0 if amount >= 1 else max(2, -floor(log10(amount * 1.01)))}f}"


def _plot(axes: Axes, points: Sequence[Point], chart: Chart) -> None:
    axes.axhline(chart.constant, color=_MUTED, linewidth=1, linestyle=(0, (4, 4)))
    frontier = sorted((point.x, point.score) for point in chart.points if point.on_frontier)
    if chart.is_cost and frontier and axes.get_xscale() == "log":
        # Steps, since nothing was measured between two arms: each height is the best that the money buys.
        low, high = axes.get_xlim()
        xs = [*(max(x, low) for x, _ in frontier), high]
        scores = list(accumulate([*(score for _, score in frontier), 0], max))
        axes.step(xs, scores, where="post", color=_ACCENT, linewidth=1.6, gid="frontier")
        axes.fill_between(xs, -1, scores, step="post", color=_ACCENT, alpha=0.06, linewidth=0)
    for point in sorted(points, key=lambda point: point.on_frontier):
        x, colour = point.x, _ACCENT if point.on_frontier else _MUTED
        axes.plot([x, x], point.interval, color=colour, alpha=0.3, linewidth=1.5, gid=f"range-{point.number}")
        axes.plot(x, point.score, "o", color=colour, mec=_PAPER, markersize=10, zorder=4, gid=f"dot-{point.number}")


def _label(figure: Figure, panels: Sequence[tuple[Axes, list[Point]]]) -> None:
    """Each dot gets its number, and its name too where that covers nothing. The frontier chooses first."""
    dots = [(p, axes, axes.transData.transform((p.x, p.score))) for axes, points in panels for p in points]
    taken = [Bbox.from_bounds(x - 5, y - 5, 10, 10) for _, _, (x, y) in dots]
    crowded = len(dots) > figure.bbox.width / _WIDTH_FOR_A_NAME
    for point, axes, (x, y) in sorted(dots, key=lambda dot: (not dot[0].on_frontier, dot[0].number)):
        # Above, unless it would then read as the label of a dot that is just there.
        beneath = any(abs(other[0] - x) < 10 and 0 < other[1] - y < 18 for _, _, other in dots)
        rises = (-10, 0, 9) if beneath else (9, 0, -10)
        spots = list(_spots(point, x, y, rises, with_name=point.on_frontier or not crowded))
        # A name must cover nothing. A number goes where it covers least.
        costs = [
            (100 * (box.x0 < axes.bbox.x0 - 8 or box.x1 > axes.bbox.x1 + 14) + box.count_overlaps(taken))
            * (1 if text.isdigit() else 1000)
            for text, _, box in spots
        ]
        text, side, box = spots[costs.index(min(costs))]
        taken.append(box)
        at = figure.transFigure.inverted().transform((box.x0 if side == "left" else box.x1, box.y0 + 2.5))
        colour = _INK if point.on_frontier else _MUTED
        figure.text(at[0], at[1], text, ha=side, color=colour, gid=f"label-{point.number}")


def _spots(point: Point, x: float, y: float, rises: Sequence[int], with_name: bool) -> Iterator[tuple[str, str, Bbox]]:
    """The labels that a dot could have, best first: the text, its alignment and what it would cover."""
    name = point.name if len(point.name) <= _LONGEST_LABEL else f"{point.name[:20]}…{point.name[-25:]}"
    for words, rise, side in product([name] * with_name + [""], rises, ("left", "right")):
        text = (f"{point.number}  {words}" if side == "left" else f"{words}  {point.number}").strip()
        width = sum(1 if ord(letter) > 0x2E00 else 0.56 for letter in text) * _FONT
        yield text, side, Bbox.from_bounds(x + 7 if side == "left" else x - 7 - width, y + rise - 6.5, width, 13)


def _for_page(svg: bytes, chart: Chart, prefix: str) -> Markup:
    """Drop what belongs to a file of its own, keep ids apart from other charts', and tie each mark to its arm."""
    root = ElementTree.fromstring(svg)
    descriptions = {str(point.number): point.description for point in chart.points}
    for element in list(root.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if not child.tag.endswith(("}metadata", "}style"))]
        attributes = {name.rpartition("}")[2]: value for name, value in element.items()}
        for name in attributes.keys() & {"id", "href", "clip-path"}:
            attributes[name] = re.sub(r"^(url\(#|#)?", rf"\g<0>{prefix}-", attributes[name])
        if style := attributes.get("style"):
            style = re.sub(r"font(-family)?: [^;]*;?", "", style)
            attributes["style"] = re.sub(r"#(0[1-5])\1\1", lambda found: f"var(--{_VARIABLES[found[0]]})", style)
        mark, _, number = element.get("id", "").partition("-")
        if number in descriptions:
            attributes |= {"class": mark, "data-arm": number}
            ElementTree.SubElement(element, "title").text = descriptions[number]
        element.attrib = attributes
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": f"Score against {chart.name}"}
    return Markup(ElementTree.tostring(root, encoding="unicode"))
