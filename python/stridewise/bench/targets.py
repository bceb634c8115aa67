"""The speed that stridewise aims for, judged on the rows of a run."""

import statistics
from collections.abc import Callable, Sequence

from stridewise.bench.workload import ALLOCATING, BATCHES, LARGE, MEDIUM, OURS, SMALL
from stridewise.bench.workloads.scaling import CONSTANT
from stridewise.kit.wire import Json

_HEADLINE = ("permute/", "random/", "jagged/")
_AGAINST_TORCH = (
    "permute/transpose-pow2/float32",
    "permute/transpose-odd/float32",
    "permute/nchw-to-nhwc-c3/uint8",
    "permute/nchw-to-nhwc-c64/uint8",
    "random/uniform/float32",
    "jagged/pad-width-1/float32",
    "jagged/pad-width-128/float32",
)


def label(row: Json) -> str:
    mode = "" if row["mode"] == ALLOCATING else f" {row['mode']}"
    return f"{row['workload']} {row['size']}{mode}"


def seconds(row: Json, library: str = OURS) -> float:
    return float(row["times"][library]["seconds"])


def best_peer(row: Json, subject: str = OURS) -> str | None:
    peers = [library for library in row["times"] if library != subject]
    return min(peers, key=lambda peer: seconds(row, peer), default=None)


def speedup(row: Json, peer: str | None = None) -> float:
    return seconds(row, peer or best_peer(row) or OURS) / seconds(row)


def _over_limit(row: Json) -> float:
    return seconds(row) / float(row["limit"]["seconds"])


def _verdict(name: str, statement: str, rows: int, figure: str, misses: list[str]) -> Json:
    return {
        "name": name,
        "statement": statement,
        "met": not misses if rows else None,  # None if the run has no row that it is about.
        "rows": rows,
        "figure": figure if rows else "",
        "misses": misses,
    }


def _of_each(
    name: str, statement: str, rows: Sequence[Json], miss: Callable[[Json], str | None]
) -> Json:
    misses = [f"{label(row)}: {reason}" for row in rows if (reason := miss(row))]
    return _verdict(name, statement, len(rows), f"{len(rows) - len(misses)} of {len(rows)}", misses)


def _mean(rows: Sequence[Json]) -> Json:
    mean = statistics.geometric_mean(map(speedup, rows)) if rows else 0
    verdict = _verdict(
        "mean",
        "Permutes, random fills, padding and packing at 1 MB and 64 MB are 4x the best peer, as a "
        "geometric mean",
        len(rows),
        f"{mean:.2f}x over {len(rows)} rows",
        [],
    )
    return {**verdict, "met": mean >= 4 if rows else None}


def _neither_twice_nor_limit(row: Json) -> str | None:
    needed = 1 if row["workload"] == "permute/transpose-odd/float64" else 2
    if speedup(row) >= needed or _over_limit(row) <= 1.25:
        return None
    return f"{speedup(row):.2f}x {best_peer(row)}, {_over_limit(row):.2f}x the limit"


def _below(least: float, peer: str | None = None) -> Callable[[Json], str | None]:
    def miss(row: Json) -> str | None:
        ratio = speedup(row, peer)
        return f"{ratio:.2f}x {peer or best_peer(row)}" if ratio < least else None

    return miss


def _scaling(rows: Sequence[Json]) -> Json:
    (fewer, few), (more, many) = BATCHES.items()
    at_fewer = {row["workload"]: seconds(row) for row in rows if row["size"] == fewer}

    def miss(row: Json) -> str | None:
        # A larger batch falls out of the cache, which may cost a few times more for each row.
        allowed = 2 if row["workload"].partition("/")[2] in CONSTANT else 5 * many / few
        growth = seconds(row) / at_fewer[row["workload"]]
        return f"{growth:.0f}x the time for {many // few}x the rows" if growth > allowed else None

    return _of_each(
        "scaling",
        "Selecting a component does not grow with the batch (2x at most for 100x the rows), and "
        "other nested ops are linear in it (500x at most)",
        [row for row in rows if row["size"] == more and row["workload"] in at_fewer],
        miss,
    )


def judge(rows: Sequence[Json]) -> list[Json]:
    large = [row for row in rows if row["size"] in (MEDIUM, LARGE) and best_peer(row)]
    allocating = [row for row in large if row["mode"] == ALLOCATING]
    with_torch = [row for row in rows if row["mode"] == ALLOCATING and "torch" in row["times"]]
    return [
        _mean([row for row in allocating if row["workload"].startswith(_HEADLINE)]),
        _of_each(
            "each-row",
            "Each allocating call at 1 MB and 64 MB is 2x the best peer (1x for odd float64 "
            "transposes), or within 1.25x of the memory limit",
            allocating,
            _neither_twice_nor_limit,
        ),
        _of_each(
            "never-behind",
            "No row at 1 MB or 64 MB, allocating or not, is below 0.9x the best peer",
            large,
            _below(0.9),
        ),
        _of_each(
            "call-cost",
            "A view, and an allocating call at 4 KB, costs at most half of PyTorch's",
            [row for row in with_torch if row["size"] == SMALL],
            _below(2, "torch"),
        ),
        _scaling(rows),
        _of_each(
            "core-four",
            "Float32 transpose, uint8 NCHW to NHWC, rand_like and jagged to_padded_tensor at 1 MB "
            "and 64 MB are each 2x PyTorch",
            [r for r in with_torch if r["workload"] in _AGAINST_TORCH and r["size"] != SMALL],
            _below(2, "torch"),
        ),
    ]
