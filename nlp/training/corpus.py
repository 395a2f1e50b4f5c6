"""Labelled reviews, and their conversion to tagged tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nlp.files import Label, Review
from nlp.spans import join_label, project_label
from nlp.text import fold, is_word, token_offsets

HINT_WIDTH = 128


class Example(NamedTuple):
    tokens: list[str]
    targets: np.ndarray  # [tokens, tags]: one-hot gold, or a teacher's probabilities
    hints: np.ndarray | None = None  # [tokens, HINT_WIDTH]: a teacher's vectors; zero if unknown

    def only(self, places: np.ndarray) -> "Example":
        hints = None if self.hints is None else self.hints[places]
        return Example([self.tokens[i] for i in places.tolist()], self.targets[places], hints)


def text_key(text: str) -> str:
    """Equal for copies of a review that differ in case, diacritics, spacing or punctuation."""
    return "".join(filter(str.isalnum, fold(text)))


def repair(review: Review) -> Review:
    """Shift spans back into place where the text was edited after it was labelled.

    The sign is a run of final spans whose edges miss the words, and that one shift puts right.
    """
    labels = sorted(review.labels)
    offsets = list(token_offsets(review.text))
    edges = {edge for pair in offsets for edge in pair}

    def misses(spans: Sequence[Label]) -> int:
        return sum(edge not in edges for start, end, _ in spans for edge in (start, end))

    if misses(labels) < 2:
        return Review(review.text, labels)
    overshoot = min(0, len(review.text) - labels[-1][1])
    options = [
        labels[:first] + [(start + shift, end + shift, name) for start, end, name in labels[first:]]
        for shift in (-1, 1, -2, 2, -3, 3, overshoot, overshoot - 1)
        for first in reversed(range(len(labels)))
    ]
    best = min(options, key=misses)
    return Review(review.text, best if misses(best) <= misses(labels) - 2 else labels)


def to_example(review: Review, task: str, labels: Sequence[tuple[str, str]]) -> Example:
    """Each span takes the words that it touches and that no earlier span has taken."""
    index = {join_label(*parts): i for i, parts in enumerate(labels)}
    offsets = list(token_offsets(review.text.rstrip()))
    tokens = [review.text[start:end] for start, end in offsets]
    tags = np.zeros(len(tokens), int)
    free = 0
    for start, end, label in sorted(review.labels):
        inside = [
            i
            for i, (left, right) in enumerate(offsets[free:], free)
            if left < end and right > start and is_word(tokens[i])
        ]
        if inside:
            number = index[project_label(label, task)]
            free = inside[-1] + 1
            tags[inside[0]] = 1 + number
            tags[inside[0] + 1 : free] = 1 + len(labels) + number
    return Example(tokens, np.eye(1 + 2 * len(labels), dtype=np.float16)[tags])


def to_labels(text: str, tags: Sequence[int], labels: Sequence[tuple[str, str]]) -> list[Label]:
    found: list[Label] = []
    for (start, end), tag in zip(token_offsets(text.rstrip()), tags, strict=True):
        if tag > len(labels):
            found[-1] = (found[-1][0], end, found[-1][2])
        elif tag:
            found.append((start, end, join_label(*labels[tag - 1])))
    return found
