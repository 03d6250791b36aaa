"""Loads and saves models, with the weights files that they name.

Stored files of every format must stay readable. Format 1 is plain ONNX. Format 2 adds
each tensor's CRC to the model, and an index to the weights file. Format 3 ties each CRC
to its reference. In format 4, the index's labels also cover samples of the data.
"""
