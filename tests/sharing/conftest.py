"""Four packages: `shop` is built on `base`, and `app` on `shop` and two others."""

import shutil

import pytest

from tests.sharing.modules import precompile
from tests.support.project import Project, config

SCHEMAS = {
    "protos/base/money.proto": """
        syntax = "proto2"; package base; import "google/protobuf/any.proto";
        enum Currency { EUR = 1; USD = 2; }
        message Money {
          optional int64 cents = 1; repeated string tags = 2; optional bytes blob = 3;
          map<string, int32> parts = 4; optional google.protobuf.Any why = 5;
          extensions 100 to 199;
        }
        service Bank { rpc Pay(Money) returns (Money); }""",
    "protos/base/spare.proto": """
        syntax = "proto3"; package base; message Spare { int32 n = 1; }""",
    "protos/shop/order.proto": """
        syntax = "proto2"; package shop; import "money.proto";
        message Order { repeated base.Money prices = 1; }
        extend base.Money { optional string memo = 100; }""",
    "protos/geo/place.proto": """
        edition = "2023"; package geo;
        message Place { string name = 1; repeated int32 path = 2; bytes map = 3;
                        extensions 10 to 20; }""",
    "protos/app/job.proto": """
        syntax = "proto2"; package app;
        import "order.proto"; import "money.proto"; import "place.proto";
        import "onnx/onnx-ml.proto"; import "google/protobuf/any.proto";
        message Job {
          optional shop.Order order = 1; optional base.Currency currency = 2;
          map<string, geo.Place> places = 3; repeated onnx.TensorProto tensors = 4;
          optional google.protobuf.Any extra = 5;
          oneof where { geo.Place place = 6; base.Money fee = 7; }
        }
        extend geo.Place { optional base.Money rent = 10; }
        service Runner { rpc Run(Job) returns (geo.Place); }""",
}


def target(name, *externs):
    return f'sources = ["protos/{name}"]\noutput = "{name}"\nextern = {list(externs)}'


TARGETS = config(
    target("app", "shop", "geo", "onnx_builders") + "\ngrpc = true",
    target("shop", "base"),
    target("base"),
    target("geo"),
)


@pytest.fixture(scope="session")
def team(tmp_path_factory):
    """Not to be changed. One run makes it, though each extern is listed too late."""
    folder = tmp_path_factory.mktemp("team")
    project = Project(folder, SCHEMAS | {"pyproject.toml": TARGETS})
    assert project.generate().err == ""
    precompile(project)
    return project


@pytest.fixture
def project(team, tmp_path):
    return Project(shutil.copytree(team.folder, tmp_path / "project"))
