import pytest

from stridewise import kit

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
