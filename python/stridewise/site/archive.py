"""Reads files of results, and keeps the latest of each implementation with a record of the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stridewise.bench import results as bench_results
from stridewise.documents import BadInput, blaming, read_json
from stridewise.kit.wire import Json
from stridewise.site.folder import MANIFEST
from stridewise.site.scores import Implementation, Run
from stridewise.site.speeds import Series

_FORMAT = 1


@dataclass
class Archive:
    implementations: dict[str, Implementation] = field(default_factory=dict)
    series: dict[tuple[str, int, int], Series] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # Files in a folder, each with the reason.

    def add(self, path: Path) -> str | None:
        """Why the file is of no use, if it is not."""
        results = read_json(path)
        if not isinstance(results, dict) or not (
            results.get("kind") == bench_results.KIND or "counts" in results
        ):
            return "these are not the results of check, fuzz or bench"
        if results.get("format") != _FORMAT:
            raise BadInput(f"{path} has format {results.get('format')}; this version reads 1")
        with blaming(path):
            if "counts" not in results:
                self._add_timings(results)
            elif results["run"]["shard"]:
                return "this is one shard; `stridewise merge` gives the results of the whole run"
            else:
                run = Run.read(results)
                implementation = Implementation(run.name)
                self.implementations.setdefault(run.name, implementation).add(run, results)
        return None

    def _add_timings(self, results: Json) -> None:
        key = results["subject"], results["threads"], results["seed"]
        if results["rows"]:
            self.series.setdefault(key, Series(*key)).add(results)


def _results_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir() and not path.is_symlink() and not (path / MANIFEST).exists():
            yield from _results_in(path)
        elif path.suffix == ".json":
            yield path


def load(places: Sequence[Path]) -> Archive:
    """A file that is named must hold results. A folder may hold other files too."""
    archive = Archive()
    seen: set[Path] = set()
    for place in places:
        for path in _results_in(place) if place.is_dir() else [place]:
            if path.resolve() in seen:
                continue
            seen.add(path.resolve())
            if reason := archive.add(path):
                if path == place:
                    raise BadInput(f"{path}: {reason}")
                archive.skipped.append(f"{path}: {reason}")
    if not archive.implementations and not archive.series:
        raise BadInput(
            "\n".join([f"no results in {', '.join(map(str, places))}", *archive.skipped])
        )
    return archive
