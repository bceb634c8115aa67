import json
import signal
import subprocess
import sys
import time

import pytest


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_faithful_adapter_passes(tool):
    done = tool.check(*tool.fake("none"))
    assert (done.returncode, done.counts) == (0, {"passed": 9})


@pytest.mark.parametrize(
    ("misdeed", "verdict", "cause"),
    [
        ("wrong", "wrong", "element [0, 0]: expected 7, got 8"),
        ("crashes", "crashed", "the last words"),
        ("hangs", "timed_out", "no answer within 2 s"),
        ("stops-reading", "timed_out", "no answer within 2 s"),
        ("noise", "adapter_error", '"debug: got here", which is no answer'),
        ("cut-short", "adapter_error", "bad JSON"),
        ("bad-entry", "adapter_error", "sizes must be a list"),
        ("endless", "adapter_error", "does not end"),
        ("out-of-order", "adapter_error", "answers must come in order"),
        ("null", "adapter_error", '"null", which is no answer'),
        ("null-steps", "adapter_error", "must be an object, not null"),
    ],
)
def test_a_misdeed_costs_exactly_its_case(tool, misdeed, verdict, cause):
    timeout = 2 if verdict == "timed_out" else 60
    done = tool.check("--timeout", timeout, *tool.fake(misdeed))
    assert (done.returncode, done.counts) == (1, {"passed": 8, verdict: 1})
    [finding] = done.results["findings"]
    assert (finding["verdict"], finding["case"]["id"]) == (verdict, "flip/3")
    assert cause in done.stdout


def test_a_crash_that_does_not_recur_alone_fails_the_run_but_blames_no_op(tool):
    done = tool.check(*tool.fake("dies-later"))
    assert (done.returncode, done.counts) == (1, {"passed": 8, "crashed": 1})
    assert done.results["findings"][0]["op"] is None
    assert "not when this case ran alone" in done.stdout


def test_null_values_are_wrong(tool):
    done = tool.check(*tool.fake("null-values"))
    assert (done.returncode, done.counts["wrong"]) == (1, 8)


def test_an_adapter_that_never_reads_is_given_up(tool):
    done = tool.check("--timeout", 0.2, *tool.fake("deaf"))
    assert (done.returncode, done.counts) == (1, {"timed_out": 3})
    assert "does not answer even a case with no steps" in done.stdout


def test_a_chain_that_is_wrong_only_when_run_whole_is_found(tool):
    done = tool.check(*tool.fake("lazy"))
    assert done.counts == {"passed": 8, "wrong": 1}
    assert done.results["findings"][0]["case"]["observe"] == ["t"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("import os; os.kill(os.getpid(), 9)", "was killed by signal 9"),
        ("print('Loading...')", '"Loading..." in place of a greeting'),
        ("print('{\"protocol\": 2}')", "it speaks protocol 2"),
        ('print(\'{"protocol": 1, "aspects": ["value"]}\')', "an aspect must be one of"),
        ("print({'protocol': 1})", "bad JSON"),
        ("import time; time.sleep(600)", "no greeting within 1 s"),
    ],
)
def test_an_adapter_that_does_not_start_is_no_verdict(tool, script, cause):
    patience = 1 if "sleep" in script else 60
    done = tool.check("--start-timeout", patience, "--", sys.executable, "-S", "-c", script)
    assert done.returncode == 2
    assert cause in done.stderr


def test_an_unknown_name_lists_the_known_ones(tool):
    done = tool.check("optimised")
    assert done.returncode == 2
    assert "optimized" in done.stderr


@pytest.mark.parametrize(
    "misdeed",
    [("greets", json.dumps({"ops": []})), ("declines", "flip", "select", "unsqueeze")],
)
def test_a_run_that_compares_nothing_fails(tool, misdeed):
    done = tool.check(*tool.fake(*misdeed))
    assert (done.returncode, done.counts) == (2, {"unsupported": 9})
    assert "nothing was compared" in done.stdout


def test_refusing_everything_earns_nothing(tool):
    done = tool.check("--only", "select/", *tool.fake("refuses", "select"))
    assert done.counts == {"wrong": 1, "not_judged": 1}


def test_refusing_all_of_an_extension_earns_nothing(tool):
    done = tool.check("--only", "slice/strided", *tool.fake("refuses", "slice"), cases=())
    counts = done.results["ops"]["slice"]["extensions"]["counts"]
    assert (counts["passed"], counts["not_judged"] > 0) == (0, True)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, "time-out"])
def test_no_process_outlives_the_run(tool, ending):
    note = tool.folder / "pids"
    patience = "1" if ending == "time-out" else "600"
    words = ["check", "--cases", "cases.jsonl", "--json", "results.json", "--timeout", patience]
    command = [tool.program, *words, *tool.fake("hangs", note)]
    with subprocess.Popen(command, cwd=tool.folder, stdout=subprocess.DEVNULL) as run:
        wait_until(note.exists)
        if ending != "time-out":
            run.send_signal(ending)
    wait_until(lambda: not any(map(is_running, note.read_text().split())))
    if ending in (signal.SIGINT, signal.SIGTERM):
        results = json.loads((tool.folder / "results.json").read_text())
        assert (run.returncode, results["counts"]["passed"]) == (2, 2)
