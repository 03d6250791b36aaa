"""All that the generator knows about ONNX in particular."""
