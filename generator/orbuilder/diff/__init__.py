"""What changed between two schemas, for code that uses the bindings and on the wire."""
