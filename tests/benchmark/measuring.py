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


def best_times(calls, runs, tidy=lambda: None):
    """Each call's shortest time. They take turns, so a slow spell hits them all."""
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(runs):
        for name, call in calls.items():
            gc.collect()
            spent = 0
            while spent < _SHORTEST_TURN:
                start = time.perf_counter()
                result = call()
                elapsed = time.perf_counter() - start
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


def race(space, job, entries):
    """The best time of each (contestant, input), by the same key as `entries`."""
    target = space.folder / "saved.onnx"
    tidy = functools.partial(target.unlink, missing_ok=True)
    calls, results = {}, {}
    for key, (name, source) in entries.items():
        contestant = CONTESTANTS[name]()
        calls[key] = prepared(contestant, job, source.path, target, source.nodes)
        results.setdefault(source, {})[name] = digest(calls[key](), contestant)
        tidy()
    for source, found in results.items():
        if "onnx" not in found:
            judge = CONTESTANTS["onnx"]()
            call = prepared(judge, job, source.path, target, source.nodes)
            found["onnx"] = digest(call(), judge)
            tidy()
        require_agreement(f"{job}, {source.title}", found)
    return best_times(calls, space.runs, tidy)


@functools.cache
def growth(space, name, job, source):
    """How much resident memory a fresh process gains by doing the job."""
    target = space.folder / f"saved by {name}.onnx"
    arguments = name, job, source.path, target, source.nodes
    output = space.python("-m", "tests.benchmark.memory", *arguments)
    target.unlink(missing_ok=True)
    return Growth(*map(int, output.split()))
