from pathlib import Path

import onnx
import pytest
from huggingface_hub import hf_hub_download

ONNX_FOLDER = Path(onnx.__file__).parent
PACKAGED = sorted(
    path.relative_to(ONNX_FOLDER).as_posix() for path in ONNX_FOLDER.rglob("*.onnx")
)
MINILM = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="module", params=[*PACKAGED, MINILM])
def model_bytes(request):
    """Each model that the `onnx` package holds, and a real transformer."""
    assert PACKAGED, f"no model in {ONNX_FOLDER}"
    if request.param != MINILM:
        return (ONNX_FOLDER / request.param).read_bytes()
    try:
        path = hf_hub_download(MINILM, "onnx/model.onnx")
    except OSError as error:
        pytest.skip(f"cannot download {MINILM}: {error}")
    return Path(path).read_bytes()
