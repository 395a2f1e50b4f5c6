"""Fits the decoding thresholds and the calibration on reviews that the network has not seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from nlp import metrics
from nlp.bundle import Decoding
from nlp.decoding import choose_spans
from nlp.files import Review
from nlp.spans import Span, join_label, project_label
from nlp.tagger import Tagger

SPAN_THRESHOLDS = (0.3, 0.35, 0.4, 0.45)
REVIEW_THRESHOLDS = (0.4, 0.45, 0.5, 0.55)
RARITY_POWERS = (0.0, 0.1, 0.2, 0.3)
COMMON_SHARE = 0.03  # a label with this share of the spans needs no help


def tune(tagger: Tagger, held_out: Sequence[Review], training: Sequence[Review]) -> Decoding:
    """F1 peaks at a threshold of half its own value, so rare, hard labels want a lower one."""
    task, labels = tagger.manifest.task, tagger.manifest.labels
    counts = Counter(project_label(label, task) for one in training for *_, label in one.labels)
    names = [join_label(*parts) for parts in labels]
    rarity = {name: min(1, (counts[name] + 1) / counts.total() / COMMON_SHARE) for name in names}
    batches = list(tagger.candidates([review.text for review in held_out]))

    def decode(decoding: Decoding) -> list[tuple[Span, ...]]:
        tagged: dict[int, tuple[Span, ...]] = {}
        for batch, found in batches:
            tagged.update(
                zip(batch, choose_spans(found, len(batch), labels, decoding), strict=True)
            )
        return [tagged.get(i, ()) for i in range(len(held_out))]

    def merit(decoding: Decoding) -> float:
        scores = metrics.score(held_out, list(map(metrics.as_labels, decode(decoding))), task)
        # Users see the review level. Macro F1 weighs less because it is the noisier.
        return sum(
            weight * (scores[level][task]["micro"]["f1"] + scores[level][task]["macro"]["f1"] / 4)
            for level, weight in (("span", 1), ("review", 1.5))
        )

    options = [
        Decoding(span, review, {name: round(rarity[name] ** power, 3) for name in names})
        for span, review, power in product(SPAN_THRESHOLDS, REVIEW_THRESHOLDS, RARITY_POWERS)
    ]
    best = max(options, key=merit)
    return replace(
        best, calibration=fit_calibration(*metrics.outcomes(held_out, decode(best), task))
    )


def fit_calibration(confidence: np.ndarray, right: np.ndarray) -> tuple[float, float]:
    """Platt scaling, with a weak pull towards no change so that little data does no harm."""
    bounded = confidence.clip(1e-4, 1 - 1e-4)
    inputs = np.stack([np.log(bounded / (1 - bounded)), np.ones_like(bounded)], 1)
    unchanged = np.array([1.0, 0.0])
    # Newton's method with a bound on the curvature, which always converges.
    step = np.linalg.inv(inputs.T @ inputs / 4 + np.eye(2))
    weights = unchanged
    for _ in range(200):
        errors = 1 / (1 + np.exp(-inputs @ weights)) - right
        weights = weights - step @ (inputs.T @ errors + weights - unchanged)
    return round(float(weights[0]), 4), round(float(weights[1]), 4)
