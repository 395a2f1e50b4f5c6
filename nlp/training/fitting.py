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
from nlp.training.corpus import Example
from nlp.training.network import Context, Network


def mixed_precision(network: Network) -> torch.autocast:
    """bfloat16 where the hardware has it: up to five times faster, on a CPU too."""
    device = network.table.weight.device.type
    if device == "cuda":
        return torch.autocast(device, torch.bfloat16, torch.cuda.is_bf16_supported())
    return torch.autocast(device, torch.bfloat16, torch.cpu._is_avx512_bf16_supported())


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
    optimizer = _optimizer(network, schedule)
    rates = [group["lr"] for group in optimizer.param_groups]
    weights = [weight for group in optimizer.param_groups for weight in group["params"]]
    average = [weight.detach().clone() for weight in weights]
    done = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, weights[0].device, weights_only=True)
        if saved["identity"] != identity:
            raise TaggerError(f"{checkpoint} is from other data or settings: delete it to restart")
        network.load_own_state(saved["network"])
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
            loss = _loss(network, examples, context)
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


def _optimizer(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    head: list[Tensor] = []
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


def _emissions(
    network: Network, sentences: Sequence[Sequence[str]], context: Context | None
) -> tuple[Tensor, Tensor]:
    with mixed_precision(network):
        batch = network.batch(sentences, context)
        return network(batch), batch.padding


def _loss(network: Network, examples: Sequence[Example], context: Context | None) -> Tensor:
    emissions, padding = _emissions(network, [example.tokens for example in examples], context)
    targets = pad_sequence([torch.from_numpy(example.targets) for example in examples])
    targets = targets.to(emissions.device).float()
    targets[..., 0][padding] = 1
    return network.crf.loss(emissions, targets / targets.sum(2, keepdim=True), padding)


@torch.no_grad()
def score_batches(
    network: Network, sentences: Sequence[Sequence[str]], context: Context | None = None
) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    """Indices, emissions and padding of each batch of the non-empty sentences."""
    network.eval()
    for batch in progress(length_batches(list(map(len, sentences)), 1500), "Tagging"):
        yield batch, *_emissions(network, [sentences[i] for i in batch], context)


def predict_marginals(
    network: Network, sentences: Sequence[Sequence[str]], context: Context | None = None
) -> list[np.ndarray]:
    """[tokens, tags] of probabilities for each sentence."""
    found = [np.zeros((0, network.crf.num_tags), np.float16)] * len(sentences)
    for batch, emissions, padding in score_batches(network, sentences, context):
        marginals = network.crf.marginals(emissions, padding).half().cpu().numpy()
        for column, i in enumerate(batch):
            found[i] = marginals[: len(sentences[i]), column].copy()
    return found
