"""Answers a whole case, step by step or in compiled chains."""

from stridewise.kit import errors
from stridewise.kit.adapter import Adapter, Unsupported
from stridewise.kit.execution import TENSOR_ARGUMENTS, Execution
from stridewise.kit.wire import Json


def answer(adapter: Adapter, case: Json) -> Json:
    """The protocol's answer to a case."""
    identity = case.get("id", "")
    doing = "making the inputs"
    try:
        adapter.use_edition(case.get("preserve", "permutation"))
        execution = Execution(adapter, case.get("inputs", {}))
        doing = "running the steps"
        steps = (_run_compiled if adapter.defines("compile") else _run)(execution, case)
        doing = "reading the storages"
        return {"id": identity, "steps": steps, "storages": execution.storages()}
    except (Unsupported, MemoryError) as reason:
        return {"id": identity, "unsupported": str(reason) or type(reason).__name__}
    except Exception as error:
        return broken_answer(case, error, doing)


def broken_answer(case: Json, error: Exception, doing: str) -> Json:
    steps = [errors.adapter_error(error, doing)] * len(case["steps"])
    return {"id": case.get("id", ""), "steps": steps}


def _is_observed(case: Json, step: Json) -> bool:
    return case.get("observe") is None or step.get("name") in case["observe"]


def _run(execution: Execution, case: Json) -> list[Json]:
    return [execution.run(step, _is_observed(case, step)) for step in case["steps"]]


def _names_used(steps: list[Json]) -> set[str]:
    names = {step[key] for step in steps for key in step.keys() & TENSOR_ARGUMENTS}
    return names.union(*(step.get("tensors", ()) for step in steps))


def _run_compiled(execution: Execution, case: Json) -> list[Json]:
    """Each chain ends at an observed step."""
    adapter, steps = execution.adapter, case["steps"]
    # A chain that raises does not say at which step, so only what runs uncompiled is compiled.
    for entry in _run(Execution(adapter, case.get("inputs", {})), case):
        if entry["kind"] == "adapter_error":
            raise RuntimeError(entry["message"])
        if entry["kind"] in ("error", "unsupported"):
            raise Unsupported("a step fails even uncompiled")
    entries: list[Json] = []
    for end, step in enumerate(steps, 1):
        observed = _is_observed(case, step)
        if not observed and end < len(steps):
            continue
        chain = steps[len(entries) : end]
        if _names_used(chain) - {*execution.values, *(link.get("name") for link in chain)}:
            entries += [{"kind": "skipped"}] * len(chain)
            continue
        kept = [link["name"] for link in chain[:-1] if "name" in link]
        if "aliasing" not in adapter.aspects:  # Which may name any earlier result.
            kept = [name for name in kept if name in _names_used(steps[end:])]
        entries += execution.run_compiled(chain, kept, observed)
    return entries
