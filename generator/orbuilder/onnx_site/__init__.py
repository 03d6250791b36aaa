"""What ONNX adds to the reference site, which itself knows nothing of it."""
