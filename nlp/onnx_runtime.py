"""Runs a bundle's int8 graph on the CPU."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from nlp.bundle import GRAPH, Manifest, read_file
from nlp.chain import forward_backward
from nlp.errors import BundleError
from nlp.reading import Tokens


class OnnxRuntime:
    batch_tokens = 1024  # small enough that a batch stays in the processor's cache

    def __init__(self, folder: Path, manifest: Manifest, threads: int | None) -> None:
        options = onnxruntime.SessionOptions()
        # ONNX Runtime's default counts the host's cores, not those that this process may use.
        options.intra_op_num_threads = threads or min(4, _usable_cores())
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The arena would keep for ever what the longest text needed.
        options.enable_cpu_mem_arena = False
        options.enable_mem_pattern = False
        graph = read_file(folder, manifest, GRAPH)
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors share no narrower base
            raise BundleError(f"Cannot load {folder / GRAPH}: {error}") from error
        if self._session.get_outputs()[0].shape[-1] != 1 + 2 * len(manifest.labels):
            raise BundleError(f"The aspects of {folder} do not match its {GRAPH}")

    def marginals(self, tokens: Tokens, texts: Sequence[str]) -> np.ndarray:
        inputs = {"rows": tokens.rows, "lengths": tokens.lengths}
        emissions, transitions = self._session.run(None, inputs)
        # In double precision, the order of a sum is too small a matter to change a span.
        return forward_backward(np, emissions.astype(np.float64), transitions, tokens.padding)[0]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
