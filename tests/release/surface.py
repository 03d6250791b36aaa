"""Lists the public names of a generated package, with their signatures."""

import enum
import importlib
import inspect
import pkgutil

_BUILT_IN = (object, int, enum.Enum, enum.IntEnum, BaseException, Exception, tuple)


def surface(package):
    """Each dotted name, with its parameters, its number, or None."""
    found = {}
    for name in package.__all__:
        if inspect.isclass(value := getattr(package, name)):
            _add_class(found, name, value)
    for info in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        path = info.name.removeprefix(package.__name__ + ".")
        if not path.startswith(("_runtime", "_index")):
            _add_module(found, path, importlib.import_module(info.name))
    return found


def _add_module(found, path, module):
    found[path] = None
    for name, value in vars(module).items():
        own = getattr(value, "__module__", module.__name__) == module.__name__
        if hasattr(value, "getNumber") or (own and not name.startswith("_")):
            if not inspect.ismodule(value):
                _add(found, f"{path}.{name}", value)


def _add_class(found, path, cls):
    found[path] = None if issubclass(cls, enum.Enum) else _parameters(cls.__init__)
    for name in sorted({*dir(cls), *getattr(cls, "__members__", ())}):
        declares = [base for base in cls.__mro__ if name in vars(base)]
        if name.startswith("__") or (declares and declares[0] in _BUILT_IN):
            continue
        value = inspect.getattr_static(cls, name, None)
        is_field = isinstance(value, property) or name.endswith("_FIELD_NUMBER")
        if is_field or not name.startswith("_"):
            _add(found, f"{path}.{name}", getattr(cls, name))


def _add(found, path, value):
    if inspect.isclass(value):
        _add_class(found, path, value)
    elif isinstance(value, int):
        found[path] = int(value)
    else:
        found[path] = _parameters(value) if inspect.isroutine(value) else None


def _parameters(function):
    """Each as its name, its kind and whether it has a default."""
    if not inspect.isfunction(getattr(function, "__func__", function)):
        return None
    listed = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, p.default is not p.empty] for p in listed]


def accepts_all_calls(now, then):
    """Whether every call that fitted `then` fits `now`, or the value is the same."""
    if not isinstance(then, list) or not isinstance(now, list):
        return then is None or now == then
    names = {name for name, _, _ in then}
    positional = [p for p in then if p[1].startswith("POSITIONAL")]
    kept = all(
        [name, kind, True] in now or [name, kind, optional] in now
        for name, kind, optional in then
    )
    in_order = [p[0] for p in now[: len(positional)]] == [p[0] for p in positional]
    added = (p for p in now if p[0] not in names)
    return kept and in_order and all(p[2] or p[1].startswith("VAR") for p in added)


def assert_extends(new, old):
    """Every key and item that was there still is, but for the wording of reasons."""
    if isinstance(old, dict):
        for key in old.keys() - {"text"}:
            assert_extends(new[key], old[key])
    elif isinstance(old, list):
        assert len(new) >= len(old)
        for pair in zip(new, old, strict=False):
            assert_extends(*pair)
    else:
        assert new == old
