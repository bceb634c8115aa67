import subprocess
import sys

import pytest

from stridewise import commands
from stridewise.commands import init


@pytest.mark.parametrize(
    ("error", "told"),
    [(KeyboardInterrupt(), "init: interrupted\n"), (KeyError("slip"), "KeyError: 'slip'\n")],
)
def test_a_failure_of_the_tool_is_not_a_finding(monkeypatch, capsys, error, told):
    def fail(words):
        raise error

    monkeypatch.setattr(init, "main", fail)
    assert commands.run("init", []) == 2
    assert capsys.readouterr().err.endswith(told)


def without_packages(*words):
    line = [sys.executable, "-S", "-m", "stridewise.commands", *words]
    return subprocess.run(line, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["doctor", "report", "bench"])
def test_a_missing_package_is_named(name):
    done = without_packages(name)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "has no module" in done.stderr


def test_init_needs_no_package(tmp_path):
    assert without_packages("init", tmp_path).returncode == 0
