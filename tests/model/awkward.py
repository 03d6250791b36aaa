"""Draws valid schemas in which every name is an awkward one."""

import keyword
import re

from hypothesis import strategies as st

from orbuilder import runtime

_INHERITED = sorted(
    {
        name
        for base in ("AnyMessage", "ExtendableBuilder", "ProtocolMessageEnum")
        for cls in getattr(runtime, base).__mro__
        if cls.__module__.startswith(runtime.__name__)
        for name in vars(cls)
        if not name.startswith("__")
    }
)

# A scope draws most of its names from one family, so that they meet each other.
FAMILIES = [
    [*keyword.kwlist, "match", "case", "type", "not_", "not__", "None_", "class_"],
    """bool bytes classmethod float int memoryview property str list dict tuple object
    super type isinstance TypeError Exception self cls Any Final Sequence Mapping
    TypeAlias ClassVar overload final annotations typing builtins google""".split(),
    """_ __ ___ x_ x__ _x __x _x_ __x__ _x__ x _1 _1_ __1 __init__ __class__ __slots__
    __doc__ __dict__ __name__ __all__ __getattr__ __debug__ __qualname__ _init_ _name_
    _value_ _ignore_ _missing_ _order_ _order__ _member_map_ _x__x X _X""".split(),
    _INHERITED,
    """_FILE _builtins _rt _self _t _this _runtime _index _importlib helpers Builder
    Builder_ Message MessageOrBuilder Parser Extension ExtensionRegistry newBuilder
    getDescriptor registerAllExtensions _Foo_foo _Foo _Foo_FooOrBuilder Foo foo
    prototype value index key values first second""".split(),
    """foo Foo FOO foo_ foo_count foo_list foo_bytes foo_value foo_builder foo_map
    foo_or_builder foo_view foo_case foo_or_default all_foo mutable_foo foo1 foo_1 foo2
    foo_count2 foo_builder_list foo_value_list FooOrBuilder FooCase getFoo hasFoo
    FOO_FIELD_NUMBER FOO_VALUE foo_not_set FOO_NOT_SET""".split(),
    """class cached_size serialized_size descriptor unknown_fields all_fields field
    default_instance extension oneof repeated_field from field_builder extension_count
    parser_for_type UNRECOGNIZED UNRECOGNIZED_VALUE name value mro real numerator
    to_bytes CopyFrom Clear DESCRIPTOR ListFields HasField Extensions""".split(),
]

_FOLDERS = """import None 2fa a-b a.b a_b A_B _ __ __init__ __pycache__ _runtime _index
_t helpers Builder Message Foo foo typing builtins google py name""".split()
_FILES = """import none 3d_x a-b a.b a_b _ __init__ _runtime helpers builder message
foo Foo f_o_o it's typing 1""".split() + ["a b"]
_SCALARS = "int32 uint64 bool float double string bytes".split()


class _Scope:
    """Hands out names that protoc accepts side by side."""

    def __init__(self, draw, strict):
        self._draw, self._strict = draw, strict
        self._family = draw(st.sampled_from(FAMILIES))
        self._taken = set()

    def name(self):
        family = self._family
        if self._draw(st.integers(0, 3)) == 3:
            family = self._draw(st.sampled_from(FAMILIES))
        name = self._draw(st.sampled_from(family))
        while self._key(name) in self._taken:
            name += "_1" if self._strict else "_"
        self._taken.add(self._key(name))
        return name

    def _key(self, name):
        # proto3 and editions refuse names that are alike in JSON.
        return name.replace("_", "").lower() if self._strict else name


class _File:
    def __init__(self, draw, package, types):
        self._draw = draw
        self.syntax = draw(st.sampled_from(["proto2", "proto2", "proto3", "2023"]))
        self._types = types
        self._extendees = []
        scope = self._scope()
        self.lines = [
            f'{"edition" if self.syntax == "2023" else "syntax"} = "{self.syntax}";',
            f"package {package};",
        ]
        self.body = self._enum(scope, f".{package}")
        for _ in range(draw(st.integers(1, 2))):
            self.body += self._message(scope, f".{package}", depth=0)
        self.body += self._extensions(scope)

    def _scope(self):
        return _Scope(self._draw, strict=self.syntax != "proto2")

    def _times(self, least, most):
        return range(self._draw(st.integers(least, most)))

    def _enum(self, scope, prefix):
        name = scope.name()
        self._types.append((f"{prefix}.{name}", self.syntax == "proto2"))
        # Without this, protoc refuses values that differ only in case or underscores.
        lenient = "option deprecated_legacy_json_field_conflicts = true;"
        values = (f"{scope.name()} = {number};" for number in self._times(1, 4))
        return [f"enum {name} {{", lenient, *values, "}"]

    def _message(self, parent, prefix, depth):
        name, scope = parent.name(), self._scope()
        full_name = f"{prefix}.{name}"
        self._types.append((full_name, False))
        lines = [f"message {name} {{"]
        if self._draw(st.booleans()):
            lines += self._enum(scope, full_name)
        if depth < 2 and self._draw(st.booleans()):
            lines += self._message(scope, full_name, depth + 1)
        has_map = False
        for index in self._times(2, 6):
            labels = ["", "repeated "] + ([] if has_map else ["map"])
            label = self._draw(st.sampled_from(labels))
            has_map |= label == "map"
            lines.append(self._field(scope, label, index + 1))
        if self._draw(st.booleans()):
            members = (self._field(scope, None, 11 + i) for i in self._times(1, 3))
            lines += [f"oneof {scope.name()} {{", *members, "}"]
        if self.syntax != "proto3" and self._draw(st.booleans()):
            self._extendees.append(full_name)
            lines += ["extensions 100 to 200;", *self._extensions(scope)]
        return [*lines, "}"]

    def _extensions(self, scope):
        if not self._extendees:
            return []
        label = self._draw(st.sampled_from(["", "repeated "]))
        field = self._field(scope, label, 100 + len(self._extendees))
        extendee = self._extendees[-1]
        self._extendees.append(extendee)
        return [f"extend {extendee} {{", field, "}"]

    def _field(self, scope, label, number):
        usable = [
            name
            for name, closed in self._types
            if not closed or self.syntax == "proto2"
        ]
        kind = self._draw(st.sampled_from(_SCALARS) | st.sampled_from(usable))
        name = scope.name()
        if label == "map":
            # The entry's type is named after the field, and must be an identifier.
            is_valid = re.match("_*[A-Za-z]", name)
            label, kind = "", f"map<string, {kind}>" if is_valid else kind
        if label == "" and self.syntax == "proto2" and not kind.startswith("map<"):
            label = "optional "
        return f"{label or ''}{kind} {name} = {number};"


@st.composite
def schemas(draw):
    """Texts by file name. Each file imports, and uses, those before it."""
    paths = st.builds(
        lambda folders, name: "/".join([*folders, f"{name}.proto"]),
        st.lists(st.sampled_from(_FOLDERS), max_size=2),
        st.sampled_from(_FILES),
    )
    texts, types = {}, []
    for path in draw(st.lists(paths, min_size=1, max_size=3, unique_by=str.lower)):
        file = _File(draw, f"p{len(texts)}", types)
        if draw(st.integers(0, 3)) == 3:
            outer = _Scope(draw, strict=False).name()
            file.lines.append(f'option java_outer_classname = "{outer}";')
        imports = [f'import "{name}";' for name in texts]
        texts[path] = "\n".join([*file.lines, *imports, *file.body, ""])
    return texts
