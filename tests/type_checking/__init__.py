"""Tests of what type checkers and editors make of the bindings."""
