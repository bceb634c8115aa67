"""PaddlePaddle in dynamic mode on the CPU, where views share storage and show their strides."""

import functools
import warnings
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import paddle

from stridewise import kit
from stridewise.adapters._arrays import SUBSCRIPTS, copying_expand, dtype_or_own, like
from stridewise.kit.wire import storage_needed


def _is_in_storage(x: Any) -> bool:
    sizes = list(x.shape)
    if len(x.strides) != len(sizes) or min(sizes, default=0) < 0:
        return False
    if 0 in sizes:
        return True
    # The stride of a dimension of size 1 addresses nothing, whatever it is.
    strides = [stride * (size > 1) for size, stride in zip(sizes, x.strides, strict=True)]
    needed = storage_needed(sizes, strides, x.offset // x.element_size()) * x.element_size()
    return bool(min([x.offset, *strides]) >= 0 and needed <= x._holder_size())


def _guarded(op: Callable[..., Any]) -> Callable[..., Any]:
    """Paddle lets a view leave its storage, and using one could damage the process."""

    @functools.wraps(op)
    def guarded(*operands: Any, **named: Any) -> Any:
        for given in (*operands, *named.values(), *named.get("tensors", ())):
            if isinstance(given, paddle.Tensor) and not _is_in_storage(given):
                raise kit.Unsupported("an earlier step made a view that leaves its storage")
        return op(*operands, **named)

    return guarded


def _as_strided(x: Any, size: list[int], stride: list[int], storage_offset: Any = None) -> Any:
    # Paddle counts the offset in bytes.
    offset = x.offset if storage_offset is None else storage_offset * x.element_size()
    if not -(2**63) <= offset < 2**63:
        raise kit.Unsupported("an offset of more bytes than Paddle can count")
    return paddle.as_strided(x, size, stride, offset)


def _copy(x: Any, src: Any) -> Any:
    if src.dtype != x.dtype:
        raise kit.Unsupported("Paddle's copy_ does not convert")
    x.copy_(src)
    return x


def _random(draw: Callable[..., Any]) -> Callable[..., Any]:
    def fill(x: Any, seed: int = 0, generator: str = "philox", dtype: Any = None) -> Any:
        paddle.seed(seed % 2**64)
        return draw(x, dtype=dtype)

    return fill


def _randint(
    x: Any, high: int, low: int = 0, seed: int = 0, generator: str = "", dtype: Any = None
) -> Any:
    paddle.seed(seed % 2**64)
    return paddle.randint_like(x, low, high, dtype)


# Paddle has nothing for the other ops, or something else under their name: its `chunk` makes only
# equal pieces, and its `resize_` goes by the elements, not by the storage.
OPS: dict[str, Callable[..., Any]] = {
    **SUBSCRIPTS,
    "alias": lambda x: x.detach(),
    "view": lambda x, size: paddle.view(x, size),
    "reshape": lambda x, shape: paddle.reshape(x, shape),
    "flatten": lambda x, start_dim=0, end_dim=-1: paddle.flatten(x, start_dim, end_dim),
    "unflatten": lambda x, dim, sizes: paddle.unflatten(x, dim, sizes),
    "squeeze": lambda x, dim=None: paddle.squeeze(x, dim),
    "unsqueeze": lambda x, dim: paddle.unsqueeze(x, dim),
    "expand": copying_expand(paddle.expand),
    "view_dtype": lambda x, dtype: paddle.view(x, dtype),
    "transpose": lambda x, dim0, dim1: paddle.transpose(x, dim0, dim1),
    "permute": lambda x, dims: paddle.permute(x, dims),
    "movedim": lambda x, source, destination: paddle.moveaxis(x, source, destination),
    "narrow": lambda x, dim, start, length: paddle.narrow(x, dim, start, length),
    "diagonal": lambda x, offset=0, dim1=0, dim2=1: paddle.diagonal(x, offset, dim1, dim2),
    "unfold": lambda x, dimension, size, step: paddle.unfold(x, dimension, size, step),
    "as_strided": _as_strided,
    "unbind": lambda x, dim=0: paddle.unbind(x, dim),
    "split": lambda x, split_size, dim=0: paddle.compat.split(x, split_size, dim),
    "is_contiguous": lambda x: x.is_contiguous(),
    "contiguous": lambda x: x.contiguous(),
    "clone": lambda x: x.clone(),
    "to": lambda x, dtype=None, copy=False: x.to(dtype=dtype_or_own(x, dtype), copy=copy),
    "flip": lambda x, dims: paddle.flip(x, dims),
    "cat": lambda tensors, dim=0: paddle.concat(tensors, dim),
    "neg": lambda x: paddle.neg(x),
    "add": lambda x, other: paddle.add(x, other),
    "copy_": _copy,
    "fill_": lambda x, value: x.fill_(value),
    "empty_like": like(paddle.empty_like),
    "zeros_like": like(paddle.zeros_like),
    "ones_like": like(paddle.ones_like),
    "full_like": lambda x, fill_value, dtype=None: paddle.full_like(x, fill_value, dtype),
    "rand_like": _random(paddle.rand_like),
    "randn_like": _random(paddle.randn_like),
    "randint_like": _randint,
}


class Paddle(kit.Adapter):
    name = "paddle"
    version = paddle.__version__
    aspects = ("values", "aliasing", "strides", "refusals")
    refusals = (
        ValueError,
        IndexError,
        TypeError,
        RuntimeError,
        AssertionError,
        OSError,
        ArithmeticError,
        MemoryError,
    )

    def __init__(self) -> None:
        paddle.set_device("cpu")
        paddle.disable_signal_handler()  # It can hang after a crash.
        self.ops = {name: _guarded(op) for name, op in OPS.items()}
        self.dtypes = {name: getattr(paddle, name) for name in kit.DTYPES}
        self._names = {dtype: name for name, dtype in self.dtypes.items()}
        self._storages: list[Any] = []

    def use_edition(self, preserve: str) -> None:
        self._storages.clear()

    def make(self, elements: list[Any], dtype: Any) -> Any:
        # Through NumPy, so that no kernel under test is used. Paddle spells bfloat16 as uint16.
        if dtype == paddle.bfloat16:
            bits = np.array(elements, np.float32).view(np.uint32) >> 16
            return paddle.to_tensor(bits.astype(np.uint16))
        return paddle.to_tensor(np.array(elements, self._names[dtype]))

    def as_strided(self, flat: Any, sizes: list[int], strides: list[int], offset: int) -> Any:
        if len(sizes) > 9:
            raise kit.Unsupported("Paddle has at most 9 dimensions")
        return _as_strided(flat, sizes, strides, offset)

    def layout(self, tensor: Any) -> tuple[Sequence[int], int]:
        return tensor.strides, tensor.offset // tensor.element_size()

    def storage(self, tensor: Any) -> Hashable:
        for index, earlier in enumerate(self._storages):
            if tensor._is_shared_buffer_with(earlier):
                return index
        # Not the tensor itself, which some ops move to another storage.
        self._storages.append(paddle.as_strided(tensor, [0], [1]))
        return len(self._storages) - 1

    def read(self, tensor: Any) -> Any:
        if not _is_in_storage(tensor):
            return None
        elements = tensor.numpy()
        if tensor.dtype == paddle.bfloat16:
            elements = (elements.astype(np.uint32) << 16).view(np.float32)
        return elements.tolist()

    def unsupported(self, error: BaseException) -> bool:
        return "is not registered" in str(error)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    kit.serve(Paddle())
