"""What a fine-tuning run learns from, and what it is then judged on."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any
from zlib import crc32

from nlp import Tagger, metrics
from nlp.files import Review
from nlp.presets import FINE_TUNING
from nlp.training.corpus import text_key

HELD_OUT_SHARE = 0.25
# Each correction is shown this often in an epoch, beside this many replayed reviews.
REPEATS = 3
REPLAYS = 8
MOST_REPEATED = 3000  # examples; with many corrections, repeating adds only time
MOST_UNSEEN = 500
# Over all epochs. A few short reviews make too few steps to change a firm model's mind.
FEWEST_WORDS = 40_000


@dataclass(frozen=True)
class Lesson:
    taught: list[Review]
    held_out: list[Review]
    # Other reviews with the old model's own tags: some to train on, and some only to compare.
    replayed: list[Review]
    unseen: list[Review]

    def examples(self) -> list[Review]:
        repeats = min(REPEATS, max(1, MOST_REPEATED // len(self.taught)))
        return self.taught * repeats + self.replayed

    def epochs(self) -> int:
        words = sum(len(review.text.split()) for review in self.examples())
        return max(FINE_TUNING.epochs, FEWEST_WORDS // max(words, 1))


def split(corrections: Sequence[Review]) -> tuple[list[Review], list[Review]]:
    """To teach, and to hold out. The text decides, so no later run learns a held-out one."""
    sides: tuple[list[Review], list[Review]] = ([], [])
    for review in corrections:
        sides[crc32(text_key(review.text).encode()) < HELD_OUT_SHARE * 2**32].append(review)
    return sides


def plan(corrections: Sequence[Review], others: Sequence[str], old: Tagger) -> Lesson:
    """Replaying the old model's output keeps it from forgetting, with no need for its data."""
    taught, held_out = split(corrections)
    by_key = {text_key(text): text for text in others}
    for review in corrections:
        by_key.pop(text_key(review.text), None)
    texts = Random(0).sample(list(by_key.values()), len(by_key))
    unseen_count = min(MOST_UNSEEN, len(texts) // 4)
    texts = texts[: unseen_count + REPLAYS * len(taught)]
    tagged = list(map(Review, texts, map(metrics.as_labels, old.tag(texts))))
    return Lesson(taught, held_out, tagged[unseen_count:], tagged[:unseen_count])


def compare(lesson: Lesson, old: Tagger, new: Tagger) -> dict[str, Any]:
    return {
        "taught": len(lesson.taught),
        "replayed": len(lesson.replayed),
        "held_out": len(lesson.held_out),
        "unseen": len(lesson.unseen),
        "before": f1(old, lesson.held_out),
        "after": f1(new, lesson.held_out),
        "agreement": f1(new, lesson.unseen)["review"] if lesson.unseen else None,
    }


def f1(tagger: Tagger, gold: Sequence[Review]) -> dict[str, float]:
    """Micro F1 in percent, for exact spans and for each review's set of labels."""
    tagged = tagger.tag([review.text for review in gold])
    scores = metrics.score(gold, [metrics.as_labels(spans) for spans in tagged])
    return {level: scores[level]["aspect#polarity"]["micro"]["f1"] for level in metrics.LEVELS}
