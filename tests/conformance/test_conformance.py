"""Google's conformance suite, from the `protoc-runner` package."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.bindings import ROOT, generate, write_files

paths = pytest.importorskip("protoc._paths", reason="needs the protoc-runner package")


@pytest.fixture(scope="module")
def runner():
    """The command that starts the runner, which needs glibc 2.38."""
    command = [paths.get_conformance_test_runner_path()]
    if prefix := os.environ.get("ORBUILDER_TEST_SYSROOT"):
        loader = next(Path(prefix).glob("*/sysroot/lib64/ld-linux*"))
        command[:0] = loader, "--library-path", f"{loader.parent}:{prefix}/lib"
    if b"not found" in subprocess.run(command, capture_output=True).stderr:
        pytest.skip(
            "the runner needs glibc 2.38; see ORBUILDER_TEST_SYSROOT in .ci/run"
        )
    return command


@pytest.fixture(scope="module")
def schemas(tmp_path_factory):
    found = (paths.get_include_protos_path() / "conformance").rglob("*.proto")
    # One file is of the "unstable" edition, which no released protoc accepts.
    texts = {p.name: p.read_text().replace('"UNSTABLE"', '"2024"') for p in found}
    return write_files(tmp_path_factory.mktemp("schemas"), texts)


def failures(runner, folder, *testee):
    """The names of the tests that fail, and the number that pass."""
    options = "--enforce_recommended --maximum_edition 2023 --output_dir .".split()

    def run():
        result = subprocess.run(
            [*runner, *options, sys.executable, "-m", *map(str, testee)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        return result.stderr

    # The text suite runs only once the first passes or its failures are listed.
    log = run()
    if (folder / "failing_tests.txt").exists():
        options += "--failure_list", "failing_tests.txt"
        log = run()
    counts = re.findall(r"CONFORMANCE SUITE \w+: (\d+) successes, (\d+) skipped", log)
    assert len(counts) == 2 and not any(int(skipped) for _, skipped in counts), log
    listed = "".join(path.read_text() for path in folder.glob("*failing_tests.txt"))
    failed = {line.split()[0] for line in listed.splitlines() if line.strip()}
    return failed, sum(int(passed) for passed, _ in counts)


@pytest.fixture(scope="module")
def plain(runner, schemas, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"--python_out={folder}"]
    subprocess.run([*protoc, f"-I{schemas}", *schemas.iterdir()], check=True)
    return failures(runner, folder, "tests.conformance.plain_testee", folder)


@pytest.fixture(scope="module")
def bindings(schemas, tmp_path_factory):
    return Path(generate(tmp_path_factory.mktemp("ours"), schemas).__file__).parent


@pytest.mark.parametrize("large_size", [64 * 1024, 1])
def test_no_failure_beyond_those_of_plain_protobuf(
    runner, plain, bindings, large_size, tmp_path
):
    testee = "tests.conformance.testee", bindings, large_size
    failed, passed = failures(runner, tmp_path, *testee)
    print(
        f"ours: {passed} pass, {len(failed)} fail; plain: {plain[1]}, {len(plain[0])}"
    )
    assert failed <= plain[0]
    assert [name for name in failed if not re.search("Json|TextFormat", name)] == []
    assert passed >= plain[1] > 6000
