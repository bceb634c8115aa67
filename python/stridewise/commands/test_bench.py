import json

import pytest

from stridewise import commands

ADAPTER = """
import os, time, types
from stridewise import kit
from stridewise.adapters.numpy import NumPy

adapter = NumPy()
{}
kit.serve(adapter)
"""
NEG = "--only=arithmetic/neg"


def adapter(tmp_path, change):
    (tmp_path / "adapter.py").write_text(ADAPTER.format(change))
    return str(tmp_path / "adapter.py")


def run(tmp_path, *words):
    path = tmp_path / "bench.json"
    code = commands.run("bench", ["--size=4KB", "--rounds=1", f"--json={path}", *words])
    return code, json.loads(path.read_text()) if path.exists() else None


def test_every_workload_is_verified_and_timed_beside_a_peer(tmp_path):
    code, results = run(tmp_path, "--peer=numpy")
    assert (code, results["left_out"]) == (0, [])
    assert {row["workload"].partition("/")[0] for row in results["rows"]} >= {"permute", "jagged"}
    assert any("numpy" in row["times"] for row in results["rows"])


def test_an_adapter_is_timed_only_where_it_is_right(tmp_path):
    wrong = adapter(tmp_path, "adapter.ops = {**adapter.ops, 'neg': lambda x: x.copy()}")
    code, results = run(tmp_path, "--only=arithmetic/", wrong)
    assert code == 0
    assert {row["workload"].split("/")[1] for row in results["rows"]} == {"add", "add-transposed"}
    (left_out,) = results["left_out"]
    assert left_out["workload"] == "arithmetic/neg/float32"
    assert "expected" in left_out["reason"]


def test_a_baseline_of_another_benchmark_gives_no_verdict(tmp_path, capsys):
    run(tmp_path, "--only=view/view", "--peer=none")
    baseline = (tmp_path / "bench.json").rename(tmp_path / "baseline.json")
    words = ["--only=view/view", "--peer=none", "--seed=1", f"--baseline={baseline}"]
    assert run(tmp_path, *words) == (2, None)
    assert "its seed is 0" in capsys.readouterr().err


def test_an_adapter_is_verified_on_the_threads_that_are_timed(tmp_path):
    change = "adapter.ops = {**adapter.ops, 'neg': lambda x: x.copy() if kit.threads() > 1 else -x}"
    code, results = run(tmp_path, NEG, "--threads=2", adapter(tmp_path, change))
    assert (code, results["rows"], len(results["left_out"])) == (2, [], 1)


def test_a_greeting_needs_no_name(tmp_path):
    change = "claims = adapter.greeting(); del claims['name']; adapter.greeting = lambda: claims"
    code, results = run(tmp_path, NEG, adapter(tmp_path, change))
    assert (code, results["subject"]) == (0, "adapter")


def test_a_coarse_clock_is_given_more_calls(tmp_path):
    clock = "kit.timing.time = types.SimpleNamespace(perf_counter=lambda: round(time.time(), 2))"
    code, results = run(tmp_path, NEG, "--rounds=3", adapter(tmp_path, clock))
    assert code == 0
    assert all(0 < sample < 1e-3 for sample in results["rows"][0]["times"]["numpy"]["samples"])


def test_a_clock_that_stands_still_is_a_fault(tmp_path, capsys):
    clock = "kit.timing.Stopwatch._time = lambda *_: 0"
    assert run(tmp_path, NEG, adapter(tmp_path, clock)) == (2, None)
    assert "it gives 0 s for" in capsys.readouterr().err


def test_the_rows_before_an_adapter_dies_are_kept(tmp_path, capsys):
    change = """
ids, answer = set(), kit.timing.Stopwatch.answer
def dying(self, case):
    ids.add(case["id"])
    return answer(self, case) if len(ids) == 1 else os._exit(9)
kit.timing.Stopwatch.answer = dying
"""
    code, results = run(tmp_path, "--only=arithmetic/", adapter(tmp_path, change))
    assert (code, len(results["rows"])) == (2, 1)
    assert "ended early: it exited with status 9" in capsys.readouterr().err


def test_an_adapters_version_is_not_markup(tmp_path):
    tables = tmp_path / "new" / "tables.md"
    target = adapter(tmp_path, "adapter.version = '<img src=x> [a](b)'")
    assert run(tmp_path, NEG, f"--markdown={tables}", target)[0] == 0
    assert r"&lt;img src=x&gt; \[a\](b)" in tables.read_text()


@pytest.mark.parametrize("target", [[], ["optimized"], ["reference"]])
def test_a_device_needs_an_adapter(tmp_path, capsys, target):
    assert run(tmp_path, NEG, "--peer=none", "--device=cuda", *target) == (2, None)
    assert "--device is for adapters" in capsys.readouterr().err


def test_a_baseline_is_not_written_over(tmp_path):
    _, before = run(tmp_path, NEG, "--peer=none")
    assert run(tmp_path, NEG, "--peer=none", f"--baseline={tmp_path}/bench.json") == (2, before)


def test_a_run_that_ended_early_is_no_baseline(tmp_path, capsys):
    _, baseline = run(tmp_path, NEG, "--peer=none")
    (tmp_path / "b.json").write_text(json.dumps({**baseline, "early_end": "interrupted"}))
    assert run(tmp_path, NEG, "--peer=none", f"--baseline={tmp_path}/b.json")[0] == 2
    assert "ended early" in capsys.readouterr().err


def test_a_malformed_baseline_is_refused_before_the_run(tmp_path, capsys):
    (tmp_path / "b.json").write_text('{"kind": "stridewise-bench", "format": 1}')
    assert run(tmp_path, NEG, "--peer=none", f"--baseline={tmp_path}/b.json") == (2, None)
    assert "b.json: the field 'subject' is missing" in capsys.readouterr().err


def test_a_slower_row_on_another_processor_says_so(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("stridewise.bench.gate.ATTEMPTS", 2)
    _, baseline = run(tmp_path, NEG, "--peer=none")
    baseline["machine"]["cpu"] = "Abacus"
    for row in baseline["rows"]:
        row["yardstick"]["seconds"] *= 1000
    (tmp_path / "b.json").write_text(json.dumps(baseline))
    assert run(tmp_path, NEG, "--peer=none", f"--baseline={tmp_path}/b.json")[0] == 1
    assert "the baseline's is Abacus" in capsys.readouterr().out
