"""CI runs this folder with the fast paths off too, so the switch has to work."""

import os
import subprocess
import sys

import pytest

SCRIPT = """if True:
    import sys
    from onnx_builders.OnnxMl import GraphProto, NodeProto

    def note(frame, event, argument):
        if event == "call" and frame.f_code.co_filename.endswith("fast_paths.py"):
            print(frame.f_code.co_name)

    sys.setprofile(note)
    graph = GraphProto.newBuilder().addAllNode([NodeProto(input=["a"])] * 200).build()
    node = NodeProto.parseFrom(bytes(GraphProto.parseFrom(bytes(graph)).node[0]))
    hash(node), node.input, node.toBuilder().setName("b").setInput(0, "c")
"""


@pytest.mark.parametrize("switch", ["0", "1"])
def test_the_environment_turns_every_fast_path_off(switch):
    environment = os.environ | {"ORBUILDER_FAST_PATHS": switch}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment)
    # The encoder always asks for keywords, and is given none.
    taken = set(output.decode().split()) - {"keywords_of"}
    assert taken >= {"assign", "put", "read"} if switch == "1" else not taken
