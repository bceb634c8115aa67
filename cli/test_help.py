import re
import sys
import tomllib
from pathlib import Path

import stridewise


def test_every_command_has_examples(tool, monkeypatch):
    monkeypatch.setenv("STRIDEWISE_PYTHON", sys.executable)
    overview = tool("--help").stdout
    commands = re.findall(r"^  ([a-z]+)  +\S", overview, re.MULTILINE)
    assert {"check", "init"} < set(commands)
    assert "Examples:" in overview
    for command in commands:
        text = tool(command, "--help").stdout
        assert re.search(rf"[Ee]xamples:.*stridewise {command}\b", text, re.DOTALL), command


def test_with_no_command_the_help_is_an_error(tool):
    done = tool()
    assert (done.returncode, "Examples:" in done.stderr) == (2, True)


def test_a_misspelt_command_is_named(tool):
    done = tool("chekc")
    assert (done.returncode, "chekc" in done.stderr) == (2, True)


def test_the_program_the_module_and_the_package_have_one_version(tool):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    assert tool("--version").stdout.split()[1] == stridewise.__version__ == project["version"]
