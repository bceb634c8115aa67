"""Plots as inline SVG, whose colours come from the page's style sheet."""

import io
import math
import re
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

import matplotlib
from markupsafe import Markup, escape
from matplotlib import dates, ticker
from matplotlib.figure import Figure

from stridewise.site import text
from stridewise.site.speeds import Estimate, Row, size_order

COLOURS = 9
# Matplotlib draws in these stand-ins, and each becomes a variable of the style sheet.
_INK, _GRID = "#0000f0", "#0000f1"
_SERIES = [f"#00000{number + 1}" for number in range(COLOURS)]
_VARIABLES = {_INK: "muted", _GRID: "line"} | {
    colour: f"series-{number}" for number, colour in enumerate(_SERIES)
}
_STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": _GRID,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "grid.color": _GRID,
    "svg.fonttype": "none",
    "text.parse_math": False,
    "xtick.color": _INK,
    "xtick.major.size": 0,
    "xtick.major.pad": 6,
    "ytick.color": _INK,
    "ytick.major.size": 0,
}


class Plot(NamedTuple):
    title: str
    svg: Markup
    legend: list[tuple[str, int]]  # Each name, with the number of its colour.


@contextmanager
def _axes(title: str) -> Iterator[Any]:
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"svg.hashsalt": title})
        yield Figure(figsize=(5, 3)).add_axes((0.125, 0.11, 0.86, 0.86))


def _svg(axes: Any, title: str, tips: Sequence[str] = ()) -> Markup:
    """A point whose address is `#N` shows tip N."""
    buffer = io.StringIO()
    axes.figure.savefig(buffer, format="svg", transparent=True)
    svg = buffer.getvalue()
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", svg, flags=re.DOTALL)
    svg = re.sub(r'<g id="[^"]*"', "<g", svg)  # Several plots share a page.
    svg = re.sub(r"(?<=: )#0000[0f]\d", lambda m: f"var(--{_VARIABLES.get(m[0], 'ink')})", svg)
    svg = re.sub(r"font-family: [^;\"]*;? ?", "", svg)
    svg = re.sub(r"(\d\.\d\d)\d{4}\b", r"\1", svg).replace("</a>", "</g>")
    svg = re.sub(
        r'<a xlink:href="#(\d+)"[^>]*>',
        lambda m: f"<g><title>{escape(tips[int(m[1])])}</title>",
        svg,
    )
    body = svg[svg.index(">", svg.index("<svg")) + 1 :]
    opening = Markup('<svg viewBox="0 0 360 216" role="img" aria-label="{}">').format(title)
    return opening + Markup(body)


def _ratio_axis(axes: Any, ratios: Sequence[float]) -> None:
    low, high = min(1, *ratios) / 1.25, max(1, *ratios) * 1.25
    axes.set_yscale("log")
    axes.set_ylim(low, high)
    if high / low < 3:
        axes.yaxis.set_major_locator(ticker.MaxNLocator(6))
    else:
        subs = (1, 2, 5) if high / low < 300 else (1,)
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=subs, numticks=12))
    axes.yaxis.set_major_formatter(lambda ratio, _: f"{ratio:g}\N{MULTIPLICATION SIGN}")
    axes.yaxis.set_minor_locator(ticker.NullLocator())


def _by_size(
    axes: Any,
    lanes: Mapping[tuple[str, int], Sequence[tuple[Row, Estimate]]],
    spelt: Callable[[float], str],
    average: Callable[[list[float]], float],
) -> list[str]:
    """A dot and its spread for each row, and a bar at their average. Returns the dots' tips."""
    sizes = sorted({row.size for dots in lanes.values() for row, _ in dots}, key=size_order)
    width, tips = 0.84 / len(lanes), list[str]()
    for lane, ((name, colour), dots) in enumerate(lanes.items()):
        places, ordered, bars = [], [], []
        for column, size in enumerate(sizes):
            if here := [dot for dot in dots if dot[0].size == size]:
                left = column - 0.42 + width * (lane + 0.1)
                places += [left + width * 0.8 * (i + 0.5) / len(here) for i in range(len(here))]
                ordered += here
                bars.append((average([dot[1].middle for dot in here]), left, left + width * 0.8))
        lows, middles, highs = zip(*(estimate for _, estimate in ordered), strict=True)
        ink = _SERIES[colour % COLOURS]
        axes.vlines(places, lows, highs, color=ink, linewidth=0.7, alpha=0.55)
        marks = axes.scatter(
            places, middles, s=16 if len(dots) < 100 else 8, color=ink, linewidths=0, alpha=0.85
        )
        marks.set_urls([f"#{len(tips) + i}" for i in range(len(ordered))])
        tips += [
            f"{row.workload}, {row.size}, {row.mode}: {spelt(estimate.middle)} ({name})"
            for row, estimate in ordered
        ]
        axes.hlines(*zip(*bars, strict=True), color=ink, linewidth=2, zorder=3)
    axes.axhline(1, color=_INK, linewidth=0.9, linestyle=(0, (4, 3)))
    axes.set_xticks(range(len(sizes)), sizes)
    axes.set_xlim(-0.5, len(sizes) - 0.5)
    return tips


def speedups(name: str, rows: Sequence[Row], peers: Sequence[str]) -> Plot | None:
    lanes = {
        (peer, colour): dots
        for colour, peer in enumerate(peers)
        if (dots := [(row, row.speedups[peer]) for row in rows if peer in row.speedups])
    }
    if not lanes:
        return None
    title = "Speed as a multiple of each peer's"
    with _axes(name + title) as axes:
        tips = _by_size(axes, lanes, text.times, statistics.geometric_mean)
        _ratio_axis(axes, [estimate.middle for dots in lanes.values() for _, estimate in dots])
        return Plot(title, _svg(axes, f"{name}: {title}", tips), list(lanes))


def shares(name: str, rows: Sequence[Row]) -> Plot | None:
    lanes = {
        (words, colour): dots
        for mode, words, colour in (
            ("allocating", "allocating", 4),
            ("existing", "into existing memory", 5),
        )
        if (dots := [(row, row.share) for row in rows if row.share and row.mode == mode])
    }
    if not lanes:
        return None
    title = "Share of the memory limit"
    with _axes(name + title) as axes:
        tips = _by_size(axes, lanes, "{:.0%}".format, statistics.median)
        axes.set_ylim(0, 1.1 * max(1, *(row.share.middle for row in rows if row.share)))
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
        return Plot(title, _svg(axes, f"{name}: {title}", tips), list(lanes))


def history(
    title: str, lines: Mapping[str, Sequence[tuple[datetime, float]]], ratios: bool = False
) -> Plot:
    """The values are counts, unless they are `ratios`."""
    with _axes(title) as axes:
        tips: list[str] = []
        for colour, (name, line) in enumerate(lines.items()):
            ink = _SERIES[colour % COLOURS]
            axes.plot(*zip(*line, strict=True), color=ink, linewidth=1.5)
            marks = axes.scatter(*zip(*line, strict=True), s=14, color=ink, linewidths=0)
            marks.set_urls([f"#{len(tips) + i}" for i in range(len(line))])
            spelt = text.times if ratios else "{:,}".format
            tips += [f"{name}, {date:%Y-%m-%d %H:%M}: {spelt(value)}" for date, value in line]
        values = [value for line in lines.values() for _, value in line]
        if ratios:
            _ratio_axis(axes, values)
        else:
            top = math.ceil(max(1, *values) * 1.1)
            axes.set_ylim(-0.03 * top, top)
            axes.yaxis.set_major_locator(ticker.MaxNLocator(5, integer=True))
            axes.yaxis.set_major_formatter(ticker.EngFormatter(sep=""))
        locator = dates.AutoDateLocator(minticks=2, maxticks=6)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, show_offset=False))  # type: ignore[no-untyped-call]
        legend = [(name, colour) for colour, name in enumerate(lines)]
        return Plot(title, _svg(axes, title, tips), legend)
