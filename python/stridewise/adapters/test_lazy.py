"""A lazy library is timed on its work: all of it, and no more."""

import pytest

from stridewise.kit.timing import Stopwatch
from stridewise.kit.wire import MAX_LISTED_ELEMENTS


def time_negation(adapter, elements):
    """The result of the timed call."""
    results = []
    adapter.ops = {**adapter.ops, "neg": lambda x: results.append(-x) or results[-1]}
    steps = [
        {"name": "y", "op": "expand", "self": "x", "size": [elements // 4, 4]},
        {"name": "z", "op": "contiguous", "self": "y"},
        {"op": "neg", "self": "z"},
    ]
    case = {"id": "a", "inputs": {"x": {"sizes": [1, 4]}}, "steps": steps, "time": 1}
    assert "seconds" in Stopwatch(adapter).answer(case)
    return results[0]


def test_mlx_computes_a_result_too_large_to_list():
    mx = pytest.importorskip("mlx.core")
    from stridewise.adapters.mlx import Mlx

    result = time_negation(Mlx(), 2 * MAX_LISTED_ELEMENTS)
    assert mx.get_active_memory() >= result.nbytes


def test_tinygrad_computes_a_result_too_large_to_list():
    adapter = pytest.importorskip("stridewise.adapters.tinygrad").Tinygrad()
    assert time_negation(adapter, 2 * MAX_LISTED_ELEMENTS).uop.is_realized


def test_tinygrad_makes_no_list(monkeypatch):
    module = pytest.importorskip("stridewise.adapters.tinygrad")
    monkeypatch.setattr(module.Tensor, "tolist", None)
    time_negation(module.Tinygrad(), 8)
