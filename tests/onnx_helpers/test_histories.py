"""Whatever was loaded, edited, saved, moved and killed, no model has another's weights.

Every model has the same layout and gives its three weights, the last from a function.
Its doc string lists what they must be, and onnxruntime says what they are.
"""

import contextlib
import itertools
import json
import mmap
import os
import pickle
import shutil
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from onnx import helper, numpy_helper

from onnx_builders import OnnxMl, helpers
from tests.onnx_helpers import models
from tests.support.bindings import read_files

SIZE = 16 * 1024
REFUSED = ValueError, FileNotFoundError
FOLDERS = "a", "b"

folders = st.sampled_from(FOLDERS)
paths = st.sampled_from(["a/m.onnx", "a/n.onnx", "b/m.onnx"])
neighbours = st.sampled_from(["a/m.onnx", "a/n.onnx"])
backups = st.sampled_from(["a/m.onnx.bak", "a/old", "above.pb"])
weight_names = st.sampled_from(["w", "w", "w", "v", "notes", None])
picks = st.integers(0, 5)
tensors = st.integers(0, 1)


def filled(value, name):
    return numpy_helper.from_array(np.full(SIZE, value, np.float32), name)


def claims(model):
    return json.loads(model.doc_string)


def weights_of(model):
    arrays = [np.frombuffer(t.raw_data, np.float32) for t in model.graph.initializer]
    assert all(len(array) == SIZE and np.ptp(array) == 0 for array in arrays)
    return [array[0] for array in arrays]


def outputs_of(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.graph_optimization_level = type(options.graph_optimization_level)(0)
    arrays = onnxruntime.InferenceSession(path, options).run(None, {})
    assert not any(map(np.ptp, arrays))
    return [array[0] for array in arrays]


def entries(tensor):
    return {entry.key: entry.value for entry in tensor.external_data}


def extras(model):
    """The ranges that only a key of this test's own names, and the value in each."""
    for keys in map(entries, model.graph.initializer):
        if "extra" in keys:
            yield keys["location"], *json.loads(keys["extra"])


def is_mapped(model):
    owners = (tensor.getRawDataView().obj for tensor in model.graph.initializer)
    return any(isinstance(owner, mmap.mmap) for owner in owners)


class Histories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.values = itertools.count(1)
        self.held = []
        self.on_disk = {}
        """For each path, what its model may claim."""
        self.displaced = set()
        """The paths whose files were moved apart, and may be refused."""
        self.repointed = set()
        self.judged = None

    def teardown(self):
        shutil.rmtree(self.root)

    def fresh(self):
        values = [next(self.values) for _ in "xyz"]
        *weights, last = map(filled, values, "xyz")
        body = [helper.make_node("Constant", [], ["z"], value=last)]
        function = helper.make_function(
            "local", "F", [], ["z"], body, models.OPSETS[:1]
        )
        outputs = [helper.make_tensor_value_info(name, 1, [SIZE]) for name in "xyz"]
        nodes = [helper.make_node("F", [], ["z"], domain="local")]
        graph = helper.make_graph(nodes, "g", [], outputs, weights)
        return models.finish(graph, functions=[function], doc_string=json.dumps(values))

    def pick(self, at):
        return self.held[-1 - at % len(self.held)]

    def lean_on_disk(self, path, which):
        """The model as `onnx` reads it, if that tensor's own weights are in a file."""
        if path in self.on_disk and path not in self.displaced:
            model = onnx.load(self.root / path, load_external_data=False)
            if model.graph.initializer[which].external_data:
                return model

    def write_with_onnx(self, model, path):
        onnx.save(model, self.root / "moving")
        (self.root / "moving").replace(self.root / path)
        self.note_saved(model, path)

    def note_saved(self, model, path):
        self.on_disk[path] = [claims(model)]
        self.displaced.discard(path)

    def about_to_write_into(self, path, tensor):
        """The tensor's file. A model that is mapped from it would lose its weights."""
        self.held = [model for model in self.held if not is_mapped(model)]
        if not self.held:
            self.make()
        return (self.root / path).with_name(entries(tensor)["location"])

    @initialize(by_onnx=st.booleans(), lean=st.booleans())
    def start(self, by_onnx, lean):
        self.by_onnx = by_onnx
        """Whether some model may lack fingerprints, so that no file may be moved."""
        for folder in FOLDERS:
            (self.root / folder).mkdir()
            (self.root / folder / "notes").write_text("mine")
            model, path = self.fresh(), f"{folder}/m.onnx"
            self.on_disk[path] = [claims(model)]
            if by_onnx:
                options = {"location": "w", "convert_attribute": True}
                onnx.save(
                    model, self.root / path, save_as_external_data=True, **options
                )
            else:
                helpers.save(models.ours(model), self.root / path, external_data="w")
            self.held.append(helpers.load(self.root / path, external_data=not lean))

    @rule()
    def make(self):
        self.held.append(models.ours(self.fresh()))

    @rule(path=paths, mapped=st.booleans(), lean=st.booleans(), old=st.booleans())
    def load(self, path, mapped, lean, old):
        cls = self.without_functions if old else OnnxMl.ModelProto
        with contextlib.suppress(*REFUSED):
            model = helpers.load(
                self.root / path, cls, mapped=mapped, external_data=not lean
            )
            # Nothing can tell whether the range behind an unknown key is still there.
            if not list(extras(model)):
                self.held.append(model)

    @rule(at=picks, which=tensors, only_raw_data=st.booleans())
    def edit(self, at, which, only_raw_data):
        model = self.pick(at)
        values = claims(model)
        values[which] = next(self.values)
        cls = type(model.graph.initializer[which])
        tensor = cls.convertFrom(filled(values[which], "xy"[which]))
        if only_raw_data:
            tensor = model.graph.initializer[which].replace(raw_data=tensor.raw_data)
        builder = model.toBuilder().setDocString(json.dumps(values))
        builder.getGraphBuilder().setInitializer(which, tensor)
        self.held.append(builder.build())

    @rule(at=picks)
    def send_to_another_process(self, at):
        if not self.by_onnx:
            self.held.append(pickle.loads(pickle.dumps(self.pick(at))))

    @rule(at=picks, path=paths, name=weight_names)
    def save(self, at, path, name):
        model = self.pick(at)
        try:
            helpers.save(model, self.root / path, external_data=name)
        except REFUSED:
            assert b"location" in bytes(model)
        except FileExistsError:
            # Only another tool's file, once no model names it, is foreign to a save.
            assert name == "notes" or self.by_onnx
        else:
            self.note_saved(model, path)

    @rule(path=neighbours, name=st.sampled_from(["w", "v", None]))
    def save_again_with_classes_that_lack_functions(self, path, name):
        if path in self.on_disk and path not in self.displaced:
            self.held.append(helpers.load(self.root / path, self.without_functions))
            self.save(0, path, name)

    @rule(path=neighbours, name=backups, goal=neighbours)
    def keep_a_backup_and_save(self, path, name, goal):
        if path in self.on_disk and path not in self.displaced:
            model = onnx.load(self.root / path, load_external_data=False)
            for tensor in models.tensors_in(model) if "/" not in name else ():
                for entry in tensor.external_data[:1]:
                    entry.value, self.by_onnx = f"a/{entry.value}", True
            self.write_with_onnx(model, name)
            self.make()
            self.save(0, goal, "w")

    @rule(at=picks, path=paths, which=tensors)
    def save_onto_weights(self, at, path, which):
        if model := self.lean_on_disk(path, which):
            name = entries(model.graph.initializer[which])["location"]
            with pytest.raises((*REFUSED, FileExistsError)):
                helpers.save(self.pick(at), (self.root / path).with_name(name))

    @rule(path=paths, which=tensors)
    def overwrite_in_place(self, path, which):
        if model := self.lean_on_disk(path, which):
            tensor = model.graph.initializer[which]
            with self.about_to_write_into(path, tensor).open("r+b") as file:
                file.seek(int(entries(tensor)["offset"]))
                file.write(filled(next(self.values), "").raw_data)
            hit = {each for each in self.on_disk if each[0] == path[0]}
            self.displaced |= hit
            # A stored model without CRCs cannot tell, though one in memory can.
            for each in hit if self.by_onnx else ():
                (self.root / each).unlink()
                del self.on_disk[each]

    @rule(path=neighbours, other=neighbours, which=tensors, with_onnx=st.booleans())
    def repoint(self, path, other, which, with_onnx):
        """Give one tensor the place of the other tensor, of this model or another."""
        model = self.lean_on_disk(path, which)
        donor = self.lean_on_disk(other, 1 - which)
        # Pointing a tensor back at its first place would revive its fingerprint.
        if not (model and donor) or which in self.repointed or list(extras(model)):
            return
        self.repointed.add(which)
        self.by_onnx = True
        place, values = entries(donor.graph.initializer[1 - which]), claims(model)
        values[which] = claims(donor)[1 - which]
        if with_onnx:
            for entry in model.graph.initializer[which].external_data:
                entry.value = place[entry.key]
            model.doc_string = json.dumps(values)
            self.write_with_onnx(model, path)
            return
        builder = helpers.load(self.root / path, external_data=False).toBuilder()
        tensor = builder.getGraphBuilder().getInitializerBuilder(which)
        for entry in tensor.getExternalDataBuilderList():
            entry.setValue(place[entry.key])
        model = builder.setDocString(json.dumps(values)).build()
        helpers.save(model, self.root / path)
        self.note_saved(model, path)

    @rule(path=neighbours, which=tensors, goal=neighbours, name=weight_names)
    def add_an_unknown_key_and_save(self, path, which, goal, name):
        if not (model := self.lean_on_disk(path, which)):
            return
        self.by_onnx = True
        tensor, value = model.graph.initializer[which], next(self.values)
        with self.about_to_write_into(path, tensor).open("ab") as file:
            tensor.external_data.add(
                key="extra", value=json.dumps([file.tell(), value])
            )
            file.write(filled(value, "").raw_data)
        self.write_with_onnx(model, path)
        lean = helpers.load(self.root / path, external_data=False)
        with contextlib.suppress(FileExistsError):
            helpers.save(lean, self.root / goal, external_data=name)
            self.note_saved(lean, goal)

    @rule(path=paths, which=tensors, tail=st.sampled_from([b"", b"appended"]))
    def touch_between_load_and_save(self, path, which, tail):
        if model := self.lean_on_disk(path, which):
            lean = helpers.load(self.root / path, external_data=False)
            weights = self.about_to_write_into(path, model.graph.initializer[which])
            with weights.open("ab") as file:
                file.write(tail)
            os.utime(weights, (0, next(self.values)))
            helpers.save(lean, self.root / path)
            self.note_saved(lean, path)

    @rule(path=paths, unrelated=paths)
    def load_an_unrelated_model_before_a_save(self, path, unrelated):
        if self.lean_on_disk(path, 0) and unrelated in self.on_disk:
            parsed = OnnxMl.ModelProto.parseFrom((self.root / path).read_bytes())
            helpers.load(self.root / unrelated, external_data=False)
            helpers.save(parsed, self.root / path)
            self.note_saved(parsed, path)

    @rule(at=picks, path=paths, name=weight_names, step=st.integers(0, 3))
    def kill(self, at, path, name, step):
        model, steps = self.pick(at), itertools.count()

        def fatal(call):
            return lambda *a, **k: os._exit(0) if next(steps) == step else call(*a, **k)

        if not (child := os.fork()):
            try:
                # Only these change what a reader finds.
                for each in "replace", "unlink":
                    setattr(os, each, fatal(getattr(os, each)))
                helpers.save(model, self.root / path, external_data=name)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        if (self.root / path).exists():
            self.on_disk.setdefault(path, []).append(claims(model))

    @rule(source=paths, goal=paths, copy=st.booleans())
    def move_a_model(self, source, goal, copy):
        apart = source[0] != goal[0]
        # Only a model that `save` wrote can tell whose weights it lands beside.
        if source == goal or source not in self.on_disk or (apart and self.by_onnx):
            return
        shutil.copy(self.root / source, self.root / "moving")
        (self.root / "moving").replace(self.root / goal)
        self.on_disk[goal] = list(self.on_disk[source])
        if apart or source in self.displaced:
            self.displaced.add(goal)
        if not copy:
            (self.root / source).unlink()
            del self.on_disk[source]

    @rule(source=folders, goal=folders)
    def move_weights(self, source, goal):
        if not self.by_onnx and (self.root / source / "w").exists():
            (self.root / source / "w").replace(self.root / goal / "w")
            self.displaced.update(self.on_disk)

    @invariant()
    def each_model_on_disk_has_its_own_weights(self):
        if self.judged == (files := read_files(self.root)):
            return
        self.judged = files
        assert files["a/notes"] == files["b/notes"] == b"mine"
        for path, allowed in self.on_disk.items():
            try:
                model = helpers.load(self.root / path)
            except REFUSED:
                assert path in self.displaced
                continue
            assert claims(model) in allowed
            assert weights_of(model) == claims(model)[:2]
            lean = onnx.load(self.root / path, load_external_data=False)
            for name, offset, value in extras(lean):
                file = (self.root / path).parent / name
                assert set(np.fromfile(file, "f", SIZE, offset=offset)) == {value}
            # onnxruntime refuses a key that it does not know.
            if not list(extras(lean)):
                assert outputs_of(self.root / path) == claims(model)
            # A kill can leave a second hard link, which `onnx` refuses.
            if not any(".saving-" in name for name in files):
                stored = onnx.load(self.root / path, "protobuf")
                assert weights_of(stored) == claims(model)[:2]

    @invariant()
    def each_loaded_model_keeps_its_weights(self):
        for model in self.held[-3:]:
            if not any(tensor.external_data for tensor in model.graph.initializer):
                assert weights_of(model) == claims(model)[:2]


@pytest.mark.filterwarnings("ignore:.*unknown external data key")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
class TestHistories(Histories.TestCase):
    @pytest.fixture(autouse=True)
    def _classes(self, releases):
        Histories.without_functions = releases.v1_7.OnnxMl.ModelProto

    settings = settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=40,
        stateful_step_count=25,
        suppress_health_check=list(HealthCheck),
    )
