"""Runs the suite as pytest tests, one for each op.

    @pytest.mark.stridewise("adapter.py", "--expected", "expected.toml")
    def test_conformance(stridewise_op):
        stridewise_op.check()

The mark's arguments are those of `stridewise check`. One run of it serves all the selected tests
of a function, on every xdist worker.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import pytest

from stridewise import program

_FIXTURE = "stridewise_op"
_THE_RUN = "(run)"  # In the JUnit report, the test of what no op is to blame for.


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", f"stridewise(*arguments): the arguments of `stridewise check`, for {_FIXTURE}"
    )


@cache
def _all_ops() -> list[str]:
    from stridewise.client import Client, adapter_command  # Other projects need not import it.

    with Client(adapter_command(["reference"])) as reference:
        return sorted(reference.greeting["ops"])


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if _FIXTURE in metafunc.fixturenames:
        metafunc.parametrize(_FIXTURE, _all_ops(), indirect=True)


@dataclass(frozen=True)
class _Run:
    """One `stridewise check`. Processes share it through the files in `folder`."""

    arguments: tuple[str, ...]
    ops: tuple[str, ...]
    directory: Path
    python_path: tuple[Path, ...]
    folder: Path

    def report(self) -> tuple[dict[str, ElementTree.Element], str]:
        """The JUnit test of each op, and what the program printed."""
        key = hashlib.sha256(repr(self).encode()).hexdigest()[:16]
        junit, log = (self.folder / f"stridewise-{key}.{suffix}" for suffix in ("xml", "log"))
        with log.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not log.exists():
                log.write_bytes(self._check(junit))
        tests = ElementTree.parse(junit).iter("testcase") if junit.exists() else []
        return {test.attrib["name"]: test for test in tests}, log.read_text("utf-8", "replace")

    def _check(self, junit: Path) -> bytes:
        options = [f"--junit={junit}"]
        if len(self.ops) < len(_all_ops()):
            options.append(f"--only=op={','.join(self.ops)}")
        environment = {"STRIDEWISE_PYTHON": sys.executable, **os.environ}
        paths: list[Path | str] = [
            *self.python_path,
            *os.environ.get("PYTHONPATH", "").split(os.pathsep),
        ]
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(p).absolute()) for p in paths if p)
        return subprocess.run(
            [program.path().resolve(), "check", *options, *self.arguments],
            cwd=self.directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ).stdout


@dataclass(frozen=True)
class Op:
    """The value of the fixture `stridewise_op`."""

    name: str
    _run: _Run

    def check(self) -> None:
        """Fails the test on a finding in this op, and skips it if the op is unsupported."""
        tests, printed = self._run.report()
        if _THE_RUN not in tests or tests[_THE_RUN].find("failure") is not None:
            first = self._run.ops[0]
            self._fail(printed if self.name == first else f"The run failed: see [{first}].")
        test = tests.get(self.name)
        if test is not None and (findings := test.findtext("failure")):
            self._fail(findings)
        if test is None or test.find("skipped") is not None:
            pytest.skip("unsupported by the adapter")
        print(test.findtext("system-out"))

    def _fail(self, text: str) -> None:
        pytest.fail(f"{text.rstrip()}\n\nPaths start from {self._run.directory}", pytrace=False)


def _arguments(item: pytest.Item) -> tuple[str, ...]:
    mark = item.get_closest_marker("stridewise")
    return () if mark is None or mark.kwargs else tuple(map(str, mark.args))


@pytest.fixture
def stridewise_op(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Op:
    """Each op in turn, for a test that is marked with `stridewise`."""
    arguments = _arguments(request.node)
    if not arguments:
        usage = '@pytest.mark.stridewise("adapter.py", "--quick"), with no keywords'
        pytest.fail(f"{_FIXTURE} needs a mark such as {usage}", pytrace=False)
    ops = {
        str(item.callspec.params[_FIXTURE])
        for item in request.session.items
        if isinstance(item, pytest.Function)
        and _FIXTURE in item.fixturenames
        and (item.path, _arguments(item)) == (request.path, arguments)
    }
    folder = tmp_path_factory.getbasetemp()
    if hasattr(request.config, "workerinput"):  # Each xdist worker has a folder in the session's.
        folder = folder.parent
    python_path = tuple(request.config.getini("pythonpath"))
    run = _Run(arguments, tuple(sorted(ops)), request.path.parent, python_path, folder)
    return Op(request.param, run)
