import os
import re
import subprocess
import sys

import pytest

from stridewise.commands import init

LIST = """format = 1
[[failure]]
name = "ones-for-zeros"
op = "zeros_like"
kind = "values"
cause = "It fills with ones."
"""


@pytest.fixture
def project(tmp_path):
    init.main([str(tmp_path)])
    edit(tmp_path / "test_stridewise.py", '"--quick"', '"--quick", "--jobs=1"')
    return tmp_path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def run_pytest(project, *words):
    """The outcome of each op's test, and the output."""
    plugins = ["-p", "stridewise.pytest_plugin", "-p", "xdist"]
    output = subprocess.run(
        [sys.executable, "-m", "pytest", "-rA", "--strict-markers", *plugins, *words],
        cwd=project,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    ).stdout
    outcomes = re.findall(r"^(PASSED|FAILED|ERROR) \S+\[(\w+)\]", output, re.MULTILINE)
    return {op: outcome for outcome, op in outcomes}, output


def test_the_starter_is_green_and_starts_once_for_all_workers(project):
    edit(
        project / "stridewise_adapter.py",
        "kit.serve(",
        "open('starts', 'a').write('x'); kit.serve(",
    )
    outcomes, output = run_pytest(project, "-n2")
    assert set(outcomes.values()) == {"PASSED"}
    assert {"reshape", "movedim"} <= outcomes.keys()
    assert "unsupported by the adapter" in output
    assert (project / "starts").read_text() == "x"


def test_a_bug_fails_its_op_until_it_is_listed(project):
    edit(project / "stridewise_adapter.py", "np.zeros_like", "np.ones_like")
    outcomes, output = run_pytest(project, "-k", "zeros_like or unsqueeze")
    assert outcomes == {"zeros_like": "FAILED", "unsqueeze": "PASSED"}
    assert "zeros_like gives wrong values" in output

    (project / "known.toml").write_text(LIST)
    edit(project / "test_stridewise.py", '"--jobs=1"', '"--jobs=1", "--expected=known.toml"')
    assert run_pytest(project, "-k", "zeros_like")[0] == {"zeros_like": "PASSED"}


def test_an_adapter_that_cannot_start_is_no_pass_and_no_skip(project):
    edit(project / "stridewise_adapter.py", "import numpy", "import absent_library")
    outcomes, output = run_pytest(project, "-k", "movedim or flip")
    assert outcomes == {"movedim": "FAILED", "flip": "FAILED"}
    assert "No module named 'absent_library'" in output


def test_the_fixture_needs_its_mark(tmp_path):
    (tmp_path / "test_it.py").write_text("def test_it(stridewise_op): pass")
    outcomes, output = run_pytest(tmp_path, "-k", "movedim")
    assert outcomes == {"movedim": "ERROR"}
    assert "needs a mark" in output


def test_other_projects_need_no_program(tmp_path, monkeypatch):
    monkeypatch.setenv("STRIDEWISE_PROGRAM", "/nonexistent")
    (tmp_path / "test_it.py").write_text("def test_it(): pass")
    assert "1 passed" in run_pytest(tmp_path)[1]
