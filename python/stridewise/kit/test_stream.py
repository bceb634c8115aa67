import json
import subprocess
import sys

import pytest

NOISY = """
import ctypes, os, sys
from stridewise import kit
from stridewise.kit.starter import OPS, Library

os.write(1, b"while importing")

def clone(x):
    print("from Python", sys.stdin.read())
    ctypes.CDLL(None).puts(b"from C")
    return x.copy()

OPS["clone"] = clone
kit.serve(Library())
"""


def test_prints_and_reads_stay_off_the_protocol(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    case = {"inputs": {"x": {"sizes": [2]}}, "steps": [{"op": "clone", "self": "x"}]}
    cases = "".join(json.dumps({"id": name, **case}) + "\r\n\n" for name in "ab")
    command = [sys.executable, "-m", "stridewise.kit", tmp_path / "noisy.py"]
    done = subprocess.run(command, input=cases, capture_output=True, text=True, check=True)
    greeting, *answers = map(json.loads, done.stdout.splitlines())
    assert greeting["protocol"] == 1
    assert [(a["id"], a["steps"][0]["values"]) for a in answers] == [("a", [1, 2]), ("b", [1, 2])]
    for noise in ("while importing", "from Python", "from C"):
        assert noise in done.stderr


@pytest.mark.parametrize("bad", ["{", "[]", '{"id": "b"}'])
def test_a_saved_file_is_answered_up_to_its_bad_line(bad):
    cases = f'\ufeff{{"id": "a", "steps": []}}\n\n{bad}\n'
    command = [sys.executable, "-m", "stridewise.kit.starter"]
    done = subprocess.run(command, input=cases, capture_output=True, encoding="utf-8")
    assert json.loads(done.stdout.splitlines()[1])["id"] == "a"
    assert (done.returncode, done.stderr[:11]) == (2, "<stdin>:3: ")
