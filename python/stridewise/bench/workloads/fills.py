"""Random and constant fills."""

import math
from collections.abc import Iterator
from random import Random
from typing import Any

from stridewise.bench.workload import (
    EXISTING,
    OURS,
    SIZES,
    Distribution,
    Route,
    Workload,
    alike,
    step,
    width,
)
from stridewise.bench.workloads import shapes

_HIGH = 100
# The op, its arguments, PyTorch's method in place, NumPy's method, and what the numbers look like.
_KINDS: dict[str, tuple[str, dict[str, int], str, str, Distribution]] = {
    "uniform": ("rand_like", {}, "uniform_()", "random", Distribution(0, 1, 0.5, 12**-0.5)),
    "normal": ("randn_like", {}, "normal_()", "standard_normal", Distribution(-9, 9, 0, 1)),
    "integer": (
        "randint_like",
        {"high": _HIGH},
        f"random_(0, {_HIGH})",
        "integers",
        Distribution(0, _HIGH, (_HIGH - 1) / 2, ((_HIGH**2 - 1) / 12) ** 0.5),
    ),
}


def _fill(
    group: str, name: str, size: str, dtype: str, sizes: list[int], op: str, **arguments: Any
) -> Workload:
    return Workload(
        group,
        f"{name}/{dtype}",
        size,
        shapes.text(sizes),
        inputs={"x": {"dtype": dtype, "sizes": sizes}},
        steps=[step("y", op, "x", **arguments)],
        expect="x",
        dtype=dtype,
        routes=[],
        written=math.prod(sizes) * width(dtype),
    )


def _in_numpy(method: str, dtype: str) -> list[Route]:
    if dtype in ("float16", "bfloat16"):
        return []
    bounds = f"0, {_HIGH}, " if method == "integers" else ""
    draw = f"rng.{method}({bounds}x.size, dtype=x.dtype)"
    observe = "lib.lib.stride_tricks.as_strided(result, x.shape, x.strides)"
    return [
        Route(
            "numpy",
            draw,
            setup=f"rng = lib.random.Generator(lib.random.{bits}(1))",
            observe=observe,
        )
        for bits in ("PCG64", "SFC64")
    ]


def _random(rng: Random, size: str, kind: str, dtype: str, variant: str = "") -> Workload:
    op, arguments, in_place, in_numpy, distribution = _KINDS[kind]
    count = SIZES[size] // width(dtype)
    sizes = shapes.images(rng, count, 16) if variant == "-nhwc" else shapes.odd(rng, count, 2)
    workload = _fill("random", kind + variant, size, dtype, sizes, op, **arguments)
    call = ", ".join(["x", *map(str, arguments.values())])
    ours = call + (", generator=lib.mt19937" if variant == "-mt19937" else "")
    workload.distribution = distribution
    workload.routes = [
        Route(OURS, f"lib.{op}({ours})"),
        Route("torch", f"lib.{op}({call})"),
        *_in_numpy(in_numpy, dtype),
    ]
    if variant == "-mt19937":
        workload.steps[-1]["generator"] = "mt19937"
    if variant == "-nhwc":
        n, c, h, w = sizes
        workload.inputs = {"base": {"dtype": dtype, "sizes": [n, h, w, c]}}
        workload.steps.insert(0, step("x", "permute", "base", dims=[0, 3, 1, 2]))
        # PyTorch fills a contiguous tensor by a faster method.
        fill = f"lib.empty_like(base).{in_place}.permute(0, 3, 1, 2)"
        workload.routes.append(Route("torch", fill))
    return workload


def _constant(rng: Random, size: str, op: str, dtype: str, value: float) -> Workload:
    sizes = shapes.odd(rng, SIZES[size] // width(dtype), 2)
    arguments = {"fill_value": value} if op == "full_like" else {}
    workload = _fill("fill", op, size, dtype, sizes, op, **arguments)
    # Not `numpy.zeros`, whose pages are filled only when something first touches them.
    workload.expect = f"lib.{op}(x, {value})" if arguments else f"lib.{op}(x)"
    workload.routes = [
        *alike(workload.expect),
        Route("numpy", workload.expect),
        *alike(f"out.fill_({value})", EXISTING),
        Route("numpy", f"out.fill({value})", EXISTING),
    ]
    if value == 0:
        workload.routes.append(Route("torch", "out.zero_()", EXISTING))
    return workload


def workloads(rng: Random, size: str) -> Iterator[Workload]:
    for dtype in ("float32", "float64", "bfloat16"):
        yield _random(rng, size, "uniform", dtype)
    yield _random(rng, size, "uniform", "float32", "-nhwc")
    yield _random(rng, size, "uniform", "float32", "-mt19937")
    yield _random(rng, size, "normal", "float32")
    yield _random(rng, size, "normal", "bfloat16")
    yield _random(rng, size, "normal", "float32", "-nhwc")
    yield _random(rng, size, "integer", "int32")
    yield _random(rng, size, "integer", "int64")
    yield _constant(rng, size, "zeros_like", "float32", 0)
    yield _constant(rng, size, "ones_like", "float16", 1)
    yield _constant(rng, size, "full_like", "float32", 1.5)
