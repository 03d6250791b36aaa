import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.rebuild import rebuilt
from tests.support.wire import google_class


class Workshop:
    """Builders, the messages built so far, and the containers that were passed in."""

    def __init__(self, Box):
        self.Box = Box
        self.builders = [Box.newBuilder()]
        self.messages = []
        self.containers = []
        self.keep(Box())

    def keep(self, message):
        self.messages.append((message, bytes(message)))

    def lend(self, container):
        self.containers.append(container)
        return container

    def spoil(self):
        for container in self.containers:
            if isinstance(container, bytearray):
                container[:] = b"\xff" * len(container)
            else:
                container.clear()

    def steps(self, builder, message, n):
        live, count = self.builders.append, builder.getBoxesCount()
        return [
            lambda: self.keep(builder.build()),
            lambda: self.keep(self.Box.parseFrom(self.lend(bytearray(bytes(message))))),
            lambda: self.keep(
                self.Box(tags=self.lend(["k"]), boxes=self.lend([message]))
            ),
            lambda: self.keep(builder.inner),
            lambda: live(message.toBuilder()),
            lambda: live(builder.clone()),
            lambda: live(builder.getInnerBuilder()),
            lambda: live(builder.getWrappedBuilder()),
            lambda: live(builder.addBoxesBuilder(0)),
            lambda: count and live(builder.getBoxesBuilder(n % count)),
            lambda: count and builder.setBoxes(n % count, message),
            lambda: count and builder.removeBoxes(n % count),
            lambda: builder.addAllBoxes(self.lend([message])),
            lambda: builder.setInner(message),
            lambda: builder.mergeFrom(message),
            lambda: builder.setLabel(str(n)).setRatio(n / 3).setCount(n),
            lambda: builder.setData(self.lend(bytearray(n * 10_000))),
            lambda: builder.addBlobs(memoryview(self.lend(bytearray(n))).toreadonly()),
            lambda: builder.addAllTags(self.lend(["t"] * n * 5)).addTags("u"),
            lambda: builder.getTagsCount() and builder.setTags(0, str(n)),
            lambda: builder.addAllSizes(self.lend([n])),
            lambda: builder.putAllShelves(self.lend({str(n): message})),
            lambda: builder.getMutableNotes().update({str(n): "v"}),
            lambda: builder.removeShelves(str(n)),
            builder.clear,
            self.spoil,
        ]


choices = st.integers(0, 9)
programs = st.lists(
    st.tuples(st.integers(0, 25), choices, choices, choices), min_size=15, max_size=40
)


@settings(max_examples=120)
@given(program=programs)
def test_nothing_alters_a_built_message_and_equal_ones_hash_alike(Box, program):
    shop = Workshop(Box)
    for step, back, pick, n in program:
        builder = shop.builders[-1 - back % len(shop.builders)]
        message = shop.messages[-1 - pick % len(shop.messages)][0]
        if builder.build().getSerializedSize() < 500_000:
            shop.keep(builder.build())
            shop.steps(builder, message, n)[step]()
    shop.spoil()
    for message, data in shop.messages:
        assert bytes(message) == data
    for message, data in shop.messages[-3:]:
        assert google_class(Box).FromString(data).ByteSize() == len(data)
        for twin in (Box.parseFrom(data), rebuilt(message)):
            assert twin == message and hash(twin) == hash(message)


def test_threads_can_share_a_message(Box):
    boxes = [Box(label=str(n), notes={"k": "v"}, sizes=[n]) for n in range(30)]
    data = bytes(Box(boxes=boxes, data=bytes(70_000)))
    shared, start = Box.parseFrom(data), threading.Barrier(6)

    def work(index):
        start.wait()
        for _ in range(10):
            builder = shared.toBuilder()
            builder.getBoxesBuilder(index).setLabel("mine").putNotes("a", "b")
            labels = [box.label for box in Box.parseFrom(bytes(builder.build())).boxes]
            assert labels.index("mine") == index and labels.count("mine") == 1
            assert shared.boxes == boxes
        return hash(shared), bytes(shared)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert set(pool.map(work, range(6))) == {(hash(Box.parseFrom(data)), data)}
    finally:
        sys.setswitchinterval(interval)


def test_a_pickle_opens_in_another_process_and_gives_the_same_bytes(package, Box):
    box = Box(data=bytes(70_000), notes={str(n): "" for n in range(50)})
    host = package.Two.Host.newBuilder().setExtension(package.Guests.retries, 5)
    script = """if True:
        import pickle, sys
        box, builder, shade, tags = pickle.load(sys.stdin.buffer)
        notes = {key: "" for key in {*box.notes}}
        shuffled = box.toBuilder().clearNotes().putAllNotes(notes)
        result = bytes(shuffled.build()), builder.build(), shade.name, tags
        pickle.dump(result, sys.stdout.buffer)
    """
    sent = box, host, package.Two.Shade.DARK, Box(tags=["a"] * 99).tags
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(package.__file__).parents[1],
        input=pickle.dumps(sent),
        stdout=subprocess.PIPE,
        check=True,
    )
    assert pickle.loads(result.stdout) == (bytes(box), host.build(), "DARK", ["a"] * 99)


def test_a_pickle_in_the_stored_format_opens():
    """Users keep pickles, so this text must never need to change."""
    stored = (
        b"cbuiltins\ngetattr\n(connx_builders.OnnxMl\nNodeProto\nV_unpickle\ntR"
        b'(c_codecs\nencode\n(V"\x04Relu\nVlatin1\ntR(ltR.'
    )
    assert pickle.loads(stored).op_type == "Relu"


def test_a_stored_pickle_keeps_opening():
    """Users keep pickles, so these bytes must open in every release."""
    stored = (
        b"\x80\x04cbuiltins\ngetattr\n(connx_builders.OnnxMl\nNodeProto\nV_unpickle\ntR"
        b'(C\x06"\x04Relu]tR.'
    )
    assert pickle.loads(stored).op_type == "Relu"
