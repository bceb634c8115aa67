"""PyTorch's meta device: sizes, strides and aliasing, with no elements."""

from typing import Any

import torch

from stridewise.adapters.torch import Torch, serve


class TorchMeta(Torch):
    def __init__(self) -> None:
        super().__init__("meta")
        self.aspects = ["aliasing", "strides", "refusals"]
        # The rows of a nested tensor are data, which this device does not have.
        self.drop_ops("nested", "padded")

    def make(self, elements: list[Any], dtype: torch.dtype) -> torch.Tensor:
        return self.allocate(len(elements), dtype)

    def synchronize(self, result: Any) -> None:
        pass


if __name__ == "__main__":
    serve(TorchMeta())
