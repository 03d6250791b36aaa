"""Generates typed Python bindings with the API of protobuf's Java bindings.

The supported interfaces are the command line, the config and the generated code.
"""

__version__ = "0.2.0"
