"""Tensor layout operations in PyTorch's spelling, and the tools that check other libraries."""

from typing import TYPE_CHECKING

__version__ = "0.1.0"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # The compiled module loads on first use: adapters and reports work without it, and must
        # not bring its OpenMP runtime into the process of the library that they test.
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module 'stridewise' has no attribute {name!r}")
        from importlib import import_module

        try:
            core = import_module("stridewise._core")
        except ModuleNotFoundError as error:
            raise AttributeError(
                f"module 'stridewise' has no attribute {name!r}: its compiled part is not built"
            ) from error
        return getattr(core, name)
