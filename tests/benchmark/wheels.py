"""Wheels of real schemas' `_pb2` modules, unpacked into the scratch folder.

They are not among our dependencies, since they would overwrite other packages' modules.
"""

import functools

OPENTELEMETRY = "opentelemetry-proto==1.46.2"
XDS = "xds-protos==1.85.0"


@functools.cache
def unpacked(space, wheel):
    folder = space.folder / wheel.partition("==")[0]
    options = "--quiet", "--no-deps", "--no-compile", "--target", folder
    space.python("-m", "pip", "install", *options, wheel)
    return folder
