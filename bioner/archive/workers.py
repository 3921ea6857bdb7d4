"""Map a function over items, in order: here, on this machine's cores or on a Dask cluster."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from bioner.errors import BionerError, InputError, require

Item = TypeVar("Item")
Result = TypeVar("Result")

# Work is weighed in characters to extract. A batch takes a fraction of a second; a small job, a few seconds.
BATCH = 16_000
SMALL_JOB = 250_000
_AHEAD = 4  # batches sent out for each worker
_WINDOWS_LIMIT = 61  # of processes in a pool


@dataclass(frozen=True, slots=True)
class Failure:
    """Why an item has no result."""

    cause: str


class _Pool(Protocol):
    size: int
    death: type[Exception]  # what a future raises when its worker died

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]: ...
    def revive(self) -> None: ...
    def close(self) -> None: ...


def _follow_parent() -> None:
    """End without a traceback on Ctrl-C, and end with the parent, even if it is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


class _Processes:
    death: type[Exception] = BrokenExecutor

    def __init__(self, size: int) -> None:
        self.size = min(size, _WINDOWS_LIMIT)
        self._executor = self._start()

    def _start(self) -> Executor:
        executor = ProcessPoolExecutor(self.size, multiprocessing.get_context("spawn"), _follow_parent)
        starting = [executor.submit(int) for _ in range(min(self.size, _cores()))]  # they start side by side
        if starting[0].exception():
            raise BionerError(
                "A worker process could not start. In a script, call bioner under `if __name__ == '__main__':`, "
                "or pass workers=1."
            )
        return executor

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            return self._executor.submit(function, *arguments)
        except BrokenExecutor as error:
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return failed

    def revive(self) -> None:
        self.close()
        self._executor = self._start()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


class _Cluster:
    def __init__(self, address: str) -> None:
        require("distributed", extra="cluster")
        import distributed

        dask: Any = distributed  # only partly typed
        try:
            self._client = dask.Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BionerError(f"No Dask scheduler answers at {address}: {error}") from error
        self.size = sum(self._client.nthreads().values())
        if not self.size:
            self.close()
            raise BionerError(f"The cluster at {address} has no workers. Start some: dask worker {address}")
        self.death: type[Exception] = dask.KilledWorker
        self._executor: Executor = self._client.get_executor(pure=False)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        if self._client.status != "running":
            raise CancelledError
        return self._executor.submit(function, *arguments)

    def revive(self) -> None:
        """The cluster restarts its own workers."""

    def close(self) -> None:
        self._client.close()


def _attempt(function: Callable[[Item], Result], batch: list[Item]) -> list[Result | Failure]:
    """One bad item does not stop the rest; a `BionerError` that is not about the input does."""
    outcomes: list[Result | Failure] = []
    for item in batch:
        try:
            outcomes.append(function(item))
        except InputError as error:
            outcomes.append(Failure(str(error)))
        except BionerError:
            raise
        except Exception as error:
            outcomes.append(Failure(f"{type(error).__name__}: {error}"))
    return outcomes


def _alone(pool: _Pool, function: Callable[[Item], Result], item: Item) -> Result | Failure:
    """With nothing else running, a worker that dies twice on an item was killed by it."""
    for _ in range(2):
        try:
            outcome: Result | Failure = pool.submit(_attempt, function, [item]).result()[0]
        except pool.death:
            pool.revive()
        else:
            return outcome
    return Failure("Each worker that read it died, perhaps for lack of memory.")


def _pooled(
    pool: _Pool, function: Callable[[Item], Result], batches: Iterator[list[Item]]
) -> Iterator[tuple[Item, Result | Failure]]:
    sent: deque[tuple[list[Item], Future[Any]]] = deque()
    again: deque[list[Item]] = deque()
    while True:
        while len(sent) < _AHEAD * pool.size and (batch := again.popleft() if again else next(batches, None)):
            sent.append((batch, pool.submit(_attempt, function, batch)))
        if not sent:
            return
        batch, future = sent.popleft()
        try:
            outcomes = future.result()
        except pool.death:
            pool.revive()
            again.extendleft(reversed([later for later, _ in sent]))
            sent.clear()
            outcomes = [_alone(pool, function, item) for item in batch]
        yield from zip(batch, outcomes, strict=True)


def _batches(items: Iterable[Item], weigh: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch, weight = [], 0
    for item in items:
        batch.append(item)
        weight += weigh(item)
        if weight >= BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Up to `count` processes: by default every core for a large job, and none for a small one.

    The processes of a finished `map` wait for the next one, until `close`.
    """

    def __init__(self, count: int | None = None) -> None:
        self._count = count
        self._idle: list[_Pool] = []

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        *,
        weigh: Callable[[Item], int],
        scheduler: str | None = None,
    ) -> Iterator[tuple[Item, Result | Failure]]:
        """Each item with its outcome, lazily; with a `scheduler`, from its cluster."""
        batches = _batches(items, weigh)
        first = list(islice(batches, SMALL_JOB // BATCH + 1))
        batches = chain(first, batches)
        count = self._count or (_cores() if sum(map(weigh, chain(*first))) > SMALL_JOB else 1)
        if not first or (scheduler is None and min(count, len(first)) == 1):
            yield from ((item, _attempt(function, [item])[0]) for item in chain.from_iterable(batches))
        elif scheduler:
            with closing(_Cluster(scheduler)) as cluster:
                try:
                    yield from _pooled(cluster, function, batches)
                except CancelledError as error:
                    advice = "Run the command again when it is back."
                    raise BionerError(f"The cluster at {scheduler} is gone. {advice}") from error
        else:
            pool = self._idle.pop() if self._idle else _Processes(count)
            try:
                yield from _pooled(pool, function, batches)
            except BaseException:
                pool.close()
                raise
            self._idle.append(pool)

    def close(self) -> None:
        """End the processes that wait."""
        while self._idle:
            self._idle.pop().close()
