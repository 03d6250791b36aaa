"""Turns the model into the text of files."""
