import io

import pytest
from google.protobuf.message import DecodeError, EncodeError


class Trickle(io.RawIOBase):
    """Moves at most three bytes a call."""

    def __init__(self, data=b""):
        self.file = io.BytesIO(data)

    def read(self, size=-1):
        return self.file.read(3 if size < 0 else min(size, 3))

    def write(self, data):
        return self.file.write(data[:3])


def test_short_reads_and_writes_lose_nothing(Box):
    box = Box(label="label", data=bytes(70_000), inner=Box(count=1))
    whole, delimited = Trickle(), Trickle()
    box.writeTo(whole)
    assert whole.file.getvalue() == bytes(box)
    assert Box.parseFrom(Trickle(bytes(box))) == box
    for each in (box, Box(), box):
        each.writeDelimitedTo(delimited)
    source = Trickle(delimited.file.getvalue())
    assert [Box.parseDelimitedFrom(source) for _ in range(4)] == [box, Box(), box, None]


@pytest.mark.parametrize(
    "data", [b"\x80", b"\x05ab", b"\xff" * 11, b"\xff" * 5 + b"\1"]
)
def test_a_broken_delimited_message_is_refused(package, Box, data):
    with pytest.raises(package.InvalidProtocolBufferException):
        Box.parseDelimitedFrom(io.BytesIO(data))


def test_every_truncation_inside_a_record_is_refused(package, Box):
    data = bytes(Box(inner=Box(label="abc", sizes=[1, 300], boxes=[Box(ratio=1)])))
    for end in range(1, len(data)):
        with pytest.raises(package.InvalidProtocolBufferException, match="two.Box"):
            Box.parseFrom(data[:end])


def test_text_and_paths_are_not_mistaken_for_data(Box):
    with pytest.raises(TypeError, match="text mode"):
        Box.parseFrom(io.StringIO("x"))
    with pytest.raises(TypeError, match="bytes or a binary file"):
        Box.parseFrom("model.onnx")


def test_over_two_gibibytes_is_refused_before_writing(package, Box):
    box = Box(blobs=[bytes(2**20)] * 2048)
    assert box.getSerializedSize() == 2048 * (2**20 + 4)
    output = io.BytesIO()
    for write in (box.toByteArray, lambda: box.writeTo(output)):
        with pytest.raises(package.LimitExceededError, match="2 GiB.*outside it"):
            write()
    assert output.getvalue() == b""


def test_errors_are_also_protobufs_own(package):
    assert issubclass(package.InvalidProtocolBufferException, DecodeError)
    assert issubclass(package.UninitializedMessageException, EncodeError)
