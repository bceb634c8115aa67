"""`torch.compile` with Inductor on the CPU. Each chain of ops is one graph."""

from collections.abc import Callable
from typing import Any

import torch
from torch._dynamo.exc import Unsupported
from torch._inductor import config

from stridewise import kit
from stridewise.adapters.torch import Torch, serve

Chain = Callable[[dict[str, Any]], Any]


class TorchCompile(Torch):
    def __init__(self) -> None:
        super().__init__()
        self.name = "torch-compile"
        self.aspects = ["values", "aliasing", "strides"]
        self.generators = []
        self.drop_ops("nested", "padded", "rand")

    def compile(self, chain: Chain) -> Chain:
        torch.compiler.reset()
        compiled: Chain = torch.compile(chain, backend="inductor", fullgraph=True, dynamic=False)
        return compiled

    def unsupported(self, error: BaseException) -> bool:
        # After a graph break the call would run uncompiled, which proves nothing.
        graph_break = isinstance(error, Unsupported)
        no_lowering = "LoweringException: NotImplementedError" in str(error)
        return graph_break or no_lowering or super().unsupported(error)


if __name__ == "__main__":
    config.compile_threads = kit.threads()
    serve(TorchCompile())
