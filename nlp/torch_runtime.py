"""Runs a bundle's network in torch: on a GPU, or on the CPU for a model with an encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch

from nlp.errors import TaggerError
from nlp.reading import Tokens
from nlp.training.network import Batch, Context, Network
from nlp.training.storage import load_model


class TorchRuntime:
    def __init__(self, network: Network, context: Context | None = None) -> None:
        self._network, self._context = network.eval(), context
        self._device = network.table.weight.device.type
        self.batch_tokens = 1024
        if self._device == "cuda":
            self.batch_tokens = 16_384 if network.encoder else 131_072

    @classmethod
    def load(cls, folder: Path, device: str, threads: int | None) -> Self:
        if threads:
            torch.set_num_threads(threads)
        try:
            return cls(load_model(folder).network.to(device))
        except torch.OutOfMemoryError as error:
            raise TaggerError("The GPU has no room for the model: use device cpu") from error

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
                context = network.encode(tokens.strings(texts), len(rows), self._context)
            emissions = network(Batch(rows, padding, context))
        return network.crf.marginals(emissions, padding).float().cpu().numpy()
