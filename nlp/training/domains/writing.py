"""Made-up examples for each model, from the one file of phrases."""

from collections.abc import Sequence
from random import Random

import numpy as np

from nlp.bundle import Aspect
from nlp.spans import label_parts
from nlp.training.corpus import Example
from nlp.training.distillation import TASK
from nlp.training.domains.data import BEAUTY, FASHION, HERE
from nlp.training.phrases import Phrases
from nlp.training.weak import Writer


def project(targets: np.ndarray, old: Sequence[Aspect], new: Sequence[Aspect]) -> np.ndarray:
    """[tokens, tags] for other aspects. What belonged to a dropped aspect goes to O."""
    before, after = (label_parts(TASK, [one.code for one in side]) for side in (old, new))
    places = [1 + after.index(label) if label in after else 0 for label in before]
    tags = [0, *places, *(place and place + len(after) for place in places)]
    return targets @ np.eye(1 + 2 * len(after), dtype=np.float32)[tags]


def writer(aspects: Sequence[Aspect], *, others_are_silent: bool = False) -> Writer:
    """Opinions of aspects outside `aspects` are left out, or else kept as text with no span."""
    every = list(dict.fromkeys([*FASHION.aspects, *BEAUTY.aspects]))
    phrases = Phrases(HERE / "phrases.toml", label_parts(TASK, [one.code for one in every]))

    def write(rng: Random) -> Example:
        is_opinion = rng.random() < 0.75
        while True:
            tokens, targets, _ = phrases.opinion(rng) if is_opinion else phrases.silence(rng)
            targets = project(targets, every, aspects)
            if others_are_silent or not is_opinion or not targets[0, 0]:
                return Example(tokens, targets)

    return write
