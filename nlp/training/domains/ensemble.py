"""Distils several models into one. Where labels are few and noisy, their mean beats each."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from nlp.bundle import Manifest
from nlp.presets import Schedule
from nlp.text import tokenize
from nlp.training.augment import fragment, join
from nlp.training.corpus import Example
from nlp.training.fitting import predict_marginals
from nlp.training.job import Job
from nlp.training.storage import Model, load_model
from nlp.training.weak import Writer, lessons, run_and_score


def distil_mean(
    job: Job, teachers: Sequence[Path], unlabelled: Sequence[str], schedule: Schedule, write: Writer
) -> Manifest:
    """Go on from the first teacher. Their answers on new text show what they know together."""
    models = list(map(load_model, teachers))

    def taught(sentences: list[list[str]]) -> list[Example]:
        sentences = list(filter(None, sentences))
        answers = zip(*(predict_marginals(one.network, sentences) for one in models), strict=True)
        return list(map(Example, sentences, (np.mean(each, 0) for each in answers)))

    rng = Random(schedule.seed)
    real = taught([tokenize(review.text) for review in job.reviews])
    shuffled = [
        join([fragment(one, rng) for one in rng.sample(real, rng.choice((1, 2, 2, 3)))], rng).tokens
        for _ in range(2 * len(real))
    ]
    examples = real + taught([*shuffled, *map(tokenize, unlabelled)])
    manifest, network = models[0]
    record = {key: manifest.training[key] for key in ("labels", "held_out", "terms")}
    record["teachers_from"] = [one.manifest.training["from_bundle"] for one in models]
    manifest = replace(manifest, name=job.manifest_name(), scores={}, training=record, checksums={})
    return run_and_score(job, Model(manifest, network), schedule, lessons(examples, write))
