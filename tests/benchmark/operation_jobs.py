"""Hashing, maps, well-known types, `walk` and reflection, beside `google.protobuf`.

The method is that of `message_jobs`, on messages of 5 items and of 500.
"""

import random
from datetime import UTC, datetime, timedelta

from google.protobuf import any_pb2, json_format, struct_pb2

from tests.benchmark.message_jobs import timed
from tests.benchmark.results import Row
from tests.support.bindings import generate, import_package, write_files

_SCHEMA = """syntax = "proto3"; package timed_shop;
import "google/protobuf/any.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
message Item { string key = 1; int64 count = 2; repeated string tags = 3; }
message Cart { string name = 1; Item first = 2; repeated Item items = 3; }
message Stock { map<string, int64> counts = 1; map<string, Item> items = 2; }
message Log {
  repeated google.protobuf.Timestamp times = 1;
  google.protobuf.Any detail = 2;
  google.protobuf.Struct context = 3;
}"""
_START = datetime(2024, 1, 1, tzinfo=UTC)


def operations(space):
    folder = write_files(space.folder / "operations", {"timed_shop.proto": _SCHEMA})
    package = generate(folder, folder / "timed_shop.proto")
    output = f"--python_out={folder}"
    space.python("-m", "grpc_tools.protoc", "-I", folder, output, "timed_shop.proto")
    plain = import_package(folder / "timed_shop_pb2")
    for size in 5, 500:
        tables = _tables(size, count=max(space.sizes.steps // 8 // size, 3))
        for kind in _hashing_and_walking, _maps, _any, _struct, _times, _reflection:
            for title, sides in kind(package, plain, tables):
                mine, other = timed(*sides, runs=space.runs)
                yield Row("operations", title, f"{size} items", mine / other)


def _tables(size, count):
    """For each message, the keywords of its items. The first two are the same."""
    numbers = random.Random(size)

    def item(at):
        number = numbers.randrange(1, 10**6)
        return {"key": f"key-{at}-{number}", "count": number, "tags": ["new", f"t{at}"]}

    tables = [[item(at) for at in range(size)] for _ in range(count - 1)]
    return [tables[0], *tables]


def _side(inputs, job, result=list):
    return lambda: inputs, lambda items: [job(item) for item in items], result


def _on_parsed(Ours, samples, our_job, their_job, result=list):
    """Both sides of a job that starts from messages which nothing has read."""
    data = [each.SerializeToString() for each in samples]
    return [
        (lambda parse=parse: [*map(parse, data)], *_side(None, job, result)[1:])
        for parse, job in [
            (Ours.parseFrom, our_job),
            (samples[0].FromString, their_job),
        ]
    ]


def _on_values(inputs, our_job, their_job, result):
    return _side(inputs, our_job, result), _side(inputs, their_job, result)


def _decoded(Theirs):
    return lambda results: [*map(Theirs.FromString, results)]


def _carts(plain, tables):
    return [plain.Cart(name="cart", first=items[0], items=items) for items in tables]


def _their_walk(message, kind, found):
    if isinstance(message, kind):
        found.append(message)
    for field, value in message.ListFields():
        if field.message_type:
            for child in value if field.is_repeated else [value]:
                _their_walk(child, kind, found)
    return found


def _hashing_and_walking(package, plain, tables):
    shop, carts = package.TimedShop, _carts(plain, tables)

    def their_hash(message):
        return hash(message.SerializeToString(deterministic=True))

    def alike(hashes):
        return [hashes.index(each) for each in hashes]

    yield "`hash`", _on_parsed(shop.Cart, carts, hash, their_hash, alike)
    stocks = _stocks(plain, tables)
    yield "`hash`, with maps", _on_parsed(shop.Stock, stocks, hash, their_hash, alike)
    yield "`walk`", _on_parsed(
        shop.Cart,
        carts,
        lambda m: [item.key for item in package.walk(m, shop.Item)],
        lambda m: [item.key for item in _their_walk(m, plain.Item, [])],
    )


def _stock(module, items):
    return module.Stock(
        counts={item["key"]: item["count"] for item in items},
        items={item["key"]: module.Item(**item) for item in items},
    )


def _stocks(plain, tables):
    return [_stock(plain, items) for items in tables]


def _maps(package, plain, tables):
    shop, written = package.TimedShop, _decoded(plain.Stock)
    tables = [[items[0] | {"key": "wanted"}, *items[1:]] for items in tables]
    stocks = _stocks(plain, tables)

    def read_all(stock):
        total = sum(len(key) + count for key, count in stock.counts.items())
        return total + sum(item.count for item in stock.items.values())

    def look_up(stock):
        return stock.counts["wanted"] + stock.items["wanted"].count

    def put(stock):
        return stock.toBuilder().putCounts("added", 1).build().toByteArray()

    def their_put(stock):
        stock.counts["added"] = 1
        return stock.SerializeToString()

    yield "Maps: make and write", _on_values(
        tables,
        lambda items: _stock(shop, items).toByteArray(),
        lambda items: _stock(plain, items).SerializeToString(),
        written,
    )
    yield "Maps: read all", _on_parsed(shop.Stock, stocks, read_all, read_all)
    yield "Maps: look up one key", _on_parsed(shop.Stock, stocks, look_up, look_up)
    yield "Maps: put one key and write", _on_parsed(
        shop.Stock, stocks, put, their_put, written
    )


def _any(package, plain, tables):
    Cart, Any = package.TimedShop.Cart, package.google.protobuf.AnyProto.Any
    carts = _carts(plain, tables)

    def their_pack(cart):
        packed = any_pb2.Any()
        packed.Pack(cart)
        return packed

    def their_unpack(packed):
        cart = plain.Cart()
        packed.Unpack(cart)
        return cart.first.key

    yield "`Any`: pack and write", _on_parsed(
        Cart,
        carts,
        lambda m: Any.pack(m).toByteArray(),
        lambda m: their_pack(m).SerializeToString(),
    )
    yield "`Any`: unpack", _on_parsed(
        Any, [*map(their_pack, carts)], lambda m: m.unpack(Cart).first.key, their_unpack
    )


def _struct(package, plain, tables):
    Struct = package.google.protobuf.StructProto.Struct
    documents = [{"name": "cart", "paid": True, "items": items} for items in tables]

    def their_struct(document):
        struct = struct_pb2.Struct()
        struct.update(document)
        return struct

    yield "`Struct`: from a dict, and write", _on_values(
        documents,
        lambda d: Struct.fromDict(d).toByteArray(),
        lambda d: their_struct(d).SerializeToString(),
        _decoded(struct_pb2.Struct),
    )
    yield "`Struct`: to a dict", _on_parsed(
        Struct,
        [*map(their_struct, documents)],
        Struct.toDict,
        json_format.MessageToDict,
    )


def _times(package, plain, tables):
    Log = package.TimedShop.Log
    Timestamp = package.google.protobuf.TimestampProto.Timestamp
    moments = [
        [_START + timedelta(milliseconds=item["count"]) for item in items]
        for items in tables
    ]

    def their_log(times):
        log = plain.Log()
        for moment in times:
            log.times.add().FromDatetime(moment)
        return log

    yield "Times: from `datetime`, and write", _on_values(
        moments,
        lambda times: Log(times=[*map(Timestamp.fromDatetime, times)]).toByteArray(),
        lambda times: their_log(times).SerializeToString(),
        list,
    )
    yield "Times: to `datetime`", _on_parsed(
        Log,
        [*map(their_log, moments)],
        lambda m: [each.toDatetime() for each in m.times],
        lambda m: [each.ToDatetime(UTC) for each in m.times],
    )


def _reflection(package, plain, tables):
    shop, carts = package.TimedShop, _carts(plain, tables)
    fields = shop.Item.getDescriptor().fields[:2]
    their_fields = plain.Item.DESCRIPTOR.fields[:2]

    def by_name(results):
        return [[{f.name: v for f, v in dict(m).items()} for m in r] for r in results]

    def set_field(cart):
        builder = cart.toBuilder()
        for item in builder.getItemsBuilderList():
            item.setField(fields[1], 7)
        return builder.build().toByteArray()

    def their_set_field(cart):
        for item in cart.items:
            setattr(item, their_fields[1].name, 7)
        return cart.SerializeToString()

    yield "`getAllFields` of each item", _on_parsed(
        shop.Cart,
        carts,
        lambda m: [item.getAllFields() for item in m.items],
        lambda m: [item.ListFields() for item in m.items],
        by_name,
    )
    yield "`getField` of each item", _on_parsed(
        shop.Cart,
        carts,
        lambda m: [item.getField(f) for item in m.items for f in fields],
        lambda m: [getattr(item, f.name) for item in m.items for f in their_fields],
    )
    yield "`setField` of each item, and write", _on_parsed(
        shop.Cart, carts, set_field, their_set_field
    )
