import contextlib
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import stridewise as sw

pytest.importorskip("stridewise._core")


def test_threads_get_right_answers_at_once():
    array = np.arange(700 * 300, dtype=np.int32).reshape(700, 300)
    x = sw.from_dlpack(array)

    def transposes_rightly(row):
        return np.array_equal(x[row:].t().contiguous(), array[row:].T)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(transposes_rightly, range(100)))


def test_large_work_lets_other_threads_run():
    x, ran, go = sw.empty(1 << 20), [], threading.Event()
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now a thread runs only when another gives up the GIL.
    try:
        go.set()
        assert any(sw.randn_like(x) is not None and ran for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_resize_cannot_pull_memory_from_under_another_thread():
    x = sw.ones(1 << 18)
    first = x[:]

    def grow():
        for size in range(1 << 18, 1 << 24, 1 << 16):
            with contextlib.suppress(RuntimeError):
                x.resize_(size)

    with ThreadPoolExecutor(1) as pool:
        growing = pool.submit(grow)
        while not growing.done():
            assert first.clone().numpy().all()
            assert x.flip(0).numpy()[-1] == 1
        growing.result()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_works_after_its_parent_used_threads():
    x = sw.ones(2048, 2048)
    x.t().contiguous()
    if (child := os.fork()) == 0:
        os._exit(0 if x.t().contiguous().numpy().all() else 1)
    assert os.waitpid(child, 0)[1] == 0


def run(code):
    prelude = "import os, threading, time, stridewise as sw\n"
    done = subprocess.run([sys.executable, "-c", prelude + code], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.splitlines()


def test_unseeded_processes_draw_different_values():
    draws = run(
        "x = sw.rand_like(sw.empty(4))\nif os.fork(): os.wait()\nprint(sw.rand_like(x).tolist())"
    )
    assert len(set(draws)) == 2


def test_python_exits_cleanly_while_a_daemon_thread_works():
    run(
        "x = sw.empty(1 << 17)\n"
        "def work():\n"
        "    while True: sw.rand_like(x)\n"
        "threading.Thread(target=work, daemon=True).start()\n"
        "time.sleep(0.05)"
    )
