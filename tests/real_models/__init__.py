"""Tests of the shipped bindings and schemas against the official `onnx` package."""
