"""MLX on the CPU. Its views have strides, but it promises only their values."""

from collections.abc import Callable
from typing import Any

import mlx.core as mx
import numpy as np

from stridewise import kit
from stridewise.adapters._arrays import SUBSCRIPTS, dtype_or_own, like, small_tensors


def _random(draw: Callable[..., Any]) -> Callable[..., Any]:
    def fill(x: Any, seed: int = 0, generator: str = "philox", dtype: Any = None) -> Any:
        return draw(shape=x.shape, dtype=dtype_or_own(x, dtype), key=mx.random.key(seed % 2**64))

    return fill


def _randint(
    x: Any, high: int, low: int = 0, seed: int = 0, generator: str = "", dtype: Any = None
) -> Any:
    return mx.random.randint(
        low, high, x.shape, dtype_or_own(x, dtype), mx.random.key(seed % 2**64)
    )


def _movedim(x: Any, source: Any, destination: Any) -> Any:
    if isinstance(source, list) or isinstance(destination, list):
        raise kit.Unsupported("MLX moves one axis at a time")
    return mx.moveaxis(x, source, destination)


def _assign(x: Any, value: Any) -> Any:
    # A slice goes through MLX's kernel, where `...` only puts the value in the array's place.
    x[slice(None) if x.ndim else ...] = value
    return x


# MLX has nothing for the other ops, or something else under their name: its `split` takes
# positions, and its `as_strided` counts in a row-major copy, not in the storage.
OPS: dict[str, Callable[..., Any]] = {
    **SUBSCRIPTS,
    "alias": lambda x: mx.stop_gradient(x),
    "reshape": lambda x, shape: mx.reshape(x, shape),
    "flatten": lambda x, start_dim=0, end_dim=-1: mx.flatten(x, start_dim, end_dim),
    "unflatten": lambda x, dim, sizes: mx.unflatten(x, dim, sizes),
    "squeeze": lambda x, dim=None: mx.squeeze(x, dim),
    "unsqueeze": lambda x, dim: mx.expand_dims(x, dim),
    "expand": lambda x, size: mx.broadcast_to(x, size),
    "view_dtype": lambda x, dtype: mx.view(x, dtype),
    "transpose": lambda x, dim0, dim1: mx.swapaxes(x, dim0, dim1),
    "permute": lambda x, dims: mx.transpose(x, dims),
    "movedim": _movedim,
    "diagonal": lambda x, offset=0, dim1=0, dim2=1: mx.diagonal(x, offset, dim1, dim2),
    "unbind": lambda x, dim=0: mx.unstack(x, axis=dim),
    "contiguous": lambda x: mx.contiguous(x),
    "clone": lambda x: mx.array(x),
    "to": lambda x, dtype=None: x.astype(dtype_or_own(x, dtype)),
    "flip": lambda x, dims: mx.flip(x, dims),
    "cat": lambda tensors, dim=0: mx.concatenate(tensors, dim),
    "neg": lambda x: mx.negative(x),
    "add": lambda x, other: mx.add(x, other),
    "copy_": lambda x, src: _assign(x, src),
    "fill_": _assign,
    "empty_like": like(mx.empty_like),
    "zeros_like": like(mx.zeros_like),
    "ones_like": like(mx.ones_like),
    "full_like": lambda x, fill_value, dtype=None: mx.full_like(x, fill_value, dtype),
    "rand_like": _random(mx.random.uniform),
    "randn_like": _random(mx.random.normal),
    "randint_like": _randint,
}


class Mlx(kit.Adapter):
    name = "mlx"
    version = mx.__version__
    refusals = (ValueError, IndexError, TypeError, OverflowError, RuntimeError)

    def __init__(self) -> None:
        mx.set_default_device(mx.cpu)
        self.ops = OPS
        names = [name for name in kit.DTYPES if name != "complex128"]
        self.dtypes = {name: getattr(mx, "bool_" if name == "bool" else name) for name in names}

    def make(self, elements: list[Any], dtype: Any) -> Any:
        # MLX's own conversion gives NaN other bits, which a view as another dtype would show.
        return mx.array(np.array(elements, np.float16) if dtype == mx.float16 else elements, dtype)

    def as_strided(self, flat: Any, sizes: list[int], strides: list[int], offset: int) -> Any:
        if max(sizes, default=0) >= 2**31:
            raise kit.Unsupported("MLX's sizes have 32 bits")
        return mx.as_strided(flat, sizes, strides, offset)

    def synchronize(self, result: Any) -> None:
        mx.eval(small_tensors(result))

    def finish(self, result: Any) -> None:
        mx.eval(result)


if __name__ == "__main__":
    kit.serve(Mlx())
