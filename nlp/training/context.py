"""Caches a frozen encoder's vectors, so that it reads each review once and not every epoch."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from nlp.bundle import checksum
from nlp.chain import length_batches
from nlp.terminal import progress
from nlp.training.fitting import Context, mixed_precision
from nlp.training.network import Network


@torch.no_grad()
def cached_context(network: Network, sentences: Sequence[Sequence[str]], folder: Path) -> Context:
    assert network.encoder is not None
    distinct = sorted({tuple(sentence) for sentence in sentences if sentence})
    lengths = [len(sentence) for sentence in distinct]
    key = checksum(json.dumps([network.architecture.encoder, distinct]).encode())[:16]
    path = folder / f"context-{key}.safetensors"
    if not path.exists():
        vectors = {}
        with mixed_precision(network):
            for batch in progress(length_batches(lengths, 1500), "Encoding"):
                for i, found in zip(
                    batch, network.encoder([distinct[i] for i in batch]), strict=True
                ):
                    vectors[i] = found.to("cpu", torch.float16)
        folder.mkdir(parents=True, exist_ok=True)
        joined = torch.cat([vectors[i] for i in range(len(distinct))])
        save_file({"vectors": joined}, path.with_suffix(".partial"))
        path.with_suffix(".partial").replace(path)
    return dict(zip(distinct, load_file(path)["vectors"].split(lengths), strict=True))
