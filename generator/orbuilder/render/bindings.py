"""Renders a package's model as the files of a Python package."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..model.nodes import Module, Package
from . import formatting, literals, runtime_copy
from .environment import Templates
from .services import service_context
from .spelling import Spelling


class BindingsRenderer:
    def __init__(self, overrides: Path | None = None) -> None:
        self._overridden = overrides is not None
        self._templates = Templates("python", overrides)
        self._templates.environment.filters.update(
            bytes_lines=literals.bytes_lines,
            docstring=lambda node: literals.docstring(node.comment, node.declaration),
            nested=lambda text: textwrap.indent(text, "    "),
            string=literals.string,
        )

    def render(self, template: str, path: str, context: Mapping[str, Any]) -> str:
        source = self._templates.render(template, context)
        if self._overridden:
            return formatting.format_whole(source, path)
        return formatting.format_overflow(source)

    def files(
        self,
        package: Package,
        extra_modules: tuple[str, ...] = (),
        progress: Callable[[str], None] = lambda path: None,
        grpc: bool = False,
    ) -> dict[str, str]:
        """Each file's text by its path. A file comes after those that it imports."""
        files = self._runtime(package)
        for module in package.modules:
            path = module.name.replace(".", "/") + ".py"
            progress(path)
            files[path] = self.render("module.py.j2", path, _module_context(module))
        pools = defaultdict(list)
        for module in package.modules:
            pools[module.pool].append(module.name)
        files["_index.py"] = self.render("index.py.j2", "_index.py", {"pools": pools})
        names = [module.name for module in package.modules]
        for module in (*package.modules, *package.borrowed) if grpc else ():
            for service in module.services:
                path = service.module.replace(".", "/") + ".py"
                context = service_context(module, service)
                files[path] = self.render("grpc.py.j2", path, context)
                names.append(service.module)
        shortcuts: dict[str, dict[str, str]] = defaultdict(dict)
        for ref in package.shortcuts:
            *parents, home = ref.module.split(".")
            shortcuts["".join(f"{each}/" for each in parents)][ref.name] = home
        for folder, members in _folders([*names, *extra_modules]).items():
            path = folder + "__init__.py"
            context = {
                "members": members,
                "exports": () if folder else package.exports,
                "shortcuts": shortcuts[folder],
            }
            files[path] = self.render("package.py.j2", path, context)
        files["py.typed"] = ""
        return files

    def _runtime(self, package: Package) -> dict[str, str]:
        files = dict(runtime_copy.core_files())
        if package.lender is not None:
            path = "_runtime/__init__.py"
            facade = self.render("borrowed.py.j2", path, {"lender": package.lender})
            files = {name: files[name] for name in runtime_copy.CHECKS} | {path: facade}
        context = {
            "runtime": runtime_copy.core_digest(),
            "externs": package.externs,
        }
        path = runtime_copy.CONTENTS
        return {path: self.render("contents.py.j2", path, context)} | files


def _module_context(module: Module) -> dict[str, Any]:
    summary = "\n\n".join(
        filter(None, ["Bindings for one schema file.", module.comment])
    )
    return {
        "module": module,
        "module_docstring": literals.docstring(summary, module.file),
        "py": Spelling(module),
    }


def _folders(modules: list[str]) -> dict[str, list[str]]:
    """What lies directly in each folder of the package, the deepest folder first."""
    members: dict[str, set[str]] = defaultdict(set)
    for name in modules:
        parts = name.split(".")
        for depth, part in enumerate(parts):
            members["".join(f"{each}/" for each in parts[:depth])].add(part)
    return {folder: sorted(members[folder]) for folder in sorted(members, reverse=True)}
