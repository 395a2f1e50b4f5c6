"""Precision, recall and F1 of spans, and the calibration of their confidence.

At `span` level the first syllable, the last syllable and the label must match, as in the
UIT-ViSD4SA paper. At `review` level the review must have the label somewhere.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from nlp.files import Label, Review
from nlp.spans import TASKS, Span, project_label

LEVELS = ("span", "review")
_SYLLABLE = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")

Item = tuple[int, Hashable, str]  # review, place, label


def placed(text: str, labels: Sequence[Label]) -> list[tuple[Hashable, str]]:
    """Each label with the first and last syllables that it touches."""
    syllables = [match.span() for match in _SYLLABLE.finditer(text)]
    found: list[tuple[Hashable, str]] = []
    for start, end, label in labels:
        inside = [i for i, (left, right) in enumerate(syllables) if left < end and right > start]
        found.append(((inside[0], inside[-1]) if inside else (None, start, end), label))
    return found


def as_labels(spans: Sequence[Span]) -> list[Label]:
    return [(span.start, span.end, span.label) for span in spans]


def score(
    gold: Sequence[Review], predicted: Sequence[Sequence[Label]], task: str = "aspect#polarity"
) -> dict[str, Any]:
    """`[level][task]` holds `micro`, `macro` and `labels`, in percent, for each task that the
    predictions of `task` answer."""
    sides = [
        [
            (i, place, label)
            for i, (review, labels) in enumerate(zip(gold, side, strict=True))
            for place, label in placed(review.text, labels)
        ]
        for side in ([review.labels for review in gold], predicted)
    ]

    def view(items: list[Item], level: str, part: str) -> set[Item]:
        return {(i, level == "span" and at, project_label(name, part)) for i, at, name in items}

    return {
        level: {
            part: compare(view(sides[0], level, part), view(sides[1], level, part))
            for part in TASKS
            if part in task
        }
        for level in LEVELS
    }


def compare(want: set[Item], got: set[Item]) -> dict[str, Any]:
    right, wanted, given = (Counter(item[2] for item in side) for side in (want & got, want, got))
    rows = {label: _rates(right[label], wanted[label], given[label]) for label in wanted | given}
    macro = np.mean(list(rows.values()) or [(0, 0, 0)], axis=0)
    return {
        "micro": _named(_rates(right.total(), wanted.total(), given.total())),
        "macro": _named(macro),
        "labels": {label: _named(rows[label]) | {"gold": wanted[label]} for label in sorted(rows)},
    }


def _rates(right: int, wanted: int, given: int) -> tuple[float, float, float]:
    return (
        100 * right / (given or 1),
        100 * right / (wanted or 1),
        200 * right / (wanted + given or 1),
    )


def _named(rates: Any) -> dict[str, float]:
    names = ("precision", "recall", "f1")
    return {name: round(float(rate), 2) for name, rate in zip(names, rates, strict=True)}


def outcomes(
    gold: Sequence[Review], tagged: Sequence[Sequence[Span]], task: str
) -> tuple[np.ndarray, np.ndarray]:
    """The confidence of each span, and whether it is exactly right."""
    confidence, right = [], []
    for review, spans in zip(gold, tagged, strict=True):
        want = {(at, project_label(name, task)) for at, name in placed(review.text, review.labels)}
        confidence += [span.confidence for span in spans]
        right += [item in want for item in placed(review.text, as_labels(spans))]
    return np.array(confidence), np.array(right, float)


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """Expected calibration error over ten bins of equal width."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    gaps = np.bincount(bins, confidence - right)
    return round(float(np.abs(gaps).sum() / (len(right) or 1)), 4)


def evaluate(gold: Sequence[Review], tagged: Sequence[Sequence[Span]], task: str) -> dict[str, Any]:
    scores = score(gold, [as_labels(spans) for spans in tagged], task)
    error = calibration_error(*outcomes(gold, tagged, task))
    return {"reviews": len(gold), **scores, "calibration_error": error}
