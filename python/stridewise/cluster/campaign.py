"""Hands shards to a cluster, and gathers what they give."""

import contextlib
import sys
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError

from distributed import Client, Event, Future, wait

from stridewise.cluster.harvest import Harvest
from stridewise.cluster.shard import Shard, Yield, run

# After a stop, how long running shards get to hand in what they have.
_GRACE_SECONDS = 60
_FINDING = 1


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def count_threads(client: Client) -> int:
    if not client.nthreads():
        say("Waiting for a worker")
        client.wait_for_workers(1)
    return int(sum(client.nthreads().values()))


class Campaign:
    """Dask runs a shard again if its worker dies, and the seed makes it the same shard."""

    def __init__(self, client: Client, shards: list[Shard], harvest: Harvest) -> None:
        self._harvest = harvest
        self._total = len(shards)
        self._stop = Event(client=client)
        self._pending = {
            client.submit(run, shard, self._stop, pure=False, priority=-place): shard.name
            for place, shard in enumerate(shards)
        }
        self._problems: set[str] = set()

    def gather(self, fail_fast: bool) -> None:
        """Returns when all shards are in, or soon after Ctrl-C or a shard that could not run."""
        try:
            for given in self._arrivals():
                if self._problems or (fail_fast and given and given.exit_code == _FINDING):
                    break
        except KeyboardInterrupt:
            say("Stopping the shards, to keep what they found. Ctrl-C again does not wait.")
        except CancelledError:
            say("The connection to the scheduler was lost")
            return
        if self._pending:
            # The end of the grace is an OSError too.
            with contextlib.suppress(KeyboardInterrupt, CancelledError, OSError):
                self._stop.set()
                list(self._arrivals(time.monotonic() + _GRACE_SECONDS))

    def _arrivals(self, deadline: float | None = None) -> Iterator[Yield | None]:
        while self._pending:
            left = None if deadline is None else max(deadline - time.monotonic(), 0)
            for future in wait(list(self._pending), left, "FIRST_COMPLETED").done:
                given = self._take(future)
                del self._pending[future]
                future.release()
                yield given

    def _take(self, future: Future) -> Yield | None:
        name = self._pending[future]
        try:
            given: Yield | None = future.result()
        except Exception as error:  # Whatever a worker raised, or the loss of the scheduler.
            self._complain(name, f"{type(error).__name__}: {error}")
            return None
        if given is None:
            return None
        self._harvest.add(name, given)
        if given.results is None:
            self._complain(name, given.stderr.strip() or f"it ended with code {given.exit_code}")
        else:
            done, findings = len(self._harvest.results), len(given.results["findings"])
            say(f"{done} of {self._total} shards are in; findings in shard {name}: {findings}")
        return given

    def _complain(self, shard: str, problem: str) -> None:
        if problem not in self._problems:
            self._problems.add(problem)
            say(f"Shard {shard} gave no results: {problem}")
