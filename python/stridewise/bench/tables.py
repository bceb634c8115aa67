"""Results as text for a terminal, and as Markdown."""

import html
import re
import statistics
from collections.abc import Iterator, Sequence

from stridewise.bench.targets import best_peer, seconds
from stridewise.bench.workload import ALLOCATING, EXISTING
from stridewise.kit.wire import Json

_VERDICTS = {True: "met", False: "MISSED", None: "not measured"}
_COLUMNS = "{:<44} {:>8} {:<10} {:>9} {:>6} {:>9} {:<7} {:>7} {:>8}"
HEADER = _COLUMNS.format(
    "workload", "size", "memory", "time", "spread", "best peer", "", "speedup", "x limit"
)


def duration(time: float) -> str:
    for unit, scale in (("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3)):
        if time < 999.5 * scale:
            return f"{time / scale:.3g} {unit}"
    return f"{time:.3g} s"


def middle_half(samples: Sequence[float]) -> tuple[float, float]:
    """The lower and upper quartiles."""
    low, _, high = statistics.quantiles([*samples] * (1 + (len(samples) < 2)), method="inclusive")
    return low, high


def _spread(samples: Sequence[float]) -> str:
    low, high = middle_half(samples)
    return f"{(high - low) / statistics.median(samples):.0%}"


def _cells(row: Json, subject: str) -> tuple[str, str, str, str, str]:
    """The time, the best peer's time and name, the speedup, and the multiple of the limit."""
    time, peer = seconds(row, subject), best_peer(row, subject)
    limit = f"{time / row['limit']['seconds']:.2f}x" if row["limit"] else ""
    if peer is None:
        return duration(time), "", "", "", limit
    theirs = seconds(row, peer)
    return duration(time), duration(theirs), peer, f"{theirs / time:.2f}x", limit


def line(row: Json, subject: str) -> str:
    time, *rest = _cells(row, subject)
    spread = _spread(row["times"][subject]["samples"])
    return _COLUMNS.format(row["workload"], row["size"], row["mode"], time, spread, *rest).rstrip()


def setting(results: Json) -> Iterator[str]:
    machine = results["machine"]
    yield (
        f"{machine['cpu']}, {machine['cores']} cores, {machine['system']}; "
        f"{results['threads']} threads, seed {results['seed']}, {results['date'][:10]}."
    )
    yield ", ".join(f"{name} {version}" for name, version in results["versions"].items()) + "."
    for peer, reason in results["missing"].items():
        yield f"Left out: {peer}, since {reason}."
    if reason := results.get("early_end"):
        yield f"The run ended early: {reason}"


def verdicts(results: Json) -> Iterator[str]:
    for target in results["targets"]:
        figure = f" ({target['figure']})" if target["figure"] else ""
        yield f"{_VERDICTS[target['met']]}{figure}: {target['statement']}."
        yield from (f"    {miss}" for miss in target["misses"])


def _escaped(text: str) -> str:
    """An adapter's name and version must not become markup."""
    line = html.escape(" ".join(text.split()), quote=False)
    return re.sub(r"[\\`*_\[\]|#!~$]", r"\\\g<0>", line)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    yield ""


def _section(title: str, rows: Sequence[Json], subject: str) -> Iterator[str]:
    """One line for each workload, with a column for each size."""
    if not rows:
        return
    sizes = list(dict.fromkeys(row["size"] for row in rows))
    by_workload: dict[str, dict[str, str]] = {}
    for row in rows:
        time, _, peer, speedup, limit = _cells(row, subject)
        parts = (time, peer and f"**{speedup}** {peer}", limit and f"{limit} limit")
        by_workload.setdefault(row["workload"], {})[row["size"]] = ", ".join(filter(None, parts))
    yield f"### {title}\n"
    lines = [[name, *(its.get(size, "") for size in sizes)] for name, its in by_workload.items()]
    yield from _table(["workload", *sizes], lines)


def markdown(results: Json) -> str:
    lines = [_escaped(" ".join(setting(results))), ""]
    if targets := results["targets"]:
        cells = [[t["statement"], _VERDICTS[t["met"]].lower(), t["figure"]] for t in targets]
        lines += _table(["target", "verdict", "measured"], cells)
        for target in targets:
            if target["misses"]:
                lines += [f"Misses of `{target['name']}`:", ""]
                lines += [*(f"- {miss}" for miss in target["misses"]), ""]
    lines += [
        "A cell gives the time of a call, its speed-up over the best peer, and that time as a "
        "multiple of the memory limit.",
        "",
    ]
    rows, subject = results["rows"], results["subject"]
    for title, mode in (("Allocating calls", ALLOCATING), ("Into existing memory", EXISTING)):
        lines += _section(title, [r for r in rows if r["limit"] and r["mode"] == mode], subject)
    for title, group in (("Views", "view/"), ("Nested ops by batch", "scaling/")):
        lines += _section(title, [r for r in rows if r["workload"].startswith(group)], subject)
    return "\n".join(lines)
