"""The modules of generated packages."""

import compileall


def precompile(project):
    """Spares each process and each copy the work, even if Python writes no bytecode."""
    assert compileall.compile_dir(project.folder, quiet=1)


def with_classes(project, package="out"):
    """Those that are not aliases of an extern's."""
    names = project.modules(package)
    return {
        n for n in names if "\nclass " in (project / f"{package}/{n}.py").read_text()
    }
