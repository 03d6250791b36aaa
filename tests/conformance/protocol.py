"""The conformance runner's side of a testee: length-prefixed requests on stdin."""

import sys


def serve(answer):
    while header := sys.stdin.buffer.read(4):
        response = answer(sys.stdin.buffer.read(int.from_bytes(header, "little")))
        sys.stdout.buffer.write(len(response).to_bytes(4, "little") + response)
        sys.stdout.buffer.flush()
