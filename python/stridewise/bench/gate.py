"""Finds the rows that are slower than in a baseline, on a machine that may be noisy."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from stridewise.bench import results
from stridewise.bench.targets import label
from stridewise.documents import blaming
from stridewise.kit.wire import Json

# Noise adds time for a while, or to one process. A slower kernel is slower every time.
ATTEMPTS = 8
_SETTINGS = ("subject", "seed", "threads")


class Regression(NamedTuple):
    label: str
    slowdown: float  # The least of all attempts.


def _key(row: Json) -> tuple[str, str, str]:
    return row["workload"], row["size"], row["mode"]


def _in_yardsticks(row: Json, subject: str) -> float:
    """On one thread, since the speed of several depends on which cores they get."""
    timing = row.get("one_thread") or row["times"][subject]
    return float(timing["seconds"] / row["yardstick"]["seconds"])


def read_baseline(path: Path) -> Json:
    """With a trial of all that the gate reads, so that a bad file is refused before the run."""
    baseline = results.read(path)
    if baseline.get("early_end"):
        raise ValueError(f"{path}: a run that ended early is no baseline")
    with blaming(path):
        _ = [baseline[key] for key in _SETTINGS], baseline["machine"]["cpu"]
        for row, _before in shared_rows(baseline, baseline):
            if _in_yardsticks(row, baseline["subject"]) <= 0:
                raise ValueError("a time is not above zero")
    return baseline


def mismatch(baseline: Json, run: Json) -> str | None:
    """Why the two cannot be compared, if they cannot. `run` may have only some of the settings."""
    for key in _SETTINGS:
        if key in run and baseline[key] != run[key]:
            return f"its {key} is {baseline[key]}, and this run's is {run[key]}"
    return None


def lost(baseline: Json, run: Json) -> list[str]:
    """Rows of the baseline that this run chose, but could not time."""
    gone = {(e["workload"], e["size"]) for e in run["left_out"] if e["library"] == run["subject"]}
    return [label(row) for row in baseline["rows"] if _key(row)[:2] in gone]


def shared_rows(baseline: Json, run: Json) -> list[tuple[Json, Json]]:
    """Each row of the run that the baseline has on the same shape, with the baseline's."""
    before = {(_key(row), row["shape"]): row for row in baseline["rows"]}
    pairs = ((row, before.get((_key(row), row["shape"]))) for row in run["rows"])
    return [(row, old) for row, old in pairs if old]


def regressions(
    baseline: Json, run: Json, tolerance: float, again: Callable[[Sequence[Json]], Json]
) -> list[Regression]:
    """`again` times some rows afresh, in a new process."""
    least: dict[tuple[str, str, str], float] = {}
    suspects: list[Json] = []
    for attempt in range(ATTEMPTS):
        for row, before in shared_rows(baseline, again(suspects) if attempt else run):
            change = _in_yardsticks(row, run["subject"]) / _in_yardsticks(before, run["subject"])
            least[_key(row)] = min(change, least.get(_key(row), change))
        suspects = [row for row in run["rows"] if least.get(_key(row), 0) > 1 + tolerance]
        if not suspects:
            break
    return [Regression(label(row), least[_key(row)]) for row in suspects]
