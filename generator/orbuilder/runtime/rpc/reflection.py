# mypy: disable-error-code="import-untyped, import-not-found"
"""Server reflection, which grpcio-reflection answers from our private pools."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import ServiceDescriptor

from .grpcio import add_on

__all__ = ["ServiceDescriptor", "describe", "enable_reflection"]


def describe(module: ModuleType, name: str) -> ServiceDescriptor:
    """The descriptor of a service that the file of `module` declares."""
    # A client may ask for an extension, or for what an `Any` holds, from any file.
    module._FILE.load_pool()
    service: ServiceDescriptor = module.getDescriptor().services_by_name[name]
    return service


def enable_reflection(server: Any, own: Any, others: Iterable[object]) -> None:
    reflection = add_on(
        "grpc_reflection.v1alpha.reflection", "grpcio-reflection", "enableReflection"
    )
    services = [own, *map(_service, [*others, reflection.SERVICE_NAME])]
    pools = _Pools(service.file.pool for service in services)
    names = {service.full_name for service in services}
    reflection.enable_server_reflection(names, server, pools)


def _service(given: Any) -> Any:
    if hasattr(given, "getServiceDescriptor"):
        return given.getServiceDescriptor()
    if not isinstance(given, str):
        raise TypeError(f"expected a service's module or its full name, got {given!r}")
    try:
        pools: Any = descriptor_pool
        return pools.Default().FindServiceByName(given)
    except KeyError:
        raise ValueError(
            f"no imported _pb2 module has the service {given!r}; import its module, or"
            " for a service that orbuilder generated, give the module itself"
        ) from None


class _Pools:
    """Several descriptor pools as one. The first that knows a name answers for it."""

    def __init__(self, pools: Iterable[Any]) -> None:
        self._pools = list(dict.fromkeys(pools))

    def FindFileContainingSymbol(self, symbol: str) -> Any:
        try:
            return self.__getattr__("FindFileContainingSymbol")(symbol)
        except KeyError:
            # A client may name a method, which is no symbol to a pool.
            return self.FindMethodByName(symbol).containing_service.file

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def find(key: Any, *rest: Any) -> Any:
            if not isinstance(key, str):  # A descriptor, which only its own pool knows.
                return getattr(key.file.pool, method)(key, *rest)
            for pool in self._pools:
                with contextlib.suppress(KeyError):
                    return getattr(pool, method)(key, *rest)
            raise KeyError(key)

        return find
