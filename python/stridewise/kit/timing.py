"""Answers the protocol's requests to time a case."""

import time
from collections.abc import Callable
from typing import Any

from stridewise.kit.adapter import Adapter, Unsupported
from stridewise.kit.execution import Execution
from stridewise.kit.wire import Json


class Stopwatch:
    """Keeps the last case's tensors, since making them takes far longer than a sample."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._ready: tuple[str, Callable[[], Any]] | None = None

    def answer(self, case: Json) -> Json:
        caught: tuple[type[BaseException], ...] = (Exception, *self._adapter.refusals)
        try:
            if self._ready is None or self._ready[0] != case["id"]:
                self._ready = None  # Frees the last case's memory first.
                self._ready = case["id"], self._prepare(case)
            seconds = self._time(self._ready[1], case["time"])
        except caught as error:
            return {"id": case["id"], "unsupported": f"{type(error).__name__}: {error}"}
        return {"id": case["id"], "seconds": seconds, "device": str(self._adapter.device)}

    def _prepare(self, case: Json) -> Callable[[], Any]:
        adapter = self._adapter
        adapter.use_edition(case.get("preserve", "permutation"))
        execution = Execution(adapter, case["inputs"])
        *earlier, last = case["steps"]
        for step in earlier:
            if execution.run(step, observed=False)["kind"] != "unobserved":
                raise Unsupported(f"its step {step['op']} fails")
        for value in execution.values.values():
            adapter.finish(value)
        if not adapter.defines("compile"):
            return execution.prepare(last)
        compiled = adapter.compile(lambda values: execution.prepare(last, values)())
        return lambda: compiled(execution.values)

    def _time(self, call: Callable[[], Any], calls: int) -> float:
        # After every call, or a lazy library would compute only the last result.
        finish = self._adapter.finish
        start = time.perf_counter()
        for _ in range(calls):
            finish(call())
        return time.perf_counter() - start
