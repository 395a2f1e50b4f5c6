"""Caches a frozen encoder's vectors, so that it reads each review once and not every epoch."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from nlp.bundle import checksum
from nlp.chain import length_batches
from nlp.terminal import progress
from nlp.training.fitting import mixed_precision
from nlp.training.network import Context, Network


@torch.no_grad()
def encode_all(network: Network, sentences: Sequence[Sequence[str]]) -> Context:
    assert network.encoder is not None
    network.eval()
    context = {}
    with mixed_precision(network):
        for batch in progress(length_batches(list(map(len, sentences)), 1500), "Encoding"):
            for i, found in zip(batch, network.encoder([sentences[i] for i in batch]), strict=True):
                context[tuple(sentences[i])] = found.to("cpu", torch.float16)
    return context


def cached_context(network: Network, sentences: Sequence[Sequence[str]], folder: Path) -> Context:
    distinct = sorted({tuple(sentence) for sentence in sentences if sentence})
    key = checksum(json.dumps([network.architecture.encoder, distinct]).encode())[:16]
    path = folder / f"context-{key}.safetensors"
    if not path.exists():
        context = encode_all(network, distinct)
        folder.mkdir(parents=True, exist_ok=True)
        joined = torch.cat([context[sentence] for sentence in distinct])
        save_file({"vectors": joined}, path.with_suffix(".partial"))
        path.with_suffix(".partial").replace(path)
    vectors = load_file(path)["vectors"].split(list(map(len, distinct)))
    return dict(zip(distinct, vectors, strict=True))
