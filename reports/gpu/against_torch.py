"""Times PyTorch on the workloads that stridewise-cuda-timing printed, and writes both as results.

The results have the format of `stridewise bench --json`. This file needs nothing but PyTorch,
because a GPU host may have no more.
"""

import argparse
import itertools
import json
import math
import os
import platform
import statistics
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import torch

Json = dict[str, Any]

SUBJECT = "cuda"
METHOD = (
    "Each of our results is first compared with the CPU's. A sample is the mean of {calls} calls "
    "between two CUDA events, and a time is the median of its samples. Calls write existing "
    "memory, except PyTorch's nested ones, which take theirs from its caching allocator. Ours are "
    "calls of the device, without argument checks, and padding reuses the offsets already on the "
    "GPU. The limit is a device-to-device copy that reads and writes as many bytes in all."
)
ROUTES = {
    "copy": "out.copy_(x)",
    "fill": "x.fill_(1.5)",
    "uniform": "x.uniform_()",
    "normal": "x.normal_()",
    "integer": "x.random_(0, 100)",
    "pad": "aten._jagged_to_padded_dense_forward(values, [offsets], [x.shape[1]], 0.0)",
    "pad-strided": "nested.to_padded_tensor(0.0)",
    "unpad": "aten._padded_dense_to_jagged_forward(x, [offsets], len(values))",
}
LEAST_SHARE = 0.85
LEAST_SPEEDUP = 2


def operands(line: Json, device: str) -> Json:
    """The names that the workload's route uses."""
    dtype, sizes, strides = getattr(torch, line["dtype"]), line["sizes"], line["strides"]
    span = 1 + sum((size - 1) * stride for size, stride in zip(sizes, strides, strict=True))
    x = torch.empty(span, dtype=dtype, device=device).random_(0, 100).as_strided(sizes, strides)
    names = {"aten": torch.ops.aten, "x": x, "out": torch.empty(sizes, dtype=dtype, device=device)}
    if lengths := line["lengths"]:
        width = sizes[-1]
        offsets = torch.tensor([0, *itertools.accumulate(lengths)])
        values = x.flatten(0, 1)[: sum(lengths)].clone()
        names |= {"values": values, "offsets": offsets.to(device)}
        if line["work"] == "pad-strided":
            names["nested"] = torch._nested_view_from_buffer(
                values.flatten(),
                torch.tensor([[length, width] for length in lengths]),
                torch.tensor([[width, 1]] * len(lengths)),
                offsets[:-1] * width,
            )
    return names


def time_on_gpu(line: Json) -> list[float]:
    """As many samples as ours, after one that warms up."""
    names, code = operands(line, "cuda"), compile(ROUTES[line["work"]], "<route>", "eval")
    samples = []
    for _ in range(len(line["samples"]) + 1):
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        for _ in range(line["calls"]):
            eval(code, names)
        stop.record()
        stop.synchronize()
        samples.append(start.elapsed_time(stop) / 1e3 / line["calls"])
    return samples[1:]


def summary(samples: list[float], route: str) -> Json:
    return {"seconds": statistics.median(samples), "samples": samples, "route": route}


def row_of(line: Json) -> Json:
    limit = summary(line["copy_samples"], "cudaMemcpyAsync")
    return {
        "workload": f"{line['name']}/{line['dtype']}",
        "size": f"{line['mebibytes']}MB",
        "mode": "existing",
        "shape": "x".join(map(str, line["sizes"])),
        "bytes_read": line["bytes_read"],
        "bytes_written": line["bytes_written"],
        "times": {SUBJECT: summary(line["samples"], line["work"])},
        "limit": limit,
        "yardstick": limit,
    }


def share(row: Json) -> float:
    """Of the rate of the device-to-device copy."""
    return float(row["limit"]["seconds"] / row["times"][SUBJECT]["seconds"])


def speedup(row: Json) -> float:
    times = row["times"]
    return (
        float(times["torch"]["seconds"] / times[SUBJECT]["seconds"])
        if "torch" in times
        else math.nan
    )


def targets(rows: list[Json]) -> Iterator[Json]:
    large = [
        row
        for row in rows
        if row["size"] != "1MB" and row["workload"].startswith(("copy/", "permute/", "jagged/pad"))
    ]
    slow = [row for row in large if share(row) < LEAST_SHARE]
    yield {
        "name": "copy-rate",
        "statement": f"Copies, permutes and padding above 1 MB reach {LEAST_SHARE:.0%} of the rate "
        "of a device-to-device copy",
        "met": not slow if large else None,
        "rows": len(large),
        "figure": f"{len(large) - len(slow)} of {len(large)}" if large else "",
        "misses": [f"{row['workload']} {row['size']}: {share(row):.0%}" for row in slow],
    }
    speedups = [speedup(row) for row in rows if "torch" in row["times"]]
    mean = statistics.geometric_mean(speedups) if speedups else 0
    yield {
        "name": "mean",
        "statement": f"The geometric mean is {LEAST_SPEEDUP}x PyTorch on the same GPU",
        "met": mean >= LEAST_SPEEDUP if speedups else None,
        "rows": len(speedups),
        "figure": f"{mean:.2f}x over {len(speedups)} rows" if speedups else "",
        "misses": [],
    }


def begin(first: Json) -> Json:
    """Results with no rows yet."""
    return {
        "kind": "stridewise-bench",
        "format": 1,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "subject": SUBJECT,
        "seed": 0,
        "threads": 1,
        "rounds": len(first["samples"]),
        "method": METHOD.format(calls=first["calls"]),
        "machine": {
            "gpu": first["gpu"],
            "cpu": f"{first['gpu']} on an {platform.machine()} host",
            "cores": os.cpu_count(),
            "system": f"{platform.system()} {platform.machine()}",
            "python": platform.python_version(),
        },
        "versions": {SUBJECT: first["version"], "torch": str(torch.__version__)},
        "missing": {},
        "rows": [],
        "left_out": [],
        "targets": [],
    }


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=Path, help="what stridewise-cuda-timing printed")
    parser.add_argument("results", type=Path, help="the JSON file to write")
    options = parser.parse_args(words)
    # A run that met its time limit may have left half a line at the end.
    *whole_lines, _ = options.lines.read_text().split("\n")
    lines = [json.loads(line) for line in whole_lines]
    if not lines:
        parser.error(f"{options.lines} has no timings")

    results = begin(lines[0])
    partial = options.results.with_suffix(".partial")
    for line in lines:
        row, route = row_of(line), ROUTES[line["work"]]
        try:
            row["times"]["torch"] = summary(time_on_gpu(line), route)
        except Exception as error:  # One route that PyTorch lacks must not cost the others.
            reason = f"`{route}`: {type(error).__name__}: {str(error).partition(chr(10))[0]}"
            where = {"workload": row["workload"], "size": row["size"]}
            results["left_out"].append({**where, "library": "torch", "reason": reason})
            print(f"Left out: {reason}")
        print(
            f"{row['workload']:<44} {row['size']:>6}"
            f" {row['times'][SUBJECT]['seconds'] * 1e6:9.1f} us"
            f" {share(row):5.0%} of copy {speedup(row):7.2f}x torch",
            flush=True,
        )
        # Saved after every row, so that a time limit loses only the rest.
        results["rows"].append(row)
        results["targets"] = list(targets(results["rows"]))
        partial.write_text(json.dumps(results) + "\n")
        partial.replace(options.results)
    for target in results["targets"]:
        print(f"{target['statement']}: {target['figure'] or 'not measured'}")
    return 1 if results["left_out"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
