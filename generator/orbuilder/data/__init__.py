"""Reads files of messages, for `orbuilder show` and `orbuilder compare`."""
