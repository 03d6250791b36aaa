"""After any sequence of edits, a run leaves what a fresh run would write."""

import random
import shutil
from dataclasses import dataclass, field

import pytest
from google.protobuf.descriptor_pb2 import (
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)

from orbuilder.output import stamp
from orbuilder.sources import protoc
from tests.support.project import Project

# These names push each other aside, as modules, classes or members.
FILE_NAMES = ["a_b", "ab", "aB", "part", "Sub", "sub/part", "sub/ab", "other/part"]
TYPE_NAMES = ["Part", "PartOrBuilder", "AB", "Builder", "Kind", "walk", "class"]
MEMBER_NAMES = ["size", "size_count", "Part", "str", "build"]
TEMPLATES = ["module.py.j2", "enum.py.j2", "grpc.py.j2", "package.py.j2"]


@dataclass(eq=False)
class File:
    """A message, an enum and a service, and a field for each type that it uses."""

    name: str
    package: str
    uses: list
    message: str = "Part"
    enum: str = "Level"
    member: str = "size"
    values: list = field(default_factory=lambda: ["LOW", "HIGH"])
    proto3: bool = False
    public: bool = False
    comment: str = ""
    options: dict = field(default_factory=dict)

    def descriptor(self):
        file = FileDescriptorProto(
            name=f"{self.name}.proto",
            package=self.package,
            syntax="proto3" if self.proto3 else "proto2",
            dependency=[f"{each.name}.proto" for each in self.uses],
            public_dependency=range(len(self.uses) * self.public),
            options=self.options,
        )
        values = [{"name": name, "number": at} for at, name in enumerate(self.values)]
        file.enum_type.add(name=self.enum, value=values)
        message = file.message_type.add(name=self.message)
        fields = [{"name": self.member, "type": FieldDescriptorProto.TYPE_INT32}]
        for at, other in enumerate(self.uses):
            fields.append({"name": f"m{at}", "type_name": other.full(other.message)})
            if not self.proto3:
                level = {"type_name": other.full(other.enum), "default_value": "HIGH"}
                fields.append({"name": f"e{at}", **level})
        for number, each in enumerate(fields, 1):
            message.field.add(number=number, label="LABEL_OPTIONAL", **each)
        asked = (self.uses or [self])[0]
        request = asked.full(asked.message)
        file.service.add(name="Desk").method.add(
            name="Ask", input_type=request, output_type=request
        )
        for path in [2], [4, 0, 2, 0], [6, 0]:
            if self.comment.startswith(str(path[0])):
                location = file.source_code_info.location.add(path=path, span=[0] * 3)
                location.leading_comments = self.comment
        return file

    def full(self, name):
        return f".{self.package}.{name}"


class Editor:
    """Each method whose name starts with `edit_` is one kind of edit."""

    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        self.files, self.options, self.count = [], {"--grpc"}, 0
        for _ in range(3):
            self.edit_add_a_file()

    def generate(self, output, *more):
        files = FileDescriptorSet(file=[each.descriptor() for each in self.files])
        self.project.write({"set.binpb": files.SerializeToString()})
        options = ["set.binpb", *self.options, "-o", output, *more]
        return self.project.run("generate", *options)

    def _file(self):
        """Most often one that others use."""
        used = [other for file in self.files for other in file.uses]
        return self.random.choice(self.files + used * 2)

    def _other(self, names, *taken):
        return self.random.choice([name for name in names if name not in taken])

    def _file_name(self):
        return self._other(FILE_NAMES, *(each.name for each in self.files))

    def _output(self):
        return self.project / "out" / self.random.choice(sorted(self.project.modules()))

    def edit_add_a_file(self):
        self.count += 1
        uses = self.random.sample(self.files, min(len(self.files), 2))
        self.files.append(File(self._file_name(), f"p{self.count}", uses))

    def edit_delete_a_file(self):
        self.files.remove(gone := self._file())
        for file in self.files:
            file.uses = [each for each in file.uses if each is not gone]

    def edit_move_a_file(self):
        self._file().name = self._file_name()

    def edit_rename_a_message(self):
        file = self._file()
        file.message = self._other(TYPE_NAMES, file.message, file.enum)

    def edit_rename_an_enum(self):
        file = self._file()
        file.enum = self._other(TYPE_NAMES, file.message, file.enum)

    def edit_rename_a_field(self):
        file = self._file()
        file.member = self._other(MEMBER_NAMES, file.member)

    def edit_renumber_an_enum(self):
        self._file().values.reverse()

    def edit_open_or_close_an_enum(self):
        self._file().proto3 ^= True

    def edit_import_publicly(self):
        self._file().public ^= True

    def edit_write_a_comment(self):
        self._file().comment = f"{self.random.choice('246')} {self.random.random()}"

    def edit_name_an_outer_class(self):
        name = self.random.choice(["AB", "Sub", "DeskGrpc", "PartOuterClass"])
        self._file().options["java_outer_classname"] = name

    def edit_unnest_the_types(self):
        self._file().options["java_multiple_files"] = True

    def edit_turn_stubs_on_or_off(self):
        self.options ^= {"--grpc"}

    def edit_change_a_template(self):
        name = self.random.choice(TEMPLATES)
        text = f'{{% include "orbuilder/{name}" %}}\n{{% include "line.j2" %}}\n'
        line = f"# {self.random.random()}\n"
        self.project.write({f"mine/{name}": text, "mine/line.j2": line})
        self.options.add("--templates=mine")

    def edit_go_back_to_our_templates(self):
        self.options.discard("--templates=mine")

    def edit_change_the_output(self):
        path = self._output().with_suffix(".py")
        lines = path.read_text("utf-8").split("\n")
        lines.insert(self.random.choice([1, 2, -1]), "MINE = 1")
        path.write_text("\n".join(lines), "utf-8")

    def edit_swap_the_text_of_two_modules(self):
        root = self.project / "out"
        paths = self.random.sample(sorted(self.project.modules()), 2)
        texts = [stamp.unstamped(root, f"{path}.py") for path in paths]
        for path, text in zip(paths, reversed(texts), strict=True):
            self.project.write({f"out/{path}.py": stamp.stamped(f"{path}.py", text)})

    def edit_delete_from_the_output(self):
        self._output().with_suffix(".py").unlink()


EDITS = sorted(name for name in vars(Editor) if name.startswith("edit_"))


@pytest.fixture(autouse=True)
def _no_protoc(monkeypatch):
    """Starting it would take most of the time, and it only fills in these."""

    def read(data, *_):
        files = FileDescriptorSet.FromString(data).file
        for each in (f for file in files for f in file.message_type[0].field):
            each.json_name = each.name
            if each.type_name:
                each.type = each.TYPE_ENUM if each.default_value else each.TYPE_MESSAGE
        return list(files)

    monkeypatch.setattr(protoc, "read_descriptor_set", read)


@pytest.mark.parametrize("seed", range(2))
def test_each_run_and_each_check_agree_with_a_fresh_run(tmp_path, seed):
    project = Project(tmp_path)
    editor = Editor(project, seed)
    assert editor.generate("out").code == 0
    edits = editor.random.sample(EDITS, len(EDITS))
    # Soon after, because black formats all that a user's template has a part in.
    edits.insert(
        edits.index("edit_change_a_template") + 2, "edit_go_back_to_our_templates"
    )
    for at, edit in enumerate(edits):
        getattr(editor, edit)()
        shutil.rmtree(project / "fresh", ignore_errors=True)
        assert (result := editor.generate("fresh")).code == 0, result.err
        fresh, story = project.read("fresh"), edits[: at + 1]
        differs = project.read() != fresh
        assert editor.generate("out", "--check").code == differs, story
        assert editor.generate("out").code == 0
        assert project.read() == fresh, story
