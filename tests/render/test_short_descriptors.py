"""black joins the lines of a descriptor that is short enough, so we must have."""

import black
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from orbuilder.render.literals import descriptor_lines


def test_black_leaves_a_descriptor_of_any_length():
    source = ""
    for length in range(1, 60):
        file = FileDescriptorProto(name="a" * length, message_type=[{"name": "A"}] * 2)
        lines = "\n    ".join(descriptor_lines(file.SerializeToString()))
        source += f"File(\n    {lines},\n)\n"
    assert black.format_str(source, mode=black.Mode()) == source
