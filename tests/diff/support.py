"""Reads what `diff` reports, and looks at what bindings really have."""

import inspect
import json
import pkgutil
import re
from typing import get_overloads

from tests.support.command import orbuilder


def diff(*arguments):
    """The changes, as `--json` gives them."""
    result = orbuilder("diff", "--json", *arguments)
    assert result.returncode in (0, 1), result.stderr
    document = json.loads(result.stdout)
    assert result.returncode == (document["breaks_code"] or document["breaks_wire"])
    return document["changes"]


def verdict(*changes):
    broken = [k for k in ("code", "wire") if any(c[f"breaks_{k}"] for c in changes)]
    return "+".join(broken) or "compatible"


def outline(changes):
    return {f"{c['action']} {c['kind']} {c['name']}": verdict(c) for c in changes}


def members(changes, fate, module):
    return {
        member["name"]
        for change in changes
        for member in change["members"]
        if member["fate"] == fate and module in member["modules"]
    }


def module_names(package):
    found = pkgutil.iter_modules(package.__path__)
    return {each.name for each in found if each.name[0].isupper()}


def public_names(module):
    """What a generated module really offers: each dotted name, with its annotations.

    As `diff` does, this counts a getter once, for the message.
    """
    found = {}
    scopes = [("", module, ())]
    for prefix, scope, inherited in scopes:
        names = {*dir(scope), *vars(scope)} - {*inherited}
        for name in (name for name in names if not name.startswith("_")):
            value = inspect.getattr_static(scope, name)
            declared = vars(scope).get("__annotations__", {}).get(name)
            found[prefix + name] = _type_of(getattr(value, "fget", value)), declared
            if inspect.isclass(value) and not name.endswith("OrBuilder"):
                getters = dir(value.__mro__[1]) if name == "Builder" else ()
                scopes.append((f"{prefix}{name}.", value, getters))
        if inspect.isclass(scope) and hasattr(scope, "newBuilder") and not inherited:
            for name, annotation in scope.__init__.__annotations__.items():
                if name != "return":
                    found[f"{prefix[:-1]}({name}=)"] = annotation
                    assert scope.__replace__.__annotations__[name] == annotation
            found[prefix + scope.__replace__.__name__] = "the constructor's keywords"
    # A class that moves is reached through its new module, but is the same class.
    return {n: re.sub(r"\b_Onnx\w*\.", "", str(each)) for n, each in found.items()}


def _type_of(value):
    if not inspect.isfunction(value) or "._runtime" in value.__module__:
        return type(value).__name__
    if "Literal[" in value.__annotations__.get("return", ""):
        return "a oneof's pair, for which each field answers with its own property"
    overloads = get_overloads(value) or [value]
    return [each.__annotations__ for each in overloads]


def outermost(names, replaced=frozenset()):
    """Without the names inside a class that is listed itself, or was replaced."""

    def owners(name):
        parts = name.replace("(", ".(").split(".")
        return (".".join(parts[:end]) for end in range(1, len(parts)))

    whole = names | replaced
    return {name for name in names if whole.isdisjoint(owners(name))}
