import copy
import pickle

from tests.support.wire import number


def test_a_builder_replaces_and_removes_by_number(package):
    Set = package.UnknownFieldSet
    builder = Set.parseFrom(number(3, 1) + number(1, 2) + number(3, 3)).toBuilder()
    builder.addField(1, Set.Field.newBuilder().addVarint(4).build())
    builder.mergeVarintField(2, 5).mergeVarintField(1, 6).clearField(2).clearField(9)
    assert [builder.hasField(n) for n in (1, 2, 3)] == [True, False, True]
    expected = number(1, 4) + number(1, 6) + number(3, 1) + number(3, 3)
    assert builder.build().toByteArray() == expected


def test_a_copy_of_a_builder_is_independent(package):
    builder = package.UnknownFieldSet.newBuilder().mergeVarintField(1, 1)
    copies = builder.clone(), copy.copy(builder), pickle.loads(pickle.dumps(builder))
    builder.mergeVarintField(1, 2)
    assert [each.build().toByteArray() for each in copies] == [number(1, 1)] * 3
