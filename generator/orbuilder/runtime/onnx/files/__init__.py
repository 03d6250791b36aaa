"""Loads and saves models, with the weights files that they name."""
