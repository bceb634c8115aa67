"""What the shards have given so far: findings in the corpus, and results to merge."""

import json
import subprocess
from pathlib import Path

from stridewise import program
from stridewise.cluster.shard import Yield
from stridewise.files import write_atomically


class Harvest:
    def __init__(self, scratch: Path, corpus: Path | None) -> None:
        self._scratch = scratch
        self._corpus = corpus
        self._merged_files: set[Path] = set()  # New in the corpus, and known to some results.
        self.results: dict[str, Path] = {}

    def add(self, shard: str, given: Yield) -> None:
        """Findings are on disk when this returns. It may be called again after an interruption."""
        added = _save(self._corpus, given.found) if self._corpus else []
        if given.results is not None:
            self._merged_files.update(added)
            path = self._scratch / f"{shard.replace('/', '-of-')}.json"
            path.write_text(json.dumps(given.results))
            self.results[shard] = path

    def deliver(self, options: list[str]) -> int:
        """Reports as `stridewise merge` does with these options, and gives its exit code."""
        merge = [str(program.path()), "merge", "--partial", *map(str, self.results.values())]
        merged = self._scratch / "merged.json"
        subprocess.run([*merge, "--json", str(merged)], capture_output=True, check=False)
        if merged.exists():
            self._drop_repeats(json.loads(merged.read_bytes())["findings"])
        return subprocess.run([*merge, *options], check=False).returncode

    def _drop_repeats(self, findings: list[dict[str, str]]) -> None:
        """Many shards meet the same bug, and the corpus needs only the case that is reported."""
        for path in self._merged_files:
            if not any(f"{path.stem}.json" in finding["rerun"] for finding in findings):
                path.unlink(missing_ok=True)


def _save(corpus: Path, files: dict[str, bytes]) -> list[Path]:
    """Writes each atomically, unless it is there, and lists the new ones."""
    new = {
        corpus / name: content for name, content in files.items() if not (corpus / name).exists()
    }
    for path, content in new.items():
        write_atomically(path, content)
    return list(new)
