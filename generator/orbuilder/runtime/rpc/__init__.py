"""The code behind the modules of services. Only a package that has them carries a copy.

Nothing else imports it, so nothing else needs `grpcio`.
"""

from .. import deprecated
from .methods import (
    AioStreamStream,
    AioStreamUnary,
    AioUnaryStream,
    AioUnaryUnary,
    Deprecated,
    StreamStream,
    StreamUnary,
    UnaryStream,
    UnaryUnary,
    connect,
)
from .reflection import ServiceDescriptor, describe, enable_reflection
from .serving import Requests, Response, Responses, serve, unimplemented
from .status import error_details, error_status

__all__ = [
    "AioStreamStream",
    "AioStreamUnary",
    "AioUnaryStream",
    "AioUnaryUnary",
    "Deprecated",
    "Requests",
    "Response",
    "Responses",
    "ServiceDescriptor",
    "StreamStream",
    "StreamUnary",
    "UnaryStream",
    "UnaryUnary",
    "connect",
    "deprecated",
    "describe",
    "enable_reflection",
    "error_details",
    "error_status",
    "serve",
    "unimplemented",
]
