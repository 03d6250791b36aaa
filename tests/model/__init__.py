"""Tests of the names and the code that awkward schemas get."""
