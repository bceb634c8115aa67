"""The file that a run leaves, and the account of the machine in it."""

import os
import platform
import re
from datetime import UTC, datetime
from pathlib import Path

from stridewise.documents import read_json
from stridewise.kit.wire import Json

KIND = "stridewise-bench"
FORMAT = 1

METHOD = (
    "Each route is verified, then timed in turns with all the others, on the same input memory. A "
    "sample is the mean of as many calls as fill 2 ms, the freeing of their results included, and "
    "a time is the median of its samples. Each library is shown by its fastest route. The limit is "
    "the fastest of memcpy, memset and plain vector loops, into existing memory, over as many "
    "bytes as the op must read and write."
)
METHOD_OF_ADAPTERS = (
    "Each workload passes `stridewise check` first; at 64 MB, its twin of 1 MB does. The adapter "
    "times it in its own process and waits for its device after each call, in turns with memcpy. A "
    "sample is the mean of as many calls as fill 2 ms, and a time is the median of its samples."
)


def _found(file: str, pattern: str) -> str | None:
    path = Path(file)
    match = re.search(pattern, path.read_text()) if path.exists() else None
    return match[1] if match else None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def begin(subject: str, seed: int, threads: int, rounds: int) -> Json:
    """Results with no rows yet."""
    return {
        "kind": KIND,
        "format": FORMAT,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "subject": subject,
        "seed": seed,
        "threads": threads,
        "rounds": rounds,
        "method": METHOD,
        "machine": {
            "cpu": _found("/proc/cpuinfo", r"model name\s*: (.*)") or platform.machine(),
            "cores": cores(),
            "system": f"{platform.system()} {platform.machine()}",
            "python": platform.python_version(),
            "huge_pages": _found("/sys/kernel/mm/transparent_hugepage/enabled", r"\[(\w+)\]"),
            "load": round(os.getloadavg()[0], 2),
        },
        "versions": {},
        "missing": {},
        "rows": [],
        "left_out": [],
        "targets": [],
        "early_end": None,
    }


def read(path: Path) -> Json:
    """Raises `ValueError` for a file that is not the results of a run."""
    results = read_json(path)
    if not isinstance(results, dict) or results.get("kind") != KIND:
        raise ValueError(f"{path} was not written by `stridewise bench --json`")
    if results.get("format") != FORMAT:
        raise ValueError(f"{path} has format {results.get('format')}; this version reads {FORMAT}")
    return results
