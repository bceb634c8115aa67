"""Times every op that moves data, and each view op, beside PyTorch, NumPy, FBGEMM and Awkward."""

import argparse
import importlib.util
import json
import sys
from pathlib import Path

from stridewise.bench import libraries, results, tables, targets, workloads
from stridewise.bench.workload import OURS
from stridewise.kit.wire import Json

_EXAMPLES = """examples:
  stridewise bench --json bench.json             everything, in about four minutes
  stridewise bench --only permute/ --size 1MB    a part, in seconds
  stridewise bench --only '*uint8' --seed 7      on other shapes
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
    add("--only", action="append", default=[], metavar="PREFIX", help="of workloads; may hold *")
    add("--size", action="append", default=[], choices=workloads.ALL_SIZES)
    add("--peer", action="append", choices=[*libraries.PEERS, "none"], help="default: all")
    add("--seed", type=int, default=0, help="draws the shapes; default 0")
    add("--threads", type=_positive, default=min(2, results.cores()), help="default 2")
    add("--rounds", type=_positive, default=9, help="samples of each contender; default 9")
    add("--list", action="store_true", help="print the workloads and their shapes, and stop")
    add("--json", type=_output, metavar="FILE", help="write the results, for `stridewise report`")
    add("--markdown", type=_output, metavar="FILE", help="write the results as tables")
    return parser


def main(words: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(words)
    chosen = workloads.select(options.seed, options.only, options.size)
    if not chosen:
        parser.error("no workload matches; --list shows them")
    if options.list:
        for workload in chosen:
            print(f"{workload.id:<44} {workload.size:>8}  {workload.shape}")
        return 0
    if importlib.util.find_spec("stridewise._core") is None:
        parser.error("the compiled module is not built; see docs/python.md")

    used = {route.library for workload in chosen for route in workload.routes}
    peers = [peer for peer in libraries.PEERS if peer in used and peer in (options.peer or used)]
    run: Json = results.begin(OURS, options.seed, options.threads, options.rounds)
    loaded, run["missing"] = libraries.load(peers, options.threads)
    run["versions"] = {name: library.version for name, library in loaded.items()}
    from stridewise.bench.measure import Bench, WrongResult

    bench = Bench(loaded, options.threads, options.rounds)
    run["machine"]["openmp_runtimes"] = bench.turns.runtimes
    print(*tables.setting(run), "", tables.HEADER, sep="\n")
    try:
        for workload in chosen:
            for row in bench.measure(workload):
                run["rows"].append(row)
                print(tables.line(row, OURS), flush=True)
    except WrongResult as wrong:
        print(f"stridewise bench: wrong result of {wrong}", file=sys.stderr)
        return 1
    run["left_out"], run["targets"] = bench.left_out, targets.judge(run["rows"])
    for entry in run["left_out"]:
        print("Left out: {library} on {workload} at {size}, {reason}".format(**entry))
    print("", *tables.verdicts(run), sep="\n")
    if options.json:
        results.write_atomically(options.json, json.dumps(run) + "\n")
    if options.markdown:
        results.write_atomically(options.markdown, tables.markdown(run))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
