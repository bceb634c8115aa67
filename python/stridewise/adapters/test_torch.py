import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from stridewise import kit, program

torch = pytest.importorskip("torch")

from stridewise.adapters.torch import Torch  # noqa: E402
from stridewise.adapters.torch_meta import TorchMeta  # noqa: E402


def entries(x, *steps, adapter=None):
    return kit.answer(adapter or Torch(), {"inputs": {"x": x}, "steps": list(steps)})["steps"]


def test_a_layout_outside_its_storage_is_not_read():
    flat = torch.ones(6)
    flat.untyped_storage().resize_(20)
    assert Torch().read(flat) is None
    assert Torch().read_storage(flat) == [1] * 5


def test_a_grown_storage_is_listed_whole():
    case = {"inputs": {"x": {"sizes": [2]}}, "steps": [{"op": "resize_", "self": "x", "size": [5]}]}
    storage = kit.answer(Torch(), case)["storages"]["x"]
    assert (len(storage), storage[:2]) == (5, [1, 2])


def test_a_jagged_row_outside_its_storage_is_not_read():
    make = {"op": "nested_tensor_from_jagged", "values": "x", "offsets": [0, 2, 9]}
    inside, outside = entries({"sizes": [4]}, make)[0]["components"]
    assert inside["values"] == [1, 2]
    assert (outside["sizes"], "values" in outside) == ([7], False)


def test_describing_a_jagged_tensor_caches_nothing():
    nested = torch.nested.nested_tensor_from_jagged(torch.ones(5), torch.tensor([0, 2, 5]))
    assert kit.Execution(Torch(), {}).describe(nested)["offsets"] == [0, 2, 5]
    assert not nested._metadata_cache


def test_fills_are_those_after_manual_seed():
    fill = {"op": "randn_like", "self": "x", "seed": 42, "generator": "mt19937"}
    answered = [entry["values"] for entry in entries({"sizes": [3]}, fill, fill)]
    torch.manual_seed(42)
    assert answered == [torch.randn(3).tolist()] * 2


def test_another_device_claims_neither_messages_nor_bits():
    greeting = Torch("meta").greeting()
    assert "messages" not in greeting["aspects"]
    assert greeting["generators"] == []


def test_meta_has_strides_and_no_values():
    x = {"sizes": [3, 4], "strides": [2, 6]}
    (clone,) = entries(x, {"op": "clone", "self": "x"}, adapter=TorchMeta())
    assert (clone["strides"], "values" in clone) == ((1, 3), False)


def test_a_numbered_device_becomes_the_one_that_is_waited_for(monkeypatch):
    chosen = []
    module = SimpleNamespace(set_device=chosen.append)
    monkeypatch.setattr(torch, "get_device_module", lambda device: module)
    Torch("meta:1")
    assert chosen == [torch.device("meta:1")]


def test_the_manuals_subclass_can_use_the_shipped_list(tmp_path, monkeypatch):
    root = Path(__file__).parents[3]
    manual = (root / "docs/adapters.md").read_text()
    source = re.search(r"```python\n(from stridewise.adapters.torch .*?)```", manual, re.DOTALL)
    (tmp_path / "mine.py").write_text(source[1])
    (tmp_path / "torch").mkdir()
    monkeypatch.setenv("STRIDEWISE_PYTHON", sys.executable)
    cases = ["--cases", root / "conformance/cases/reported.jsonl", "--only=reported/padding/width"]
    command = [program.path(), "check", "mine.py", "--jobs=1", *cases]
    assert subprocess.run(command, cwd=tmp_path).returncode == 1
    assert subprocess.run([*command, "--expected=torch"], cwd=tmp_path).returncode == 0
