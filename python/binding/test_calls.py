"""The spelling of calls. What each op computes is for `stridewise check stridewise` to judge."""

import ast
import gc
import subprocess
import sys

import numpy as np
import pytest

import stridewise as sw

pytest.importorskip("stridewise._core")


def cube():
    return sw.arange(24, dtype=sw.float32).view(2, 3, 4)


SHARED_LINES = [
    "x.view(4, 6)",
    "x.view((4, -1))",
    "x.view([24])",
    "x.view(size=(6, 4))",
    "x.view(24)",
    "x.view(lib.int32)",
    "x.view(dtype=lib.int16)",
    "x.view(x.shape)",
    "x.permute(2, 0, 1).contiguous()",
    "lib.permute(x, (2, 0, 1)).reshape(4, 6)",
    "lib.transpose(input=x, dim0=0, dim1=-1)",
    "x.flatten(end_dim=1)",
    "x[:1].expand(5, -1, -1)",
    "x.flip(0, 2)",
    "x.movedim((0, 1), (2, 0))",
    "x.split([1, 3], dim=2)[1]",
    "x.chunk(2, 1)[-1]",
    "x.to(lib.int8)",
    "x.to(dtype=lib.bfloat16, copy=True)",
    "x[None].clone(memory_format=lib.channels_last)",
    "lib.full_like(x, 2.5, dtype=lib.float64)",
    "lib.cat([x, x], dim=-1)",
    "lib.neg(x, out=lib.empty(0))",
    "-x + x[0, 0]",
    "x.clone().resize_(5, 2)",
    "x[1]",
    "x[-1, 1:, None, ::3]",
    "x[..., 2]",
    "x[:, 100:]",
    "x[np.int64(1), ..., None]",
    "x[0].T",
    "x[0].t()",
    "list(x)[1]",
    "x.narrow(np.int32(1), lib.tensor(1), 2)",
    "lib.tensor([[1.5, 2], [3, 4]])",
    "lib.tensor([1, 2])",
    "lib.tensor([1j])",
    "lib.tensor(True)",
    "lib.zeros(2, 3, dtype=lib.int16)",
    "lib.ones((2, 0))",
    "lib.nested.nested_tensor([x[0], x[1, :2]]).to_padded_tensor(-1.0)",
    "lib.nested.nested_tensor_from_jagged(x[0], lib.tensor([0, 1, 3])).unbind()[1]",
    "lib.nested.narrow(x, 1, lib.tensor([1, 0]), lib.tensor([1, 2]), layout=lib.jagged).offsets()",
    "lib.nested.narrow(x, 1, lib.tensor([1, 0]), lib.tensor([1, 2]), layout=lib.jagged).lengths()",
    "lib.nested.nested_tensor([x[0], x[1, :2]], layout=lib.jagged).values()",
    "x.view(5, 5)",
    "x.select(3, 0)",
    "x[2]",
    "x[0, 0, 0, 0]",
    "x[::-1]",
    "x.size(3)",
    "x.t()",
    "x.item()",
    "len(x[0, 0, 0])",
    "x.view()",
    "x.view(2.0, 12)",
    "x.narrow(0, 0)",
    "x.narrow(0, 0, 1, 1)",
    "x.narrow(0, 0, 1, dim=0)",
    "x.clone(colour=1)",
    "x.to(copy=1)",
    "lib.cat([x, 1])",
    "lib.neg('x')",
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("line", SHARED_LINES)
def test_a_line_does_what_it_does_in_pytorch(line):
    def outcome(lib):
        x = lib.arange(24, dtype=lib.float32).view(2, 3, 4)
        try:
            y = eval(line, {"lib": lib, "x": x, "np": np})
        except Exception as error:
            return type(error)
        dtype = str(y.dtype).partition(".")[2]
        return dtype, tuple(y.shape), y.stride(), y.storage_offset(), y.tolist()

    assert outcome(sw) == outcome(pytest.importorskip("torch"))


def test_an_op_that_changes_nothing_or_writes_returns_the_same_object():
    x, out = cube(), sw.empty(0)
    assert x.contiguous() is x
    assert x.to(sw.float32) is x
    assert x.flatten(1, 1) is x
    assert x.fill_(1) is x
    assert x.view(2, 3, 4) is not x
    assert x.to(copy=True) is not x
    assert sw.add(x, x, out=out) is out
    assert out.shape == (2, 3, 4)


def test_a_view_sees_its_storage_grow():
    x = sw.arange(4)
    view = x[1:]
    x.resize_(1 << 20)[1] = 9
    assert view.tolist() == [9, 2, 3]


@pytest.mark.parametrize(
    "offsets",
    [
        lambda: [0, 2, 4],
        lambda: range(0, 5, 2),
        lambda: np.array([0, 2, 4], np.int32),
        lambda: np.array([4, 3, 2, 1, 0])[::-2],
        lambda: sw.arange(6)[::2],
    ],
)
def test_offsets_may_be_any_sequence_of_ints(offsets):
    nested = sw.nested.nested_tensor_from_jagged(sw.arange(4), offsets())
    assert nested.tolist() == [[0, 1], [2, 3]]


@pytest.mark.parametrize("offsets", [np.array([0.0, 2.0]), np.array([[0, 2]]), [0, 2.0], "02"])
def test_other_offsets_are_refused(offsets):
    with pytest.raises(TypeError):
        sw.nested.nested_tensor_from_jagged(sw.arange(4), offsets)


def test_writing_to_offsets_does_not_reach_the_nested_tensor():
    nested = sw.nested.nested_tensor_from_jagged(sw.arange(4), [0, 1, 4])
    nested.offsets().fill_(1 << 40)
    assert nested.tolist() == [[0], [1, 2, 3]]


def test_a_nested_tensor_describes_itself():
    parts = [sw.zeros(1, 4), sw.zeros(3, 4)]
    for layout in (sw.jagged, sw.strided):
        nested = sw.nested.nested_tensor(parts, layout=layout)
        assert (nested.shape, nested.numel(), nested.layout) == ((2, None, 4), 16, layout)
        assert nested[:, :, 1].shape == (2, None)
        with pytest.raises(RuntimeError, match="ragged"):
            nested.size(1)
        with pytest.raises(RuntimeError, match="needs a dense tensor"):
            np.from_dlpack(nested)
        with pytest.raises(sw.Unsupported):
            nested.unfold(1, 1, 1)


def test_scalars_keep_every_digit():
    x = sw.empty(1, dtype=sw.int64)
    for value in (2**63 - 1, np.int64(-(2**63) + 1), sw.tensor(2**53 + 1)):
        assert x.fill_(value).item() == int(value)
    with pytest.raises(ValueError, match="Overflow"):
        x.fill_(2**63)


def test_constants_may_be_names_or_those_of_other_libraries():
    torch = pytest.importorskip("torch")
    for dtype in ("int16", np.dtype("int16"), torch.int16):
        assert cube().to(dtype).dtype is sw.int16
    assert cube()[None].contiguous(memory_format=torch.channels_last).stride(1) == 1
    with pytest.raises(TypeError, match="must be dtype, not 'float8'"):
        cube().to("float8")


def test_a_keyword_may_be_built_at_run_time():
    assert cube().flatten(**{"_".join(["start", "dim"]): 1}).shape == (2, 12)


def test_random_calls_are_fresh_unless_seeded():
    x = sw.empty(8)
    sw.manual_seed(2**64 - 1)
    first, second = sw.rand_like(x).tolist(), sw.rand_like(x).tolist()
    assert first != second
    assert sw.rand_like(x, seed=-1).tolist() == first
    sw.manual_seed(-1)
    assert [sw.rand_like(x).tolist() for _ in range(2)] == [first, second]


def test_mt19937_starts_as_pytorch_does():
    sw.manual_seed(42)
    assert sw.rand_like(sw.empty(1), generator=sw.mt19937).item() == pytest.approx(0.88226926)


def test_randint_like_takes_its_bounds_as_range_does():
    x = sw.empty(500, dtype=sw.int32)
    assert set(sw.randint_like(x, 3).tolist()) == {0, 1, 2}
    assert set(sw.randint_like(x, 1, 3).tolist()) == {1, 2}
    assert set(sw.randint_like(x, 1, high=3).tolist()) == {1, 2}


def test_the_edition_of_preserve_format_can_be_chosen():
    x = sw.empty_strided((3, 4), (2, 6))
    assert x.clone().stride() == (1, 3)
    assert x.clone(preserve="three-rule").stride() == (4, 1)
    sw.set_default_preserve(sw.three_rule)
    try:
        assert sw.rand_like(x).stride() == (4, 1)
    finally:
        sw.set_default_preserve("permutation")


def test_kept_memory_can_be_released():
    sw.zeros_like(sw.empty(1).expand(1 << 22))
    assert 0 < sw.kept_bytes() <= sw.MAX_KEPT_BYTES
    sw.empty_cache()
    assert sw.kept_bytes() == 0


def test_calls_leak_no_references():
    x, sizes = cube(), [4, 6]
    before = sys.getrefcount(x), sys.getrefcount(sizes)
    for _ in range(50):
        x.view(sizes), x.contiguous(), x.fill_(0), sw.cat([x, x]), sw.item_at([x], 0)
        with pytest.raises(TypeError):
            sw.cat([x, sizes])
    gc.collect()
    assert (sys.getrefcount(x), sys.getrefcount(sizes)) == before


def test_repr_shows_elements_and_layout():
    assert repr(cube()[1, :2, 1]) == (
        "tensor([13., 17.], size=(2,), stride=(4,), storage_offset=13, dtype=stridewise.float32)"
    )
    assert "[1.5, -2]" in repr(sw.tensor([1.5, -2], sw.bfloat16))
    assert len(repr(sw.zeros(1, 1).expand(1 << 20, 1 << 20))) < 500
    rows = sw.nested.nested_tensor_from_jagged(sw.arange(100), range(101))
    assert "[5],\n  ...\n], size=(100, None), layout=stridewise.jagged" in repr(rows)


def test_the_stub_is_fresh():
    from stridewise import _write_stub

    stub = ast.parse(_write_stub.STUB.read_text())
    assert ast.dump(stub) == ast.dump(ast.parse(_write_stub.renewed()))
    declared = {getattr(node, "name", None) or getattr(node, "id", "") for node in ast.walk(stub)}
    present = {*dir(sw._core), *dir(sw.Tensor)}
    assert {name for name in present - declared if not name.startswith("_")} == set()


def test_the_pure_parts_do_not_load_the_compiled_one():
    code = "from stridewise import kit, program\n"
    code += "import sys; sys.exit('stridewise._core' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
