"""Generates in this process, which keeps the descriptors and the model at hand."""

import functools
import importlib
from pathlib import Path

from orbuilder.model.build import build_package
from orbuilder.pipeline import render_bindings
from orbuilder.targets import Target, load_files, schema_of
from tests.support.bindings import import_package, new_package_name, write_files


def compile_folder(folder, include=()):
    return load_files(Target(Path(), (folder,), include), lambda note: None)


def compile_text(scratch, files):
    folder = write_files(scratch / new_package_name(), files)
    return compile_folder(folder, (folder,))


class Generated:
    """One package, from the compiled files of each of its subpackages."""

    def __init__(self, scratch, files_by_subpackage):
        self.files = files_by_subpackage
        schemas = [schema_of(files, name) for name, files in self.files.items()]
        self.model = build_package(schemas)
        self.folder = write_files(
            scratch / new_package_name(), render_bindings(schemas)
        )
        self.package = import_package(self.folder)

    def modules(self, subpackage):
        """The model of each module in a subpackage."""
        return [m for m in self.model.modules if m.pool.startswith(f"{subpackage}#")]

    def load(self, module_name):
        return importlib.import_module(f".{module_name}", self.package.__name__)

    def resolve(self, ref):
        return functools.reduce(getattr, ref.name.split("."), self.load(ref.module))
