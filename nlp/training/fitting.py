"""The training loop: seeded, resumable, with averaged weights."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from nlp.chain import length_batches
from nlp.errors import TaggerError
from nlp.presets import Schedule
from nlp.terminal import log, progress
from nlp.training.corpus import HINT_WIDTH, Example
from nlp.training.network import Batch, Context, Network

HINT_WEIGHT = 0.5


def mixed_precision(network: Network) -> torch.autocast:
    """bfloat16 where the hardware has it: up to five times faster, on a CPU too."""
    device = network.table.weight.device.type
    on_gpu = device == "cuda"
    able = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
    if able and network.encoder:
        network.encoder.halve_frozen_weights()
    return torch.autocast(device, torch.bfloat16, able)


def fit(
    network: Network,
    draw: Callable[[Random], Sequence[Example]],
    schedule: Schedule,
    *,
    checkpoint: Path | None = None,
    identity: str = "",
    context: Context | None = None,
    after_epoch: Callable[[], None] | None = None,
) -> None:
    """Train on the examples that `draw` gives for each epoch, and leave the averaged weights.

    A checkpoint is written after each epoch, and resumed if it has the same `identity`.
    """
    # Guesses the examples' hints from the network's states, and is no part of the model.
    readout = network.output.weight.new_zeros(network.output.in_features, HINT_WIDTH)
    optimizer = _optimizer(network, readout.requires_grad_(), schedule)
    rates = [group["lr"] for group in optimizer.param_groups]
    weights = [weight for group in optimizer.param_groups for weight in group["params"]]
    average = [weight.detach().clone() for weight in weights]
    done = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, weights[0].device, weights_only=True)
        if saved["identity"] != identity:
            raise TaggerError(f"{checkpoint} is from other data or settings: delete it to restart")
        network.load_own_state(saved["network"])
        readout.data = saved["readout"]
        optimizer.load_state_dict(saved["optimizer"])
        average, done = saved["average"], saved["epochs"]
        log(f"Resuming after epoch {done}")

    for epoch in range(done, schedule.epochs):
        rng = Random(f"{schedule.seed}/{epoch}")
        torch.manual_seed(rng.getrandbits(32))
        batches = _batches(draw(rng), schedule.batch_tokens, rng)
        network.train()
        began, total = time.monotonic(), 0.0
        for step, examples in enumerate(progress(batches, f"Epoch {epoch + 1}")):
            elapsed = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(elapsed / 0.05, 1.05 - elapsed)
            loss = _loss(network, readout, examples, context)
            (loss / schedule.batch_tokens).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
            if step % 4 == 0:
                # The average looks back over about a tenth of the run.
                pace = min(1.0, 40 / (len(batches) * schedule.epochs))
                with torch.no_grad():
                    torch._foreach_lerp_(average, weights, pace)
        per_token = total / sum(len(example.tokens) for batch in batches for example in batch)
        seconds = time.monotonic() - began
        log(f"Epoch {epoch + 1}/{schedule.epochs}: loss {per_token:.4f}, {seconds:.0f} s")
        if checkpoint:
            state = {
                "network": network.own_state(),
                "readout": readout.detach(),
                "optimizer": optimizer.state_dict(),
                "average": average,
                "epochs": epoch + 1,
                "identity": identity,
            }
            torch.save(state, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
        if after_epoch:
            after_epoch()
    with torch.no_grad():
        torch._foreach_copy_(weights, average)
    network.eval()


def _optimizer(network: Network, readout: Tensor, schedule: Schedule) -> torch.optim.Optimizer:
    head = [readout]
    encoder: list[Tensor] = []
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            (encoder if name.startswith("encoder.") else head).append(weight)
    groups = [
        {"params": head, "lr": schedule.learning_rate},
        {"params": encoder, "lr": schedule.encoder_learning_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)


def _batches(examples: Sequence[Example], tokens: int, rng: Random) -> list[list[Example]]:
    shuffled = rng.sample(examples, len(examples))
    batches = length_batches([len(example.tokens) for example in shuffled], tokens)
    rng.shuffle(batches)
    return [[shuffled[i] for i in batch] for batch in batches]


def _loss(
    network: Network, readout: Tensor, examples: Sequence[Example], context: Context | None
) -> Tensor:
    with mixed_precision(network):
        batch = network.batch([example.tokens for example in examples], context)
        states = network.states(batch)
        emissions, missed = network.emissions(states), _hint_error(states, readout, examples)
    targets = pad_sequence([torch.from_numpy(example.targets) for example in examples])
    targets = targets.to(emissions.device).float()
    targets[..., 0][batch.padding] = 1
    tags = network.crf.loss(emissions, targets / targets.sum(2, keepdim=True), batch.padding)
    return tags + HINT_WEIGHT * missed


def _hint_error(states: Tensor, readout: Tensor, examples: Sequence[Example]) -> Tensor | float:
    """A teacher's vectors say far more of each token than its tag does (Romero et al., 2015)."""
    if all(example.hints is None for example in examples):
        return 0.0
    table = np.zeros((*states.shape[:2], HINT_WIDTH), np.float16)
    for column, example in enumerate(examples):
        if example.hints is not None:
            table[: len(example.hints), column] = example.hints
    hints = torch.from_numpy(table).to(states.device).float()
    return (((states @ readout - hints) ** 2).mean(2) * hints.any(2)).sum()


@torch.no_grad()
def score_batches(
    network: Network, sentences: Sequence[Sequence[str]], context: Context | None = None
) -> Iterator[tuple[list[int], Batch, Tensor]]:
    """Indices, input and emissions of each batch of the non-empty sentences."""
    network.eval()
    for indices in progress(length_batches(list(map(len, sentences)), 1500), "Tagging"):
        with mixed_precision(network):
            batch = network.batch([sentences[i] for i in indices], context)
            emissions = network(batch)
        yield indices, batch, emissions


def predict_marginals(
    network: Network, sentences: Sequence[Sequence[str]], context: Context | None = None
) -> list[np.ndarray]:
    """[tokens, tags] of probabilities for each sentence."""
    found = [np.zeros((0, network.crf.num_tags), np.float16)] * len(sentences)
    for indices, batch, emissions in score_batches(network, sentences, context):
        marginals = network.crf.marginals(emissions, batch.padding).half().cpu().numpy()
        for column, i in enumerate(indices):
            found[i] = marginals[: len(sentences[i]), column].copy()
    return found
