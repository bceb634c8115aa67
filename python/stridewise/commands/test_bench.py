import json

from stridewise.commands import bench

WRONG_NEG = """
from stridewise import kit
from stridewise.adapters.numpy import NumPy

adapter = NumPy()
adapter.ops = {**adapter.ops, "neg": lambda x: x.copy()}
kit.serve(adapter)
"""


def run(tmp_path, *words):
    path = tmp_path / "bench.json"
    code = bench.main(["--size=4KB", "--rounds=1", f"--json={path}", *words])
    return code, json.loads(path.read_text()) if path.exists() else None


def test_every_workload_is_verified_and_timed_beside_a_peer(tmp_path):
    code, results = run(tmp_path, "--peer=numpy")
    assert (code, results["left_out"]) == (0, [])
    assert {row["workload"].partition("/")[0] for row in results["rows"]} >= {"permute", "jagged"}
    assert any("numpy" in row["times"] for row in results["rows"])


def test_an_adapter_is_timed_only_where_it_is_right(tmp_path):
    (tmp_path / "wrong.py").write_text(WRONG_NEG)
    code, results = run(tmp_path, "--only=arithmetic/", str(tmp_path / "wrong.py"))
    assert code == 0
    assert {row["workload"].split("/")[1] for row in results["rows"]} == {"add", "add-transposed"}
    (left_out,) = results["left_out"]
    assert left_out["workload"] == "arithmetic/neg/float32"
    assert "expected" in left_out["reason"]


def test_a_baseline_of_another_benchmark_gives_no_verdict(tmp_path, capsys):
    run(tmp_path, "--only=view/view", "--peer=none")
    baseline = (tmp_path / "bench.json").rename(tmp_path / "baseline.json")
    code, _ = run(tmp_path, "--only=view/view", "--peer=none", "--seed=1", f"--baseline={baseline}")
    assert code == 2
    assert "its seed is 0" in capsys.readouterr().err
