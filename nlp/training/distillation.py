"""Trains a small student on its teachers' tag probabilities, on labelled and unlabelled text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
import torch

from nlp.bundle import Architecture, Manifest, checksum, read_manifest
from nlp.errors import TaggerError
from nlp.presets import Schedule
from nlp.text import tokenize
from nlp.training.augment import fragment, join, retype
from nlp.training.corpus import Example, repair, text_key, to_example
from nlp.training.job import Job, run_job
from nlp.training.network import Network
from nlp.training.phrases import Phrases
from nlp.training.storage import Model, load_model
from nlp.training.teaching import Panel, Teacher
from nlp.training.vectors import Vectors, start_from_vectors
from nlp.vocabulary import Vocabulary

TASK = "aspect#polarity"
GOLD_SHARE = 0.4  # of a labelled review's target; the teachers give the rest
RARE_SHARE = 0.012  # reviews with a label rarer than this are drawn more often
LONGEST = 200  # tokens kept of an unlabelled review
SAMPLE = 400  # labelled reviews that set the axes of the hints
SAME_OPENING = 60  # letters; reviews that share this many are taken for copies


@dataclass
class Lessons:
    """Draws each epoch's examples."""

    labelled: list[Example]
    unlabelled: list[Example]
    phrases: Phrases | None
    repeats: int = 2  # of each labelled review

    def __post_init__(self) -> None:
        self._real = self.labelled * self.repeats + self.unlabelled
        count = self._real[0].targets.shape[1] // 2
        held = np.array([one.targets[:, 1 : 1 + count].sum(0, np.float32) for one in self._real])
        share = held.sum(0) / held.sum() + 1e-9
        boost = np.sqrt(RARE_SHARE / share).clip(1, 4) - 1
        self._copies = (1 + (held.clip(0, 1) * boost).max(1)).tolist()

    def draw(self, rng: Random) -> list[Example]:
        examples = [
            example
            for example, copies in zip(self._real, self._copies, strict=True)
            for _ in range(int(copies + rng.random()))
        ]
        examples += [self._compose(rng) for _ in range(len(self._real) // 4)]
        return [retype(example, rng, bare=0.22) for example in examples]

    def _compose(self, rng: Random) -> Example:
        pieces = []
        for _ in range(rng.choice((1, 1, 2, 2, 3, 4))):
            chance = rng.random() if self.phrases else 1
            if self.phrases and chance < 0.55:
                pieces.append((self.phrases.opinion if chance < 0.3 else self.phrases.silence)(rng))
            else:
                pieces.append(fragment(rng.choice(self._real), rng))
        return join([piece for piece in pieces if piece.tokens] or self._real[:1], rng)


def distil(
    job: Job,
    teachers: Sequence[Teacher],
    unlabelled: Sequence[Sequence[str]],
    architecture: Architecture,
    schedule: Schedule,
    *,
    phrases: Path | None = None,
    vectors: Vectors | None = None,
    base: str | Path | None = None,
) -> Manifest:
    """`unlabelled` holds each source's texts. Copies of dev or held-out reviews are dropped.

    Given a `base` student, another round goes on from its weights and keeps its thresholds.
    """
    manifests = [read_manifest(teacher.model) for teacher in teachers]
    aspects, labels = job.list_aspects(manifests[0].aspects), manifests[0].labels
    codes = [aspect.code for aspect in aspects]
    if base:
        manifests.append(read_manifest(base))
    if any(m.task != TASK or [aspect.code for aspect in m.aspects] != codes for m in manifests):
        raise TaggerError(f"Every model must tag {TASK} with the aspects {', '.join(codes)}")
    written = Phrases(phrases, labels) if phrases else None

    scored = {text_key(review.text) for review in job.dev}
    reviews = [review for review in job.split()[0] if text_key(review.text) not in scored]
    gold = [to_example(repair(review), TASK, labels) for review in reviews]
    gold = [example for example in gold if example.tokens]
    known = [example.tokens for example in gold]
    panel = Panel(teachers, known[:SAMPLE], job.cache or job.work, job.device)
    labelled = [
        answer._replace(targets=GOLD_SHARE * example.targets + (1 - GOLD_SHARE) * answer.targets)
        for example, answer in zip(gold, panel.ask(known), strict=True)
    ]
    taught: list[Example] = []
    for sentences in new_sentences(unlabelled, [one.text for one in (*job.reviews, *job.dev)]):
        taught += panel.ask(sentences)
    lessons = Lessons(labelled, list(map(written.mute, taught)) if written else taught, written)

    record = {
        "teachers": [
            {"name": m.name, "fingerprint": m.fingerprint, "weight": teacher.weight}
            for m, teacher in zip(manifests, teachers, strict=False)
        ],
        "reviews": len(labelled),
        "unlabelled": len(taught),
        "phrases": written and checksum(written.source.encode()),
        "pretrained_vectors": len(vectors or ()),
    }
    manifest = Manifest(job.manifest_name(), TASK, aspects, architecture, training=record)
    if base:
        first, network = load_model(base)
        record["earlier_round"] = first.training
        manifest = replace(manifest, architecture=first.architecture, decoding=first.decoding)
        # It knows the labelled reviews nearly by heart, so they now weigh less.
        lessons = replace(lessons, repeats=1)
        return run_job(job, Model(manifest, network), schedule, lessons.draw)
    # Counting a retyped epoch gives teencode and text without diacritics their own rows.
    sample = lessons.draw(Random(schedule.seed))
    vocabulary = Vocabulary.count((t for one in sample for t in one.tokens), least=4, spell=False)
    torch.manual_seed(schedule.seed)
    network = Network(architecture, vocabulary, labels)
    if vectors:
        start_from_vectors(network, vectors)
    return run_job(job, Model(manifest, network), schedule, lessons.draw)


def new_sentences(sources: Sequence[Sequence[str]], known: Sequence[str]) -> list[list[list[str]]]:
    """The tokens of each source's texts, less copies of a known or an earlier text."""
    seen = {"", *(text_key(text)[:SAME_OPENING] for text in known)}
    kept: list[list[list[str]]] = []
    for texts in sources:
        kept.append([])
        for text in texts:
            if (key := text_key(text)[:SAME_OPENING]) not in seen:
                seen.add(key)
                kept[-1].append(tokenize(text)[:LONGEST])
    return [sentences for sentences in kept if sentences]
