"""Times calls in turn, checks that they agree, and measures memory."""

import functools
import gc
import hashlib
import time
from pathlib import Path
from typing import NamedTuple

import onnx

from tests.benchmark.contestants import CONTESTANTS, prepared

_SHORTEST_TURN = 0.03
_ENOUGH = 4
"""Seconds, after which a job that has run twice is not run again."""


class Disagreement(Exception):
    """The contestants did different things, so their figures mean nothing."""


class Growth(NamedTuple):
    kept: int
    peak: int


def require_agreement(job, results):
    first, *others = results
    for name in others:
        if results[name] != results[first]:
            raise Disagreement(f"{job}: {name} and {first} gave different results")


def best_times(calls, runs, tidy=lambda: None, clock=time.perf_counter):
    """Each call's shortest time. They take turns, so a slow spell hits them all."""
    best = dict.fromkeys(calls, float("inf"))
    deadline = clock() + _ENOUGH
    for run in range(runs):
        if run >= 2 and clock() > deadline:
            break
        for name, call in calls.items():
            gc.collect()
            spent = 0
            while spent < _SHORTEST_TURN:
                start = clock()
                result = call()
                elapsed = clock() - start
                del result
                tidy()
                spent += elapsed
                best[name] = min(best[name], elapsed)
    return best


def digest(result, contestant=None):
    """What a job produced, whichever order its library writes fields in."""
    if isinstance(result, int):
        return result
    if isinstance(result, tuple):
        return [digest(each, contestant) for each in result]
    if isinstance(result, Path):
        result = result.read_bytes()
    elif not isinstance(result, bytes):
        result = contestant.encode(result)
    canonical = onnx.ModelProto.FromString(result).SerializeToString()
    return hashlib.sha256(canonical).digest()


def _call(space, name, job, source):
    target = space.folder / "saved.onnx"
    return prepared(CONTESTANTS[name](), job, source.path, target, source.nodes)


def _tidy(space):
    (space.folder / "saved.onnx").unlink(missing_ok=True)


def agreeing_calls(space, entries):
    """A call for each (contestant, job, input), if all give one result on an input."""
    calls, results = {}, {}
    for name, job, source in entries:
        call = calls[name, job, source] = _call(space, name, job, source)
        found = results.setdefault(source, {})
        found[f"{name}'s {job}"] = digest(call(), CONTESTANTS[name]())
        _tidy(space)
    for source, found in results.items():
        require_agreement(source.title, found)
    return calls


def race(space, entries, judges=()):
    """The best time of each entry. The judges' results are compared, but not timed."""
    calls = agreeing_calls(space, [*entries, *judges])
    calls = {entry: calls[entry] for entry in entries}
    return best_times(calls, space.runs, functools.partial(_tidy, space))


def cpu_times(title, calls, expected, runs):
    """The best CPU time of each call, if it returns what is expected of it."""
    for key, call in calls.items():
        require_agreement(title, {"the input": expected[key], "orbuilder": call()})
    return best_times(calls, runs, clock=time.process_time)


@functools.cache
def growth(space, name, job, source):
    """How much resident memory a fresh process gains by doing the job."""
    target = space.folder / f"saved by {name}.onnx"
    arguments = name, job, source.path, target, source.nodes
    output = space.python("-m", "tests.benchmark.memory", *arguments)
    target.unlink(missing_ok=True)
    return Growth(*map(int, output.split()))
