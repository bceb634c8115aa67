import sys
from pathlib import Path

import pytest

from stridewise import commands, kit


def examine(tmp_path, capsys, body):
    path = tmp_path / "adapter.py"
    path.write_text(
        "import numpy as np\nfrom stridewise import kit\n"
        "from stridewise.adapters.numpy import NumPy, OPS\n"
        f"class Mine(NumPy):\n    {body}\nkit.serve(Mine())\n"
    )
    return commands.run("doctor", [str(path)]), capsys.readouterr().out


def test_a_sound_adapter(capsys):
    assert commands.run("doctor", ["numpy"]) == 0
    assert "WRONG" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (
            "def make(s, e, d): return np.array(e, d).astype(np.int32 if d == np.int64 else d)",
            "int64: the input `plain`, of sizes [2, 3]: it came back as int32",
        ),
        (
            "def read(s, x): return (x + x.dtype.type(0)).tolist()",
            "came back with 0.0 for element 6, not -0.0",
        ),
        ("def layout(s, x): return x.strides, 0", "count elements, not bytes"),
        ("def storage(s, x): return id(x)", 'has `aliases` null, not "x"'),
        ("def read(s, x): return x.ravel('K').tolist()", "the input `transposed`"),
        ("def read_storage(s, x): return x[1:].tolist()", "`storages` came back with 5 elements"),
        ("refusals = (IndexError,)", "add the class to `refusals`"),
    ],
)
def test_a_faulty_adapter(tmp_path, capsys, body, complaint):
    status, output = examine(tmp_path, capsys, body)
    assert status == 1
    assert complaint in output


def test_one_faulty_op_is_not_the_adapters_fault(tmp_path, capsys):
    assert examine(tmp_path, capsys, "OPS['alias'] = np.zeros_like")[0] == 0


def test_a_dtype_that_check_ignores_is_only_a_remark(tmp_path, capsys):
    body = "def greeting(s): return {**super().greeting(), 'dtypes': ['float32', 'uint16']}"
    status, output = examine(tmp_path, capsys, body)
    assert status == 0
    assert "Ignored: `dtypes` in its greeting has 'uint16'" in output


def test_a_target_is_named_as_for_check(tmp_path, capsys):
    script = tmp_path / "my-adapter"
    script.write_text(f"#!/bin/sh\nexec {sys.executable} -m stridewise.adapters.numpy\n")
    script.chmod(0o755)
    starter = Path(kit.__file__).with_name("starter.py")
    for words in ([str(script)], ["--", str(starter)]):
        assert commands.run("doctor", words) == 0, capsys.readouterr().err


GREET = """print('{"protocol": 1}', flush=True); """


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("import missing_library", "No module named 'missing_library'"),
        ("print('hello\\x1b[2J')", "not one line with a JSON object: 'hello\\x1b[2J'"),
        ("print('{}')", 'must have "protocol": 1'),
        ("""print('{"protocol": 1, "dtypes": ["f32"]}')""", "has 'f32'"),
        ("""print('{"protocol": 1, "version": 3}')""", "`version` in its greeting must be a"),
        ("""print('{"protocol": 1, "aspects": ["speed"]}')""", "has 'speed'"),
        ("""print('{"protocol": 1, "ops": ["neg"]}')""", "no op through which to see an input"),
        (GREET + "input(); import os; os.kill(os.getpid(), 9)", "died of signal 9 before its"),
        (GREET + """input(); print('{"id": "other"}')""", "has the id 'other'"),
        (GREET + """input(); print('{"id": NaN}')""", 'NaN is spelt "nan"'),
    ],
)
def test_a_broken_protocol(capsys, script, complaint):
    assert commands.run("doctor", ["--", sys.executable, "-c", script]) == 2
    assert complaint in capsys.readouterr().err


def test_a_silent_adapter(capsys):
    assert commands.run("doctor", ["--timeout", "0.2", "--", "sleep", "600"]) == 2
    assert "did not come in 0.2 s" in capsys.readouterr().err


@pytest.mark.parametrize("words", [[], ["nothing"], ["nothing.py"], ["--", "./nothing"]])
def test_no_such_adapter(capsys, words):
    assert commands.run("doctor", words) == 2
    assert capsys.readouterr().err.startswith("stridewise doctor: ")
