"""Tests of the `helpers` module, with `onnx` and onnxruntime as the references."""
