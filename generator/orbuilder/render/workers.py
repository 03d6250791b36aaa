"""Shares out calls among processes, one for each core."""

from __future__ import annotations

import contextlib
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_OBJECTS_BETWEEN_COLLECTIONS = 200_000

_function: Callable[[Any], Any]
"""In a worker, what it calls."""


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

    This process makes the calls that are left if one is killed, or if none can start.
    """

    def results() -> Iterator[R]:
        done = 0
        with contextlib.suppress(BrokenExecutor):
            for future in futures:
                yield future.result()
                done += 1
        yield from map(function, items[done:])

    futures: list[Future[R]] = []
    with contextlib.ExitStack() as cleanup:
        with contextlib.suppress(BrokenExecutor, NotImplementedError, OSError):
            # A fork is not safe beside the threads of `--watch`.
            context = multiprocessing.get_context("spawn")
            with _held("SIGHUP"):  # It would kill the tracker of the pool's locks.
                pool = ProcessPoolExecutor(min(count, 61), context, _start, (function,))
                cleanup.callback(pool.shutdown, cancel_futures=True)
            with _held("SIGINT"):  # A worker that is starting would print a traceback.
                futures += (pool.submit(_call, item) for item in items)
        yield results()


@contextlib.contextmanager
def _held(name: str) -> Iterator[None]:
    """Put off a signal. The processes that start meanwhile never get it."""
    with contextlib.ExitStack() as cleanup:
        if hasattr(signal, "pthread_sigmask"):
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.Signals[name]])
            cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _start(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Even if that is killed outright."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(item: object) -> Any:
    return _function(item)
