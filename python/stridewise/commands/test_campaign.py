"""Campaigns on a cluster of two worker processes, on loopback."""

import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from stridewise import program

distributed = pytest.importorskip("distributed")

FAKE = Path(__file__).parents[3] / "cli" / "testing" / "fake_adapter.py"


def fake(*misdeed):
    return ["--", sys.executable, "-S", str(FAKE), str(program.path()), *misdeed]


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as local:
        yield local


@pytest.fixture
def start(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STRIDEWISE_PYTHON", sys.executable)
    started = []

    def campaign(command, *words, address=cluster.scheduler_address):
        line = [program.path(), "campaign", address, command, "--json", "results.json", *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(line, text=True, **pipes))
        return started[-1]

    yield campaign
    for process in started:
        process.kill()


def finish(process):
    process.out, process.err = process.communicate(timeout=300)
    return process.returncode


def results(name="results.json"):
    document = json.loads(Path(name).read_text())
    del document["run"]["seconds"], document["run"]["date"]
    return document


def alone(*words):
    return subprocess.run([program.path(), *words], capture_output=True, check=False).returncode


def worker_with_finding(cluster):
    """Waits until a running shard has a finding that only its worker's disk holds."""
    with distributed.Client(cluster, set_as_default=False) as client:
        places = client.run(lambda dask_worker: (os.getpid(), dask_worker.local_directory))
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        for pid, folder in places.values():
            if list(Path(folder).glob("*/corpus/*.json")):
                return pid
        time.sleep(0.02)
    pytest.fail("no shard found anything")


def test_a_sharded_check_equals_the_whole(start):
    words = ["--cases", str(FAKE.parents[2] / "conformance/cases/views.jsonl"), "optimized"]
    assert finish(start("check", "--shards", "3", *words)) == 0
    assert alone("check", "--json", "whole.json", *words) == 0
    assert results() == results("whole.json")


def test_a_killed_worker_loses_nothing(start, cluster):
    words = ["--seed", "5", "--programs", "400", "--shards", "3"]
    adapter = fake("refuses", "transpose")
    campaign = start("fuzz", *words, "--corpus", "my corpus", *adapter)
    os.kill(worker_with_finding(cluster), signal.SIGKILL)
    assert finish(campaign) == 1, campaign.err

    for i in "123":
        alone("fuzz", *words[:4], "--shard", f"{i}/3", "--jobs", "1", "--json", i, *adapter)
    alone("merge", "1", "2", "3", "--json", "undisturbed.json")
    ours, undisturbed = results(), results("undisturbed.json")
    assert (ours["counts"], ours["run"]) == (undisturbed["counts"], undisturbed["run"])
    cases = [finding["case"] for finding in ours["findings"]]
    assert cases == [finding["case"] for finding in undisturbed["findings"]]

    # Every shard met the bug, and the corpus has one case for each group.
    kept = [json.loads(file.read_text())["id"] for file in Path("my corpus").glob("*.json")]
    assert sorted(kept) == sorted(case["id"] for case in cases)
    rerun = shlex.split(ours["findings"][0]["rerun"])
    assert Path(rerun[rerun.index("--cases") + 1]).parent == Path("my corpus")
    assert alone(*rerun[1:]) == 1


def test_ctrl_c_keeps_what_running_shards_found(start, cluster):
    words = ["--seconds", "600", "--shards", "5", "--corpus", "corpus"]
    campaign = start("fuzz", "--seed", "5", *words, *fake("refuses", "transpose"))
    worker_with_finding(cluster)
    campaign.send_signal(signal.SIGINT)
    assert finish(campaign) == 1, campaign.err
    assert "of its 5 shards" in results()["run"]["early_end"]
    assert results()["findings"][0]["op"] == "transpose"
    assert list(Path("corpus").glob("*.json"))


def test_fail_fast_stops_the_other_shards(start):
    words = ["--seconds", "600", "--shards", "50", "--fail-fast"]
    assert finish(start("fuzz", "--seed", "5", *words, *fake("refuses", "transpose"))) == 1
    assert "of its 50 shards" in results()["run"]["early_end"]


def test_the_corpus_is_replayed_once(start):
    Path("corpus").mkdir()
    case = {"inputs": {"x": {"sizes": [2]}}, "steps": [{"op": "alias", "self": "x"}]}
    Path("corpus/old.json").write_text(json.dumps(case))
    words = ["--programs", "10", "optimized"]
    assert finish(start("fuzz", *words)) == 0
    programs = sum(results()["counts"].values())
    assert finish(start("fuzz", "--corpus", "corpus", *words)) == 0
    assert sum(results()["counts"].values()) == programs + 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["fuzz", "optimized", "--no-such-option"], "--no-such-option"),
        (["fuzz", "optimized", "--shard=1/2"], "cannot take --shard"),
        (["check", "optimized", "--verdicts", "v.jsonl"], "cannot take --verdicts"),
        (["check", "optimized", "--junit", "."], "Is a directory"),
    ],
)
def test_a_mistake_is_told_once(start, words, cause):
    campaign = start(*words)
    assert finish(campaign) == 2
    assert campaign.err.count(cause) == 1
    assert not Path("results.json").exists()


def test_an_absent_scheduler_is_named(start, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "0.5s")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        campaign = start("fuzz", "optimized", address=address)
        assert finish(campaign) == 2
    assert address in campaign.err
    assert "Traceback" not in campaign.err
