"""Every reproducer in the shipped lists still shows its bug, if its library is installed."""

import ast
import importlib.metadata
import importlib.util
import multiprocessing
import platform
import sys
import tomllib
from functools import cache
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

ENTRIES = [
    pytest.param(path.parent.name, entry, id=f"{path.parent.name}/{entry['name']}")
    for path in sorted(Path(__file__).parent.glob("expected/*/*.toml"))
    for entry in tomllib.loads(path.read_text("utf-8")).get("failure", [])
    if "reproducer" in entry or not entry.get("by_design")
]
distributions = cache(importlib.metadata.packages_distributions)


def imports_of(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def applies(entry, module):
    system = "macos" if sys.platform == "darwin" else sys.platform
    here = {system, platform.machine(), f"{system}-{platform.machine()}"}
    platforms = entry.get("platforms", here)
    if not here & ({platforms} if isinstance(platforms, str) else set(platforms)):
        return False
    bounds = SpecifierSet(entry.get("versions", ""))
    release = bounds and Version(importlib.metadata.version(distributions()[module][0])).release
    # As in `check`, only as many numbers are compared as a bound has.
    return all(
        bound.contains(".".join(map(str, release[: bound.version.count(".") + 1])))
        for bound in bounds
    )


@pytest.fixture(scope="module")
def processes():
    """Each reproducer gets a process of its own, forked from one that has paid for the imports."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pytest", "numpy", "torch", "paddle"])
    return context


@pytest.mark.parametrize(("adapter", "entry"), ENTRIES)
def test_reproducer(processes, adapter, entry):
    code = entry["reproducer"]
    modules = list(imports_of(code))
    library = next(module for module in modules if adapter.partition("-")[0] in module)
    if missing := [module for module in modules if not importlib.util.find_spec(module)]:
        pytest.skip(f"{missing[0]} is not installed")
    if not applies(entry, library):
        pytest.skip("listed for another version or platform")
    process = processes.Process(target=exec, args=(code, {}))
    process.start()
    process.join(300)
    status = process.exitcode
    process.kill()
    assert status is not None, "the reproducer hangs"
    may_die = entry.get("isolate") or "crashed" in entry["kind"]
    assert may_die or "assert" in code
    assert status == 0 or (may_die and status < 0), "the reproducer no longer shows its bug"
