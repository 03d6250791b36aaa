"""protobuf-py's side of each job of `message_jobs` that it can do."""

import importlib
import json
import os
import pickle
import subprocess
import sys
import sysconfig
from pathlib import Path

import protobuf
from google.protobuf import descriptor_pb2, json_format, text_format
from protobuf import txtpb

from tests.benchmark.message_samples import compiled_reader, is_map


def _generated(samples):
    """Its class for the samples' type, from the descriptors that ours came from."""
    folder, descriptor = Path(samples.folder), samples.descriptor
    source, output = folder / "set.binpb", folder / "timed_peer"
    files = descriptor_pb2.FileDescriptorSet.FromString(source.read_bytes()).file
    names = [f.name for f in files if not f.name.startswith("google/protobuf/")]
    output.mkdir()
    options = f"--descriptor_set_in={source}", f"--py_out={output}"
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", *options, *names],
        env=os.environ | {"PATH": path},
        check=True,
    )
    importlib.invalidate_caches()
    module = descriptor.file.name.removesuffix(".proto").replace("/", ".") + "_pb"
    found = importlib.import_module(f"{output.name}.{module}")
    package = f"{descriptor.file.package}."
    for name in descriptor.full_name.removeprefix(package).split("."):
        found = getattr(found, name)
    return found


def _oneof(field):
    return getattr(field.value, "oneof", None)


def _expression(value, scope):
    """The source that makes a value by keywords. `scope` gains the classes."""
    if isinstance(value, protobuf.Message):
        arguments = []
        for field in value:
            source = _expression(value[field], scope)
            if _oneof(field):
                source = f"Oneof({field.local_name!r}, {source})"
            arguments.append(f"{(_oneof(field) or field).local_name}={source}")
        name = value.desc().type_name.replace(".", "_")
        scope[name] = type(value)
        return f"{name}({', '.join(arguments)})"
    if isinstance(value, list):
        return f"[{', '.join(_expression(each, scope) for each in value)}]"
    if isinstance(value, dict):
        entries = (f"{k!r}: {_expression(v, scope)}" for k, v in value.items())
        return "{" + ", ".join(entries) + "}"
    return repr(int(value) if isinstance(value, protobuf.Enum) else value)


def _attribute(example, field):
    """How a field that `example` has is spelled, and a message that it holds."""
    own = next(each for each in example.desc().fields if each.name == field.name)
    held = example[own]
    if field.is_repeated:
        held = next(iter(held.values() if is_map(field) else held))
    return f"{_oneof(own).local_name}.value" if _oneof(own) else own.local_name, held


def _reader(example, fields, name="m", indent="    "):
    """`message_samples.reader`, with protobuf-py's names and oneofs."""
    for field, child in fields:
        attribute, held = _attribute(example, field)
        inner, source = name + "m", f"{name}.{attribute}"
        if field.is_repeated:
            yield f"{indent}for {inner} in {source}{'.values()' * is_map(field)}:"
            yield f"{indent}    total += 1"
            yield from _reader(held, child or (), inner, indent + "    ")
        elif child is not None:
            yield f"{indent}{inner} = {source}"
            yield from _reader(held, child, inner, indent)
        else:
            yield f"{indent}total += 1 if {source} else 0"


def _child_editor(example, outer, inner):
    attribute, child = _attribute(example, outer)
    name, value = _attribute(child, inner)[0], "changed"
    if name.endswith(".value"):
        name, value = name.removesuffix(".value"), protobuf.Oneof(inner.name, value)
    child_of = eval(f"lambda m: m.{attribute}{'[0]' * outer.is_repeated}")

    def edit(data):
        message = example.from_binary(data)
        setattr(child_of(message), name, value)
        return message.to_binary()

    return edit


def sides(samples):
    """Name -> (prepare, run, result)."""
    Peer, Theirs, data = _generated(samples), samples.Theirs, samples.data

    def parsed():
        return [Peer.from_binary(d) for d in data]

    example, scope = Peer.from_binary(data[0]), {"Oneof": protobuf.Oneof}
    make = eval(f"lambda: {_expression(parsed(), scope)}", scope)
    read = compiled_reader(_reader(example, samples.fields))
    label = _attribute(example, samples.label)[0]
    edit = _child_editor(example, samples.outer, samples.inner)
    dicts = [json_format.MessageToDict(m) for m in samples.messages]
    texts = [json_format.MessageToJson(m) for m in samples.messages]
    prototexts = [text_format.MessageToString(m) for m in samples.messages]

    def messages(results):
        encoded = (r if type(r) is bytes else r.to_binary() for r in results)
        return [*map(Theirs.FromString, encoded)]

    def each(job, start=parsed, result=list):
        prepare = start if callable(start) else lambda: start
        return prepare, lambda items: [job(item) for item in items], result

    def pairs(first):
        return lambda: [*zip(first(), parsed(), strict=True)]

    def merge(pair):
        merged = Peer()
        protobuf.merge_from(merged, pair[0])
        protobuf.merge_from(merged, pair[1])
        return merged.to_binary()

    def replace(message):
        return message.__replace__(**{label: "changed"}).to_binary()

    def from_texts(results):
        return [text_format.Parse(r, Theirs()) for r in results]

    return {
        "make and write": (list, lambda _: [m.to_binary() for m in make()], messages),
        "read what was made": each(read, make),
        "parse and read": each(lambda d: read(Peer.from_binary(d)), data),
        "parse and write": each(
            lambda d: Peer.from_binary(d).to_binary(), data, messages
        ),
        "replace and write": each(replace, result=messages),
        "parse, edit a child, write": each(edit, data, messages),
        "merge and write": each(merge, pairs(parsed), messages),
        "compare": each(lambda pair: pair[0] == pair[1], pairs(parsed)),
        "compare made with parsed": each(lambda pair: pair[0] == pair[1], pairs(make)),
        "pickle": each(lambda m: pickle.loads(pickle.dumps(m)), result=messages),
        "to dict": each(protobuf.message_to_json_value),
        "from dict": each(
            lambda d: protobuf.message_from_json_value(Peer, d), dicts, messages
        ),
        "to JSON": each(Peer.to_json, result=lambda r: [*map(json.loads, r)]),
        "from JSON": each(Peer.from_json, texts, messages),
        "to text": each(txtpb.message_to_text, result=from_texts),
        "from text": each(
            lambda t: txtpb.message_from_text(Peer, t), prototexts, messages
        ),
    }
