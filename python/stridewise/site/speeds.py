"""Timings of one subject over time, and the ratios that the site shows."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from stridewise.bench.tables import middle_half
from stridewise.kit.wire import Json
from stridewise.site import text
from stridewise.site.scores import date_of


class Estimate(NamedTuple):
    """A median, and the middle half of the samples."""

    low: float
    middle: float
    high: float

    def over(self, other: "Estimate") -> "Estimate":
        return Estimate(self.low / other.high, self.middle / other.middle, self.high / other.low)


def _estimate(timing: Json) -> Estimate:
    samples, middle = timing["samples"], timing["seconds"]
    if min(middle, *samples) <= 0:
        raise ValueError("a time is not above zero")
    low, high = middle_half(samples)
    return Estimate(min(low, middle), middle, max(high, middle))


class Row:
    def __init__(self, row: Json, subject: str) -> None:
        self.workload: str = row["workload"]
        self.size: str = row["size"]
        self.mode: str = row["mode"]
        self.shape: str = row["shape"]
        self.key = self.workload, self.size, self.mode
        self.group = self.workload.partition("/")[0]
        self.time = _estimate(row["times"][subject])
        self.routes = {name: timing["route"] for name, timing in row["times"].items()}
        # Above 1, the subject is the faster.
        self.speedups = {
            peer: _estimate(timing).over(self.time)
            for peer, timing in row["times"].items()
            if peer != subject
        }
        self.share = _estimate(row["limit"]).over(self.time) if row["limit"] else None
        self.pace = _estimate(row["yardstick"]).middle / self.time.middle


def size_order(size: str) -> tuple[bool, int]:
    """Sizes in bytes come first, then counts of rows."""
    match = re.match(r"(\d+)([KMG]?)", size.upper())
    return not size.endswith("B"), int(match[1]) << 10 * " KMG".find(
        match[2] or " "
    ) if match else 0


def mean_speedups(rows: Iterable[Row]) -> dict[str, tuple[float, int]]:
    """For each peer, the geometric mean and the number of rows that it has."""
    ratios = defaultdict(list)
    for row in rows:
        for peer, speedup in row.speedups.items():
            ratios[peer].append(speedup.middle)
    return {peer: (statistics.geometric_mean(its), len(its)) for peer, its in ratios.items()}


def median_share(rows: Iterable[Row]) -> float | None:
    shares = [row.share.middle for row in rows if row.share]
    return statistics.median(shares) if shares else None


class Timings(NamedTuple):
    date: datetime
    results: Json
    rows: list[Row]

    @property
    def breadth(self) -> int:
        return len(self.results["rows"])


@dataclass
class Series:
    """The runs of one subject on the same shapes, with the same number of threads."""

    subject: str
    threads: int
    seed: int
    runs: list[Timings] = field(default_factory=list)

    def add(self, results: Json) -> None:
        rows = [Row(row, self.subject) for row in results["rows"]]
        self.runs.append(Timings(date_of(results["date"]), results, rows))
        self.runs.sort(key=lambda run: run.date)

    @property
    def slug(self) -> str:
        return text.slug(f"{self.subject}-threads-{self.threads}-seed-{self.seed}")

    @property
    def latest(self) -> Json:
        return self.runs[-1].results

    @property
    def on_gpu(self) -> bool:
        return "gpu" in self.latest["machine"] or self.subject.endswith("cuda")

    @cached_property
    def current(self) -> list[Timings]:
        """The latest measurement of each row, for the latest machine and version. Latest first."""

        def setting(results: Json) -> tuple[str, str]:
            return results["machine"]["cpu"], results["versions"].get(self.subject)

        seen: set[tuple[str, str, str]] = set()
        current = []
        for run in reversed(self.runs):
            rows = [row for row in run.rows if row.key not in seen]
            if rows and setting(run.results) == setting(self.latest):
                seen.update(row.key for row in rows)
                current.append(run._replace(rows=rows))
        return current

    @cached_property
    def rows(self) -> list[Row]:
        rows = [row for run in self.current for row in run.rows]
        return sorted(rows, key=lambda row: (row.workload, size_order(row.size), row.mode))

    @property
    def peers(self) -> list[str]:
        """The one with the most rows first."""
        means = mean_speedups(self.rows)
        return sorted(means, key=lambda peer: (-means[peer][1], peer))

    def groups(self) -> dict[str, list[Row]]:
        groups = defaultdict(list)
        for row in self.rows:
            groups[row.group].append(row)
        return dict(sorted(groups.items(), key=lambda group: -len(group[1])))

    def history(self) -> dict[str, list[tuple[datetime, float]]]:
        """For each group, its speed in yardsticks, as a multiple of the first that was measured.

        A run moves a line by the mean change in the rows that were measured before, so a new
        workload or a partial run leaves no step in it.
        """
        paces: dict[str, dict[tuple[str, ...], float]] = defaultdict(dict)
        lines: dict[str, list[tuple[datetime, float]]] = defaultdict(list)
        for run in self.runs:
            for group in dict.fromkeys(row.group for row in run.rows):
                before, line = paces[group], lines[group]
                now: dict[tuple[str, ...], float] = {
                    (*row.key, row.shape): row.pace for row in run.rows if row.group == group
                }
                if not line:
                    line.append((run.date, 1))
                elif now.keys() & before.keys():
                    changes = [now.get(key, pace) / pace for key, pace in before.items()]
                    line.append((run.date, line[-1][1] * statistics.geometric_mean(changes)))
                before |= now
        return {group: line for group, line in lines.items() if len(line) > 1}
