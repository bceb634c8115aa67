import json
import signal
import subprocess
import time

import pytest


def fuzz(tool, *words):
    done = tool("fuzz", "--json", "fuzz.json", *words)
    done.results = json.loads((tool.folder / "fuzz.json").read_text())
    return done


def test_a_seed_repeats_a_run_on_any_number_of_jobs(tool):
    def ops(seed, jobs):
        return fuzz(tool, "optimized", "--programs=3000", f"--seed={seed}", "-j", jobs).results[
            "ops"
        ]

    assert ops(1, 1) == ops(1, 2) != ops(2, 2)


def test_findings_are_shrunk_saved_and_replayed_first(tool):
    adapter = tool.fake("refuses", "flip", "cat")
    found = fuzz(tool, "--seed=1", "--programs=300", "--corpus=corpus", *adapter)
    assert found.returncode == 1
    assert {finding["op"] for finding in found.results["findings"]} == {"flip", "cat"}
    saved = [json.loads(path.read_text()) for path in tool.folder.glob("corpus/*.json")]
    assert len(saved) == len(found.results["findings"]) == len([*tool.folder.glob("corpus/*.py")])
    assert max(len(case["steps"]) for case in saved) <= 2

    replayed = fuzz(tool, "--seed=2", "--programs=1", "--corpus=corpus", *adapter)
    assert replayed.results["counts"]["wrong"] >= len(saved)
    assert fuzz(tool, "optimized", "--programs=1", "--corpus=corpus").returncode == 0


def test_a_chain_that_fails_only_whole_is_replayed_both_ways(tool):
    options = ["--seed=1", "--corpus=corpus"]
    fuzz(tool, *options, "--programs=100", "--fail-fast", *tool.fake("lazy"))
    saved = min(tool.folder.glob("corpus/*.json"))
    assert "observe" not in json.loads(saved.read_text())
    replayed = tool.check(*tool.fake("lazy"), cases=("--cases", saved))
    assert "only when the chain runs whole" in replayed.stdout


def test_a_list_excuses_its_own_bug_and_no_other_in_the_op(tool):
    entry = 'name = "no"\nop = "flip"\nkind = "refused"\ncause = "It refuses."'
    (tool.folder / "list.toml").write_text(f"format = 1\n[[failure]]\n{entry}")
    options = ["--seed=1", "--programs=300", "--expected=list.toml"]
    assert fuzz(tool, *options, *tool.fake("refuses", "flip")).returncode == 0
    assert fuzz(tool, *options, *tool.fake("strides")).returncode == 1


@pytest.mark.parametrize(
    ("misdeed", "verdict"), [("crashes-in", "crashed"), ("hangs-in", "timed_out")]
)
def test_a_crash_or_a_hang_is_shrunk_through_the_protocol(tool, misdeed, verdict):
    options = ["--seed=1", "--programs=200", "--timeout=0.5", "--fail-fast", "-j1"]
    (finding,) = fuzz(tool, *options, *tool.fake(misdeed, "flip")).results["findings"]
    assert finding["verdict"] == verdict
    assert [step["op"] for step in finding["case"]["steps"]] == ["flip"]


def test_ctrl_c_keeps_what_was_found(tool):
    words = ["fuzz", "--seconds=600", "--corpus=corpus", "--json=fuzz.json"]
    run = subprocess.Popen([tool.program, *words, *tool.fake("refuses", "flip")], cwd=tool.folder)
    deadline = time.monotonic() + 60
    while not any(tool.folder.glob("corpus/*.json")) and time.monotonic() < deadline:
        time.sleep(0.02)
    run.send_signal(signal.SIGINT)
    assert run.wait(60) == 1
    assert json.loads((tool.folder / "fuzz.json").read_text())["findings"]


def test_a_greeting_with_an_empty_set_is_no_crash(tool):
    options = ["--seed=1", "--programs=50"]
    assert fuzz(tool, *options, *tool.fake("greets", '{"preserve": []}')).returncode == 0
    done = fuzz(tool, *options, *tool.fake("greets", '{"dtypes": ["f32"]}'))
    assert (done.returncode, "no known dtype" in done.stdout) == (2, True)
