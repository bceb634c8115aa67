"""The cost of one call of each view op."""

from collections.abc import Iterator
from random import Random
from typing import Any

from stridewise.bench.workload import OURS, Route, Workload, step

_SIZES = [4, 1, 16, 16]
_WINDOWS = "lib.lib.stride_tricks.sliding_window_view"

# The op, its arguments, the line for stridewise and PyTorch, and the same result in NumPy.
_CALLS: list[tuple[str, dict[str, Any], str, str]] = [
    ("alias", {}, "x[...]", "x"),
    ("view", {"size": [64, 16]}, "x.view(64, 16)", "x.reshape(64, 16)"),
    ("reshape", {"shape": [16, -1]}, "x.reshape(16, -1)", "x.reshape(16, -1)"),
    ("flatten", {"start_dim": 1}, "x.flatten(1)", "x.reshape(4, -1)"),
    ("unflatten", {"dim": 3, "sizes": [4, 4]}, "x.unflatten(3, (4, 4))", "x.reshape(4, 1, 16, 4, 4)"),
    ("squeeze", {"dim": 1}, "x.squeeze(1)", "x[:, 0]"),
    ("unsqueeze", {"dim": 0}, "x.unsqueeze(0)", "x[None]"),
    ("expand", {"size": [4, 3, 16, 16]}, "x.expand(4, 3, 16, 16)", "lib.broadcast_to(x, (4, 3, 16, 16))"),
    ("view_dtype", {"dtype": "int32"}, "x.view(lib.int32)", "x.view('i4')"),
    ("transpose", {"dim0": 2, "dim1": 3}, "x.transpose(2, 3)", "x.swapaxes(2, 3)"),
    ("permute", {"dims": [0, 2, 3, 1]}, "x.permute(0, 2, 3, 1)", "x.transpose(0, 2, 3, 1)"),
    ("movedim", {"source": 0, "destination": 2}, "x.movedim(0, 2)", "lib.moveaxis(x, 0, 2)"),
    ("narrow", {"dim": 2, "start": 3, "length": 8}, "x.narrow(2, 3, 8)", "x[:, :, 3:11]"),
    ("select", {"dim": 2, "index": 3}, "x.select(2, 3)", "x[:, :, 3]"),
    ("slice", {"start": 1, "step": 2}, "x[1::2]", "x[1::2]"),
    ("diagonal", {"dim1": 2, "dim2": 3}, "x.diagonal(0, 2, 3)", "x.diagonal(0, 2, 3)"),
    ("unfold", {"dimension": 3, "size": 4, "step": 2}, "x.unfold(3, 4, 2)", f"{_WINDOWS}(x, 4, 3)[..., ::2, :]"),
    ("as_strided", {"size": [8, 8], "stride": [1, 8]}, "x.as_strided((8, 8), (1, 8))", "x.ravel()[:64].reshape(8, 8).T"),
    # Of a list, the last tensor is verified.
    ("unbind", {}, "x.unbind()", "x[3]"),
    ("split", {"split_size": 3}, "x.split(3)", "x[3:]"),
    ("chunk", {"chunks": 2}, "x.chunk(2)", "x[2:]"),
]  # fmt: skip


def workloads(_rng: Random, size: str) -> Iterator[Workload]:
    for op, arguments, code, in_numpy in _CALLS:
        observe = "result[-1]" if op in ("unbind", "split", "chunk") else "result"
        yield Workload(
            "view",
            op,
            size,
            "x".join(map(str, _SIZES)),
            inputs={"x": {"dtype": "float32", "sizes": _SIZES}},
            steps=[step("y", op, "x", **arguments)],
            expect=in_numpy,
            dtype=arguments.get("dtype", "float32"),
            routes=[Route(library, code, observe=observe) for library in (OURS, "torch")],
        )
