import gc
import weakref

import numpy as np
import pytest

import stridewise as sw
from stridewise.kit import DTYPES

pytest.importorskip("stridewise._core")


@pytest.mark.parametrize("dtype", DTYPES)
def test_memory_is_shared_with_pytorch_both_ways(dtype):
    torch = pytest.importorskip("torch")
    theirs = torch.arange(24).to(getattr(torch, dtype)).view(4, 6)[1:, ::2].t()
    ours = sw.from_dlpack(theirs)
    assert (ours.dtype.name, ours.stride(), ours.tolist()) == (dtype, (2, 6), theirs.tolist())
    back = torch.from_dlpack(ours[1:])
    assert (back.dtype, back.stride()) == (theirs.dtype, (2, 6))
    assert back.data_ptr() == theirs[1:].data_ptr()


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (1,) * 64, (2, 3)])
def test_memory_is_shared_with_numpy_both_ways(shape):
    array = np.zeros(shape, np.int16)
    back = np.asarray(sw.from_dlpack(array).fill_(3))
    assert back.shape == shape
    assert (array == 3).all()
    assert array.size == 0 or np.shares_memory(array, back)


def test_ops_take_other_arrays_as_they_are():
    out = np.zeros(3)
    sw.add(np.ones(3), sw.ones(3, dtype=sw.float64), out=out)
    assert out.tolist() == [2, 2, 2]


def test_an_array_lives_as_long_as_any_view_of_it():
    array = np.arange(6)
    alive = weakref.ref(array)
    row = sw.nested.nested_tensor_from_jagged(array, [0, 2, 6])[1]
    del array
    gc.collect()
    assert row.tolist() == [2, 3, 4, 5]
    assert alive() is not None
    del row
    assert alive() is None


def test_exported_memory_outlives_its_tensor():
    array = sw.ones(1 << 20).numpy()
    sw.zeros(1 << 20)  # This would reuse the block.
    assert array.all()


@pytest.mark.parametrize("export", [np.from_dlpack, lambda x: x.__dlpack__()])
def test_exported_memory_cannot_move(export):
    x = sw.ones(8)
    exported = export(x[2:])
    for grow in (lambda: x.resize_(1 << 20), lambda: sw.neg(sw.ones(99), out=x[:0])):
        with pytest.raises(RuntimeError, match="not resizable"):
            grow()
    assert x.resize_(2, 4).tolist() == [[1] * 4] * 2
    del exported
    assert x.resize_(1 << 20).numel() == 1 << 20


def test_borrowed_memory_cannot_grow_or_be_overrun():
    x = sw.from_dlpack(np.zeros(100)[10:14])
    with pytest.raises(RuntimeError, match="not resizable"):
        x.resize_(5)
    with pytest.raises(RuntimeError, match="out of bounds"):
        x.as_strided([5], [1])


@pytest.mark.parametrize(
    "write",
    [
        "x.fill_(9)",
        "x.t()[1:].copy_(sw.ones(1))",
        "x.view(sw.int8).unbind()[1].fill_(9)",
        "x.contiguous().storage().fill_(9)",
        "x[0] = 9",
        "sw.neg(x, out=x)",
        "sw.neg(x, out=array)",
        "sw.from_dlpack(x).fill_(9)",
        "sw.from_dlpack(x.numpy()).fill_(9)",
        "sw.nested.nested_tensor_from_jagged(x, [0, 2]).values().fill_(9)",
        "sw.nested.narrow(x, 1, [0, 1], 1).select(0, 1).fill_(9)",
        "x.numpy()[0] = 9",
        "x.__dlpack__()",
    ],
)
def test_a_read_only_array_stays_unwritten(write):
    array = np.ones((2, 3), np.float32)
    array.flags.writeable = False
    x = sw.from_dlpack(array)
    with pytest.raises((RuntimeError, ValueError, BufferError), match="read-only"):
        exec(write, {"sw": sw, "x": x, "array": array})
    assert (array == 1).all()
    assert not x.clone().is_read_only


def test_negative_strides_are_refused_or_copied():
    array = np.arange(24).reshape(2, 3, 4)[::-1, :, ::-2]
    with pytest.raises(ValueError, match=r"negative strides .* copy=True"):
        sw.from_dlpack(array)
    assert sw.from_dlpack(array, copy=True).tolist() == array.tolist()
    assert sw.from_dlpack(array[:1, :, :1]).tolist() == array[:1, :, :1].tolist()


def test_a_copy_can_be_asked_of_the_export():
    x = sw.ones(3)
    np.from_dlpack(x, copy=True).fill(0)
    assert x.tolist() == [1, 1, 1]


def test_unfit_arrays_are_refused():
    with pytest.raises(TypeError, match="dtype"):
        sw.from_dlpack(np.zeros(2, np.uint32))
    with pytest.raises(TypeError, match="__dlpack__"):
        sw.from_dlpack([1, 2])
    with pytest.raises(ValueError, match="aligned"):
        sw.from_dlpack(np.zeros(9, np.uint8)[1:].view(np.float64))
    capsule = np.ones(2).__dlpack__()
    assert sw.from_dlpack(capsule).tolist() == [1, 1]
    with pytest.raises(ValueError, match="consumed"):
        sw.from_dlpack(capsule)


def test_pytorch_tensors_whose_memory_is_not_their_value_are_refused():
    torch = pytest.importorskip("torch")
    conjugate = torch.tensor([1 + 2j]).conj()
    with pytest.raises(BufferError, match="conjugate"):
        sw.from_dlpack(conjugate)
    with pytest.raises(ValueError, match="resolve_neg"):
        sw.from_dlpack(conjugate.imag)


def test_a_tensor_can_be_weakly_referenced_and_not_made_bare():
    tensor = sw.arange(3)
    alive = weakref.ref(tensor)
    assert alive() is tensor
    del tensor
    assert alive() is None
    with pytest.raises(TypeError):
        sw.Tensor()
    with pytest.raises(TypeError):
        sw.Tensor.numel(3)
