"""Runs a bundle's network in torch: on a GPU, or on the CPU for a model with an encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from nlp.errors import TaggerError
from nlp.reading import Tokens
from nlp.training.network import Batch
from nlp.training.storage import load_model


class TorchRuntime:
    def __init__(self, folder: Path, device: str, threads: int | None) -> None:
        if threads:
            torch.set_num_threads(threads)
        self._device = device
        try:
            self._network = load_model(folder).network.to(device)
        except torch.OutOfMemoryError as error:
            raise TaggerError("The GPU has no room for the model: use device cpu") from error
        self.batch_tokens = 1024
        if device == "cuda":
            self.batch_tokens = 16_384 if self._network.encoder else 131_072

    def marginals(self, tokens: Tokens, texts: Sequence[str]) -> np.ndarray:
        try:
            return self._run(tokens, texts)
        except torch.OutOfMemoryError as error:
            raise MemoryError from error

    @torch.inference_mode()
    def _run(self, tokens: Tokens, texts: Sequence[str]) -> np.ndarray:
        network = self._network
        rows = torch.tensor(tokens.rows, device=self._device)
        padding = torch.tensor(tokens.padding, device=self._device)
        with torch.autocast(self._device, torch.float16, enabled=self._device == "cuda"):
            context = None
            if network.encoder:
                vectors = network.encoder(tokens.strings(texts))
                context = vectors[0].new_zeros(*padding.shape, network.encoder.width)
                context.transpose(0, 1)[~padding.T] = torch.cat(vectors)
            emissions = network(Batch(rows, padding, context))
        return network.crf.marginals(emissions, padding).float().cpu().numpy()
