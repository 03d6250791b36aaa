"""Work on a large real schema, timed beside protoc's own Python output.

Times are wall times of whole commands, with every core allowed.
"""

import ast
import importlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from google.protobuf import descriptor_pb2

AT_MOST = {
    "generate": 6,
    "after one change": 3,
    "check": 3,
    "mypy": 3,
    "import": 2.5,
    "bytes": 4.5,
}


def descriptors(folder):
    """Each file whose imports are all there, imports first."""
    found = {}
    for path in sorted(Path(folder).rglob("*_pb2.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if (
                isinstance(node, ast.Call)
                and getattr(node.func, "attr", "") == "AddSerializedFile"
            ):
                file = descriptor_pb2.FileDescriptorProto.FromString(node.args[0].value)
                found[file.name] = file
    done = {}

    def add(name):
        if name.startswith("google/protobuf/"):
            module = importlib.import_module(
                name.removesuffix(".proto").replace("/", ".") + "_pb2"
            )
            found[name] = descriptor_pb2.FileDescriptorProto.FromString(
                module.DESCRIPTOR.serialized_pb
            )
        if name not in done and name in found and all(map(add, found[name].dependency)):
            done[name] = found[name]
        return name in done

    for name in list(found):
        add(name)
    return descriptor_pb2.FileDescriptorSet(file=done.values())


def seconds(*arguments, runs=1):
    environment = {
        k: v
        for k, v in os.environ.items()
        if k not in ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH")
    }
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, *arguments],
            capture_output=True,
            text=True,
            env=environment,
        )
        times.append(time.perf_counter() - start)
        # mypy finds faults in protoc's own stubs, which are not the program's.
        stubs_only = (
            "mypy" in arguments
            and done.returncode == 1
            and "app.py:" not in done.stdout
        )
        assert done.returncode == 0 or stubs_only, (done.stdout + done.stderr)[-2000:]
    return min(times)


def size(folder):
    return sum(
        path.stat().st_size
        for path in Path(folder).rglob("*")
        if path.suffix in (".py", ".pyi")
    )


def jobs(schema, chosen):
    """Job -> (ours, protoc's). It works in the current folder."""
    file = next(each for each in schema.file if each.name == chosen)
    message, names = file.message_type[0], [
        f.name for f in schema.file if not f.name.startswith("google/protobuf/")
    ]
    Path("set.binpb").write_bytes(schema.SerializeToString())
    os.mkdir("theirs")
    protoc = seconds(
        "-m",
        "grpc_tools.protoc",
        "--descriptor_set_in=set.binpb",
        "--python_out=theirs",
        "--pyi_out=theirs",
        *names,
        runs=3,
    )
    generate = "-m", "orbuilder", "generate", "set.binpb", "-o"
    figures = {
        "generate": (seconds(*generate, "ours/api"), protoc),
        "bytes": (size("ours"), size("theirs")),
    }

    shutil.copytree("ours", "copy", copy_function=shutil.copy)
    figures["check"] = seconds(*generate, "copy/api", "--check"), protoc
    message.field.add(
        name="added_later", json_name="addedLater", number=18_999, type=9, label=1
    )
    Path("set.binpb").write_bytes(schema.SerializeToString())
    figures["after one change"] = seconds(*generate, "copy/api"), protoc

    changed = next(
        path
        for path in Path("copy").rglob("*.py")
        if "def getAddedLater" in path.read_text()
    )
    modules = {
        "ours": ".".join(changed.with_suffix("").parts[1:]),
        "theirs": chosen.removesuffix(".proto").replace("/", ".") + "_pb2",
    }
    checks, imports = [], []
    for side, module in modules.items():
        os.chdir(side)
        Path("app.py").write_text(
            f"from {module} import {message.name}\n"
            f"message = {message.name}()\nprint(message)\n"
        )
        checks.append(
            seconds(
                "-m",
                "mypy",
                "--explicit-package-bases",
                "--follow-imports=silent",
                "--cache-dir",
                os.devnull,
                "app.py",
            )
        )
        imports.append(seconds("app.py", runs=5))
        os.chdir("..")
    return figures | {"mypy": tuple(checks), "import": tuple(imports)}
