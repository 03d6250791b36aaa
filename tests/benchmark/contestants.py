"""Each job as a user of each library would write it.

A class imports its library when it is made, so a fresh process holds only one.
"""

import copy
import importlib
from pathlib import Path


class Contestant:
    def edit(self, source, target):
        model = self.load(source)
        model.graph.node[0].name = "renamed"
        self.save(model, target)
        return target

    def edit_over_a_file(self, source, target):
        Path(target).write_bytes(b"old")
        return self.edit(source, target)

    def load(self, path):
        return self.parse(Path(path).read_bytes())

    def save(self, model, path):
        Path(path).write_bytes(self.encode(model))

    def walk(self, data):
        # Keeping the values would add the same cost to all, and blur the ratio.
        total = 0
        for node in self.parse(data).graph.node:
            total = hash((total, node.name, node.op_type, *node.input, *node.output))
        return total

    def append(self, data):
        model = self.parse(data)
        model.graph.node.append(self.schema.NodeProto(name="last"))
        return self.encode(model)

    def keep_a_node(self, path):
        graph = self.schema.GraphProto(node=[self.load(path).graph.node[0]])
        return self.schema.ModelProto(graph=graph)

    def transform_mapped(self, path):
        model = self.load(path)
        for node in list(model.graph.node)[::100]:
            node.doc_string = "changed"
        return model

    def build_by_keywords(self, count):
        schema = self.schema
        nodes = [
            schema.NodeProto(
                op_type="Add",
                input=[f"v{at}", "one"],
                output=[f"v{at + 1}"],
                name=f"n{at}",
            )
            for at in range(count)
        ]
        graph = schema.GraphProto(name="g", node=nodes)
        return self.encode(schema.ModelProto(graph=graph, ir_version=8))

    # A library without these ways of doing a job does it in the way that it has.

    def load_mapped(self, path):
        return self.load(path)

    def edit_mapped(self, source, target):
        return self.edit(source, target)

    def build_by_chain(self, count):
        return self.build_by_keywords(count)


class Orbuilder(Contestant):
    def __init__(self):
        from onnx_builders import OnnxMl, helpers

        self.schema, self.helpers = OnnxMl, helpers

    def parse(self, data):
        return self.schema.ModelProto.parseFrom(data)

    def encode(self, model):
        return model.toByteArray()

    def load(self, path):
        return self.helpers.load(path)

    def load_mapped(self, path):
        return self.helpers.load(path, mapped=True)

    def rename(self, model):
        builder = model.toBuilder()
        builder.getGraphBuilder().getNodeBuilder(0).setName("renamed")
        return model, builder.build()

    def edit(self, source, target):
        self.helpers.save(self.rename(self.load(source))[1], target)
        return target

    def edit_mapped(self, source, target):
        self.helpers.save(self.rename(self.load_mapped(source))[1], target)
        return target

    def append(self, data):
        builder = self.parse(data).toBuilder()
        builder.getGraphBuilder().addNode(self.schema.NodeProto(name="last"))
        return builder.build().toByteArray()

    def keep_a_node(self, path):
        builder = self.schema.ModelProto.newBuilder()
        builder.getGraphBuilder().addNode(self.load(path).graph.node[0])
        return builder.build()

    def transform_mapped(self, path):
        from onnx_builders import transform

        model = self.load_mapped(path)
        chosen = {node.name for node in model.graph.node[::100]}

        def change(node):
            return node.replace(doc_string="changed") if node.name in chosen else node

        return transform(model, self.schema.NodeProto, change)

    def build_by_chain(self, count):
        schema = self.schema
        graph = schema.GraphProto.newBuilder().setName("g")
        for at in range(count):
            graph.addNode(
                schema.NodeProto.newBuilder()
                .setOpType("Add")
                .addInput(f"v{at}")
                .addInput("one")
                .addOutput(f"v{at + 1}")
                .setName(f"n{at}")
            )
        model = schema.ModelProto.newBuilder().setIrVersion(8).setGraph(graph).build()
        return model.toByteArray()


class Onnx(Contestant):
    def __init__(self):
        import onnx

        self.schema = onnx

    def parse(self, data):
        return self.schema.load_model_from_string(data)

    def encode(self, model):
        return model.SerializeToString()

    def load(self, path):
        return self.schema.load(path)

    def save(self, model, path):
        self.schema.save(model, path)

    def rename(self, model):
        renamed = self.schema.ModelProto()
        renamed.CopyFrom(model)
        renamed.graph.node[0].name = "renamed"
        return model, renamed

    def build_by_keywords(self, count):
        helper = self.schema.helper
        nodes = [
            helper.make_node("Add", [f"v{at}", "one"], [f"v{at + 1}"], f"n{at}")
            for at in range(count)
        ]
        graph = helper.make_graph(nodes, "g", [], [])
        return self.encode(helper.make_model(graph, ir_version=8, opset_imports=[]))


class ProtobufPy(Contestant):
    def __init__(self):
        self.schema = importlib.import_module("with_protobuf_py.onnx_ml_pb")

    def parse(self, data):
        return self.schema.ModelProto.from_binary(data)

    def encode(self, model):
        return model.to_binary()

    def rename(self, model):
        """Its fastest way: copy only the path to the node, and share the rest."""
        renamed = copy.copy(model)
        graph = renamed.graph = copy.copy(model.graph)
        graph.node = list(graph.node)
        graph.node[0] = copy.copy(graph.node[0])
        graph.node[0].name = "renamed"
        return model, renamed


class MypyProtobuf(Contestant):
    def __init__(self):
        self.schema = importlib.import_module("with_mypy_protobuf.onnx_ml_pb2")

    def parse(self, data):
        return self.schema.ModelProto.FromString(data)

    def encode(self, model):
        return model.SerializeToString()


class Betterproto2(Contestant):
    def __init__(self):
        self.schema = importlib.import_module("with_betterproto2.onnx")

    def parse(self, data):
        return self.schema.ModelProto.parse(data)

    def encode(self, model):
        return bytes(model)


CONTESTANTS = {
    "orbuilder": Orbuilder,
    "onnx": Onnx,
    "mypy-protobuf": MypyProtobuf,
    "protobuf-py": ProtobufPy,
    "betterproto2": Betterproto2,
}


def prepared(contestant, job, source, target, nodes):
    """The job as a call without arguments. Making its input is no part of it."""
    if job in ("parse", "walk", "append"):
        arguments = [source.read_bytes()]
    elif job == "rename":
        arguments = [contestant.load(source)]
    elif job.startswith("build"):
        arguments = [nodes]
    else:
        arguments = [source, target] if job.startswith("edit") else [source]
    return lambda: getattr(contestant, job)(*arguments)
