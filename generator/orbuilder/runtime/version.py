"""Read by the packages of other releases, before they import this one."""

VERSION = 2
"""A runtime runs whatever was generated for its number, or for a lower one.

Raise it after each release, and whenever generated code needs more of the runtime.
"""
