import json
import subprocess
import sys
from pathlib import Path

import pytest

from stridewise import program

FAKE = Path(__file__).parent / "testing" / "fake_adapter.py"


def small_cases():
    def case(name, sizes, *steps, dtype="float32"):
        return {"id": name, "inputs": {"x": {"dtype": dtype, "sizes": sizes}}, "steps": steps}

    flip = {"name": "y", "op": "flip", "self": "x", "dims": [0]}
    select = {"op": "select", "self": "x", "dim": 0, "index": 1}
    return [
        *(case(f"flip/{n}", [n + 1, 2], flip) for n in range(1, 7)),
        case("select/valid", [2, 2], select, dtype="int8"),
        case("select/invalid", [2, 2], {**select, "dim": 7}),
        case("transpose/chain", [2], {"name": "u", "op": "unsqueeze", "self": "x", "dim": 0},
             {"name": "t", "op": "transpose", "self": "u", "dim0": 0, "dim1": 1}),
    ]  # fmt: skip


class Tool:
    """Runs the built program in a folder that holds `cases.jsonl`."""

    def __init__(self, folder):
        self.folder = folder
        self.program = str(program.path())
        self.cases = small_cases()
        (folder / "cases.jsonl").write_text("".join(json.dumps(c) + "\n" for c in self.cases))

    def __call__(self, *words, **options):
        command = [self.program, *map(str, words)]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, **options
        )

    def fake(self, *misdeed):
        return ["--", sys.executable, "-S", str(FAKE), self.program, *map(str, misdeed)]

    def check(self, *words, cases=("--cases", "cases.jsonl")):
        """The process, with its `results` and those of its `counts` that are not zero."""
        path = self.folder / "results.json"
        path.unlink(missing_ok=True)
        done = self("check", *cases, "--json", path, *words)
        if path.exists():
            done.results = json.loads(path.read_text())
            done.counts = {key: n for key, n in done.results["counts"].items() if n}
        return done


@pytest.fixture
def tool(tmp_path):
    return Tool(tmp_path)
