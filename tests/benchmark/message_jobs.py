"""Everyday work on a service's messages, timed beside `google.protobuf`.

    python -m tests.benchmark.message_jobs MODULE_pb2:TYPE [JOB...]

It takes a message type of any `_pb2` module that can be imported, generates its
bindings, and fills 200 messages with seeded values. Both sides must give the same
result. A figure is the best CPU time, with the collector on. Every job starts from
messages that nothing has read yet, so what a message remembers gains nothing.
"""

import gc
import io
import json
import pickle
import sys
import tempfile
import time

from google.protobuf import json_format, proto, text_format

from tests.benchmark.message_samples import (
    Samples,
    compiled_reader,
    in_microseconds,
    reader,
    stem,
)

AT_MOST = {
    "make and write": 2.5,
    "make by setters and write": 3.5,
    "read what was made": 2.5,
    "parse and read": 2.5,
    "replace and write": 3,
    "parse, edit a child, write": 6,
    "merge and write": 3,
    "to dict": 0.6,
    "to JSON": 0.7,
    "from dict": 0.35,
    "from JSON": 0.4,
}
"""Any other job: 2."""


def jobs(samples):
    """Name -> (ours, theirs). A side is (prepare, run, result)."""
    Ours, Theirs, data = samples.Ours, samples.Theirs, samples.data
    label, outer, inner = samples.label, samples.outer, samples.inner
    make, their_make = samples.maker(samples.classes.get), samples.their_make
    chain = samples.maker(samples.classes.get, setters=True)
    read = compiled_reader(reader(samples.fields))
    texts, dicts = [json_format.MessageToJson(m) for m in samples.messages], [
        json_format.MessageToDict(m) for m in samples.messages
    ]
    prototexts, stream = [
        text_format.MessageToString(m) for m in samples.messages
    ], io.BytesIO()
    for message in samples.messages:
        proto.serialize_length_prefixed(message, stream)
    child = f"b.get{stem(outer)}Builder({'0' * outer.is_repeated})"
    edit_child = eval(f"lambda b: {child}.set{stem(inner)}('changed')")
    their_child = eval(f"lambda m: m.{outer.name}{'[0]' * outer.is_repeated}")

    def parsed():
        return [Ours.parseFrom(d) for d in data]

    def their_parsed():
        return [Theirs.FromString(d) for d in data]

    def messages(results):
        return [
            Theirs.FromString(
                r
                if type(r) is bytes
                else bytes(r) if type(r) is Ours else r.SerializeToString()
            )
            for r in results
        ]

    def each(ours, theirs, start=(parsed, their_parsed), result=list):
        starts = start if type(start) is tuple else (lambda: start,) * 2
        return [
            (s, lambda items, job=job: [job(item) for item in items], result)
            for s, job in zip(starts, (ours, theirs), strict=True)
        ]

    def their_replace(message):
        copy = Theirs()
        copy.CopyFrom(message)
        setattr(copy, label.name, "changed")
        return copy.SerializeToString()

    def edit(data):
        builder = Ours.parseFrom(data).toBuilder()
        edit_child(builder)
        return builder.build().toByteArray()

    def their_edit(data):
        message = Theirs.FromString(data)
        setattr(their_child(message), inner.name, "changed")
        return message.SerializeToString()

    def their_merge(pair):
        merged = Theirs()
        merged.MergeFrom(pair[0])
        merged.MergeFrom(pair[1])
        return merged.SerializeToString()

    def drain(next_one):
        def run(file):
            return [*iter(lambda: next_one(file), None)]

        return lambda: io.BytesIO(stream.getvalue()), run, messages

    def documents(results):
        return [json.loads(r) for r in results]

    def from_texts(results):
        return [text_format.Parse(r, Theirs()) for r in results]

    def writing(maker, write):
        return list, lambda _: [write(m) for m in maker()], messages

    def pairs(first, their_first):
        return (
            lambda: [*zip(first(), parsed(), strict=True)],
            lambda: [*zip(their_first(), their_parsed(), strict=True)],
        )

    def equal(pair):
        return pair[0] == pair[1]

    def pickled(message):
        return pickle.loads(pickle.dumps(message))

    their_writing, twins = writing(their_make, Theirs.SerializeToString), pairs(
        parsed, their_parsed
    )
    return {
        "make and write": (writing(make, Ours.toByteArray), their_writing),
        "make by setters and write": (writing(chain, Ours.toByteArray), their_writing),
        "read what was made": each(read, read, (make, their_make)),
        "parse and read": each(
            lambda d: read(Ours.parseFrom(d)),
            lambda d: read(Theirs.FromString(d)),
            data,
        ),
        "parse and write": each(
            lambda d: Ours.parseFrom(d).toByteArray(),
            lambda d: Theirs.FromString(d).SerializeToString(),
            data,
            messages,
        ),
        "replace and write": each(
            lambda m: m.replace(**{label.name: "changed"}).toByteArray(),
            their_replace,
            result=messages,
        ),
        "parse, edit a child, write": each(edit, their_edit, data, messages),
        "merge and write": each(
            lambda p: p[0].toBuilder().mergeFrom(p[1]).build().toByteArray(),
            their_merge,
            twins,
            messages,
        ),
        "compare": each(equal, equal, twins),
        "compare made with parsed": each(equal, equal, pairs(make, their_make)),
        "read a stream": (
            drain(Ours.parseDelimitedFrom),
            drain(lambda f: proto.parse_length_prefixed(Theirs, f)),
        ),
        "pickle": each(pickled, pickled, result=messages),
        "to _pb2 and back": each(
            lambda m: Ours.convertFrom(m.convertTo(Theirs)),
            lambda m: Theirs.FromString(
                Theirs.FromString(m.SerializeToString()).SerializeToString()
            ),
            result=messages,
        ),
        "to dict": each(Ours.toDict, json_format.MessageToDict),
        "from dict": each(
            Ours.parseDict,
            lambda d: json_format.ParseDict(d, Theirs()),
            dicts,
            messages,
        ),
        "to JSON": each(
            lambda m: m.toJson(indent=None),
            lambda m: json_format.MessageToJson(m, indent=None),
            result=documents,
        ),
        "from JSON": each(
            Ours.parseJson, lambda t: json_format.Parse(t, Theirs()), texts, messages
        ),
        "to text": each(Ours.toText, text_format.MessageToString, result=from_texts),
        "from text": each(
            Ours.parseText,
            lambda t: text_format.Parse(t, Theirs()),
            prototexts,
            messages,
        ),
    } | _native_jobs(samples, messages)


def _native_jobs(samples, messages):
    """`google.protobuf` has no native dict, so its side uses the dict that it has."""
    Ours, Theirs = samples.Ours, samples.Theirs
    whole = [in_microseconds(Theirs.FromString(d)) for d in samples.data]
    data = [m.SerializeToString() for m in whole]

    def to_dicts(items):
        return [m.toDict(native=True) for m in items]

    def their_to_dicts(items):
        return [json_format.MessageToDict(m) for m in items]

    def from_dicts(items):
        return [Ours.parseDict(d) for d in items]

    def their_from_dicts(items):
        return [json_format.ParseDict(d, Theirs()) for d in items]

    def parsed():
        return [Ours.parseFrom(d) for d in data]

    natives, dicts = to_dicts(parsed()), their_to_dicts(whole)
    return {
        "to a native dict": (
            (parsed, to_dicts, lambda results: messages(from_dicts(results))),
            (lambda: [*map(Theirs.FromString, data)], their_to_dicts, their_from_dicts),
        ),
        "from a native dict": (
            (lambda: natives, from_dicts, messages),
            (lambda: dicts, their_from_dicts, messages),
        ),
    }


def timed(ours, theirs, runs=5):
    """The best seconds of each side."""
    best, results = [float("inf")] * 2, [None] * 2
    for _ in range(runs):
        for side, (prepare, run, result) in enumerate((ours, theirs)):
            start = prepare()
            gc.collect()
            before = time.process_time()
            kept = run(start)
            best[side] = min(best[side], time.process_time() - before)
            results[side] = results[side] or result(kept)
            del kept, start
    assert results[0] == results[1], "the results differ"
    return best


def main(reference, *chosen):
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        samples = Samples(reference, folder)
        every = jobs(samples)
        if unknown := set(chosen) - set(every):
            sys.exit(f"no job is called {min(unknown)}; there are {'; '.join(every)}")
        print(f"{'':28}{'orbuilder':>12}{'protobuf':>12}{'ratio':>8}")
        for job in chosen or every:
            mine, other = (1e6 * each / samples.count for each in timed(*every[job]))
            print(f"{job:28}{mine:9.1f} µs{other:9.1f} µs{mine / other:8.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit(__doc__))
