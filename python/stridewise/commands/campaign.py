"""Runs `fuzz` or `check` in shards on a Dask cluster, and merges the results."""

import argparse
import secrets
import signal
import tempfile
from importlib.util import find_spec
from pathlib import Path

from stridewise import files
from stridewise.commands import arguments
from stridewise.commands.arguments import positive

_USAGE = "%(prog)s ADDRESS {fuzz,check} [OPTION...] (NAME | FILE.py | -- COMMAND...)"
_REPORTS = ("json", "junit", "markdown")
_EPILOG = """\
Other options go to each shard, so --seconds and --programs bound one shard. The files that they
name, and FILE.py, are read on its worker.

examples:
  stridewise campaign tcp://scheduler:8786 fuzz torch --seconds 600 --corpus corpus
  stridewise campaign tcp://scheduler:8786 check --shards 32 --json results.json -- ./my-adapter
"""


def _parse(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our own options, and the words that each shard runs."""
    parser = arguments.parser("campaign", __doc__, _EPILOG, _USAGE)
    add = parser.add_argument
    add("address", metavar="ADDRESS", help="of the Dask scheduler")
    add("command", choices=["fuzz", "check"])
    add("--shards", type=positive, metavar="N", help="one for each worker thread by default")
    add("-j", "--jobs", type=positive, default=1, metavar="N", help="of one shard; 1 by default")
    add("--seed", type=int, metavar="N", help="repeats a fuzzing run; a random one by default")
    add(
        "--corpus", type=Path, metavar="FOLDER", help="here: it is replayed once, and gets findings"
    )
    add("--fail-fast", action="store_true", help="stop all shards at the first finding")
    for report in _REPORTS:
        add(f"--{report}", type=Path, metavar="FILE", help="written here, for the whole run")
    add("--all-findings", action="store_true", help="print every finding in full")
    before, command = arguments.split(words)
    options, others = parser.parse_known_args(before)

    for word in others:
        if word.partition("=")[0] in ("--shard", "--update-expected", "--verdicts"):
            parser.error(f"a campaign cannot take {word}")
    if options.command == "check" and (options.seed is not None or options.corpus):
        parser.error("--seed and --corpus are for fuzz")
    run = [options.command, "--jobs", str(options.jobs)]
    if options.command == "fuzz":
        options.seed = secrets.randbits(32) if options.seed is None else options.seed
        run.append(f"--seed={options.seed}")
    if options.fail_fast:
        run.append("--fail-fast")
    return options, run + others + (["--", *command] if command else [])


def _report_options(options: argparse.Namespace) -> list[str]:
    """For `merge`. A file that cannot be written is refused now, and not after the run."""
    words = ["--all-findings"] if options.all_findings else []
    for report in _REPORTS:
        if path := getattr(options, report):
            files.check_writable(path)
            words += [f"--{report}", str(path)]
    return words


def _stored_cases(corpus: Path) -> dict[str, bytes]:
    corpus.mkdir(parents=True, exist_ok=True)
    return {f.name: f.read_bytes() for f in corpus.iterdir() if f.suffix in (".json", ".jsonl")}


def _run(options: argparse.Namespace, words: list[str], scratch: Path) -> int:
    from distributed import Client

    from stridewise.cluster.campaign import Campaign, count_threads
    from stridewise.cluster.harvest import Harvest
    from stridewise.cluster.shard import Shard

    reports = _report_options(options)
    stored = _stored_cases(options.corpus) if options.corpus else {}
    harvest = Harvest(scratch, options.corpus)
    with Client(options.address) as client:
        threads = count_threads(client)
        count = options.shards or threads
        seeded = "" if options.seed is None else f" --seed {options.seed}"
        print(f"Running {options.command} with --shards {count}{seeded}\n", flush=True)
        shards = [
            Shard(f"{i}/{count}", words, options.corpus, stored if i == 1 else {})
            for i in range(1, count + 1)
        ]
        Campaign(client, shards, harvest).gather(options.fail_fast)
    if not harvest.results:
        raise RuntimeError("no shard gave results")
    return harvest.deliver(reports)


def main(words: list[str]) -> int:
    options, run = _parse(words)
    # A shell starts a background job with SIGINT ignored, and Python would leave it so.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    if find_spec("distributed") is None:
        raise RuntimeError("it needs Dask: pip install 'stridewise[dask]'")
    with tempfile.TemporaryDirectory() as scratch:
        return _run(options, run, Path(scratch))
