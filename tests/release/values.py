"""One value of every kind that a user can pickle."""


def values(package, shipped):
    Two, Three, Guests = package.Two, package.Three, package.Guests
    Box, Note, Unknown = Two.Box, Three.Note, package.UnknownFieldSet
    field = Unknown.Field.newBuilder().addVarint(1).addFixed32(2).addFixed64(3)
    field.addLengthDelimited(b"four").addGroup(Unknown.parseFrom(b"\x08\x05"))
    unknown = Unknown.newBuilder().addField(99, field.build())
    box = Box(
        label="é",
        data=bytes(70_000),
        inner=Box(count=3, shades=[Two.Shade.LIGHT]),
        boxes=[Box(label=str(n)) for n in range(40)],
        tags=["a", "b"],
        sizes=range(100),
        shelves={"k": Box(ratio=0.5)},
    )
    host = Two.Host.newBuilder().setExtension(Guests.retries, 5)
    host.addExtension(Guests.labels, "x").setExtension(Guests.guest, Two.Host(low=1))
    note = Note.newBuilder().setMoodValue(9).putScores("a", 1).putMoods(1, 1).build()
    graph = shipped.OnnxMl.GraphProto(node=[shipped.OnnxMl.NodeProto(input=["x"])])
    registry = package.ExtensionRegistry.newInstance()
    Guests.registerAllExtensions(registry)
    stray = Box(inner=Box.newBuilder().setUnknownFields(unknown.build()).build())
    moods = Note.newBuilder().putMoodsValue(1, 9).build()
    return {
        "message": box,
        "parsed message": Box.parseFrom(bytes(box)),
        "partial message": Two.Order.newBuilder().buildPartial(),
        "unknown fields": Box.newBuilder().setUnknownFields(unknown.build()).build(),
        "extensions": host.build(),
        "proto3": note,
        "any": package.google.protobuf.AnyProto.Any.pack(note),
        "builder": box.toBuilder(),
        "extendable builder": host,
        "class": Box,
        "builder class": Box.Builder,
        "enum": Two.Shade.DARK,
        "unrecognized enum": note.mood,
        "oneof case": box.inner.getContentCase(),
        "enum values": Two.Shade.values(),
        "short list": box.tags,
        "long list": box.sizes,
        "empty list": box.blobs,
        "list of messages": box.boxes,
        "list of builders": box.toBuilder().getBoxesBuilderList(),
        "map": note.scores,
        "map of messages": box.shelves,
        "unknown field set": unknown.build(),
        "unknown field set builder": unknown,
        "unknown field": field.build(),
        "unknown field builder": field,
        "unknown field map": unknown.asMap(),
        "parser": Box.parser(),
        "empty registry": package.ExtensionRegistry.newInstance(),
        "read-only registry": package.ExtensionRegistry.getEmptyRegistry(),
        "invalid": _raised(Box.parseFrom, b"\x0a"),
        "uninitialized": _raised(Two.Order),
        "limit": package.LimitExceededError("too deep"),
        "missing key": _raised(note.getScoresOrThrow, "b"),
        "difference": next(package.differences(box, box.replace(label="other"))),
        "differences": list(package.differences(box, box.replace(inner=None, tags=[]))),
        "unknowns": list(package.unknowns(stray)),
        "unknown enum number": list(package.unknowns(note, Note)),
        "extension": Guests.retries,
        "repeated extension": Guests.labels,
        "registry": registry,
        "extensions as unknown fields": Two.Host.parseFrom(
            bytes(host.build()), package.ExtensionRegistry.getEmptyRegistry()
        ),
        "partial builder": Two.Order.newBuilder(),
        "unrecognized enum in a map": moods.moods,
        "shipped": shipped.OnnxMl.ModelProto(graph=graph),
        "shipped list": graph.node[0].input,
        "shipped old release": shipped.v1_0.Onnx.NodeProto(op_type="Relu"),
    }


def _raised(call, *arguments):
    try:
        call(*arguments)
    except Exception as error:
        return error
    raise AssertionError(f"{call} raised nothing")
