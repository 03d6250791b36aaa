"""The judges from outside: `buf breaking`, and the classes of google.protobuf."""

import json
import os
import shutil
import subprocess
import sysconfig

import pytest
from google.protobuf import descriptor_pool, message_factory

from orbuilder.sources.protoc import compile_files


def buf_complaints(folder, rules):
    """What buf's rules find between the folders `old` and `new`."""
    buf = shutil.which("buf", path=sysconfig.get_path("scripts"))
    if buf is None:
        pytest.skip("buf-bin is not installed")
    for side in ("old", "new"):
        config = f"version: v2\nbreaking:\n  use: [{rules}]\n"
        (folder / side / "buf.yaml").write_text(config)
    result = subprocess.run(
        [buf, "breaking", "new", "--against", "old", "--error-format", "json"],
        cwd=folder,
        env=os.environ | {"BUF_CACHE_DIR": str(folder / "cache")},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 100, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def pool_of(folder):
    pool = descriptor_pool.DescriptorPool()
    for file in compile_files(sorted(folder.glob("*.proto")), [folder]):
        pool.Add(file)
    return pool


def message_class(pool, name):
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))
