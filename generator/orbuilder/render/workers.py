"""Shares out calls among processes, one for each core.

Each is a new Python that reads calls from a pipe, and so ends when its parent does.
`multiprocessing` would either fork, which is unsafe beside the threads of `--watch`,
or run the caller's main module again.
"""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_PROGRAM = f"import sys; sys.path = sys.argv[1:]; import {__name__} as w; w.serve()"


def cores() -> int:
    """How many this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def mapped(
    function: Callable[[T], R], items: Sequence[T], count: int
) -> Iterator[Iterator[R]]:
    """`map`, by so many processes. None of them outlives the block.

    A call that fails in one is made again here, to raise what it would have raised
    without them. The same makes up for a process that was killed.
    """
    idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()

    def attempt(item: T) -> list[R]:
        worker = idle.get()
        try:
            return [worker.call(item)]
        except (EOFError, OSError, pickle.UnpicklingError):
            return []
        finally:
            idle.put(worker)

    with contextlib.ExitStack() as cleanup:
        workers = [cleanup.enter_context(_Worker(function)) for _ in range(count)]
        threads = ThreadPoolExecutor(count)
        cleanup.callback(threads.shutdown, cancel_futures=True)
        for worker in workers:
            # First of all, so that no thread is left waiting for an answer.
            cleanup.callback(worker.process.kill)
            idle.put(worker)
        answers = zip(items, threads.map(attempt, items), strict=True)
        yield (answer[0] if answer else function(item) for item, answer in answers)


class _Worker:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._unsent = pickle.dumps(function)
        flags = ["-B"] * sys.dont_write_bytecode
        self.process: Any = subprocess.Popen(
            [sys.executable, *flags, "-c", _PROGRAM, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C reaches every process of a terminal, and only the parent reports.
            stderr=subprocess.DEVNULL,
        )

    def call(self, item: object) -> Any:
        self.process.stdin.write(self._unsent + pickle.dumps(item))
        self.process.stdin.flush()
        self._unsent = b""
        return pickle.load(self.process.stdout)

    def __enter__(self) -> _Worker:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        with contextlib.suppress(OSError):  # What it has not read cannot be flushed.
            self.process.stdin.close()


def serve() -> None:
    """A worker's life. It ends at the first error, as at the end of its input."""
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    function = pickle.load(requests)
    while True:
        pickle.dump(function(pickle.load(requests)), answers)
        answers.flush()
