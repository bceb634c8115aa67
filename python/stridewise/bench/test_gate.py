import random

from stridewise.bench import gate


def run(seconds, machine=1.0, shape="8x8"):
    def timing(time):
        return {"seconds": time * machine, "samples": [time * machine] * 3}

    rows = [
        {
            "workload": name,
            "size": "1MB",
            "mode": "allocating",
            "shape": shape,
            "times": {"mine": timing(time)},
            "yardstick": timing(1),
        }
        for name, time in seconds.items()
    ]
    return {"subject": "mine", "seed": 0, "threads": 2, "rows": rows, "left_out": []}


BASELINE = run({"a": 2, "b": 3})


def regressions(measure):
    return gate.regressions(BASELINE, measure(), 0.15, lambda _rows: measure())


def test_a_row_that_is_always_slower_fails():
    ((label, slowdown),) = regressions(lambda: run({"a": 2.6, "b": 3}))
    assert (label, round(slowdown, 2)) == ("a 1MB", 1.3)


def test_a_slower_machine_does_not():
    assert regressions(lambda: run({"a": 2, "b": 3}, machine=4)) == []


def test_nor_does_noise_that_passes():
    noise = random.Random(0)
    assert regressions(lambda: run({"a": 2 * noise.choice([1, 1.5]), "b": 3})) == []


def test_one_thread_is_judged_and_not_several():
    def threaded(seconds, alone):
        result = run({"a": seconds})
        result["rows"][0]["one_thread"] = {"seconds": alone}
        return result

    def fails(*times):
        return gate.regressions(threaded(2, 4), threaded(*times), 0.15, lambda _: threaded(*times))

    assert not fails(5, 4)
    assert fails(2, 5.2)


def test_only_equal_shapes_and_settings_are_compared():
    assert gate.shared_rows(BASELINE, run({"a": 9}, shape="9x9")) == []
    assert "threads" in gate.mismatch(BASELINE, {**BASELINE, "threads": 1})


def test_a_row_that_can_no_longer_be_timed_is_lost():
    gone = {"workload": "b", "size": "1MB", "library": "mine", "reason": "wrong values"}
    assert gate.lost(BASELINE, {**run({"a": 2}), "left_out": [gone]}) == ["b 1MB"]
