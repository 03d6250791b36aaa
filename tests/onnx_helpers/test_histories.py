"""Whatever was loaded, edited, saved, moved and killed, no model has another's weights.

Every model has the same layout, and its doc string lists what its weights must be.
"""

import contextlib
import itertools
import json
import os
import pickle
import shutil
import tempfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from onnx import numpy_helper

from onnx_builders import helpers
from tests.onnx_helpers import models

SIZE = 16 * 1024
REFUSED = ValueError, FileNotFoundError
FOLDERS = "a", "b"

folders = st.sampled_from(FOLDERS)
paths = st.sampled_from(["a/m.onnx", "a/n.onnx", "b/m.onnx"])
weight_names = st.sampled_from(["w", "w", "v", None])
picks = st.integers(0, 5)


def filled(value, name):
    return numpy_helper.from_array(np.full(SIZE, value, np.float32), name)


def claims(model):
    return json.loads(model.doc_string)


def weights_of(model):
    arrays = [np.frombuffer(t.raw_data, np.float32) for t in model.graph.initializer]
    assert all(len(array) == SIZE and np.ptp(array) == 0 for array in arrays)
    return [array[0] for array in arrays]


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

    def teardown(self):
        shutil.rmtree(self.root)

    def fresh(self):
        values = [next(self.values), next(self.values)]
        graph = onnx.GraphProto(initializer=map(filled, values, "xy"))
        return onnx.ModelProto(graph=graph, doc_string=json.dumps(values))

    def pick(self, at):
        return self.held[-1 - at % len(self.held)]

    @initialize(by_onnx=st.booleans(), lean=st.booleans())
    def start(self, by_onnx, lean):
        self.by_onnx = by_onnx
        for folder in FOLDERS:
            (self.root / folder).mkdir()
            model, path = self.fresh(), f"{folder}/m.onnx"
            self.on_disk[path] = [claims(model)]
            if by_onnx:
                onnx.save(
                    model, self.root / path, save_as_external_data=True, location="w"
                )
            else:
                helpers.save(models.ours(model), self.root / path, external_data="w")
            self.held.append(helpers.load(self.root / path, external_data=not lean))

    @rule()
    def make(self):
        self.held.append(models.ours(self.fresh()))

    @rule(path=paths, mapped=st.booleans(), lean=st.booleans())
    def load(self, path, mapped, lean):
        with contextlib.suppress(*REFUSED):
            file = self.root / path
            self.held.append(helpers.load(file, mapped=mapped, external_data=not lean))

    @rule(at=picks, which=st.integers(0, 1))
    def edit(self, at, which):
        model = self.pick(at)
        values = claims(model)
        values[which] = next(self.values)
        tensor = helpers.from_array(np.full(SIZE, values[which], "f"), "xy"[which])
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
            assert any(tensor.external_data for tensor in model.graph.initializer)
        else:
            self.on_disk[path] = [claims(model)]
            self.displaced.discard(path)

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
        for path, allowed in self.on_disk.items():
            try:
                model = helpers.load(self.root / path)
            except REFUSED:
                assert path in self.displaced
                continue
            assert claims(model) in allowed
            assert weights_of(model) == claims(model)
            # A kill can leave a second hard link, which `onnx` refuses.
            if not list(self.root.glob("*/.saving-*")):
                assert weights_of(onnx.load(self.root / path)) == claims(model)

    @invariant()
    def each_loaded_model_keeps_its_weights(self):
        for model in self.held[-3:]:
            if not any(tensor.external_data for tensor in model.graph.initializer):
                assert weights_of(model) == claims(model)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
class TestHistories(Histories.TestCase):
    settings = settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=40,
        stateful_step_count=25,
        suppress_health_check=list(HealthCheck),
    )
