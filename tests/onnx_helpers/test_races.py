"""Real processes and threads that load and save the same files at once."""

import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Thread

import onnx
import pytest

from onnx_builders import helpers
from tests.onnx_helpers import models

VERSIONS = [models.ours(models.adder(seed)) for seed in range(4)]
FORK = multiprocessing.get_context("fork")


def start(folder, jobs):
    """For each target, a process that saves those versions onto it over and over."""
    ready = FORK.Barrier(len(jobs))

    def save(target, seeds):
        ready.wait()
        for seed in seeds * (40 // len(seeds)):
            helpers.save(
                VERSIONS[int(seed)], folder / target, external_data="weights.bin"
            )

    savers = [FORK.Process(target=save, args=job) for job in jobs]
    for saver in savers:
        saver.start()
    return savers


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "jobs",
    [
        [("model.onnx", "01")],
        [("model.onnx", "0"), ("model.onnx", "1")],
        [("model.onnx", "01"), ("other.onnx", "23")],
    ],
    ids=["one saver", "two savers of one path", "two paths with one weights file"],
)
def test_loads_and_saves_that_race_never_mix_two_models(folder, jobs):
    allowed = {"model.onnx": VERSIONS[:2], "other.onnx": VERSIONS[2:]}
    names = {name for name, _ in jobs}
    for name in names:
        helpers.save(allowed[name][0], folder / name, external_data="weights.bin")
    savers, loads = start(folder, jobs), 0
    try:
        while any(saver.is_alive() for saver in savers):
            for name in names:
                loads += 1
                assert (
                    helpers.load(folder / name, mapped=loads % 3 == 0) in allowed[name]
                )
    finally:
        for saver in savers:
            saver.join()
    assert [saver.exitcode for saver in savers] == [0] * len(savers)
    assert loads
    assert set(os.listdir(folder)) == {*names, "weights.bin"}
    for name in names:
        assert models.run(folder / name) in [
            models.run(bytes(m)) for m in allowed[name]
        ]
        assert models.ours(models.read_with_onnx(folder / name)) in allowed[name]


def test_threads_that_save_to_one_path_take_turns(path):
    def save_and_load(model):
        helpers.save(model, path, external_data="weights.bin")
        return helpers.load(path) in VERSIONS

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(save_and_load, VERSIONS * 10))
    assert sorted(os.listdir(path.parent)) == ["model.onnx", "weights.bin"]


@pytest.mark.parametrize("external_data", [True, False])
def test_a_load_starts_again_if_a_save_overtakes_it(path, monkeypatch, external_data):
    """Here the old model has no fingerprints, and the new weights have its layout."""
    onnx.save(models.adder(0), path, save_as_external_data=True, location="w")
    cls, waiting = type(VERSIONS[1]), [VERSIONS[1]]
    parse = cls.parseFrom

    def overtaken(data):
        if waiting:
            helpers.save(waiting.pop(), path, external_data="w")
        return parse(data)

    monkeypatch.setattr(cls, "parseFrom", overtaken)
    model = helpers.load(path, external_data=external_data)
    assert model.graph.node == VERSIONS[1].graph.node
    assert helpers.to_array(model.graph.initializer[0], path.parent)[0] == 1


def test_weights_wait_for_a_lean_copy_that_is_being_saved(path, monkeypatch):
    onnx.save(models.adder(0), path, save_as_external_data=True, location="w")
    lean, replace = helpers.load(path, external_data=False), os.replace
    rival = Thread(target=lambda: helpers.save(VERSIONS[1], path, external_data="w"))

    def overtaken(source, target):
        if rival.ident is None:
            rival.start()
            rival.join(0.3)
        replace(source, target)

    monkeypatch.setattr(os, "replace", overtaken)
    helpers.save(lean, path.with_name("copy.onnx"))
    rival.join()
    assert helpers.load(path.with_name("copy.onnx")) == VERSIONS[0]
    assert helpers.load(path) == VERSIONS[1]


def test_a_load_writes_nothing(path, folder):
    helpers.save(VERSIONS[0], path, external_data="weights.bin")
    folder.chmod(0o555)
    # Permissions do not stop a superuser, but any new file would move this time.
    os.utime(folder, ns=(0, 0))
    try:
        assert helpers.load(path) == VERSIONS[0]
        assert folder.stat().st_mtime_ns == 0
    finally:
        folder.chmod(0o755)
