"""The files of a generated package, and what each one's template is given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..model.drafts import Draft
from ..model.nodes import Module, Package
from ..model.uses import UsedModule, used_modules
from . import literals, runtime_copy
from .linting import excused
from .renderer import Earlier, Job, Progress, Renderer
from .services import service_context
from .spelling import Spelling

_MODULE = "module.py.j2"


class BindingsRenderer(Renderer):
    def files(
        self,
        package: Package,
        drafts: Mapping[str, Draft],
        extra_modules: tuple[str, ...],
        grpc: bool,
        earlier: Earlier,
        progress: Progress,
    ) -> dict[str, str]:
        """Each file's text by its path. A file comes after those that it imports."""
        jobs = [self._module_job(drafts[each.name]) for each in package.modules]
        stubs = list(_stub_jobs(package)) if grpc else []
        forwarded = {**package.forwarded, **(package.forwarded_stubs if grpc else {})}
        files = self._runtime(package, used_modules(package, drafts, grpc))
        if stubs:
            files |= runtime_copy.addon_files("rpc", package.lender)
        for name, target in forwarded.items():
            path = _path(name)
            files[path] = self.render("forwarded.py.j2", path, {"target": target})
        files = excused(files) | self.modules(jobs + stubs, earlier, progress)
        paths = [job.path for job in jobs + stubs]
        paths += map(_path, (*forwarded, *extra_modules))
        return files | excused(dict(self._listings(package, paths))) | {"py.typed": ""}

    def _module_job(self, draft: Draft) -> Job:
        if not self.is_overridden(_MODULE):
            # Our templates print none of these, so a change to one leaves the seal.
            shown = replace(
                draft.outline, services=(), header=(), comments={}, unnested=()
            )
            draft = draft._replace(outline=shown)
        path, size = _path(draft.outline.name), len(draft.outline.descriptor)
        return Job(path, _MODULE, _module_context, (draft,), size)

    def _listings(
        self, package: Package, paths: list[str]
    ) -> Iterator[tuple[str, str]]:
        """The files that name the modules at these paths."""
        pools = defaultdict(list)
        for module in package.modules:
            pools[module.pool].append(module.name)
        yield "_index.py", self.render("index.py.j2", "_index.py", {"pools": pools})
        shortcuts: dict[str, dict[str, str]] = defaultdict(dict)
        for ref in package.shortcuts:
            *parents, home = ref.module.split(".")
            shortcuts["".join(f"{each}/" for each in parents)][ref.name] = home
        at_top = sorted(path.removesuffix(".py") for path in paths if "/" not in path)
        for folder, members in _folders(paths).items():
            path = folder + "__init__.py"
            context = {
                "root": "." * (folder.count("/") + 1),
                "members": members,
                "exports": () if folder else package.exports,
                "shortcuts": shortcuts[folder],
                "top_modules": [] if folder else at_top,
            }
            yield path, self.render("package.py.j2", path, context)

    def _runtime(self, package: Package, used: list[UsedModule]) -> dict[str, str]:
        files = dict(runtime_copy.core_files())
        if package.lender is not None:
            path = "_runtime/__init__.py"
            facade = self.render("borrowed.py.j2", path, {"lender": package.lender})
            files = {name: files[name] for name in runtime_copy.CHECKS} | {path: facade}
            if used:
                path = "_runtime/uses.py"
                files[path] = self.render("uses.py.j2", path, {"modules": used})
        externs = {
            extern: {each.name: each.pool for each in used if each.extern == extern}
            for extern in package.externs
        }
        context = {"runtime": runtime_copy.core_digest(), "externs": externs}
        path = runtime_copy.CONTENTS
        return {path: self.render("contents.py.j2", path, context)} | files


def _module_context(draft: Draft) -> dict[str, Any]:
    module = draft.finished()
    parts = "Bindings for one schema file.", module.deprecation, module.comment
    summary = "\n\n".join(filter(None, parts))
    return {
        "module": module,
        "module_docstring": literals.docstring(summary, module.file),
        "py": Spelling(module),
    }


def _stub_jobs(package: Package) -> Iterator[Job]:
    for module in (*package.modules, *package.borrowed):
        for service in module.services:
            arguments = _name_only(module), service
            path, size = _path(service.module), 100 * len(service.methods)
            yield Job(path, "grpc.py.j2", service_context, arguments, size)


def _name_only(module: Module) -> Module:
    """What stubs need of their file's module, so that its other changes leave them."""
    return Module(
        module.name,
        module.file,
        module.package,
        syntax="",
        comment="",
        pool="",
        descriptor=b"",
        imports=(),
        references=(),
        messages=(),
        enums=(),
        extensions=(),
        members=frozenset(),
    )


def _path(module: str) -> str:
    return module.replace(".", "/") + ".py"


def _folders(paths: list[str]) -> dict[str, list[str]]:
    """What lies directly in each folder of the package, the deepest folder first."""
    members: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        parts = path.removesuffix(".py").split("/")
        for depth, part in enumerate(parts):
            members["".join(f"{each}/" for each in parts[:depth])].add(part)
    return {folder: sorted(members[folder]) for folder in sorted(members, reverse=True)}
