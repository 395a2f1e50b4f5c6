"""Learns to mark spans from labels of whole reviews."""

import json
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch

from nlp import metrics, visd4sa
from nlp.bundle import Decoding, Manifest, checksum
from nlp.devices import choose_device
from nlp.errors import TaggerError
from nlp.files import Review
from nlp.presets import Schedule
from nlp.reading import COMMON
from nlp.spans import join_label, label_parts
from nlp.tagger import Tagger
from nlp.terminal import log
from nlp.text import tokenize
from nlp.training.augment import join, retype
from nlp.training.corpus import Example, to_example
from nlp.training.distillation import TASK
from nlp.training.fitting import fit, predict_marginals
from nlp.training.job import Job, run_job
from nlp.training.latent import LatentCRF, lattice
from nlp.training.network import Network
from nlp.training.phrases import Phrases
from nlp.training.storage import Model, load_model, save_manifest
from nlp.vocabulary import Vocabulary

LONGEST = 400  # tokens; a longer review says too little about where its labels lie
DECODING = Decoding(span_threshold=0.3, review_threshold=0.5, rival_threshold=0.9)
GUIDING = Schedule(epochs=8, batch_tokens=300, learning_rate=2e-3)
Writer = Callable[[Random], Example]
Draw = Callable[[Random], list[Example]]


def schedule_for(reviews: int) -> Schedule:
    """A small set needs smaller batches and more epochs to make enough steps."""
    epochs = min(30, max(8, 30_000 // reviews))
    return Schedule(epochs=epochs, batch_tokens=min(1000, 250 + reviews // 10))


def learn_from_labels(
    job: Job,
    base: str | Path,
    schedule: Schedule,
    *,
    marked: Sequence[Review] = (),
    write: Writer | None = None,
) -> Manifest:
    """Go on from `base`, whose sense of where a phrase begins and ends guides the new spans.

    `marked` reviews have spans: they refine that sense, and are learnt as they are.
    `write` makes up further examples.
    The job's dev reviews, and the share that it holds out, are only scored, at review level.
    """
    training, held_out = job.split()
    job = replace(job, reviews=training, holdout=0, dev=[*held_out, *job.dev])
    parent, network = load_model(base)
    if parent.task != TASK or parent.architecture.encoder:
        raise TaggerError(f"{base} cannot be the start: use a small model of {TASK}")
    terms = " ".join(dict.fromkeys(filter(None, (parent.training.get("terms"), job.terms))))
    record = {
        "from_bundle": f"{parent.name} {parent.fingerprint}",
        "labels": "review-level",
        "held_out": len(job.dev),
        "marked": checksum(json.dumps(marked).encode()) if marked else None,
        "terms": terms,
    }
    aspects = job.list_aspects()
    manifest = Manifest(
        job.manifest_name(), TASK, aspects, parent.architecture, DECODING, training=record
    )
    numbers = {join_label(*parts): i for i, parts in enumerate(manifest.labels)}
    if unknown := {label for one in marked for *_, label in one.labels} - numbers.keys():
        raise TaggerError(f"The marked spans have labels that the list lacks: {min(unknown)}")
    reviews = [(tokenize(one.text), one.labels) for one in training]
    reviews = [(tokens, labels) for tokens, labels in reviews if 0 < len(tokens) <= LONGEST]
    sentences = [tokens for tokens, _ in reviews]

    torch.manual_seed(schedule.seed)
    device = choose_device(job.device)
    guide = network
    network = widened(network, (token for tokens in sentences for token in tokens))
    network = network.relabelled(manifest.labels)
    spans = [to_example(review, TASK, manifest.labels) for review in marked if review.text.strip()]
    if spans:
        log("Learning where spans begin and end")
        guide = deepcopy(network).to(device)
        fit(guide, lambda rng: [retype(example, rng) for example in spans], GUIDING)
    edges = predict_marginals(guide.to(device), sentences)
    examples = [
        lattice(tokens, [numbers[label] for *_, label in labels], len(numbers), seen)
        for (tokens, labels), seen in zip(reviews, edges, strict=True)
    ]
    crf = LatentCRF(manifest.labels)
    crf.load_state_dict(network.crf.state_dict())
    network.crf = crf
    return run_and_score(job, Model(manifest, network), schedule, lessons(examples + spans, write))


def run_and_score(job: Job, model: Model, schedule: Schedule, draw: Draw) -> Manifest:
    """The dev reviews have no spans, so only the review level is scored."""
    manifest = run_job(replace(job, dev=()), model, schedule, draw)
    if job.dev:
        tagged = Tagger.load(job.out).tag([review.text for review in job.dev])
        scores = metrics.score(job.dev, list(map(metrics.as_labels, tagged)))
        manifest = replace(manifest, scores={"reviews": len(job.dev), "review": scores["review"]})
        save_manifest(manifest, job.out)
    return manifest


def lessons(examples: list[Example], write: Writer | None) -> Draw:
    """Each epoch: the reviews, retyped, some of them beside filler or a made-up opinion."""
    phone_labels = label_parts(TASK, [aspect.code for aspect in visd4sa.ASPECTS])
    phrases = Phrases(Path(__file__).with_name("phones.toml"), phone_labels)
    tags = examples[0].targets.shape[1]

    def piece(rng: Random) -> Example:
        if write and rng.random() < 0.7:
            return write(rng)
        return silent(phrases.silence(rng).tokens, tags)

    def draw(rng: Random) -> list[Example]:
        drawn = [
            join(rng.sample([example, piece(rng)], 2), rng) if rng.random() < 0.1 else example
            for example in examples
        ]
        for _ in range(len(examples) // 5):
            drawn.append(join([piece(rng) for _ in range(rng.choice((1, 1, 2, 3)))], rng))
        return [retype(example, rng, bare=0.2) for example in drawn]

    return draw


def silent(tokens: list[str], tags: int) -> Example:
    return Example(tokens, np.eye(1, tags, dtype=np.float16).repeat(len(tokens), 0))


@torch.no_grad()
def widened(network: Network, tokens: Iterable[str]) -> Network:
    """A copy that also knows the syllables of `tokens`, and forgets the rarest of its own."""
    old = network.vocabulary
    seen = Vocabulary.count(tokens, least=2, spell=old.spell)
    new = Vocabulary(
        list(dict.fromkeys([*seen.syllables, *list(old.syllables)[:COMMON]])),
        list(dict.fromkeys([*seen.folded, *list(old.folded)[:COMMON]])),
        spell=old.spell,
    )
    # A new syllable starts as the unknown one, which is what the network took it for.
    rows = [
        0,
        *(old.syllables.get(form, 0) for form in new.syllables),
        *(old.folded.get(form, 0) for form in new.folded),
        *range(1 + len(old.syllables) + len(old.folded), old.size),
    ]
    other = Network(network.architecture, new, network.labels)
    other.load_own_state(network.own_state() | {"table.weight": network.table.weight[rows]})
    return other
