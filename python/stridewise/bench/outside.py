"""Times an outside implementation through its adapter, inside the adapter's own process."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from stridewise import program
from stridewise.bench.measure import fastest, row_of
from stridewise.bench.results import cores
from stridewise.bench.timing import Contender, limits
from stridewise.bench.workload import ALLOCATING, EXISTING, LARGE, MEDIUM, Route, Workload
from stridewise.claims import read_claims
from stridewise.client import AdapterFault, Client
from stridewise.kit.wire import Json

# Making 64 MB of input, or compiling, can take this long.
_TIMEOUT = 600
# A clock that has once shown no time is coarse, and each later reading must be this long.
_COARSE_SECONDS = 0.05
_MOST_CALLS = 1 << 26


class _Declined(Exception):
    """The adapter will not time this case."""


def variables(threads: int) -> dict[str, str]:
    """For the adapter that is verified as for the one that is timed."""
    return {"STRIDEWISE_THREADS": str(threads)}


def case_of(workload: Workload) -> Json:
    case = {
        "id": f"bench/{workload.id}/{workload.size}",
        "inputs": workload.inputs,
        "steps": workload.steps,
    }
    plain: Json = orjson.loads(orjson.dumps(case, option=orjson.OPT_SERIALIZE_NUMPY))
    return plain


def faults(
    command: Sequence[str], workloads: Sequence[Workload], threads: int
) -> dict[str, str | None]:
    """By id of case, why `stridewise check` does not pass it, or None if it does."""
    with tempfile.TemporaryDirectory() as folder:
        cases, results = Path(folder, "cases.jsonl"), Path(folder, "results.json")
        cases.write_bytes(b"\n".join(orjson.dumps(case_of(workload)) for workload in workloads))
        options = [f"--cases={cases}", f"--verdicts={results}", "--timeout", str(_TIMEOUT)]
        options.append(f"--jobs={max(1, cores() // threads)}")
        done = subprocess.run(
            [program.path(), "check", *options, "--", *command],
            env=os.environ | variables(threads),
            capture_output=True,
            text=True,
        )
        if not results.exists():
            raise AdapterFault(done.stderr.strip())
        return {
            line["id"]: None if line["verdict"] == "passed" else line.get("detail", line["verdict"])
            for line in map(orjson.loads, results.read_bytes().splitlines())
        }


@dataclass
class _Remote(Contender):
    case: Json = field(default_factory=dict)
    client: Client | None = None
    device: str = "cpu"
    fewest_calls: int = 1
    shortest: float = 0

    def seconds_for(self, calls: int) -> float:
        asked = max(calls, self.fewest_calls)
        while (seconds := self._ask(asked)) <= self.shortest:
            if asked >= _MOST_CALLS:
                raise AdapterFault(f"it gives {seconds} s for {asked} calls of {self.case['id']}")
            self.shortest = _COARSE_SECONDS
            self.fewest_calls = asked = 4 * asked
        return seconds * calls / asked

    def _ask(self, calls: int) -> float:
        assert self.client
        answer = self.client.ask({**self.case, "time": calls}, _TIMEOUT)
        if "unsupported" in answer:
            raise _Declined(answer["unsupported"])
        seconds = answer.get("seconds")
        if not isinstance(seconds, float | int) or seconds < 0:
            raise AdapterFault(f"its answer to {self.case['id']} has no `seconds` of zero or more")
        self.device = answer.get("device", "cpu")
        return seconds


class OutsideBench:
    def __init__(self, client: Client, threads: int, rounds: int) -> None:
        claims = read_claims(client.greeting)
        if "time" not in claims.features:
            raise AdapterFault("it does not claim the feature `time`; see docs/protocol.md")
        if "values" not in claims.aspects:
            raise AdapterFault("it does not claim `values`, so no result can be verified")
        self.client, self.threads, self.rounds = client, threads, rounds
        self.name, self.version = claims.name, claims.version
        self.left_out: list[Json] = []
        self._faults: dict[str, str | None] = {}

    def verify(self, command: Sequence[str], workloads: Sequence[Workload]) -> None:
        self._faults = faults(command, workloads, self.threads)

    def measure(self, workload: Workload) -> list[Json]:
        case = case_of(workload)
        last = workload.steps[-1]
        writes = last["op"].endswith("_") or "out" in last
        route = Route(self.name, last["op"], EXISTING if writes else ALLOCATING)
        # A result of 64 MB is past what the protocol can list, so its twin of 1 MB vouches for it.
        fault = self._faults.get(case["id"].replace(LARGE, MEDIUM), "it was not verified")
        subject = _Remote(route, {}, case=case, client=self.client)
        try:
            if fault is None:
                subject.seconds_for(1)  # Which may compile.
                subject.calibrate()
                bounds = limits(workload, self.threads)
                for _ in range(self.rounds):
                    for contender in (*bounds, subject):
                        contender.sample()
                row = row_of(workload, route.mode, {self.name: fastest([subject])}, bounds)
                # The host's memory is a yardstick for any device, but a limit only for the CPU.
                return [row if subject.device == "cpu" else {**row, "limit": None}]
        except _Declined as reason:
            fault = str(reason)
        self.left_out.append(
            {"workload": workload.id, "size": workload.size, "library": self.name, "reason": fault}
        )
        return []
