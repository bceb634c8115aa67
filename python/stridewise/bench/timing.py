"""Times contenders in turns, so that whatever disturbs the machine disturbs them all."""

import time
import timeit
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from threadpoolctl import threadpool_info

import stridewise as sw
from stridewise._core import _move_bytes
from stridewise.bench.workload import EXISTING, LIMIT, OURS, Route, Workload

SAMPLE_SECONDS = 0.002
# Longer than the threads of an OpenMP runtime spin while they wait for more work.
_SPIN_SECONDS = 0.02
# A load waits for an earlier store whose address is alike in its low 12 bits.
_APART = 2048
_THREADED = {"torch": "torch", "fbgemm": "torch", OURS: OURS, LIMIT: OURS}


@dataclass
class Contender:
    route: Route
    names: dict[str, Any]
    estimate: float = 0  # Seconds for one call.
    samples: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._timer = timeit.Timer(self.route.code, globals=self.names)

    def seconds_for(self, calls: int) -> float:
        return self._timer.timeit(calls)

    def calibrate(self) -> None:
        calls = 1
        while (seconds := self.seconds_for(calls)) < SAMPLE_SECONDS / 10:
            calls *= 4
        self.estimate = min(seconds / calls, self.estimate or seconds)

    def sample(self) -> None:
        calls = max(1, round(SAMPLE_SECONDS / self.estimate))
        if self.estimate < 5 * SAMPLE_SECONDS:
            self.seconds_for(1 + calls // 8)  # Wakes its threads and refills the cache.
        self.samples.append(self.seconds_for(calls) / calls)


class Alone(Contender):
    """One of our routes on one thread."""

    def seconds_for(self, calls: int) -> float:
        threads = sw.get_num_threads()
        sw.set_num_threads(1)
        try:
            return super().seconds_for(calls)
        finally:
            sw.set_num_threads(threads)


class Turns:
    """Where two OpenMP runtimes are loaded, lets one fall asleep before the other gets to work."""

    def __init__(self) -> None:
        self.runtimes = sum(pool["user_api"] == "openmp" for pool in threadpool_info())
        self._awake: str | None = None

    def hand_to(self, library: str, workload: Workload) -> None:
        runtime = _THREADED.get(library)
        if self.runtimes > 1 and runtime not in (None, self._awake) and workload.written > 1 << 15:
            time.sleep(_SPIN_SECONDS)
            self._awake = runtime


@cache
def _arena(bits: int) -> sw.Tensor:
    """On huge pages. On small ones, where they happen to lie changes memcpy's time by half."""
    return sw.ones_like(sw.empty(1, dtype=sw.uint8).expand(1 << bits))


def limits(workload: Workload, threads: int) -> list[Contender]:
    """Ways to read and write as many bytes as the workload must. The first is the yardstick,
    on one thread."""
    moved = max(workload.written, (workload.read + workload.written) // 2)
    copied = min(workload.read, moved)
    arena = _arena(max(2 * (moved + 4096), 8 << 20).bit_length())
    out, source = arena[:moved], arena[-(-moved // 4096) * 4096 + _APART :][:copied]
    names = {"move": _move_bytes, "neg": sw.neg, "out": out, "source": source}
    names |= {"head": out[:copied], "tail": out[copied:]}
    teams = dict.fromkeys([1, threads] if moved > 1 << 17 else [1])
    codes = [f"move(out, source, {team})" for team in teams]
    if moved > 1 << 17:
        # Our own plain copy and fill stream their stores, and the C library's may not.
        codes.append("head.copy_(source), tail.fill_(0)")
    if 1 << 17 < moved < 1 << 23:
        # In cache, memcpy at times takes twice as long as usual, and a vector loop does not.
        codes.append("neg(source, out=head), tail.fill_(0)")
    contenders = [Contender(Route(LIMIT, code, EXISTING), names) for code in codes]
    for contender in contenders:
        contender.calibrate()
        contender.calibrate()
    return contenders
