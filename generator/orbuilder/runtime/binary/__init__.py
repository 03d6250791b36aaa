"""The wire format: framing, decoding, encoding and streams."""
