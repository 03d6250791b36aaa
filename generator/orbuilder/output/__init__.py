"""Puts generated files on disk, touching nothing that is not ours."""
