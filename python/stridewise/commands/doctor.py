"""Tests an adapter itself, before any op is blamed: do inputs come back as they went in?"""

from collections.abc import Iterator
from typing import Any

from stridewise.claims import read_claims
from stridewise.client import AdapterFault, Client, adapter_command, printable
from stridewise.commands import arguments, round_trips
from stridewise.kit.wire import Input, Json

_USAGE = "%(prog)s [OPTION...] (NAME | FILE.py | -- COMMAND...) [ADAPTER OPTION...]"
_EXAMPLES = """Examples:
  stridewise doctor stridewise_adapter.py
  stridewise doctor torch --device cuda
  stridewise doctor -- ./my-adapter
"""

# Calls that are invalid in any library, on an input of sizes (2,3).
_INVALID: dict[str, Json] = {
    "reshape": {"shape": [5]},
    "view": {"size": [5]},
    "permute": {"dims": [0, 7]},
    "transpose": {"dim0": 0, "dim1": 7},
    "select": {"dim": 0, "index": 7},
    "unsqueeze": {"dim": 7},
    "expand": {"size": [2, 7]},
}

# What was tried, and what is wrong with it, if anything.
Result = tuple[str, str | None]


def _entries(answer: Json, count: int) -> list[Json]:
    if "unsupported" in answer:
        return [{"kind": "unsupported", "reason": answer["unsupported"]}] * count
    steps = answer.get("steps")
    if not isinstance(steps, list) or [type(entry) for entry in steps] != [dict] * count:
        raise AdapterFault(f"its answer to {answer['id']} needs `steps`, an object for each step")
    return steps


class Doctor:
    def __init__(self, client: Client, timeout: float) -> None:
        self.claims = read_claims(client.greeting)
        self._client = client
        self._timeout = timeout
        if not self.claims.dtypes:
            raise AdapterFault("\n".join(["it claims no dtype", *self.claims.ignored]))
        if not round_trips.identity_steps(self.claims, [1]):
            ops = ", ".join(round_trips.IDENTITIES)
            raise AdapterFault(f"it has no op through which to see an input; give it one of {ops}")

    def results(self) -> Iterator[Result]:
        faults = {dtype: self._dtype_fault(dtype) for dtype in self.claims.dtypes}
        yield from faults.items()
        if all(faults.values()):
            return  # The other probes need an input, and would only mislead.
        if "refusals" in self.claims.aspects:
            yield "refusals", self._refusal_fault()
        if "observe" in self.claims.features:
            yield "observe", self._observe_fault()

    def _ask(self, name: str, given: Json, steps: list[Json], **fields: Any) -> Json:
        case = {"id": f"doctor/{name}", "inputs": {"x": given}, "steps": steps, **fields}
        return self._client.ask(case, self._timeout)

    def _dtype_fault(self, dtype: str) -> str | None:
        for name, given in round_trips.inputs(self.claims, dtype):
            steps = round_trips.identity_steps(self.claims, given["sizes"])
            answer = self._ask(f"{dtype}/{name}", given, steps)
            entries = _entries(answer, len(steps))
            if name != "plain" and all(entry.get("kind") == "unsupported" for entry in entries):
                continue  # The library has said that it has no such tensor, as it may.
            sent = Input.from_json(given)
            faults = [
                round_trips.entry_fault(self.claims, sent, step["op"], entry)
                for step, entry in zip(steps, entries, strict=True)
            ]
            # What goes wrong through only some ops is their fault, and for `check` to find.
            fault = faults[0] if all(faults) else None
            if fault := fault or round_trips.storage_fault(self.claims, sent, answer):
                return f"the input `{name}`, of sizes {given['sizes']}: {fault}"
        return None

    def _plain(self) -> Json:
        return {"dtype": self.claims.dtypes[0], "sizes": [2, 3]}

    def _refusal_fault(self) -> str | None:
        follower = round_trips.identity_steps(self.claims, [2, 3])[0] | {"self": "y"}
        for op in filter(self.claims.has, _INVALID):
            steps = [{"name": "y", "op": op, "self": "x", **_INVALID[op]}, follower]
            failed, after = _entries(self._ask(f"refusals/{op}", self._plain(), steps), 2)
            if failed.get("kind") == "adapter_error":
                return (
                    f"an invalid {op} must give an `error`, not an `adapter_error`. If this is how "
                    f"the library refuses, add the class to `refusals`: {failed.get('message')}"
                )
            if failed.get("kind") == "error" and after.get("kind") != "skipped":
                return "a step that needs the result of a failed one must answer `skipped`"
        return None

    def _observe_fault(self) -> str | None:
        step = round_trips.identity_steps(self.claims, [2, 3])[0]
        steps = [step | {"name": "y"}, step | {"name": "z", "self": "y"}]
        answer = self._ask("observe", self._plain(), steps, observe=["z"])
        kinds = [entry.get("kind") for entry in _entries(answer, 2)]
        if kinds != ["unobserved", "dense"]:
            return f"with only the second of two steps observed, their kinds are {kinds}"
        return None


def main(words: list[str]) -> int:
    parser = arguments.parser("doctor", __doc__, _EXAMPLES, _USAGE)
    parser.add_argument("--timeout", type=float, default=120, help="for each line; default 120")
    arguments.declare_device(parser)
    before, after = arguments.split(words)
    options, target = parser.parse_known_args(before)
    command = adapter_command(target + after, arguments.device_words(options))
    faults = 0
    with Client(command, options.timeout) as client:
        doctor = Doctor(client, options.timeout)
        claims = doctor.claims
        print(printable(f"{claims.name} {claims.version} claims: {', '.join(claims.aspects)}"))
        for remark in claims.ignored:
            print(printable(f"Ignored: {remark}"))
        for subject, fault in doctor.results():
            print(printable(f"WRONG  {subject}: {fault}" if fault else f"ok     {subject}"))
            faults += fault is not None
    if faults:
        print("Fix the adapter, or claim less: `check` would blame the library's ops for this.")
        return 1
    print("The adapter is sound.")
    return 0
