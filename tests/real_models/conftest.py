from pathlib import Path

import onnx
import pytest

from tests.support.minilm import MINILM, download_or_skip

ONNX_FOLDER = Path(onnx.__file__).parent
PACKAGED = sorted(
    path.relative_to(ONNX_FOLDER).as_posix() for path in ONNX_FOLDER.rglob("*.onnx")
)


@pytest.fixture(scope="module", params=[*PACKAGED, MINILM])
def model_bytes(request):
    """Each model that the `onnx` package holds, and a real transformer."""
    assert PACKAGED, f"no model in {ONNX_FOLDER}"
    if request.param != MINILM:
        return (ONNX_FOLDER / request.param).read_bytes()
    return download_or_skip().read_bytes()
