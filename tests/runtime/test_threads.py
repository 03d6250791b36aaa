"""Threads share messages, and may race to the first use of anything.

CI also runs these on a free-threaded Python.
"""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.wire import google_class


def test_many_threads_read_one_fresh_message_alike(Box):
    def box(n):
        return Box(label=str(n), tags=["a"] * n, inner=Box(), notes={"k": str(n)})

    data = bytes(Box(boxes=map(box, range(200)), blobs=[bytes(70_000)]))
    plain = google_class(Box).FromString(data)
    expected = [(b.label, list(b.tags), dict(b.notes)) for b in plain.boxes]

    def read(message, start, way):
        start.wait()
        source = message.toBuilder() if way % 3 == 2 else message
        boxes = map(source.getBoxes, range(200)) if way % 2 else source.boxes
        return (
            [(b.label, b.tags, b.notes) for b in boxes],
            hash(message),
            bytes(message),
        )

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            for _ in range(5):
                fresh, start = Box.parseFrom(data), threading.Barrier(8)
                found = list(pool.map(read, [fresh] * 8, [start] * 8, range(8)))
                assert found == [(expected, hash(Box.parseFrom(data)), data)] * 8
    finally:
        sys.setswitchinterval(interval)


RACE = r"""
import copy, datetime, pickle, sys, threading
from concurrent.futures import ThreadPoolExecutor
import PACKAGE as package

sys.setswitchinterval(1e-6)
Box, Host = package.Two.Box, package.Two.Host
Note, Envelope = package.Three.Note, package.Three.Envelope
Any = package.google.protobuf.AnyProto.Any
box = Box(label="a", boxes=[Box(count=1)], shelves={"k": Box(notes={"a": "b"})})
noon = datetime.datetime(2020, 1, 2, 12, tzinfo=datetime.UTC)
letter = Envelope(detail=Any.pack(Note(text="a")), at=noon)
USES = [
    lambda: Box.parseJson(box.toJson()) == box,
    lambda: Envelope.parseDict(letter.toDict(native=True)) == letter,
    lambda: Envelope(extra={"a": [1]}).extra.toDict() == {"a": [1]},
    lambda: Box.parseText(box.toText()) == box,
    lambda: Envelope.parseText(str(letter)) == letter,
    lambda: "retries" in Host.parseFrom(b"\xa0\x06\x07").toJson(),
    lambda: Box.parseFrom(b"\x0a\x01\xff").label == "\ufffd",
    lambda: Note.parseFrom(b"\x28\x09").mood == package.Three.Mood.UNRECOGNIZED,
    lambda: package.UnknownFieldSet.parseFrom(b"\x08\x01").hasField(1),
    lambda: len(list(package.walk(box, Box))) == 3,
    lambda: len(box.getAllFields()) == 3 and "label" in repr(box),
    lambda: len(list(package.differences(box, box.replace(label="b")))) == 1,
    lambda: len({box, copy.deepcopy(box), pickle.loads(pickle.dumps(box))}) == 1,
]
first = int(sys.argv[1])
with ThreadPoolExecutor(4) as pool:
    for use in USES[first:] + USES[:first]:
        start = threading.Barrier(4)
        assert all(pool.map(lambda _: start.wait() is not None and use(), range(4)))
"""


@pytest.mark.parametrize("first", [0, 1, 3, 5, 6, 10])
def test_threads_may_race_to_the_first_use_in_a_process(package, first):
    script = RACE.replace("PACKAGE", package.__name__)
    folder = Path(package.__file__).parents[1]
    command = [sys.executable, "-c", script, str(first)]
    subprocess.run(command, cwd=folder, check=True, timeout=120)
