import math

import numpy as np
import pytest

from stridewise import kit
from stridewise.adapters.numpy import OPS, NumPy
from stridewise.kit.starter import Library


def run(*steps, adapter=None, x=None, ops=None, **fields):
    adapter = adapter or NumPy()
    adapter.ops = {**adapter.ops, **(ops or {})}
    inputs = {"x": x or {"sizes": [2, 3]}}
    return kit.answer(adapter, {"id": "a", "inputs": inputs, "steps": list(steps), **fields})


def step(op, self="x", **arguments):
    return {"op": op, "self": self, **arguments}


def kinds(answer):
    return [entry["kind"] for entry in answer["steps"]]


def raiser(error):
    def op(x):
        raise error

    return op


def test_aliases_name_the_input_or_the_earliest_step():
    answer = run(
        step("reshape", name="y", shape=[6]),
        step("fill_", "y", name="z", value=0),
        step("alias", "z"),
        step("select", name="row", dim=0, index=1),
        step("fill_", "row", value=0),
        x={"sizes": [2, 3], "strides": [1, 2], "offset": 1, "storage": 8},
    )
    assert [entry["aliases"] for entry in answer["steps"]] == [None, "y", "y", "x", "x"]
    assert answer["steps"][0]["values"] == [2, 4, 6, 3, 5, 7]
    assert answer["storages"] == {"x": [1, 2, 0, 4, 0, 6, 0, 8]}


def test_a_result_with_a_negative_size_is_not_read():
    class Negative(NumPy):
        def sizes(self, tensor):
            return [2, -3]

    entry = run(step("alias"), adapter=Negative())["steps"][0]
    assert entry["sizes"] == [2, -3] and "values" not in entry


def test_counting_wraps_and_is_odd_or_even_for_bool():
    x = {"dtype": "bool", "sizes": [4], "first": 125}
    assert run(step("alias"), x=x)["steps"][0]["values"] == [True, False, False, True]


def test_steps_after_a_refusal_are_skipped_only_if_they_need_it():
    answer = run(step("view", name="y", size=[5]), step("alias", "y"), step("alias"))
    assert kinds(answer) == ["error", "skipped", "dense"]


def test_an_error_has_the_nearest_standard_class():
    assert run(step("unsqueeze", dim=7))["steps"][0]["type"] == "ValueError"  # An AxisError.


def test_item_at_needs_no_function():
    answer = run(
        step("unbind", name="rows"),
        step("item_at", "rows", index=-1),
        step("item_at", "rows", index=2),
    )
    assert kinds(answer) == ["list", "dense", "error"]
    assert answer["steps"][1]["values"] == [4, 5, 6]


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (raiser(ValueError("no")), "error"),
        (raiser(TypeError("no")), "error"),
        (raiser(kit.Unsupported("later")), "unsupported"),
        (raiser(ZeroDivisionError()), "adapter_error"),
        (lambda x, misspelt: x, "adapter_error"),
        (lambda x: None, "adapter_error"),
        (lambda x: "not a tensor", "adapter_error"),
        (lambda x: x.astype(np.uint16), "adapter_error"),
    ],
)
def test_only_the_librarys_refusals_are_errors(function, kind):
    assert kinds(run(step("alias"), ops={"alias": function})) == [kind]


def test_a_slip_is_no_refusal_even_if_every_class_is_listed():
    class Lax(NumPy):
        refusals = (Exception,)

    answer = run(step("alias"), adapter=Lax(), ops={"alias": lambda x: x.veiw()})
    assert kinds(answer) == ["adapter_error"]
    assert "test_answers.py" in answer["steps"][0]["message"]


@pytest.mark.parametrize("method", ["make", "read", "layout", "read_storage"])
def test_a_refusal_class_outside_an_op_is_the_adapters_error(method):
    def fail(*arguments):
        raise ValueError("oops")

    broken = type("Broken", (NumPy,), {method: fail})
    assert kinds(run(step("alias"), adapter=broken())) == ["adapter_error"]


@pytest.mark.parametrize(
    "call",
    [
        step("alias", memory_format="contiguous_format"),
        step("clone", memory_format="channels_last"),
        step("to", dtype="bfloat16"),
        step("flip", dims=[0]),
    ],
)
def test_what_the_adapter_lacks_is_unsupported(call):
    assert kinds(run(call)) == ["unsupported"]


def test_special_numbers_are_spelt_in_both_directions():
    x = {"dtype": "complex64", "sizes": [2], "data": [["nan", -0.0], [1, "-inf"]]}
    seen, filled = run(step("alias"), step("fill_", value=["inf", 2]), x=x)["steps"]
    assert seen["values"] == x["data"]
    assert math.copysign(1, seen["values"][0][1]) == -1
    assert filled["values"] == [["inf", 2]] * 2


def test_a_sparse_storage_is_listed_by_address():
    x = {"dtype": "uint8", "sizes": [2], "strides": [1 << 31], "data": {"0": 5, str(1 << 31): 6}}
    answer = run(step("select", name="y", dim=0, index=1), step("fill_", "y", value=9), x=x)
    assert answer["storages"] == {"x": {"0": 5, str(1 << 31): 9}}


def test_unobserved_steps_still_report_errors():
    answer = run(
        step("alias", name="y"), step("view", size=[5]), step("alias", name="z"), observe=["z"]
    )
    assert kinds(answer) == ["unobserved", "error", "dense"]


def test_without_as_strided_other_layouts_are_unsupported():
    x = {"sizes": [2, 3], "strides": [1, 2]}
    assert "unsupported" in run(step("clone"), adapter=Library(), x=x)


def test_a_claim_needs_its_method():
    class Boastful(Library):
        aspects = ("values", "strides")

    with pytest.raises(TypeError, match="must define `layout`"):
        Boastful().greeting()


@pytest.mark.parametrize("refusals", [[ValueError], ValueError, ("ValueError",)])
def test_refusals_are_a_tuple_of_classes(refusals):
    adapter = NumPy()
    adapter.refusals = refusals
    with pytest.raises(TypeError, match="must be a tuple of exception classes"):
        adapter.greeting()


class Compiler(NumPy):
    chains = 0

    def compile(self, chain):
        self.chains += 1
        return chain


CHAIN = [
    step("transpose", name="a", dim0=0, dim1=1),
    step("reshape", "a", name="b", shape=[6]),
    step("slice", "b", name="c", start=1),
    step("fill_", "b", name="d", value=0),
    step("alias", "c", name="e"),
]


@pytest.mark.parametrize(("observe", "chains"), [(None, 5), (["c", "e"], 2), (["a"], 2)])
def test_compiled_chains_end_at_observed_steps(observe, chains):
    compiler = Compiler()
    assert run(*CHAIN, adapter=compiler, observe=observe) == run(*CHAIN, observe=observe)
    assert compiler.chains == chains


def test_a_compilers_failure_is_the_last_steps_error():
    class Failing(NumPy):
        def compile(self, chain):
            return lambda tensors: OPS["view"](tensors["x"], [5])

    answer = run(*CHAIN, adapter=Failing(), observe=["b", "e"])
    assert kinds(answer) == ["unobserved", "error", "skipped", "skipped", "skipped"]


def test_a_chain_that_is_refused_uncompiled_says_nothing_of_the_compiler():
    assert "unsupported" in run(step("view", size=[5]), adapter=Compiler())
