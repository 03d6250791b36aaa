"""Measures the bindings beside other libraries. See docs/performance.md."""
