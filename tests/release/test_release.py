"""Holds this commit to what each release recorded with `record.py`."""

import json
import pickle
from collections.abc import Mapping, Sequence

import pytest

import onnx_builders
from tests.release.archives import RELEASES
from tests.release.surface import accepts_all_calls, surface
from tests.release.values import values
from tests.support.bindings import import_package, orbuilder, read_files

# Each release has all the names of those before it.
newest = pytest.mark.parametrize(
    "archive", RELEASES[-1:], indirect=True, ids=["newest"]
)


def test_old_output_regenerates_to_what_a_fresh_folder_gets(project, tmp_path):
    assert orbuilder("generate", "--check", cwd=project).returncode == 0
    fresh = tmp_path / "released"
    orbuilder("generate", project / "schemas/runtime", "-o", fresh)
    assert read_files(project / "released") == read_files(fresh)
    Onnx = import_package(project / "released_onnx").old.Onnx
    assert bytes(Onnx.NodeProto(op_type="Relu")) == b'"\x04Relu'


@newest
def test_every_name_and_signature_is_still_there(project):
    recorded = json.loads((project / "surface.json").read_text())
    for name in "onnx_builders", "released", "released_awkward":
        assert len(recorded[name]) > 1000
    for name, then in recorded.items():
        shipped = name == "onnx_builders"
        now = surface(onnx_builders if shipped else import_package(project / name))
        assert not then.keys() - now.keys()
        assert not [at for at in then if not accepts_all_calls(now[at], then[at])]


@newest
def test_fields_named_like_our_own_members_hold_their_values(project):
    cls = import_package(project / "released_awkward").Walk.M
    then = json.loads((project / "surface.json").read_text())["released_awkward"]
    keywords = [name for name, _, _ in then["Walk.M"][1:]]
    built = cls(**{name: at for at, name in enumerate(keywords)})
    for message in built, cls.parseFrom(bytes(built)), built.toBuilder():
        assert [getattr(message, name) for name in keywords] == [*range(len(keywords))]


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
        return type(value), getattr(value, "buildPartial", value.build)()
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
    package = import_package(project / "released")
    expected = values(package, onnx_builders)
    # These releases stored one member for every number that an enum lacks.
    expected["unrecognized enum"] = package.Three.Mood.UNRECOGNIZED
    expected["unknown enum number"] = [("mood", 9)]
    # A pickle is parsed, and so it knows the package's extensions.
    expected["extensions as unknown fields"] = expected["extensions"]
    stored = sorted((project / "pickles").iterdir())
    assert len(stored) > 70
    for path in stored:
        value = pickle.loads(path.read_bytes())
        again = pickle.loads(pickle.dumps(value))
        assert comparable(value) == comparable(again) == comparable(expected[path.stem])
