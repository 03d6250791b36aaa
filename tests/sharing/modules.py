"""Tells a package's own modules from its aliases of an extern's."""


def with_classes(project, package="out"):
    names = project.modules(package)
    return {
        n for n in names if "\nclass " in (project / f"{package}/{n}.py").read_text()
    }
