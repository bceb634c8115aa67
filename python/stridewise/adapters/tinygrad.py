"""tinygrad, on the device that `DEV` names or else the CPU. It is lazy, and shows no layout."""

import importlib.metadata
import os
from collections.abc import Callable
from typing import Any

from stridewise import kit
from stridewise.adapters._arrays import SUBSCRIPTS, dtype_or_own, like, small_tensors, tensors_of

# Both are read on import. Copies of the adapter use the cores, so it needs no pool of compilers.
os.environ.setdefault("DEV", "CPU")
os.environ.setdefault("PARALLEL", "0")

from tinygrad import Device, Tensor, dtypes


def _random(draw: Callable[..., Any]) -> Callable[..., Any]:
    def fill(x: Any, seed: int = 0, generator: str = "philox", dtype: Any = None) -> Any:
        Tensor.manual_seed(seed)
        return draw(x, dtype=dtype_or_own(x, dtype))

    return fill


def _randint(
    x: Any, high: int, low: int = 0, seed: int = 0, generator: str = "", dtype: Any = None
) -> Any:
    Tensor.manual_seed(seed)
    return Tensor.randint(x.shape, low=low, high=high, dtype=dtype_or_own(x, dtype))


def _copy(x: Any, src: Any) -> Any:
    if src.dtype != x.dtype:
        raise kit.Unsupported("tinygrad's assign does not convert")
    return x.assign(src)


def _stored(x: Any) -> Any:
    # `tolist` widens a float16 in the kernel that computes it, where it has not been rounded yet.
    return (x.contiguous() if x.dtype == dtypes.float16 else x).tolist()


# Its `view` is `reshape` under another name, and it has nothing for the other ops.
OPS: dict[str, Callable[..., Any]] = {
    **SUBSCRIPTS,
    "alias": lambda x: x.detach(),
    "reshape": lambda x, shape: x.reshape(shape),
    "flatten": lambda x, start_dim=0, end_dim=-1: x.flatten(start_dim, end_dim),
    "unflatten": lambda x, dim, sizes: x.unflatten(dim, tuple(sizes)),
    "squeeze": lambda x, dim=None: x.squeeze(dim),
    "unsqueeze": lambda x, dim: x.unsqueeze(dim),
    "expand": lambda x, size: x.expand(size),
    "view_dtype": lambda x, dtype: x.bitcast(dtype),
    "transpose": lambda x, dim0, dim1: x.transpose(dim0, dim1),
    "permute": lambda x, dims: x.permute(dims),
    "diagonal": lambda x, offset=0, dim1=0, dim2=1: x.diagonal(offset, dim1, dim2),
    "unfold": lambda x, dimension, size, step: x.unfold(dimension, size, step),
    "split": lambda x, split_size, dim=0: x.split(split_size, dim),
    "chunk": lambda x, chunks, dim=0: x.chunk(chunks, dim),
    "contiguous": lambda x: x.contiguous(),
    "clone": lambda x: x.clone(),
    "to": lambda x, dtype=None: x.cast(dtype_or_own(x, dtype)),
    "flip": lambda x, dims: x.flip(dims),
    "cat": lambda tensors, dim=0: Tensor.cat(*tensors, dim=dim),
    "neg": lambda x: x.neg(),
    "add": lambda x, other: x.add(other),
    "copy_": _copy,
    "fill_": lambda x, value: x.assign(value),
    "empty_like": like(Tensor.empty_like),
    "zeros_like": like(Tensor.zeros_like),
    "ones_like": like(Tensor.ones_like),
    "full_like": lambda x, fill_value, dtype=None: x.full_like(fill_value, dtype),
    "rand_like": _random(Tensor.rand_like),
    "randn_like": _random(Tensor.randn_like),
    "randint_like": _randint,
}


class Tinygrad(kit.Adapter):
    name = "tinygrad"
    version = importlib.metadata.version("tinygrad")
    refusals = (ValueError, IndexError, TypeError, RuntimeError, AssertionError, ArithmeticError)

    def __init__(self) -> None:
        self.ops = OPS
        self._elements: dict[int, Any] = {}
        # Its bfloat16 kernels do not compile with Debian 12's clang.
        lacking = ("bfloat16", "complex64", "complex128")
        self.dtypes = {name: getattr(dtypes, name) for name in kit.DTYPES if name not in lacking}

    def make(self, elements: list[Any], dtype: Any) -> Any:
        return Tensor(elements, dtype=dtype).realize()

    def synchronize(self, result: Any) -> None:
        # Only reading runs the kernels, so that is where tinygrad may still turn a call down.
        self._elements = {id(tensor): _stored(tensor) for tensor in small_tensors(result)}

    def finish(self, result: Any) -> None:
        for tensor in tensors_of(result):
            tensor.realize()
        Device[Device.DEFAULT].synchronize()

    def read(self, tensor: Any) -> Any:
        return self._elements[id(tensor)]


if __name__ == "__main__":
    kit.serve(Tinygrad())
