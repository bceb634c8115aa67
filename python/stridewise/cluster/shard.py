"""What a worker does: one shard of a run, in a process of its own."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from distributed import Event, get_worker

from stridewise import program

_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Shard:
    name: str  # As for `--shard`.
    words: list[str]  # The subcommand, and its arguments.
    corpus: Path | None = None  # On the client's machine, which shares no disk with the workers.
    replayed: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Yield:
    exit_code: int
    stderr: str
    results: dict[str, Any] | None  # Absent if the run could not start, or died.
    found: dict[str, bytes]  # The files that it added to its corpus.


def run(shard: Shard, stop: Event) -> Yield | None:
    """Once `stop` is set, a shard ends as on Ctrl-C. One that has not begun gives None."""
    if stop.is_set():
        return None
    # Dask clears this directory after a worker that died.
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
        results, corpus = Path(folder, "results.json"), Path(folder, "corpus")
        corpus.mkdir()
        for name, content in shard.replayed.items():
            (corpus / name).write_bytes(content)
        options = ["--shard", shard.name, "--json", str(results)]
        if shard.corpus:
            options += ["--corpus", str(corpus)]
        exit_code, stderr = _wait_for([shard.words[0], *options, *shard.words[1:]], stop)
        if exit_code == -signal.SIGTERM and stop.is_set():
            return None
        found = {f.name: f.read_bytes() for f in corpus.iterdir() if f.name not in shard.replayed}
        document = json.loads(results.read_bytes()) if results.exists() else None
        if document and shard.corpus:
            _relocate(document, corpus, shard.corpus)
        return Yield(exit_code, stderr, document, found)


def _wait_for(words: list[str], stop: Event) -> tuple[int, str]:
    with subprocess.Popen(
        ["stridewise", *words],
        executable=program.path(),
        env={"STRIDEWISE_PYTHON": sys.executable, **os.environ},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            while not stop.is_set():
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.communicate(timeout=_POLL_SECONDS)
                    break
        finally:
            process.terminate()
        _, stderr = process.communicate()
        return process.returncode, stderr


def _relocate(results: dict[str, Any], corpus: Path, final: Path) -> None:
    """Makes the commands to rerun name the client's corpus."""
    for file in corpus.iterdir():
        here, there = shlex.quote(str(file)), shlex.quote(str(final / file.name))
        for group in results["findings"] + results["excused"]:
            group["rerun"] = group["rerun"].replace(here, there)
