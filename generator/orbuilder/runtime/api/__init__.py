"""The base classes of generated code. They are thin, and call downwards."""
