"""The CRF's forward-backward pass, on numpy arrays or torch tensors.

Scaling each step, instead of working in log space, makes a step one matrix product.
"""

from types import ModuleType
from typing import Any

Array = Any  # numpy.ndarray or torch.Tensor


def forward_backward(
    xp: ModuleType, emissions: Array, transitions: Array, padding: Array, counts: Array = None
) -> tuple[Array, Array]:
    """Each tag's probability at each token, and each sequence's log partition function.

    `xp` is numpy or torch, `emissions` is [time, batch, tags] and `padding` is [time, batch].
    A sequence is read as lying between two O tags. Padding is forced to O, and O to O scores
    nothing, so padding changes no result. `counts`, a [tags, tags] array of zeros, receives how
    often each transition is expected.
    """
    steps = len(emissions)
    moves = xp.exp(transitions)
    peak = xp.amax(emissions, axis=2, keepdims=True)
    weights = xp.exp(xp.clip(emissions - peak, -60, None))
    weights[padding] = 0
    weights[:, :, 0][padding] = 1
    peak[padding] = 0

    forward = xp.empty_like(weights)
    scales = xp.empty_like(peak)
    reach = moves[0]
    for t in range(steps):
        here = xp.multiply(reach, weights[t], out=forward[t])
        here /= xp.sum(here, axis=1, keepdims=True, out=scales[t])
        reach = here @ moves
    closing = reach[:, :1]

    weights /= scales
    back = moves[:, 0] / closing
    for t in range(steps - 1, -1, -1):
        forward[t] *= back
        ahead = back * weights[t]
        if counts is not None and t:
            counts += forward[t - 1].T @ ahead * moves
        back = ahead @ moves.T
    if counts is not None:
        counts[0] += forward[0].sum(0)
        counts[:, 0] += forward[-1].sum(0)
    return forward, ((xp.log(scales) + peak).sum(0) + xp.log(closing))[:, 0]


def length_batches(lengths: list[int], tokens: int) -> list[list[int]]:
    """Indices of the non-empty sequences, by length, in batches of at most `tokens` padded."""
    batches: list[list[int]] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not lengths[i]:
            continue
        if not batches or (len(batches[-1]) + 1) * lengths[i] > tokens:
            batches.append([])
        batches[-1].append(i)
    return batches
