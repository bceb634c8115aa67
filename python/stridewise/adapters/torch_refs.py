"""`torch._refs`, PyTorch's Python derivation of its own ops, on real CPU tensors."""

from collections.abc import Callable
from typing import Any

from torch import Tensor, _refs

from stridewise import kit
from stridewise.adapters.torch import Torch, serve


def _split(x: Tensor, split_size: Any, dim: int = 0) -> Any:
    if not isinstance(split_size, list):
        raise kit.Unsupported("torch._refs splits only by a list of lengths")
    return _refs.split_with_sizes(x, split_size, dim)


# References whose parameters have their ATen names.
_NAMED_ALIKE = """
    alias flatten unflatten squeeze unsqueeze transpose movedim narrow diagonal unfold as_strided
    unbind chunk contiguous clone to narrow_copy flip cat neg fill_ empty_like zeros_like ones_like
    full_like
""".split()  # noqa: SIM905

OPS: dict[str, Callable[..., Any]] = {
    **{name: getattr(_refs, name) for name in _NAMED_ALIKE},
    "view": lambda x, size: _refs.view(x, size),
    "reshape": lambda x, shape: _refs.reshape(x, shape),
    "expand": lambda x, size: _refs.expand(x, size),
    "permute": lambda x, dims: _refs.permute(x, dims),
    "split": _split,
    "add": lambda x, other, **out: _refs.add(x, other, **out),
    "empty_strided": lambda size, stride, **dtype: _refs.empty_strided(size, stride, **dtype),
}


class TorchRefs(Torch):
    refusals = (*Torch.refusals, ZeroDivisionError)

    def __init__(self) -> None:
        super().__init__()
        self.name = "torch-refs"
        self.ops = OPS
        self.aspects = ["values", "aliasing", "strides", "refusals"]
        self.generators = []


if __name__ == "__main__":
    serve(TorchRefs())
