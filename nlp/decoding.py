"""From tag probabilities to spans.

Every likely span gets its exact probability, and the likeliest disjoint ones are kept. A label
that the review probably holds, though no one stretch is sure, keeps its best span too: filters
and charts count reviews.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nlp.bundle import Decoding
from nlp.reading import Tokens
from nlp.spans import POLARITIES, Span, join_label

FLOOR = 0.02  # spans less likely than this are never considered
LONGEST = 150  # tokens in a span


class Candidates(NamedTuple):
    """Parallel arrays, with one entry for each possible span."""

    review: np.ndarray
    label: np.ndarray
    first: np.ndarray  # token
    last: np.ndarray
    start: np.ndarray  # character
    end: np.ndarray
    probability: np.ndarray
    expected: np.ndarray  # number of spans with this label in the review


def find_candidates(marginals: np.ndarray, tokens: Tokens) -> Candidates:
    """`marginals` is [time, batch, tags]. Spans begin and end on words."""
    _, size, tags = marginals.shape
    count, flat = tags // 2, marginals.reshape(-1)
    begins = marginals[:, :, 1 : 1 + count]
    first, review, label = np.nonzero(begins >= FLOOR)
    # All spans grow together, a token at a time, until they are too unlikely.
    growing = np.arange(len(first))
    at = (first * size + review) * tags + 1 + label
    mass = flat[at]
    origins, probabilities = [], []
    for _ in range(LONGEST):
        following = at + size * tags
        going_on = mass * flat[following + count] / (flat[at] + flat[at + count])
        origins.append(growing)
        probabilities.append(mass - going_on)
        alive = going_on >= FLOOR
        growing, at, mass = growing[alive], following[alive], going_on[alive]
        if not len(growing):
            break
    origin, probability = np.concatenate(origins), np.concatenate(probabilities)
    first, review, label = first[origin], review[origin], label[origin]
    last = first + np.repeat(np.arange(len(origins)), list(map(len, origins)))
    keep = (probability >= FLOOR) & tokens.words[first, review] & tokens.words[last, review]
    review, label, first, last = review[keep], label[keep], first[keep], last[keep]
    start, end = tokens.starts[first, review], tokens.ends[last, review]
    expected = begins.sum(0)[review, label]
    return Candidates(review, label, first, last, start, end, probability[keep], expected)


def choose_spans(
    found: Candidates, reviews: int, labels: Sequence[tuple[str, str]], decoding: Decoding
) -> list[tuple[Span, ...]]:
    scales = np.array([decoding.label_scales.get(join_label(*parts), 1.0) for parts in labels])
    scale = scales[found.label]
    merit = found.probability / scale
    sure = merit >= decoding.span_threshold
    likely = found.expected >= decoding.review_threshold * scale
    if decoding.rival_threshold:
        aspect = found.review * len(labels) + found.label // len(POLARITIES)
        strongest = np.zeros(reviews * len(labels))
        np.maximum.at(strongest, aspect, found.expected)
        likely &= found.expected >= np.minimum(strongest[aspect], decoding.rival_threshold)
    order = np.flatnonzero(likely)
    order = order[np.argsort(-merit[order], kind="stable")]
    confidence = calibrate(found.probability, decoding.calibration).round(4)

    chosen: list[list[Span]] = [[] for _ in range(reviews)]
    present: set[int] = set()
    stride = int(found.last.max(initial=0)) + 1
    taken = bytearray(reviews * stride)
    columns = (
        found.review,
        found.label,
        found.review * len(labels) + found.label,
        found.review * stride + found.first,
        found.review * stride + found.last + 1,
        found.start,
        found.end,
        sure,
        confidence,
    )
    for review, label, key, left, right, start, end, is_sure, chance in zip(
        *(column[order].tolist() for column in columns), strict=True
    ):
        if (is_sure or key not in present) and taken.find(1, left, right) < 0:
            taken[left:right] = b"\1" * (right - left)
            present.add(key)
            aspect, polarity = labels[label]
            chosen[review].append(Span(start, end, aspect, polarity, chance))
    return [tuple(sorted(spans)) for spans in chosen]


def calibrate(probability: np.ndarray, calibration: tuple[float, float]) -> np.ndarray:
    slope, offset = calibration
    bounded = probability.astype(np.float64).clip(1e-6, 1 - 1e-6)
    return 1 / (1 + np.exp(-slope * np.log(bounded / (1 - bounded)) - offset))
