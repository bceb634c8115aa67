"""The contenders: how each is imported, set to the same threads, and handed the same memory."""

import importlib
import os
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

import stridewise as sw
from stridewise.bench.workload import OURS

PEERS = ("torch", "numpy", "fbgemm", "awkward")


class Library(NamedTuple):
    module: Any
    version: str
    adopt: Callable[[Any], Any]  # Its own tensor on the memory of one of ours, or of an array.


def as_array(tensor: Any) -> "np.ndarray[Any, Any]":
    """Any library's tensor, without a copy. NumPy lacks bfloat16, so that gives its bits."""
    if isinstance(tensor, np.ndarray):
        return tensor
    ours = sw.from_dlpack(tensor)
    return (ours.view(sw.int16) if ours.dtype is sw.bfloat16 else ours).numpy()


def _torch(threads: int) -> Library:
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # Huge pages, which the others use too.
    import torch

    torch.set_num_threads(threads)
    simd = torch.backends.cpu.get_cpu_capability()
    return Library(torch, f"{torch.__version__} ({simd})", torch.from_dlpack)


def _fbgemm(threads: int) -> Library:
    torch = _torch(threads).module
    fbgemm = importlib.import_module("fbgemm_gpu")
    torch.ops.fbgemm.dense_to_jagged_forward  # noqa: B018 (missing if its library did not load)
    return Library(torch.ops.fbgemm, fbgemm.__version__, torch.from_dlpack)


def _plain(name: str) -> Callable[[int], Library]:
    """For a library on NumPy's arrays, which has one thread."""
    return lambda _threads: Library(importlib.import_module(name), version(name), as_array)


_LOADERS = {
    "torch": _torch,
    "numpy": _plain("numpy"),
    "fbgemm": _fbgemm,
    "awkward": _plain("awkward"),
}


def load(peers: Sequence[str], threads: int) -> tuple[dict[str, Library], dict[str, str]]:
    """The libraries at hand, and why each of the other `peers` is not."""
    libraries, missing = {}, {}
    # PyTorch comes first, so that our module shares its OpenMP runtime where it can.
    for peer in sorted(peers, key=PEERS.index):
        try:
            libraries[peer] = _LOADERS[peer](threads)
        except ModuleNotFoundError as error:
            missing[peer] = f"{error.name} is not installed"
        except (ImportError, OSError, RuntimeError, AttributeError) as error:
            missing[peer] = f"it does not load: {str(error).strip().partition(chr(10))[0]}"
    sw.set_num_threads(threads)
    libraries[OURS] = Library(sw, f"{sw.__version__} ({sw.get_simd_target()})", sw.from_dlpack)
    return libraries, missing
