"""Renders a package's model as the files of a self-contained Python package."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from .. import runtime
from ..model.nodes import Module, Package
from . import formatting, literals
from .environment import Templates
from .services import service_context
from .spelling import Spelling

_RUNTIME = Path(runtime.__file__).parent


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
        files = runtime_files(
            "", "api", "binary", "fields", "held", "ops", "schema", "state"
        )
        for module in package.modules:
            path = module.name.replace(".", "/") + ".py"
            progress(path)
            files[path] = self.render("module.py.j2", path, _module_context(module))
        pools = defaultdict(list)
        for module in package.modules:
            pools[module.pool].append(module.name)
        files["_index.py"] = self.render("index.py.j2", "_index.py", {"pools": pools})
        names = [module.name for module in package.modules]
        for module in package.modules if grpc else ():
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


def runtime_files(*folders: str) -> dict[str, str]:
    """The package's own copy of those folders of the runtime."""
    return {
        f"_runtime/{path.relative_to(_RUNTIME).as_posix()}": path.read_text("utf-8")
        for folder in folders
        for path in sorted((_RUNTIME / folder).glob("*.py"))
    }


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
