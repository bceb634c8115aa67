"""Times every op that moves data, and each view op, beside PyTorch, NumPy, FBGEMM and Awkward.
Given an adapter, it times that implementation instead."""

import argparse
import importlib.util
import json
import multiprocessing
import sys
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from stridewise import files
from stridewise.bench import gate, libraries, results, tables, workloads
from stridewise.bench.run import Plan, execute
from stridewise.bench.workload import MEDIUM, SMALL, WrongResult
from stridewise.client import adapter_command, printable
from stridewise.commands import arguments
from stridewise.commands.arguments import positive
from stridewise.kit.wire import Json

_EXAMPLES = """examples:
  stridewise bench --json bench.json             everything, in about four minutes
  stridewise bench --only permute/ --size 1MB    a part, in seconds
  stridewise bench --only '*uint8' --seed 7      on other shapes
  stridewise bench torch --device cuda           through an adapter: a name, FILE.py or -- COMMAND
  stridewise bench --baseline main.json          exits with 1 if a row has become slower
"""


def _parser() -> argparse.ArgumentParser:
    parser = arguments.parser("bench", __doc__, _EXAMPLES)
    add = parser.add_argument
    add("adapter", nargs="*", help="a shipped adapter, a Python file, or after -- any command")
    arguments.declare_device(parser)
    add("--only", action="append", default=[], metavar="PREFIX", help="of workloads; may hold *")
    add("--size", action="append", default=[], choices=workloads.ALL_SIZES)
    add("--peer", action="append", choices=[*libraries.PEERS, "none"], help="default: all")
    add("--seed", type=int, default=0, help="draws the shapes; default 0")
    add("--threads", type=positive, help="default 2, and 1 for an adapter")
    add("--rounds", type=positive, default=9, help="samples of each contender; default 9")
    add("--list", action="store_true", help="print the workloads and their shapes, and stop")
    add("--json", type=Path, metavar="FILE", help="write the results, for `stridewise report`")
    add("--markdown", type=Path, metavar="FILE", help="write the results as tables")
    add("--baseline", type=Path, metavar="FILE", help="fail on a row that is slower than here")
    add("--tolerance", type=positive, default=15, metavar="PERCENT", help="of that; default 15")
    return parser


def _command(target: list[str], device_words: list[str]) -> list[str]:
    """Empty for the Python module."""
    if target not in ([], ["optimized"]):
        return adapter_command(target, device_words)
    if device_words:
        raise ValueError("--device is for adapters, as in `stridewise bench torch --device cuda`")
    return []


def _check_outputs(options: argparse.Namespace) -> None:
    for path in filter(None, [options.json, options.markdown]):
        if options.baseline and path.resolve() == options.baseline.resolve():
            raise ValueError(f"{path} is the baseline; write the results to another file")
        files.check_writable(path)


def _check_comparable(baseline: Json, run: Json) -> None:
    if reason := gate.mismatch(baseline, run):
        raise ValueError(f"the baseline is of another benchmark: {reason}")


def _whole(run: Json) -> Json:
    if run["early_end"]:
        raise RuntimeError(f"it ended early: {run['early_end']}")
    return run


def _gate(baseline: Json, run: Json, plan: Plan, percent: int) -> int:
    _check_comparable(baseline, run)
    lost, compared = gate.lost(baseline, run), len(gate.shared_rows(baseline, run))
    if not compared and not lost:
        raise ValueError("the baseline has none of the rows of this run")

    def again(rows: Sequence[Json]) -> Json:
        print(f"Timing {len(rows)} again", flush=True)
        narrowed = plan._replace(rows={(row["workload"], row["size"]) for row in rows}, peers=[])
        narrowed = narrowed if plan.command else narrowed._replace(threads=1)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return _whole(process.submit(execute, narrowed).result())

    slower = gate.regressions(baseline, run, percent / 100, again)
    for label in lost:
        print(f"LOST: {label} was timed in the baseline, and cannot be now")
    for label, slowdown in slower:
        print(f"SLOWER: {label} takes at least {slowdown - 1:.0%} longer")
    before, now = baseline["machine"]["cpu"], run["machine"]["cpu"]
    if slower and before != now:
        _show(f"The processor may be the cause: the baseline's is {before}, and this is {now}.")
    print(f"{len(slower)} of {compared} rows are over {percent}% slower than the baseline.")
    return 1 if slower or lost else 0


def _show(line: str) -> None:
    print(printable(line), flush=True)


def _bench(options: argparse.Namespace, command: list[str]) -> int:
    baseline = gate.read_baseline(options.baseline) if options.baseline else None
    sizes = options.size or ([SMALL, MEDIUM] if command else [])
    chosen = workloads.select(options.seed, options.only, sizes)
    chosen = [workload for workload in chosen if workload.steps or not command]
    if not chosen:
        raise ValueError("no workload matches; --list shows them")
    if options.list:
        for workload in chosen:
            print(f"{workload.id:<44} {workload.size:>8}  {workload.shape}")
        return 0
    if importlib.util.find_spec("stridewise._core") is None:
        raise ValueError("the compiled module is not built; see docs/python.md")

    rows = {(workload.id, workload.size) for workload in chosen}
    peers = options.peer or libraries.PEERS
    threads = options.threads or (1 if command else min(2, results.cores()))
    plan = Plan(command, rows, peers, options.seed, threads, options.rounds)
    if baseline:
        _check_comparable(baseline, {"seed": plan.seed, "threads": plan.threads})
    _check_outputs(options)
    run = execute(plan, _show)
    left_out = defaultdict(list)
    for entry in run["left_out"]:
        left_out[entry["library"], entry["reason"]].append(
            f"{entry['workload']} at {entry['size']}"
        )
    for (library, reason), (first, *more) in left_out.items():
        _show(f"Left out: {library} on {first}{f' and {len(more)} more' if more else ''}: {reason}")
    print("", *tables.verdicts(run), sep="\n", flush=True)
    if run["rows"] or not run["early_end"]:
        if options.json:
            files.write_atomically(options.json, f"{json.dumps(run)}\n".encode())
        if options.markdown:
            files.write_atomically(options.markdown, tables.markdown(run).encode())
    _whole(run)
    if baseline:
        return _gate(baseline, run, plan, options.tolerance)
    if not run["rows"]:
        raise ValueError("nothing was timed")
    return 0


def main(words: list[str]) -> int:
    before, after = arguments.split(words)
    options = _parser().parse_args(before)
    try:
        return _bench(options, _command(options.adapter + after, arguments.device_words(options)))
    except WrongResult as wrong:
        print(f"stridewise bench: wrong result of {wrong}", file=sys.stderr)
        return 1
