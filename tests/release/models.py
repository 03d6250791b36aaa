"""Models with external data, as a user saves them."""

import pickle

import numpy as np
import onnx
from onnx import numpy_helper


def plain_model(seed):
    """Two weights that differ with the seed, and one that does not."""
    arrays = [np.arange(400, dtype=np.float32) + n for n in (0, seed, seed * 1000)]
    weights = [numpy_helper.from_array(a, f"w{at}") for at, a in enumerate(arrays)]
    return onnx.ModelProto(ir_version=10, graph=onnx.GraphProto(initializer=weights))


def save_models(package, folder):
    """`1.onnx` and `2.onnx` share a weights file, and `3.onnx` has its own."""
    helpers = package.helpers
    folder.mkdir()
    for seed, weights in (1, "shared.bin"), (2, "shared.bin"), (3, "own.bin"):
        model = package.OnnxMl.ModelProto.convertFrom(plain_model(seed))
        helpers.save(model, folder / f"{seed}.onnx", external_data=weights)
    lean = helpers.load(folder / "3.onnx", external_data=False)
    (folder / "lean.pickle").write_bytes(pickle.dumps(lean))
