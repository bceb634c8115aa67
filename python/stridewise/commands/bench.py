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

from stridewise.bench import gate, libraries, results, tables, workloads
from stridewise.bench.run import Plan, execute
from stridewise.bench.workload import MEDIUM, SMALL, WrongResult
from stridewise.client import AdapterFault, adapter_command, printable
from stridewise.kit.wire import Json

_EXAMPLES = """examples:
  stridewise bench --json bench.json             everything, in about four minutes
  stridewise bench --only permute/ --size 1MB    a part, in seconds
  stridewise bench --only '*uint8' --seed 7      on other shapes
  stridewise bench torch --device cuda           through an adapter: a name, FILE.py or -- COMMAND
  stridewise bench --baseline main.json          exits with 1 if a row has become slower
"""


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def _output(text: str) -> Path:
    """Checked before the run, so that minutes of measurements are not lost."""
    if not Path(text).parent.is_dir() or Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"cannot write a file {text}")
    return Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stridewise bench",
        description=__doc__,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("adapter", nargs="*", help="a shipped adapter, a Python file, or after -- any command")
    add("--device", help="the PyTorch device, such as cuda or mps")
    add("--device-module", help="the module that registers that device")
    add("--only", action="append", default=[], metavar="PREFIX", help="of workloads; may hold *")
    add("--size", action="append", default=[], choices=workloads.ALL_SIZES)
    add("--peer", action="append", choices=[*libraries.PEERS, "none"], help="default: all")
    add("--seed", type=int, default=0, help="draws the shapes; default 0")
    add("--threads", type=_positive, help="default 2, and 1 for an adapter")
    add("--rounds", type=_positive, default=9, help="samples of each contender; default 9")
    add("--list", action="store_true", help="print the workloads and their shapes, and stop")
    add("--json", type=_output, metavar="FILE", help="write the results, for `stridewise report`")
    add("--markdown", type=_output, metavar="FILE", help="write the results as tables")
    add("--baseline", type=Path, metavar="FILE", help="fail on a row that is slower than here")
    add("--tolerance", type=_positive, default=15, metavar="PERCENT", help="of that; default 15")
    return parser


def _command(options: argparse.Namespace, words: list[str]) -> list[str]:
    adapter = ["--", *options.adapter] if "--" in words else options.adapter
    if adapter in ([], ["optimized"]):
        return []
    command = adapter_command(adapter)
    for option in ("device", "device_module"):
        if value := getattr(options, option):
            command += ["--" + option.replace("_", "-"), value]
    return command


def _gate(baseline: Json, run: Json, plan: Plan, percent: int) -> int:
    if reason := gate.mismatch(baseline, run):
        raise ValueError(f"the baseline is of another benchmark: {reason}")
    lost, compared = gate.lost(baseline, run), len(gate.shared_rows(baseline, run))
    if not compared and not lost:
        raise ValueError("the baseline has none of the rows of this run")

    def again(rows: Sequence[Json]) -> Json:
        print(f"Timing {len(rows)} again", flush=True)
        narrowed = plan._replace(rows={(row["workload"], row["size"]) for row in rows}, peers=[])
        narrowed = narrowed if plan.command else narrowed._replace(threads=1)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(execute, narrowed).result()

    slower = gate.regressions(baseline, run, percent / 100, again)
    for label in lost:
        print(f"LOST: {label} was timed in the baseline, and cannot be now")
    for label, slowdown in slower:
        print(f"SLOWER: {label} takes at least {slowdown - 1:.0%} longer")
    print(f"{len(slower)} of {compared} rows are over {percent}% slower than the baseline.")
    return 1 if slower or lost else 0


def _show(line: str) -> None:
    print(printable(line), flush=True)


def _bench(options: argparse.Namespace, command: list[str]) -> int:
    baseline = results.read(options.baseline) if options.baseline else None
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
    run = execute(plan, _show)
    left_out = defaultdict(list)
    for entry in run["left_out"]:
        left_out[entry["library"], entry["reason"]].append(
            f"{entry['workload']} at {entry['size']}"
        )
    for (library, reason), (first, *more) in left_out.items():
        _show(f"Left out: {library} on {first}{f' and {len(more)} more' if more else ''}: {reason}")
    print("", *tables.verdicts(run), sep="\n")
    if options.json:
        results.write_atomically(options.json, json.dumps(run) + "\n")
    if options.markdown:
        results.write_atomically(options.markdown, tables.markdown(run))
    if baseline:
        return _gate(baseline, run, plan, options.tolerance)
    if not run["rows"]:
        raise ValueError("nothing was timed")
    return 0


def main(words: list[str]) -> int:
    options = _parser().parse_args(words)
    try:
        return _bench(options, _command(options, words))
    except WrongResult as wrong:
        print(f"stridewise bench: wrong result of {wrong}", file=sys.stderr)
        return 1
    except (AdapterFault, OSError, ValueError) as error:
        print(printable(f"stridewise bench: {error}"), file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
