"""The site against the classes that Python imports."""

import enum
import functools
import inspect
import pkgutil
import re
import typing

import pytest

import onnx_builders
from tests.site.reading import build_site, text_of
from tests.support.bindings import FIXTURES, generate, write_files

HARD = FIXTURES / "hard_schemas"
HARD_CASES = (
    "accessor-base-method enum-alias enum-value-python-reserved extensions"
    " file-beside-same-named-dir keyword-field keyword-type-name map-enum-value"
    " oneof-generated-names self-cls-field type-named-builder type-named-like-runtime"
    " underscore-names well-known-types"
).split()

KINDS = """
syntax = "proto2";
message Box {
  enum Size { SMALL = 0; }
  message Lid { required bytes seal = 1; }
  map<string, Lid> lids = 1;
  repeated Size sizes = 2;
  oneof label { string text = 3; Lid printed = 4; }
  extensions 100 to 199;
}
extend Box { repeated Box.Lid spares = 100; }
"""


def modules_of(package):
    prefix = package.__name__ + "."
    for found in pkgutil.walk_packages(package.__path__, prefix):
        name = found.name.removeprefix(prefix)
        if not found.ispkg and not name.startswith(
            ("_runtime", "_index", "_onnx", "_private", "helpers")
        ):
            yield name, functools.reduce(getattr, name.split("."), package)


def classes_in(scope, module, prefix=""):
    for name, value in vars(scope).items():
        is_own = inspect.isclass(value) and value.__module__ == module.__name__
        # A nested OrBuilder also has a private name at the top of the module.
        if is_own and value.__qualname__ == prefix + name:
            yield prefix + name, value
            yield from classes_in(value, module, f"{prefix}{name}.")


def members_of(cls):
    """All that is public, and any name that the schema began with an underscore."""
    names = set(getattr(cls, "__members__", ()))
    for base in set(cls.__mro__) - set(enum.IntEnum.__mro__) - {typing.Generic}:
        is_generated = "._runtime" not in base.__module__
        for name, value in vars(base).items():
            is_machinery = name == "_layout" or name.startswith("__")
            is_machinery |= (
                issubclass(cls, enum.Enum) and re.fullmatch("_.*_", name) is not None
            )
            if name[0] != "_" or (is_generated and not is_machinery):
                if not inspect.isclass(value):
                    names.add(name)
    return names | ({"__init__"} & set(vars(cls)))


def assert_same_members(site, package):
    pages = site.class_pages()
    for name, module in modules_of(package):
        expected = {
            key
            for key, value in vars(module).items()
            if key[0] != "_" and key != "annotations" and not inspect.isclass(value)
        }
        assert set(site.members(pages.pop((name, "")))) == expected, name
        for qualified, cls in classes_in(module, module):
            listed = site.members(pages.pop((name, qualified)))
            assert set(listed) == members_of(cls), (name, qualified)
    assert not pages, "pages of classes that do not exist"


def signatures_of(cls, name, message):
    """As the source spells them, with the type variables filled in."""
    found = inspect.getattr_static(cls, name)
    if isinstance(found, property):
        spelled = [f"property {name}: {found.fget.__annotations__['return']}"]
    else:
        function = getattr(found, "__func__", found)
        mark = "" if function is found else "classmethod "
        forms = typing.get_overloads(function) or [function]
        spelled = [
            mark + name + str(inspect.signature(getattr(form, "__func__", form)))
            for form in forms
        ]
    for text in spelled:
        text = re.sub(
            r"'|\b_(t|rt)\.|(?<=\()(self|cls)(: '[^']*')?(, /(?=\)))?(, )?", "", text
        )
        text = re.sub(r"(?<=Literal\[)\w+", r'"\g<0>"', text)
        text = re.sub(r"\bSelf\b", cls.__qualname__, text)
        yield re.sub(r"\bM\b", message, text)


def assert_same_signatures(site, name, module):
    pages = site.class_pages()
    for qualified, cls in classes_in(module, module):
        message = re.sub(r"(\.|Or)Builder$", "", qualified)
        for member, shown in site.members(pages[name, qualified]).items():
            value = inspect.getattr_static(cls, member, None)
            if isinstance(value, (property, classmethod)) or inspect.isfunction(value):
                shown = [text.replace(",)", ")") for text in shown]
                assert shown == list(signatures_of(cls, member, message))
            elif member == "UNRECOGNIZED":
                assert shown == [member], "it stands for no one number"
            elif isinstance(value, int):
                assert shown[0].endswith(f" = {int(value)}")


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("kinds")
    source = write_files(scratch / "in", {"kinds.proto": KINDS})
    return build_site(scratch, source), generate(scratch, source)


def test_every_shipped_class_has_a_page_with_just_its_members(shipped):
    assert_same_members(shipped, onnx_builders)


@pytest.mark.parametrize("name", ["Onnx", "OnnxMlProto3"])
def test_shipped_signatures_are_those_of_the_classes(shipped, name):
    assert_same_signatures(shipped, name, getattr(onnx_builders, name))


def test_maps_and_extensions_have_the_signatures_of_the_classes(kinds):
    site, package = kinds
    assert_same_members(site, package)
    assert_same_signatures(site, "Kinds", package.Kinds)


def test_an_extension_is_a_use_of_both_its_types(kinds):
    site, _ = kinds
    for path in ("Kinds/Box-uses.html", "Kinds/Box.Lid-uses.html"):
        assert ("index", "spares") in site.uses(path, "extensions")


def test_awkward_names_are_shown_as_python_has_them(tmp_path):
    for case in HARD_CASES:
        for path in (HARD / case).rglob("*.proto"):
            name = path.relative_to(HARD / case)
            assert not (tmp_path / "in" / name).exists()
            write_files(tmp_path / "in", {name: path.read_bytes()})
    site = build_site(tmp_path, tmp_path / "in")
    assert_same_members(site, generate(tmp_path, tmp_path / "in"))
    assert site.broken_links() == []


def lineage_on(site, path):
    """Each class that the tree shows, with the one that it is shown as a base of."""
    heirs, last = [], None
    for token in re.findall(
        r"</?ul|<li>(?:<a[^>]*>)?[\w.]+", site.fact(path, "Inherits from")
    ):
        if token == "<ul":
            heirs.append(last)
        elif token == "</ul":
            heirs.pop()
        else:
            last = token.rpartition(">")[2]
            yield heirs[-1], last


def test_the_hierarchy_shows_only_what_really_extends_what(kinds):
    site, package = kinds
    for name, cls in classes_in(package.Kinds, package.Kinds):
        pairs = list(lineage_on(site, f"Kinds/{name}.html"))
        direct = [base for heir, base in pairs if heir is None]
        assert direct == [base.__qualname__ for base in cls.__bases__]
        real = {base.__qualname__: base for base in cls.__mro__}
        assert len(pairs) > len(direct) or name.endswith("OrBuilder")
        assert all(issubclass(real[heir], real[base]) for heir, base in pairs if heir)


def test_a_field_shows_its_declaration_and_comment_with_its_accessors(shipped):
    text = shipped.group("Onnx/NodeProto.Builder.html", "field-op_type")
    comment = inspect.getdoc(onnx_builders.Onnx.NodeProto.getOpType).split("\n")[2]
    assert "optional string op_type = 4;" in text
    assert comment.replace("`", "") in text
    assert "setOpType(value: str) -> NodeProto.Builder" in text


@pytest.mark.parametrize("name", ["Box", "Box.Builder", "BoxOrBuilder"])
def test_each_method_shows_the_start_of_its_docstring_and_a_link(kinds, name):
    site, package = kinds
    cls = functools.reduce(getattr, name.split("."), package.Kinds)
    page = site.pages[f"Kinds/{name}.html"]
    for member, item in re.findall(r'<li id="(\w+)">(.*?)</li>', page, re.S):
        assert f'<a class="link" href="#{member}"' in item
        # A constructor leaves it to its class's docstring to describe the keywords.
        if inspect.isroutine(method := getattr(cls, member)) and member != "__init__":
            line = inspect.getdoc(method).splitlines()[0].replace("`", "")
            assert all(part in text_of(item) for part in line.split(". ")), member


def test_a_message_s_own_methods_show_their_whole_docstrings(kinds):
    site, package = kinds
    words = re.sub(r"\W", "", text_of(site.section("Kinds/Box.html", "own-members")))
    for name in ("replace", "newBuilder", "toBuilder"):
        docstring = inspect.getdoc(getattr(package.Kinds.Box, name))
        assert re.sub(r"\W", "", docstring) in words, name


def test_an_inherited_method_says_what_it_raises(shipped):
    item = shipped.pages["Onnx/ModelProto.html"].split('<li id="parseFrom">')[1]
    assert "InvalidProtocolBufferException" in item.partition("</li>")[0]


def test_the_runtime_s_exported_classes_list_their_methods(shipped):
    for name in ("Parser", "ExtensionRegistry", "UnknownFieldSet.Field.Builder"):
        cls = functools.reduce(getattr, name.split("."), onnx_builders)
        public = {each for each in members_of(cls) if each != "__init__"}
        assert set(shipped.members(f"runtime/{name}.html")) == public
