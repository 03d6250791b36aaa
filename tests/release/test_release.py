"""Holds this commit to what each release recorded with `record.py`."""

import json
import pickle
from collections.abc import Mapping, Sequence

import onnx

import onnx_builders
from tests.release.archives import unpack
from tests.release.surface import accepts_all_calls, surface
from tests.release.values import values
from tests.support.bindings import (
    generate,
    import_package,
    orbuilder,
    read_files,
)
from tests.support.wire import number, record


def test_old_output_regenerates_to_what_a_fresh_folder_gets(project, tmp_path):
    assert orbuilder("generate", "--check", cwd=project).returncode == 0
    fresh = tmp_path / "released"
    orbuilder("generate", project / "schemas/runtime", "-o", fresh)
    assert read_files(project / "released") == read_files(fresh)
    Onnx = import_package(project / "released_onnx").old.Onnx
    assert bytes(Onnx.NodeProto(op_type="Relu")) == b'"\x04Relu'


def test_every_name_and_signature_is_still_there(project):
    recorded = json.loads((project / "surface.json").read_text())
    for name in "onnx_builders", "released", "released_awkward":
        assert len(recorded[name]) > 1000
    for name, then in recorded.items():
        shipped = name == "onnx_builders"
        now = surface(onnx_builders if shipped else import_package(project / name))
        assert not then.keys() - now.keys()
        assert not [at for at in then if not accepts_all_calls(now[at], then[at])]


def test_fields_named_like_our_own_members_hold_their_values(project):
    cls = import_package(project / "released_awkward").Walk.M
    then = json.loads((project / "surface.json").read_text())["released_awkward"]
    keywords = [name for name, _, _ in then["Walk.M"][1:]]
    built = cls(**{name: at for at, name in enumerate(keywords)})
    for message in built, cls.parseFrom(bytes(built)), built.toBuilder():
        assert [getattr(message, name) for name in keywords] == [*range(len(keywords))]


def test_copies_of_the_old_templates_still_work_as_overrides(project, tmp_path):
    schemas, templates = project / "schemas/runtime", project / "templates"
    package = generate(tmp_path, schemas, "--templates", templates)
    Box = package.Two.Box
    box = Box(label="a", tags=["b"], inner=Box(count=1), boxes=[Box()])
    data = record(1, b"a") + record(3, number(13, 1)) + record(4, b"") + record(6, b"b")
    assert bytes(box) == data
    for reader in box, Box.parseFrom(data), box.toBuilder().setRatio(1):
        assert (reader.label, reader.tags, reader.inner.count) == ("a", ["b"], 1)


def test_old_and_new_helpers_take_each_other_s_classes(archive, tmp_path):
    old = unpack(archive, tmp_path) / "released_onnx"
    old = import_package(old.rename(tmp_path / "released_as_it_was"))
    weight = onnx.TensorProto(dims=[20_000], data_type=1, raw_data=bytes(80_000))
    plain = onnx.ModelProto(graph=onnx.GraphProto(initializer=[weight]))
    onnx.save(plain, tmp_path / "in.onnx")
    for helpers, module in [
        (old.helpers, onnx_builders.OnnxMl),
        (onnx_builders.helpers, old.old.Onnx),
    ]:
        model = helpers.load(tmp_path / "in.onnx", cls=module.ModelProto, mapped=True)
        assert helpers.to_array(model.graph.initializer[0]).shape == (20_000,)
        helpers.save(model, tmp_path / "out.onnx")
        assert onnx.load(tmp_path / "out.onnx") == plain


def test_a_changed_signature_is_noticed():
    then = [["self", "POSITIONAL_OR_KEYWORD", False], ["a", "KEYWORD_ONLY", True]]
    assert accepts_all_calls([*then, ["b", "KEYWORD_ONLY", True]], then)
    assert not accepts_all_calls([*then, ["b", "KEYWORD_ONLY", False]], then)
    assert not accepts_all_calls(then[:1], then)


def comparable(value):
    """Builders, exceptions and registries are equal only to themselves."""
    if isinstance(value, type):
        return value
    if hasattr(value, "build"):
        return type(value), value.build()
    if isinstance(value, Exception):
        return type(value), value.args
    if hasattr(value, "findExtensionByName"):
        return type(value), value.findExtensionByName("two.retries")
    if isinstance(value, Mapping):
        return type(value), dict(value)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return list(map(comparable, value))
    return type(value), value


def test_every_pickle_opens_as_the_value_that_was_stored(project):
    expected = values(import_package(project / "released"), onnx_builders)
    stored = sorted((project / "pickles").iterdir())
    assert len(stored) > 70
    for path in stored:
        value = pickle.loads(path.read_bytes())
        again = pickle.loads(pickle.dumps(value))
        assert comparable(value) == comparable(again) == comparable(expected[path.stem])
