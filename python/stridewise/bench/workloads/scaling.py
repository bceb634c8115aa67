"""How the cost of each op on nested tensors grows with the batch."""

from collections.abc import Iterator
from random import Random

import numpy as np

from stridewise.bench.workload import BATCHES, OURS, Route, Workload

CONSTANT = ("select-component", "select-component-strided")

_JAGGED = "nested = lib.nested.nested_tensor_from_jagged(values, offsets)"
_STRIDED = "nested = lib.nested.narrow(x, 1, 0, lengths, layout=lib.strided)"
_HOLES = "nested = lib.nested.narrow(x, 1, 0, lengths, layout=lib.jagged)"
_LAST = "result.select(0, -1)"
_LAST_OF_VALUES, _LAST_OF_X = "values[offsets[-2]:]", "x[-1, :lengths[-1]]"

# The name, the set-up, the line, the part of its result to verify, and that part in NumPy.
_CALLS = [
    ("select-component", _JAGGED, "nested.select(0, -1)", "result", _LAST_OF_VALUES),
    ("select-component-strided", _STRIDED, "nested.select(0, -1)", "result", _LAST_OF_X),
    ("select-ragged", _JAGGED, "nested.select(1, 0)", _LAST, "values[offsets[-2]]"),
    ("select-regular", _STRIDED, "nested.select(2, 1)", _LAST, _LAST_OF_X + "[:, 1]"),
    ("from-jagged", "", _JAGGED.partition("= ")[2], _LAST, _LAST_OF_VALUES),
    ("narrow", "", _HOLES.partition("= ")[2], _LAST, _LAST_OF_X),
    ("narrow-strided", "", _STRIDED.partition("= ")[2], _LAST, _LAST_OF_X),
    ("unbind", _JAGGED, "nested.unbind()", "result[-1]", _LAST_OF_VALUES),
    ("transpose", _STRIDED, "nested.transpose(1, 2)", _LAST, _LAST_OF_X + ".T"),
    ("unsqueeze", _STRIDED, "nested.unsqueeze(2)", _LAST, _LAST_OF_X + "[:, None]"),
    ("contiguous", _HOLES, "nested.contiguous()", _LAST, _LAST_OF_X),
    ("contiguous-strided", _STRIDED, "nested.contiguous()", _LAST, _LAST_OF_X),
    ("clone", _JAGGED, "nested.clone()", _LAST, _LAST_OF_VALUES),
    ("zeros_like", _JAGGED, "lib.zeros_like(nested)", _LAST, f"lib.zeros_like({_LAST_OF_VALUES})"),
    ("pad", _JAGGED, "nested.to_padded_tensor(0.0)", "result", "padded(values, lengths, 4)"),
    ("pad-strided", _STRIDED, "nested.to_padded_tensor(0.0)", "result[-1]", "x[-1]"),
    ("unpad", "", "lib.padded_to_jagged(x, lengths)", _LAST, _LAST_OF_X),
    ("from-list", f"{_JAGGED}; parts = nested.unbind()", "lib.nested_tensor(parts)", _LAST, _LAST_OF_VALUES),
]  # fmt: skip


def workloads(rng: Random, size: str) -> Iterator[Workload]:
    batch = BATCHES[size]
    lengths = np.random.default_rng(rng.getrandbits(64)).integers(1, 4, batch, endpoint=True)
    lengths[-1] = 4
    offsets = np.concatenate(([0], lengths.cumsum()))
    inputs = {"values": [int(offsets[-1]), 2], "x": [batch, 4, 2]}
    for name, setup, code, observe, in_numpy in _CALLS:
        yield Workload(
            "scaling",
            name,
            size,
            f"{batch} rows of 1 to 4, width 2",
            inputs={key: {"dtype": "float32", "sizes": sizes} for key, sizes in inputs.items()},
            steps=[],
            expect=in_numpy,
            dtype="float32",
            routes=[Route(OURS, code, setup=setup, observe=observe)],
            constants={"lengths": lengths, "offsets": offsets},
        )
