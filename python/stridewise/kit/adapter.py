"""What the author of an adapter provides."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from stridewise.kit.wire import DTYPES, PROTOCOL, Json


class Unsupported(Exception):
    """Raise it for a call or an input that the library does not claim: no pass, and no failure."""


class Unreadable(NamedTuple):
    """Stands for a component of a nested tensor that lies outside its storage."""

    sizes: Sequence[int]
    strides: Sequence[int]
    offset: int


class Nested(NamedTuple):
    """The parts of a nested tensor."""

    layout: str  # "strided" or "jagged".
    components: Sequence[Any]  # Dense tensors.
    buffer: Any  # A tensor with the dtype and the storage of the whole.
    offsets: Sequence[int] | None = None
    lengths: Sequence[int] | None = None


class Adapter:
    """One tensor library. Only `name`, `dtypes`, `ops`, `refusals` and `make` are required."""

    name: str
    version: str = ""
    device: Any = "cpu"  # Off the CPU, `stridewise bench` knows no memory limit.

    # The library's own dtype for each name in `DTYPES` that it has.
    dtypes: Mapping[str, Any]
    # A function for each op. It gets `self` by position and the other arguments that the step
    # gives by their ATen names. A step with an argument that it does not take is unsupported.
    ops: Mapping[str, Callable[..., Any]]
    # The exception classes with which the library turns a call down.
    refusals: tuple[type[BaseException], ...]
    # The library's own value for each name of a `memory_format` or `layout`. Without an entry for
    # the argument, ops get the name.
    options: Mapping[str, Mapping[str, Any]] = {}

    # Claims, as in the protocol's greeting.
    profile: str = "universal"
    aspects: Sequence[str] = ("values", "refusals")
    preserve: Sequence[str] = ("permutation",)
    generators: Sequence[str] = ()

    def make(self, elements: list[Any], dtype: Any) -> Any:
        """A new one-dimensional tensor of these Python numbers: the storage of an input."""
        raise NotImplementedError

    def read(self, tensor: Any) -> Any:
        """The elements as Python numbers, in flat or nested lists; None if that is not safe."""
        return tensor.tolist()

    def shape(self, flat: Any, sizes: list[int]) -> Any:
        """A result of `make` as a row-major tensor. Not used if there is `as_strided`."""
        if not hasattr(flat, "reshape"):
            raise TypeError(
                "the library's tensors have no `reshape`, so define `shape(flat, sizes)`"
            )
        return flat.reshape(sizes)

    def as_strided(self, flat: Any, sizes: list[int], strides: list[int], offset: int) -> Any:
        """A view of a result of `make`. Without it, the adapter gets only contiguous inputs."""
        raise NotImplementedError

    def allocate(self, length: int, dtype: Any) -> Any:
        """Like `make`, but unwritten and perhaps huge. With it, the adapter claims `sparse`."""
        raise NotImplementedError

    def sizes(self, tensor: Any) -> Sequence[int]:
        return tuple(tensor.shape)

    def dtype(self, tensor: Any) -> Any:
        """One of the values of `dtypes`, or the name of a dtype."""
        return tensor.dtype

    def layout(self, tensor: Any) -> tuple[Sequence[int], int]:
        """The strides and the offset, in elements. The aspects of strides need it."""
        raise NotImplementedError

    def storage(self, tensor: Any) -> Hashable:
        """A key that just the tensors on one storage share. The aspect `aliasing` needs it."""
        raise NotImplementedError

    def read_storage(self, flat: Any) -> Any:
        """Like `read`, for a result of `make` at the end of a case. It may have grown."""
        return self.read(flat)

    def nested(self, result: Any) -> Nested | None:
        """The parts of a result, if it is a nested tensor."""
        return None

    def use_edition(self, preserve: str) -> None:
        """Called before each case with its edition of `preserve_format`, one of `preserve`."""

    def synchronize(self, result: Any) -> None:
        """Waits until a result is computed. A lazy library may still refuse the call here."""

    def finish(self, result: Any) -> None:
        """Like `synchronize`, for a call that is timed: it computes all, and reads nothing."""
        self.synchronize(result)

    def compile(self, chain: Callable[[dict[str, Any]], Any]) -> Callable[[dict[str, Any]], Any]:
        """For a compiler: its version of a function that runs ops on a dict of tensors."""
        raise NotImplementedError

    def unsupported(self, error: BaseException) -> bool:
        """Whether an op's exception only says that the library lacks the call."""
        return False

    def defines(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(Adapter, method)

    def greeting(self) -> Json:
        """The claims. Raises `TypeError` if the adapter lacks something that they need."""
        self._check()
        return {
            "protocol": PROTOCOL,
            "name": self.name,
            "version": str(self.version),
            "ops": sorted({*self.ops, "item_at"}),
            "dtypes": list(self.dtypes),
            "aspects": list(self.aspects),
            "profile": self.profile,
            "inputs": "strided" if self.defines("as_strided") else "contiguous",
            "preserve": list(self.preserve),
            "generators": list(self.generators),
            "features": ["observe", "time", *(["sparse"] if self.defines("allocate") else [])],
        }

    def _check(self) -> None:
        owner = type(self).__name__
        for attribute in ("name", "dtypes", "ops", "refusals"):
            if not hasattr(self, attribute):
                raise TypeError(f"{owner} must set `{attribute}`")
        if not isinstance(self.refusals, tuple) or not all(
            isinstance(kind, type) and issubclass(kind, BaseException) for kind in self.refusals
        ):
            raise TypeError(f"{owner}.refusals must be a tuple of exception classes, as `(Error,)`")
        if not self.defines("make"):
            raise TypeError(f"{owner} must define `make`")
        if unknown := [name for name in self.dtypes if name not in DTYPES]:
            raise TypeError(f"{owner}.dtypes has {unknown}; the dtypes are {', '.join(DTYPES)}")
        needs = {"aliasing": "storage", "strides": "layout", "all-strides": "layout"}
        for aspect, method in needs.items():
            if aspect in self.aspects and not self.defines(method):
                raise TypeError(f"{owner} claims the aspect {aspect}, so it must define `{method}`")
