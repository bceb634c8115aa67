import builtins
import enum
from collections.abc import Iterator, Sequence
from types import EllipsisType
from typing import Any, Literal, Protocol, SupportsIndex, TypeAlias, final, overload

import numpy as np

class _HasDLPack(Protocol):
    @property
    def __dlpack__(self) -> Any: ...

_TensorLike: TypeAlias = Tensor | _HasDLPack
_Ints: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | _TensorLike
_Number: TypeAlias = complex | np.generic | _TensorLike
_DType: TypeAlias = dtype | str
_MemoryFormat: TypeAlias = memory_format | str
_Layout: TypeAlias = layout | Literal["strided", "jagged"]
_Generator: TypeAlias = generator | Literal["philox", "mt19937"]
_Preserve: TypeAlias = preserve | Literal["permutation", "three-rule"]
_Index: TypeAlias = SupportsIndex | builtins.slice | EllipsisType | None
# Inside `Tensor`, properties have these names.
_dtype: TypeAlias = dtype
_layout: TypeAlias = layout

MAX_KEPT_BYTES: int
OPS: tuple[str, ...]

class Unsupported(NotImplementedError): ...

def empty_cache() -> None: ...
def from_dlpack(source: object, *, copy: builtins.bool | None = None) -> Tensor: ...
def get_default_preserve() -> preserve: ...
def get_num_threads() -> int: ...
def get_simd_target() -> str: ...
def kept_bytes() -> int: ...
def manual_seed(seed: SupportsIndex) -> None: ...
def set_default_preserve(edition: _Preserve) -> None: ...
def set_num_threads(count: int) -> None: ...
def set_simd_target(name: str) -> None: ...
def simd_targets() -> list[str]: ...
def _move_bytes(destination: Tensor, source: Tensor, threads: int, /) -> None: ...

@final
class Tensor:
    @property
    def T(self) -> Tensor: ...
    @property
    def dtype(self) -> _dtype: ...
    @property
    def is_nested(self) -> builtins.bool: ...
    @property
    def is_read_only(self) -> builtins.bool: ...
    @property
    def layout(self) -> _layout: ...
    @property
    def ndim(self) -> int: ...
    @property
    def shape(self) -> tuple[int | Any, ...]: ...
    def data_ptr(self) -> int: ...
    def dim(self) -> int: ...
    def element_size(self) -> int: ...
    def item(self) -> Any: ...
    def lengths(self) -> Tensor | None: ...
    def numel(self) -> int: ...
    def numpy(self) -> np.ndarray[Any, Any]: ...
    def offsets(self) -> Tensor: ...
    @overload
    def size(self, dim: None = None) -> tuple[int | Any, ...]: ...
    @overload
    def size(self, dim: int) -> int: ...
    def storage(self) -> Tensor: ...
    def storage_id(self) -> int: ...
    def storage_offset(self) -> int: ...
    @overload
    def stride(self, dim: None = None) -> tuple[int, ...]: ...
    @overload
    def stride(self, dim: int) -> int: ...
    def t(self) -> Tensor: ...
    def tolist(self) -> Any: ...
    def values(self) -> Tensor: ...
    def __add__(self, other: _TensorLike, /) -> Tensor: ...
    def __array__(
        self, dtype: Any = None, copy: builtins.bool | None = None
    ) -> np.ndarray[Any, Any]: ...
    def __bool__(self) -> builtins.bool: ...
    def __complex__(self) -> complex: ...
    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: builtins.bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...
    def __float__(self) -> float: ...
    def __getitem__(self, index: _Index | tuple[_Index, ...]) -> Tensor: ...
    def __index__(self) -> int: ...
    def __int__(self) -> int: ...
    def __iter__(self) -> Iterator[Tensor]: ...
    def __len__(self) -> int: ...
    def __neg__(self) -> Tensor: ...
    def __setitem__(self, index: _Index | tuple[_Index, ...], value: _Number) -> None: ...

    # The rest follows from the op table: run `python -m stridewise._write_stub` to renew it.
    def alias(self) -> Tensor:
        """The same elements, in the same layout, as a second tensor."""
    def view(self, *size: _Ints | _DType) -> Tensor:
        """The same elements in the same row-major order under a new shape, without a copy."""
    def reshape(self, *shape: _Ints) -> Tensor:
        """`view` where that is possible, and otherwise a row-major copy."""
    def flatten(self, start_dim: SupportsIndex = 0, end_dim: SupportsIndex = -1) -> Tensor:
        """Merges a range of dimensions into one, as `reshape` would."""
    def unflatten(self, dim: SupportsIndex, sizes: _Ints) -> Tensor:
        """Splits one dimension into several."""
    def squeeze(self, dim: SupportsIndex | None = None) -> Tensor:
        """Removes one dimension of size 1, or all of them."""
    def unsqueeze(self, dim: SupportsIndex) -> Tensor:
        """Inserts a dimension of size 1."""
    def expand(self, *size: _Ints) -> Tensor:
        """Repeats dimensions of size 1, and adds leading ones, with stride 0."""
    def transpose(self, dim0: SupportsIndex, dim1: SupportsIndex) -> Tensor:
        """Swaps two dimensions."""
    def permute(self, *dims: _Ints) -> Tensor:
        """Puts the dimensions in a new order."""
    def movedim(self, source: _Ints, destination: _Ints) -> Tensor:
        """Moves some dimensions to new places; the others keep their order."""
    def narrow(self, dim: SupportsIndex, start: SupportsIndex, length: SupportsIndex) -> Tensor:
        """A range of one dimension, which must lie inside it."""
    def select(self, dim: SupportsIndex, index: SupportsIndex) -> Tensor:
        """One index of one dimension, which is removed."""
    def slice(
        self,
        dim: SupportsIndex = 0,
        start: SupportsIndex | None = None,
        end: SupportsIndex | None = None,
        step: SupportsIndex = 1,
    ) -> Tensor:
        """Every `step`-th index of a range of one dimension, clamped to it."""
    def diagonal(
        self, offset: SupportsIndex = 0, dim1: SupportsIndex = 0, dim2: SupportsIndex = 1
    ) -> Tensor:
        """The elements whose indices in two dimensions differ by `offset`, as a last dimension."""
    def unfold(self, dimension: SupportsIndex, size: SupportsIndex, step: SupportsIndex) -> Tensor:
        """Sliding windows along one dimension, each as a new last dimension."""
    def as_strided(
        self, size: _Ints, stride: _Ints, storage_offset: SupportsIndex | None = None
    ) -> Tensor:
        """Any layout that lies inside the storage."""
    def unbind(self, dim: SupportsIndex = 0) -> tuple[Tensor, ...]:
        """The list of every `select` along one dimension; of a nested tensor, its components."""
    def split(self, split_size: _Ints, dim: SupportsIndex = 0) -> tuple[Tensor, ...]:
        """A list of consecutive ranges of one dimension, of one length or of listed lengths."""
    def chunk(self, chunks: SupportsIndex, dim: SupportsIndex = 0) -> tuple[Tensor, ...]:
        """`split` into at most `chunks` ranges of equal length, the last perhaps shorter."""
    def is_contiguous(self, memory_format: _MemoryFormat = contiguous_format) -> builtins.bool:
        """Whether the elements lie without gaps in the order of a memory format."""
    def is_non_overlapping_and_dense(self) -> builtins.bool:
        """Whether some order of the dimensions is contiguous."""
    def contiguous(self, memory_format: _MemoryFormat = contiguous_format) -> Tensor:
        """`self` if it is contiguous in a memory format, and otherwise a copy that is."""
    def clone(
        self, memory_format: _MemoryFormat = preserve_format, *, preserve: _Preserve | None = None
    ) -> Tensor:
        """A copy on a storage of its own."""
    def to(
        self,
        dtype: _DType | None = None,
        memory_format: _MemoryFormat = preserve_format,
        copy: builtins.bool = False,
        *,
        preserve: _Preserve | None = None,
    ) -> Tensor:
        """A copy in another dtype or memory format, or `self` if none seems to be needed."""
    def narrow_copy(
        self,
        dim: SupportsIndex,
        start: SupportsIndex,
        length: SupportsIndex,
        *,
        out: _TensorLike | None = None,
    ) -> Tensor:
        """A contiguous copy of a `narrow`."""
    def flip(self, *dims: _Ints) -> Tensor:
        """A copy with some dimensions reversed."""
    def neg(self, *, out: _TensorLike | None = None) -> Tensor:
        """Each element negated."""
    def add(self, other: _TensorLike, *, out: _TensorLike | None = None) -> Tensor:
        """The sum of two tensors, broadcast against each other."""
    def copy_(self, src: _TensorLike) -> Tensor:
        """Writes the elements of `src`, broadcast and converted, into `self`."""
    def fill_(self, value: _Number) -> Tensor:
        """Writes one value into every element."""
    def resize_(self, *size: _Ints, memory_format: _MemoryFormat | None = None) -> Tensor:
        """Gives `self` a new shape over the same storage, which grows if it must."""
    def resize_as_(
        self, the_template: _TensorLike, memory_format: _MemoryFormat | None = None
    ) -> Tensor:
        """`resize_` to the shape of another tensor."""
    def to_padded_tensor(self, padding: _Number, output_size: _Ints | None = None) -> Tensor:
        """A dense copy of a nested tensor, with `padding` wherever a component is short."""

class dtype(enum.Enum):
    bool = 0
    uint8 = 1
    int8 = 2
    int16 = 3
    int32 = 4
    int64 = 5
    float16 = 6
    bfloat16 = 7
    float32 = 8
    float64 = 9
    complex64 = 10
    complex128 = 11

bool: dtype
uint8: dtype
int8: dtype
int16: dtype
int32: dtype
int64: dtype
float16: dtype
bfloat16: dtype
float32: dtype
float64: dtype
complex64: dtype
complex128: dtype

class memory_format(enum.Enum):
    contiguous_format = 0
    channels_last = 1
    channels_last_3d = 2
    preserve_format = 3

contiguous_format: memory_format
channels_last: memory_format
channels_last_3d: memory_format
preserve_format: memory_format

class layout(enum.Enum):
    strided = 0
    jagged = 1

strided: layout
jagged: layout

class generator(enum.Enum):
    philox = 0
    mt19937 = 1

philox: generator
mt19937: generator

class preserve(enum.Enum):
    permutation = 0
    three_rule = 1

permutation: preserve
three_rule: preserve

def alias(input: _TensorLike) -> Tensor:
    """The same elements, in the same layout, as a second tensor."""

def view(input: _TensorLike, *size: _Ints | _DType) -> Tensor:
    """The same elements in the same row-major order under a new shape, without a copy."""

def reshape(input: _TensorLike, *shape: _Ints) -> Tensor:
    """`view` where that is possible, and otherwise a row-major copy."""

def flatten(
    input: _TensorLike, start_dim: SupportsIndex = 0, end_dim: SupportsIndex = -1
) -> Tensor:
    """Merges a range of dimensions into one, as `reshape` would."""

def unflatten(input: _TensorLike, dim: SupportsIndex, sizes: _Ints) -> Tensor:
    """Splits one dimension into several."""

def squeeze(input: _TensorLike, dim: SupportsIndex | None = None) -> Tensor:
    """Removes one dimension of size 1, or all of them."""

def unsqueeze(input: _TensorLike, dim: SupportsIndex) -> Tensor:
    """Inserts a dimension of size 1."""

def expand(input: _TensorLike, *size: _Ints) -> Tensor:
    """Repeats dimensions of size 1, and adds leading ones, with stride 0."""

def view_dtype(input: _TensorLike, dtype: _DType) -> Tensor:
    """The same bytes as elements of another dtype: `view(dtype)`."""

def transpose(input: _TensorLike, dim0: SupportsIndex, dim1: SupportsIndex) -> Tensor:
    """Swaps two dimensions."""

def permute(input: _TensorLike, *dims: _Ints) -> Tensor:
    """Puts the dimensions in a new order."""

def movedim(input: _TensorLike, source: _Ints, destination: _Ints) -> Tensor:
    """Moves some dimensions to new places; the others keep their order."""

def narrow(
    input: _TensorLike, dim: SupportsIndex, start: SupportsIndex, length: SupportsIndex
) -> Tensor:
    """A range of one dimension, which must lie inside it."""

def select(input: _TensorLike, dim: SupportsIndex, index: SupportsIndex) -> Tensor:
    """One index of one dimension, which is removed."""

def slice(
    input: _TensorLike,
    dim: SupportsIndex = 0,
    start: SupportsIndex | None = None,
    end: SupportsIndex | None = None,
    step: SupportsIndex = 1,
) -> Tensor:
    """Every `step`-th index of a range of one dimension, clamped to it."""

def diagonal(
    input: _TensorLike, offset: SupportsIndex = 0, dim1: SupportsIndex = 0, dim2: SupportsIndex = 1
) -> Tensor:
    """The elements whose indices in two dimensions differ by `offset`, as a last dimension."""

def unfold(
    input: _TensorLike, dimension: SupportsIndex, size: SupportsIndex, step: SupportsIndex
) -> Tensor:
    """Sliding windows along one dimension, each as a new last dimension."""

def as_strided(
    input: _TensorLike, size: _Ints, stride: _Ints, storage_offset: SupportsIndex | None = None
) -> Tensor:
    """Any layout that lies inside the storage."""

def unbind(input: _TensorLike, dim: SupportsIndex = 0) -> tuple[Tensor, ...]:
    """The list of every `select` along one dimension; of a nested tensor, its components."""

def split(input: _TensorLike, split_size: _Ints, dim: SupportsIndex = 0) -> tuple[Tensor, ...]:
    """A list of consecutive ranges of one dimension, of one length or of listed lengths."""

def chunk(input: _TensorLike, chunks: SupportsIndex, dim: SupportsIndex = 0) -> tuple[Tensor, ...]:
    """`split` into at most `chunks` ranges of equal length, the last perhaps shorter."""

def item_at(input: Sequence[_TensorLike], index: SupportsIndex) -> Tensor:
    """One tensor of a list."""

def is_contiguous(
    input: _TensorLike, memory_format: _MemoryFormat = contiguous_format
) -> builtins.bool:
    """Whether the elements lie without gaps in the order of a memory format."""

def is_non_overlapping_and_dense(input: _TensorLike) -> builtins.bool:
    """Whether some order of the dimensions is contiguous."""

def contiguous(input: _TensorLike, memory_format: _MemoryFormat = contiguous_format) -> Tensor:
    """`self` if it is contiguous in a memory format, and otherwise a copy that is."""

def clone(
    input: _TensorLike,
    memory_format: _MemoryFormat = preserve_format,
    *,
    preserve: _Preserve | None = None,
) -> Tensor:
    """A copy on a storage of its own."""

def to(
    input: _TensorLike,
    dtype: _DType | None = None,
    memory_format: _MemoryFormat = preserve_format,
    copy: builtins.bool = False,
    *,
    preserve: _Preserve | None = None,
) -> Tensor:
    """A copy in another dtype or memory format, or `self` if none seems to be needed."""

def narrow_copy(
    input: _TensorLike,
    dim: SupportsIndex,
    start: SupportsIndex,
    length: SupportsIndex,
    *,
    out: _TensorLike | None = None,
) -> Tensor:
    """A contiguous copy of a `narrow`."""

def flip(input: _TensorLike, *dims: _Ints) -> Tensor:
    """A copy with some dimensions reversed."""

def cat(tensors: Sequence[_TensorLike], dim: SupportsIndex = 0) -> Tensor:
    """Joins tensors along one dimension."""

def neg(input: _TensorLike, *, out: _TensorLike | None = None) -> Tensor:
    """Each element negated."""

def add(input: _TensorLike, other: _TensorLike, *, out: _TensorLike | None = None) -> Tensor:
    """The sum of two tensors, broadcast against each other."""

def copy_(input: _TensorLike, src: _TensorLike) -> Tensor:
    """Writes the elements of `src`, broadcast and converted, into `self`."""

def fill_(input: _TensorLike, value: _Number) -> Tensor:
    """Writes one value into every element."""

def resize_(input: _TensorLike, *size: _Ints, memory_format: _MemoryFormat | None = None) -> Tensor:
    """Gives `self` a new shape over the same storage, which grows if it must."""

def resize_as_(
    input: _TensorLike, the_template: _TensorLike, memory_format: _MemoryFormat | None = None
) -> Tensor:
    """`resize_` to the shape of another tensor."""

def empty_strided(size: _Ints, stride: _Ints, dtype: _DType = float32) -> Tensor:
    """An unwritten tensor with the given layout."""

def empty_like(
    input: _TensorLike,
    dtype: _DType | None = None,
    memory_format: _MemoryFormat = preserve_format,
    *,
    preserve: _Preserve | None = None,
) -> Tensor:
    """An unwritten tensor with the shape of `self`."""

def zeros_like(
    input: _TensorLike,
    dtype: _DType | None = None,
    memory_format: _MemoryFormat = preserve_format,
    *,
    preserve: _Preserve | None = None,
) -> Tensor:
    """Zeros in the shape of `self`."""

def ones_like(
    input: _TensorLike,
    dtype: _DType | None = None,
    memory_format: _MemoryFormat = preserve_format,
    *,
    preserve: _Preserve | None = None,
) -> Tensor:
    """Ones in the shape of `self`."""

def full_like(
    input: _TensorLike,
    fill_value: _Number,
    dtype: _DType | None = None,
    memory_format: _MemoryFormat = preserve_format,
    *,
    preserve: _Preserve | None = None,
) -> Tensor:
    """One value in the shape of `self`."""

def rand_like(
    input: _TensorLike,
    *,
    seed: SupportsIndex | None = None,
    generator: _Generator = philox,
    dtype: _DType | None = None,
    memory_format: _MemoryFormat = preserve_format,
    preserve: _Preserve | None = None,
) -> Tensor:
    """Uniform numbers from [0, 1) in the shape of `self`."""

def randn_like(
    input: _TensorLike,
    *,
    seed: SupportsIndex | None = None,
    generator: _Generator = philox,
    dtype: _DType | None = None,
    memory_format: _MemoryFormat = preserve_format,
    preserve: _Preserve | None = None,
) -> Tensor:
    """Standard normal numbers in the shape of `self`."""

def randint_like(
    input: _TensorLike,
    low: SupportsIndex = 0,
    high: SupportsIndex = ...,
    *,
    seed: SupportsIndex | None = None,
    generator: _Generator = philox,
    dtype: _DType | None = None,
    memory_format: _MemoryFormat = preserve_format,
    preserve: _Preserve | None = None,
) -> Tensor:
    """Uniform integers from [`low`, `high`) in the shape of `self`."""

def nested_tensor(tensors: Sequence[_TensorLike], layout: _Layout = strided) -> Tensor:
    """A nested tensor whose components are copies of `tensors`."""

def nested_tensor_from_jagged(
    values: _TensorLike, offsets: _Ints, lengths: _Ints | None = None
) -> Tensor:
    """A jagged view of ranges of the first dimension of `values`."""

def nested_narrow(
    input: _TensorLike, dim: SupportsIndex, start: _Ints, length: _Ints, layout: _Layout = strided
) -> Tensor:
    """A nested tensor whose component i is the range of `length[i]` from `start[i]`."""

def to_padded_tensor(
    input: _TensorLike, padding: _Number, output_size: _Ints | None = None
) -> Tensor:
    """A dense copy of a nested tensor, with `padding` wherever a component is short."""

def padded_to_jagged(input: _TensorLike, lengths: _Ints) -> Tensor:
    """A jagged copy of the first `lengths[i]` entries of each row i of a padded tensor."""
