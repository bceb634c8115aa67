"""FBGEMM's jagged operators on the CPU."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import fbgemm_gpu
import torch
from torch import Tensor

from stridewise import kit
from stridewise.adapters.torch import Torch, serve

fbgemm = torch.ops.fbgemm


@dataclass(frozen=True)
class Jagged:
    """FBGEMM has no class for it: its operators take the parts."""

    values: Tensor
    offsets: Tensor

    @property
    def lengths(self) -> Tensor:
        return self.offsets.diff()


def _from_jagged(values: Tensor, offsets: list[int]) -> Jagged:
    return Jagged(values, torch.tensor(offsets))


def _to_padded(x: Jagged, padding: Any, output_size: list[int] | None = None) -> Any:
    if output_size is None:
        width = max(x.lengths.tolist(), default=0)
    elif output_size[:1] + output_size[2:] == [len(x.lengths), *x.values.shape[1:]]:
        width = output_size[1]
    else:
        raise kit.Unsupported("FBGEMM pads only the ragged dimension")
    return fbgemm.jagged_to_padded_dense(x.values, [x.offsets], [width], padding)


def _from_padded(x: Any, lengths: list[int]) -> Jagged:
    if isinstance(x, Jagged) or x.dim() != 3:
        raise kit.Unsupported("FBGEMM takes a padded tensor of rank 3")
    offsets = fbgemm.asynchronous_complete_cumsum(torch.tensor(lengths, dtype=torch.int64))
    values, (offsets,) = fbgemm.dense_to_jagged(x, [offsets])
    return Jagged(values, offsets)


def _narrow(x: Any, dim: int, start: int, length: int) -> Jagged:
    if not isinstance(x, Jagged) or x.offsets[0] != 0 or start < 0:
        raise kit.Unsupported("FBGEMM narrows from the front, and only jagged values from offset 0")
    if (dim, x.values.dim()) == (0, 2):
        rows = torch.arange(start, start + length)
        values, lengths = fbgemm.jagged_index_select(x.values, x.lengths, rows)
    elif (dim, x.values.dim()) == (1, 1):
        starts = torch.full_like(x.lengths, start)
        values, lengths = fbgemm.jagged_slice(x.values, x.lengths, starts, length)
    else:
        raise kit.Unsupported("FBGEMM selects rows of matrices, and slices vectors")
    return Jagged(values, fbgemm.asynchronous_complete_cumsum(lengths))


class Fbgemm(Torch):
    version = fbgemm_gpu.__version__
    profile = "universal"

    def __init__(self) -> None:
        super().__init__()
        self.name = "fbgemm"
        # It trusts its offsets, and promises nothing of layouts.
        self.aspects = ["values"]
        self.generators = []
        names = ("int32", "int64", "float16", "bfloat16", "float32")
        self.dtypes = {name: self.dtypes[name] for name in names}
        self.ops = {
            # It has no views. With this the suite can look at an operand again after a call.
            "alias": lambda x: x,
            "nested_tensor_from_jagged": _from_jagged,
            "to_padded_tensor": _to_padded,
            "padded_to_jagged": _from_padded,
            "narrow": _narrow,
        }

    def nested(self, result: Any) -> kit.Nested | None:
        if not isinstance(result, Jagged):
            return None
        components = [result.values[start:end] for start, end in pairwise(result.offsets.tolist())]
        return kit.Nested("jagged", components, result.values)


if __name__ == "__main__":
    serve(Fbgemm())
