"""PyTorch's FakeTensorMode, in which compilers work out what a CPU tensor's layout will be."""

import torch
from torch._subclasses.fake_tensor import FakeTensorMode

from stridewise.adapters.torch import serve
from stridewise.adapters.torch_meta import TorchMeta


class TorchFake(TorchMeta):
    """To be used inside a `FakeTensorMode`."""

    def __init__(self) -> None:
        super().__init__()
        self.name = "torch-fake"
        self.device = torch.device("cpu")


if __name__ == "__main__":
    adapter = TorchFake()
    with FakeTensorMode():
        serve(adapter)
