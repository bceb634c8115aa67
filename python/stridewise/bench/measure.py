"""Verifies and times every route of one workload."""

import statistics
import time
from collections.abc import Iterable, Sequence
from typing import Any

from stridewise.bench.libraries import Library
from stridewise.bench.scene import Scene
from stridewise.bench.timing import Alone, Contender, Turns, limits
from stridewise.bench.workload import LIMIT, OURS, Route, Workload, WrongResult
from stridewise.kit.wire import Json

# A peer's route that is this many times slower than the best peer is sampled less, or only once.
_BEHIND, _HOPELESS = 1.5, 4
_SLOW_SECONDS = 0.02


def summary(samples: Sequence[float], **more: Any) -> Json:
    rounded = [float(f"{sample:.4g}") for sample in samples]
    return {"seconds": statistics.median(rounded), "samples": rounded, **more}


def fastest(contenders: Iterable[Contender]) -> Json:
    best = min(contenders, key=lambda contender: statistics.median(contender.samples))
    return summary(best.samples, route=best.route.code)


def row_of(workload: Workload, mode: str, times: Json, bounds: Sequence[Contender]) -> Json:
    return {
        "workload": workload.id,
        "size": workload.size,
        "mode": mode,
        "shape": workload.shape,
        "bytes_read": workload.read,
        "bytes_written": workload.written,
        "times": times,
        "limit": fastest(bounds) if workload.written else None,
        "yardstick": fastest(bounds[:1]),
    }


class Bench:
    def __init__(self, libraries: dict[str, Library], threads: int, rounds: int) -> None:
        self.libraries, self.threads, self.rounds = libraries, threads, rounds
        self.turns = Turns()
        self.left_out: list[Json] = []

    def measure(self, workload: Workload) -> list[Json]:
        """A row for each mode."""
        scene = Scene(workload)
        routes = [route for route in workload.routes if route.library in self.libraries]
        contenders = [tried for route in routes if (tried := self._verified(scene, route))]
        for contender in contenders:
            if self._turns_of(contender, contenders) > 1:
                self.turns.hand_to(contender.route.library, workload)
                contender.calibrate()
        self.turns.hand_to(LIMIT, workload)
        bounds = limits(workload, self.threads)

        alone = {
            ours.route.mode: Alone(ours.route, ours.names, ours.estimate)
            for ours in contenders
            if ours.route.library == OURS and self.threads > 1 and workload.written > 1 << 17
        }

        # Sorted so that each OpenMP runtime has one stretch of every round.
        order = [*bounds, *alone.values()]
        order += sorted(contenders, key=lambda contender: contender.route.library != OURS)
        turns = [self._turns_of(contender, contenders) for contender in order]
        for turn in range(self.rounds):
            for contender, count in zip(order, turns, strict=True):
                if turn * count % self.rounds < count:  # Spreads a few turns over the rounds.
                    self.turns.hand_to(contender.route.library, workload)
                    contender.sample()

        rows = []
        for mode in dict.fromkeys(route.mode for route in routes if route.library == OURS):
            by_library: dict[str, list[Contender]] = {}
            for contender in contenders:
                if contender.route.mode == mode:
                    by_library.setdefault(contender.route.library, []).append(contender)
            times = {library: fastest(its) for library, its in by_library.items()}
            rows.append(row_of(workload, mode, times, bounds))
            if mode in alone:
                rows[-1]["one_thread"] = fastest([alone[mode]])
        for contender in order:
            contender.names.clear()  # They form cycles, and hold hundreds of megabytes.
        return rows

    def _turns_of(self, contender: Contender, all_of_them: list[Contender]) -> int:
        """Slow routes that cannot be the best peer would take most of the run."""
        if contender.estimate < _SLOW_SECONDS:
            return self.rounds
        few = min(3, self.rounds)
        if contender.route.library in (OURS, LIMIT):
            return self.rounds if contender.estimate < 5 * _SLOW_SECONDS else few
        best = min(
            other.estimate
            for other in all_of_them
            if other.route.library != OURS and other.route.mode == contender.route.mode
        )
        if contender.estimate > _HOPELESS * best:
            return 1
        return few if contender.estimate > _BEHIND * best else max(few, self.rounds // 2 + 1)

    def _verified(self, scene: Scene, route: Route) -> Contender | None:
        workload = scene.workload
        self.turns.hand_to(route.library, workload)
        try:
            names = scene.prepare(route, self.libraries[route.library])
            start = time.perf_counter()
            result = eval(route.code, names)
            seconds = time.perf_counter() - start
            fault = scene.fault(route, names, result)
        except Exception as error:  # Peers change, and one broken route must not end the run.
            fault = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
        if fault is None:
            contender = Contender(route, names, seconds)
            if workload.written < 1 << 22:
                contender.calibrate()  # The first call may have imported half of a library.
            return contender
        if route.library == OURS:
            raise WrongResult(f"{workload.id} at {workload.size}, `{route.code}`: {fault}")
        self.left_out.append(
            {
                "workload": workload.id,
                "size": workload.size,
                "library": route.library,
                "reason": f"`{route.code}`: {fault}",
            }
        )
        return None
