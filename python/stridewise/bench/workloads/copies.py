"""The other ops that move data: copies, conversions, joins and arithmetic."""

import math
from collections.abc import Iterator
from random import Random

from stridewise.bench.workload import EXISTING, SIZES, Route, Workload, alike, step, width
from stridewise.bench.workloads import shapes
from stridewise.bench.workloads.permutes import COPIES_INTO
from stridewise.kit.wire import Json

# Round to nearest, with ties to even.
_TO_BFLOAT16 = "((bits := x.view('u4')) + 0x7FFF + (bits >> 16 & 1) >> 16).astype('u2').view('i2')"


def _conversions(rng: Random, size: str) -> Iterator[Workload]:
    for source, dtype, transposed in [
        ("float32", "float16", False),
        ("float32", "bfloat16", False),
        ("uint8", "float32", False),
        ("float32", "float16", True),
    ]:
        sizes = shapes.odd(rng, SIZES[size] // width(dtype), 2)
        in_numpy = f"x.astype('{dtype}', order='C')"
        has_numpy = dtype != "bfloat16"
        routes = [
            *alike(f"x.to(lib.{dtype}, memory_format=lib.contiguous_format)"),
            Route("torch", f"x.to(lib.{dtype})"),
        ][: 2 if transposed else 3]
        routes += [*COPIES_INTO, Route("numpy", in_numpy)]
        yield Workload(
            "convert",
            f"{'transposed-' if transposed else ''}from-{source}/{dtype}",
            size,
            shapes.text(sizes),
            inputs={"base": {"dtype": source, "sizes": sizes}},
            steps=[
                step("x", "permute", "base", dims=[1, 0] if transposed else [0, 1]),
                step("y", "to", "x", dtype=dtype, memory_format="contiguous_format"),
            ],
            expect=in_numpy if has_numpy else _TO_BFLOAT16,
            dtype=dtype,
            routes=[route for route in routes if has_numpy or route.library != "numpy"],
            read=math.prod(sizes) * width(source),
            written=math.prod(sizes) * width(dtype),
        )


def workloads(rng: Random, size: str) -> Iterator[Workload]:
    rows, columns = matrix = shapes.odd(rng, SIZES[size] // 4, 2)
    written = rows * columns * 4

    def make(
        name: str,
        inputs: dict[str, list[int]],
        steps: list[Json],
        code: str,
        in_numpy: str,
        more: list[Route],
        read: int = written,
    ) -> Workload:
        group, _, name = name.partition("/")
        return Workload(
            group,
            f"{name}/float32",
            size,
            " and ".join(map(shapes.text, inputs.values())),
            inputs={key: {"dtype": "float32", "sizes": sizes} for key, sizes in inputs.items()},
            steps=steps,
            expect=in_numpy,
            dtype="float32",
            routes=[*alike(code), Route("numpy", in_numpy), *more],
            read=read,
            written=written,
        )

    def into(code: str, in_numpy: str) -> list[Route]:
        return [*alike(code, EXISTING), Route("numpy", in_numpy, EXISTING)]

    pack = step("y", "contiguous", "x")
    yield make(
        "copy/clone", {"x": matrix}, [step("y", "clone", "x")], "x.clone()", "x.copy()", COPIES_INTO
    )
    yield make(
        "copy/step-2",
        {"base": [rows, 2 * columns]},
        [step("x", "slice", "base", dim=1, step=2), pack],
        "x.contiguous()",
        "x.copy()",
        COPIES_INTO,
        read=2 * written,  # Memory is read in whole lines.
    )
    yield make(
        "copy/row-broadcast",
        {"base": [1, columns]},
        [step("x", "expand", "base", size=matrix), pack],
        "x.contiguous()",
        "x.copy()",
        COPIES_INTO,
        read=columns * 4,
    )
    yield make(
        "copy/reshape",
        {"base": [rows, columns + 16]},
        [
            step("x", "narrow", "base", dim=1, start=0, length=columns),
            step("y", "reshape", "x", shape=[-1]),
        ],
        "x.reshape(-1)",
        "x.reshape(-1)",
        [],
    )
    yield make(
        "copy/narrow_copy",
        {"x": [rows, columns + 16]},
        [step("y", "narrow_copy", "x", dim=1, start=8, length=columns)],
        f"x.narrow_copy(1, 8, {columns})",
        "x[:, 8:-8].copy()",
        [
            Route("torch", "x[:, 8:-8].contiguous()"),
            *into(f"lib.narrow_copy(x, 1, 8, {columns}, out=out)", "lib.copyto(out, x[:, 8:-8])"),
            Route("torch", "out.copy_(x[:, 8:-8])", EXISTING),
        ],
    )
    flip = step("y", "flip", "x", dims=[1])
    yield make("copy/flip", {"x": matrix}, [flip], "x.flip(1)", "x[:, ::-1].copy()", [])
    yield make(
        "copy/cat",
        {"a": [rows, columns // 3], "b": [rows, columns - columns // 3]},
        [{"name": "y", "op": "cat", "tensors": ["a", "b"], "dim": 1}],
        "lib.cat((a, b), 1)",
        "lib.concatenate((a, b), 1)",
        [],
    )
    yield from _conversions(rng, size)
    yield make(
        "arithmetic/neg",
        {"x": matrix},
        [step("y", "neg", "x")],
        "x.neg()",
        "-x",
        into("lib.neg(x, out=out)", "lib.negative(x, out=out)"),
    )
    add = step("y", "add", "x", other="z")
    add_into = into("lib.add(x, z, out=out)", "lib.add(x, z, out=out)")
    yield make(
        "arithmetic/add",
        {"x": matrix, "z": matrix},
        [add],
        "x.add(z)",
        "x + z",
        add_into,
        2 * written,
    )
    yield make(
        "arithmetic/add-transposed",
        {"x": matrix, "base": [columns, rows]},
        [step("z", "permute", "base", dims=[1, 0]), add],
        "x.add(z)",
        "lib.add(x, z, order='C')",
        add_into,
        2 * written,
    )
