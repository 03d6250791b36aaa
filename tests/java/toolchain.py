"""Finds protobuf-java with a protoc of the same release, and compiles schemas for it.

ORBUILDER_JAVA_PROTOC and ORBUILDER_PROTOBUF_JAR override the search.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

# These JVMs live for seconds, so the optimising compiler costs more than it saves.
# A large young generation spares them most collections.
_JVM_OPTIONS = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn400m")


class Unavailable(Exception):
    """A part of the Java toolchain is not installed."""


class Toolchain(NamedTuple):
    protoc: str
    jar: Path
    folder: Path

    def generate(self, root, *files):
        _run(self.protoc, f"-I{root}", f"--java_out={self.folder}", *files)

    def generate_into(self, package, schema):
        """Generate a schema without imports into a Java package of our choice."""
        copy = self.folder / package / schema.name
        copy.parent.mkdir(exist_ok=True)
        option = f'\noption java_package = "{package}";\n'
        copy.write_bytes(schema.read_bytes() + option.encode())
        self.generate(copy.parent, copy.name)

    def compile(self):
        """Compile all that has been generated, and the programs beside this file."""
        sources = [*self.folder.rglob("*.java"), *Path(__file__).parent.glob("*.java")]
        options = [f"-J{option}" for option in _JVM_OPTIONS]
        options += ["-proc:none", "-g:none", "-encoding", "UTF-8"]
        _run("javac", *options, "-cp", self.jar, "-d", self.folder, *sources)

    def run(self, main, *arguments, input=None):
        """The lines that a program prints."""
        path = f"{self.jar}{os.pathsep}{self.folder}"
        command = ("java", *_JVM_OPTIONS, "-cp", path, main, *arguments)
        return _run(*command, input=input).splitlines()


def find(folder):
    for tool in ("java", "javac"):
        if shutil.which(tool) is None:
            raise Unavailable(f"needs a JDK: {tool} is not on PATH")
    jar = Path(os.environ.get("ORBUILDER_PROTOBUF_JAR", "/usr/share/java/protobuf.jar"))
    if not jar.is_file():
        raise Unavailable(f"needs protobuf-java at {jar}, or ORBUILDER_PROTOBUF_JAR")
    protoc = os.environ.get("ORBUILDER_JAVA_PROTOC") or _protoc_for(jar)
    return Toolchain(protoc, jar, Path(folder))


def _protoc_for(jar):
    """Generated code compiles only against the jar of its protoc's own release."""
    version = re.search(r"-\d+\.(\d+\.\d+)$", jar.resolve().stem)
    if version is None:
        raise Unavailable(
            f"{jar} has no version in its name; set ORBUILDER_JAVA_PROTOC"
        )
    release = version[1]
    for folder in os.get_exec_path():
        protoc = shutil.which("protoc", path=folder)
        if protoc is not None:
            said = subprocess.run([protoc, "--version"], capture_output=True, text=True)
            if said.stdout.strip().endswith(release):
                return protoc
    raise Unavailable(f"needs protoc {release} on PATH, or ORBUILDER_JAVA_PROTOC")


def _run(*command, input=None):
    result = subprocess.run(
        list(map(str, command)), input=input, capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0, result.stderr
    return result.stdout
