"""Training on labelled reviews alone: from scratch, or on from a bundle."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import torch

from nlp.bundle import Architecture, Manifest
from nlp.presets import FINE_TUNING, Schedule
from nlp.text import tokenize
from nlp.training.augment import retype
from nlp.training.corpus import Example, repair, to_example
from nlp.training.job import Job, run_job
from nlp.training.network import Network
from nlp.training.storage import Model, load_model
from nlp.training.vectors import Vectors, start_from_vectors
from nlp.vocabulary import Vocabulary


def train(
    job: Job,
    architecture: Architecture,
    schedule: Schedule,
    *,
    task: str = "aspect#polarity",
    vectors: Vectors | None = None,
) -> Manifest:
    record = {"pretrained_vectors": len(vectors or ())}
    manifest = Manifest(
        job.manifest_name(), task, job.list_aspects(), architecture, training=record
    )
    tokens = [token for review in job.split()[0] for token in tokenize(review.text)]
    vocabulary = Vocabulary.count(
        chain(tokens, vectors or (), vectors or ()), least=2, spell=architecture.char_lstm
    )
    torch.manual_seed(schedule.seed)
    network = Network(architecture, vocabulary, manifest.labels)
    if vectors:
        start_from_vectors(network, vectors)
    return _run(job, Model(manifest, network), schedule)


def fine_tune(job: Job, base: str | Path, schedule: Schedule = FINE_TUNING) -> Manifest:
    """Go on from a bundle's weights. Aspects that it lacks are added; its vocabulary stays."""
    parent, network = load_model(base)
    terms = " ".join(dict.fromkeys((parent.training.get("terms", ""), job.terms))).strip()
    manifest = replace(
        parent,
        name=job.manifest_name(),
        aspects=job.list_aspects(parent.aspects),
        scores={},
        training={"from_bundle": f"{parent.name} {parent.fingerprint}", "terms": terms},
    )
    torch.manual_seed(schedule.seed)
    if manifest.labels != parent.labels:
        network = network.relabelled(manifest.labels)
    return _run(job, Model(manifest, network), schedule)


def _run(job: Job, model: Model, schedule: Schedule) -> Manifest:
    manifest, encoder = model.manifest, model.network.encoder
    examples = [to_example(repair(one), manifest.task, manifest.labels) for one in job.split()[0]]
    if encoder and not encoder.tune:
        schedule = replace(schedule, retype=False)  # only the original text is in the cache

    def draw(rng: Random) -> list[Example]:
        return [retype(example, rng) for example in examples] if schedule.retype else examples

    return run_job(job, model, schedule, draw)
