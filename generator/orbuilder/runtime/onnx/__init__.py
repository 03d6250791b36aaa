"""The code behind `helpers`. Only a package with ONNX's schemas carries a copy.

It names no generated class, so it serves every flavour and release.
"""
