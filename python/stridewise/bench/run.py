"""One run of the benchmark, of the Python module beside its peers or of an adapter."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from stridewise.bench import libraries, results, tables, targets, workloads
from stridewise.bench.workload import LARGE, MEDIUM, OURS, Workload
from stridewise.client import AdapterFault, Client
from stridewise.kit.wire import Json

_Show = Callable[[str], None]


class Plan(NamedTuple):
    command: list[str]  # Of an adapter; empty for the Python module.
    rows: set[tuple[str, str]]  # Workloads, each with a size.
    peers: Sequence[str]
    seed: int
    threads: int
    rounds: int

    def workloads(self) -> list[Workload]:
        drawn = workloads.select(self.seed, sizes=list({size for _, size in self.rows}))
        return [workload for workload in drawn if (workload.id, workload.size) in self.rows]


def _measure_all(
    run: Json, chosen: list[Workload], measure: Callable[[Workload], list[Json]], show: _Show
) -> None:
    show("\n".join([*tables.setting(run), "", tables.HEADER]))
    try:
        for workload in chosen:
            for row in measure(workload):
                run["rows"].append(row)
                show(tables.line(row, run["subject"]))
    except (AdapterFault, KeyboardInterrupt) as error:  # The rows so far are still good.
        run["early_end"] = str(error) or "interrupted"


def _module(plan: Plan, show: _Show) -> Json:
    chosen = plan.workloads()
    used = {route.library for workload in chosen for route in workload.routes}
    run = results.begin(OURS, plan.seed, plan.threads, plan.rounds)
    loaded, run["missing"] = libraries.load(list(used.intersection(plan.peers)), plan.threads)
    run["versions"] = {name: library.version for name, library in loaded.items()}
    from stridewise.bench.measure import Bench  # Only now, so that PyTorch's OpenMP loads first.

    bench = Bench(loaded, plan.threads, plan.rounds)
    run["machine"]["openmp_runtimes"] = bench.turns.runtimes
    _measure_all(run, chosen, bench.measure, show)
    run["left_out"] = bench.left_out
    if not run["early_end"]:
        run["targets"] = targets.judge(run["rows"])
    return run


def _adapter(plan: Plan, show: _Show) -> Json:
    from stridewise.bench.outside import OutsideBench, variables

    libraries.load([], plan.threads)
    listable = {(name, MEDIUM if size == LARGE else size) for name, size in plan.rows}
    with Client(plan.command, variables=variables(plan.threads)) as client:
        bench = OutsideBench(client, plan.threads, plan.rounds)
        bench.verify(plan.command, plan._replace(rows=listable).workloads())
        run = results.begin(bench.name, plan.seed, plan.threads, plan.rounds)
        run["method"] = results.METHOD_OF_ADAPTERS
        run["versions"] = {bench.name: bench.version}
        _measure_all(run, plan.workloads(), bench.measure, show)
    run["left_out"] = bench.left_out
    return run


def execute(plan: Plan, show: _Show = lambda _line: None) -> Json:
    return (_adapter if plan.command else _module)(plan, show)
