"""Takes schemas from installed `_pb2` modules.

Importing runs their code and fills protobuf's default pool, so `pb2_reader` does it in
a process of its own.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError
from . import protoc
from .discovery import absolute
from .exclusion import Exclusion


def read_modules(
    names: Sequence[str], home: Path, exclude: Sequence[Exclusion]
) -> list[FileDescriptorProto]:
    """Their files, with all that those import. Modules in `home` are found too."""
    patterns = [each.pattern for each in exclude if each.start is None]
    with tempfile.TemporaryDirectory(prefix="orbuilder-") as scratch:
        # In files, because a module may print.
        output, complaint = Path(scratch, "set"), Path(scratch, "complaint")
        job = json.dumps(
            [names, patterns, str(absolute(home)), str(output), str(complaint)]
        )
        result = subprocess.run(
            [sys.executable, "-BP", "-m", f"{__package__}.pb2_reader", job],
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        origin = f"--pb2 {', '.join(names)}"
        if complaint.exists():
            raise InputError(complaint.read_text("utf-8"))
        if not output.exists():
            raise InputError(
                f"{origin}: Python stopped with status {result.returncode} while it"
                " imported that"
            )
        return protoc.read_descriptor_set(output.read_bytes(), origin, exclude)
