"""Transposes, changes of memory format, and other permutes."""

import math
from collections.abc import Iterator
from random import Random

from stridewise.bench.workload import EXISTING, SIZES, Route, Workload, alike, step, width
from stridewise.bench.workloads import shapes
from stridewise.kit.wire import Json

_BY_CHANNEL = """
def by_channel(out):
    for channel in range(x.shape[1]):
        out[:, channel] = x[:, channel]
    return out
"""

COPIES_INTO = [*alike("out.copy_(x)", EXISTING), Route("numpy", "lib.copyto(out, x)", EXISTING)]


def _permuted(name: str, size: str, dtype: str, sizes: list[int], dims: list[int]) -> Workload:
    """Makes a permuted tensor contiguous."""
    moved = math.prod(sizes) * width(dtype)
    return Workload(
        "permute",
        f"{name}/{dtype}",
        size,
        f"{shapes.text(sizes)} by {tuple(dims)}",
        inputs={"base": {"dtype": dtype, "sizes": sizes}},
        steps=[step("x", "permute", "base", dims=dims), step("y", "contiguous", "x")],
        expect="x.copy()",
        dtype=dtype,
        routes=[*alike("x.contiguous()"), Route("numpy", "x.copy()"), *COPIES_INTO],
        read=moved,
        written=moved,
    )


def _transpose(name: str, size: str, dtype: str, sizes: list[int]) -> Workload:
    workload = _permuted(name, size, dtype, sizes, [1, 0])
    # PyTorch's special case for matrices uses one thread, and a third dimension avoids it.
    setup = "x3, out3 = x[None], out[None]"
    workload.routes += [
        Route("torch", "x3.contiguous()", setup=setup, observe="result[0]"),
        Route("torch", "out3.copy_(x3)", EXISTING, setup),
    ]
    return workload


def _by_channel() -> list[Route]:
    """With few channels, a copy of each has the longer inner loop."""
    return [
        route
        for library in ("torch", "numpy")
        for route in (
            Route(library, "by_channel(lib.empty_like(out))", setup=_BY_CHANNEL),
            Route(library, "by_channel(out)", EXISTING, _BY_CHANNEL),
        )
    ]


def _to_channels_last(size: str, dtype: str, nchw: list[int]) -> Workload:
    moved = math.prod(nchw) * width(dtype)
    in_numpy = "x.transpose(0, 2, 3, 1).copy().transpose(0, 3, 1, 2)"
    last: Json = step("y", "contiguous", "x", memory_format="channels_last")
    return Workload(
        "permute",
        f"nchw-to-nhwc-c{nchw[1]}/{dtype}",
        size,
        shapes.text(nchw),
        inputs={"x": {"dtype": dtype, "sizes": nchw}},
        steps=[last],
        expect=in_numpy,
        dtype=dtype,
        routes=[
            *alike("x.contiguous(memory_format=lib.channels_last)"),
            Route("numpy", in_numpy),
            *COPIES_INTO,
        ],
        read=moved,
        written=moved,
    )


def _format_changes(rng: Random, size: str, dtype: str, channels: int) -> Iterator[Workload]:
    n, c, h, w = nchw = shapes.images(rng, SIZES[size] // width(dtype), channels)
    back = _permuted(f"nhwc-to-nchw-c{c}", size, dtype, [n, h, w, c], [0, 3, 1, 2])
    for workload in (_to_channels_last(size, dtype, nchw), back):
        workload.routes += _by_channel() if channels < 8 else []
        yield workload


def workloads(rng: Random, size: str) -> Iterator[Workload]:
    for dtype in ("uint8", "float16", "float32", "float64"):
        count = SIZES[size] // width(dtype)
        yield _transpose("transpose-pow2", size, dtype, shapes.powers_of_two(rng, count, 2))
        yield _transpose("transpose-odd", size, dtype, shapes.odd(rng, count, 2))
    for channels in (3, 64):
        for dtype in ("uint8", "float32"):
            yield from _format_changes(rng, size, dtype, channels)
    count = SIZES[size] // 4
    heads = [*shapes.powers_of_two(rng, count // 64, 3), 64]
    yield _permuted("rows-of-64", size, "float32", heads, [0, 2, 1, 3])
    yield _permuted("rank-3-odd", size, "float32", shapes.odd(rng, count, 3), [2, 1, 0])
    cube = shapes.powers_of_two(rng, count, 6)
    yield _permuted("rank-6", size, "float32", cube, [5, 3, 1, 4, 2, 0])
