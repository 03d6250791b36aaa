"""Errors with details, which grpcio-status carries as a `google.rpc.Status`."""

from __future__ import annotations

from typing import Any, TypeVar

from .. import any_content
from .grpcio import add_on, grpc

T = TypeVar("T")


def error_status(code: Any, message: str, *details: object) -> Any:
    """A failure with details, for a handler to give to `context.abort_with_status`.

    `code` is a `grpc.StatusCode`. Each detail is a message, generated or from a `_pb2`
    module. It needs the package grpcio-status.
    """
    rpc_status = add_on("grpc_status.rpc_status", "grpcio-status", "errorStatus")
    status_pb2 = add_on("google.rpc.status_pb2", "grpcio-status", "errorStatus")
    if not isinstance(code, grpc.StatusCode):
        raise TypeError(f"expected a grpc.StatusCode, got {code!r}")
    if code is grpc.StatusCode.OK:
        raise ValueError("an error's code cannot be OK")
    status = status_pb2.Status(code=code.value[0], message=message)
    for detail in details:
        status.details.add(**any_content.packed(detail))
    return rpc_status.to_status(status)


def error_details(error: object, cls: type[T]) -> list[T]:
    """The details of one class that came with a `grpc.RpcError`, if any did.

    It needs the package grpcio-status.
    """
    rpc_status = add_on("grpc_status.rpc_status", "grpcio-status", "errorDetails")
    if not isinstance(error, grpc.RpcError):
        raise TypeError(f"expected a grpc.RpcError, got {type(error).__qualname__}")
    name, status = any_content.name_of(cls), rpc_status.from_call(error)
    return [
        any_content.parsed(cls, detail.value)
        for detail in (() if status is None else status.details)
        if any_content.names(detail.type_url, name)
    ]
