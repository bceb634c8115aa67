"""The list of workloads."""

import random
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from stridewise.bench.workload import BATCHES, SIZES, SMALL, Workload
from stridewise.bench.workloads import copies, fills, jagged, permutes, scaling, views

ALL_SIZES = [*SIZES, *BATCHES]

_Family = Callable[[random.Random, str], Iterator[Workload]]
_FAMILIES: list[tuple[_Family, Sequence[str]]] = [
    (permutes.workloads, list(SIZES)),
    (fills.workloads, list(SIZES)),
    (jagged.workloads, list(SIZES)),
    (copies.workloads, list(SIZES)),
    (views.workloads, [SMALL]),
    (scaling.workloads, list(BATCHES)),
]


def select(seed: int, only: Sequence[str] = (), sizes: Sequence[str] = ()) -> list[Workload]:
    """Those whose id starts with one of `only`, which may hold `*`. No filter changes a shape."""
    chosen: list[Workload] = []
    for family, its_sizes in _FAMILIES:
        drawn = [
            family(random.Random(f"{seed} {family.__module__} {size}"), size)
            for size in its_sizes
            if not sizes or size in sizes
        ]
        chosen += [
            workload for in_each_size in zip(*drawn, strict=True) for workload in in_each_size
        ]
    return [w for w in chosen if not only or any(fnmatchcase(w.id, f"{p}*") for p in only)]
