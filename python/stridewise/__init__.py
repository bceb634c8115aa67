"""Tensor layout operations in PyTorch's spelling, and the tools that check other libraries."""

from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from stridewise import nested as nested
    from stridewise._core import *  # noqa: F403
    from stridewise._factories import *  # noqa: F403
else:

    def _load() -> None:
        from stridewise import _core, _factories, _methods

        _methods.install()
        names = {name: getattr(_core, name) for name in dir(_core) if not name.startswith("_")}
        names |= {name: getattr(_factories, name) for name in _factories.__all__}
        globals().update(names)
        import stridewise.nested  # noqa: F401

        # `from stridewise import *` must not hide Python's own `bool` and `slice`.
        globals()["__all__"] = sorted({*names, "nested"} - {"bool", "slice"})
        # Python finds the names of a module faster when it has no `__getattr__`.
        globals().pop("__getattr__", None)

    def __getattr__(name: str) -> object:
        # The compiled module loads on first use: adapters and reports work without it, and must
        # not bring its OpenMP runtime into the process of the library that they test.
        from importlib.util import find_spec

        missing = f"module 'stridewise' has no attribute {name!r}"
        if name not in ("__all__", "nested") and (
            name[0] == "_" or find_spec(f"{__name__}.{name}")
        ):
            raise AttributeError(missing)
        if find_spec("stridewise._core") is None:
            raise AttributeError(f"{missing}: its compiled part is not built (see docs/python.md)")
        _load()
        if name not in globals():
            raise AttributeError(missing)
        return globals()[name]

    def __dir__() -> list[str]:
        import stridewise

        return sorted({*getattr(stridewise, "__all__", ()), *globals()})
