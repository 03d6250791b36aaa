"""A real transformer, downloaded once into Hugging Face's cache."""

from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

MINILM = "Xenova/all-MiniLM-L6-v2"


def download():
    return Path(hf_hub_download(MINILM, "onnx/model.onnx"))


def download_or_skip():
    try:
        return download()
    except OSError as error:
        pytest.skip(f"cannot download {MINILM}: {error}")
