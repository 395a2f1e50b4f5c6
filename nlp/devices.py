"""Choosing between the CPU and a GPU, without importing torch where there can be no GPU."""

import ctypes
import sys
from importlib.util import find_spec

from nlp.errors import TaggerError

DEVICES = ("auto", "cpu", "cuda")


def require_torch(purpose: str) -> None:
    if not _has_torch():
        raise TaggerError(f"{purpose} needs the torch extra: in the clone, pip install '.[torch]'")


def choose_device(device: str) -> str:
    if device not in DEVICES:
        raise TaggerError(f"Unknown device '{device}': use one of {', '.join(DEVICES)}")
    if device == "cpu":
        return "cpu"
    if device == "cuda":
        require_torch("A GPU")
    if _has_driver() and _has_torch():
        import torch

        if torch.cuda.is_available():
            return "cuda"
    if device == "cuda":
        raise TaggerError(
            "No CUDA GPU is available: check the NVIDIA driver and that torch is a CUDA build, "
            "or use device cpu"
        )
    return "cpu"


def _has_torch() -> bool:
    return all(find_spec(module) for module in ("torch", "torchcrf", "safetensors"))


def _has_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
