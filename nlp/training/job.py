"""What training from scratch, fine-tuning and distillation share: from examples to a bundle."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random
from zlib import crc32

import torch

from nlp import metrics, visd4sa
from nlp.bundle import MANIFEST, Aspect, Manifest, checksum
from nlp.devices import choose_device
from nlp.errors import TaggerError
from nlp.files import Review
from nlp.presets import Schedule
from nlp.tagger import Tagger
from nlp.terminal import log
from nlp.text import tokenize
from nlp.torch_runtime import TorchRuntime
from nlp.training.context import cached_context
from nlp.training.corpus import Example, text_key, to_labels
from nlp.training.fitting import fit, score_batches
from nlp.training.network import Context, Network
from nlp.training.storage import Model, save_manifest, save_model
from nlp.training.tuning import tune


@dataclass(frozen=True)
class Job:
    """The labelled data of a run, and where its bundle goes."""

    reviews: Sequence[Review]
    out: Path
    name: str | None = None  # default: the folder's
    aspects: Sequence[Aspect] | None = None  # default: those in the data
    dev: Sequence[Review] = ()  # only ever scored
    holdout: float = 0.0  # share of the reviews kept back to tune thresholds and confidence
    terms: str = ""  # of the training data, for the manifest
    device: str = "auto"
    cache: Path | None = None  # for encoders' vectors and teachers' labels

    def __post_init__(self) -> None:
        if not 0 <= self.holdout <= 0.5:
            raise TaggerError("The share held out must be between 0 and 0.5")
        if not any(review.labels for review in self.split()[0]):
            raise TaggerError("The training data holds no labelled span")
        if (self.out / MANIFEST).exists() and not self.work.exists():
            raise TaggerError(f"{self.out} already holds a model: choose another folder")

    @property
    def work(self) -> Path:
        """Holds the checkpoint until the run ends."""
        return self.out / "unfinished"

    def split(self) -> tuple[list[Review], list[Review]]:
        """Reviews to train on, and those held out. Copies of a review land on the same side."""
        sides: tuple[list[Review], list[Review]] = ([], [])
        for review in self.reviews:
            sides[crc32(text_key(review.text).encode()) < self.holdout * 2**32].append(review)
        return sides

    def manifest_name(self) -> str:
        return self.name or self.out.resolve().name

    def list_aspects(self, inherited: Sequence[Aspect] = ()) -> tuple[Aspect, ...]:
        codes = {label.split("#")[0] for review in self.reviews for *_, label in review.labels}
        listed = self.aspects or inherited
        missing = sorted(codes - {aspect.code for aspect in listed})
        if self.aspects and missing:
            raise TaggerError(f"The data has aspects that the list lacks: {', '.join(missing)}")
        names = {aspect.code: aspect for aspect in visd4sa.ASPECTS}
        return (*listed, *(names.get(c, Aspect(c, c.title(), c.title())) for c in missing))


def run_job(
    job: Job, model: Model, schedule: Schedule, draw: Callable[[Random], Sequence[Example]]
) -> Manifest:
    """Fit, save, tune and score. Run again after a crash, it resumes from the last epoch."""
    network = model.network.to(choose_device(job.device))
    training, held_out = job.split()
    record = {
        "reviews": len(training),
        "held_out": len(held_out),
        "sha256": checksum(json.dumps(job.reviews).encode()),
        "terms": job.terms,
        **asdict(schedule),
    }
    manifest = replace(model.manifest, training=record | model.manifest.training)
    job.work.mkdir(parents=True, exist_ok=True)
    context: Context = {}
    if network.encoder and not network.encoder.tune:
        for reviews in filter(None, (job.reviews, job.dev)):
            context |= cached_context(network, _sentences(reviews), job.cache or job.work)

    def report() -> None:
        if job.dev:
            log(f"  dev span F1 by Viterbi: {viterbi_f1(network, job.dev, manifest.task, context)}")

    fit(
        network,
        draw,
        schedule,
        checkpoint=job.work / "checkpoint.pt",
        identity=checksum((manifest.to_json() + network.vocabulary.to_json()).encode()),
        context=context,
        after_epoch=report,
    )
    viterbi = viterbi_f1(network, job.dev, manifest.task, context) if job.dev else None
    manifest = save_model(Model(manifest, network), job.out)

    # Tune and score the file that will serve, not the network that it came from.
    if context:  # but spare a frozen encoder a second reading
        tagger = Tagger(manifest, network.vocabulary, TorchRuntime(network, context), "cpu")
    else:
        device = job.device if network.encoder else "cpu"
        tagger = Tagger.load(job.out, device=device, threads=torch.get_num_threads())
    if held_out:
        manifest = tagger.manifest = replace(manifest, decoding=tune(tagger, held_out, training))
    if job.dev:
        tagged = tagger.tag([review.text for review in job.dev])
        scores = metrics.evaluate(job.dev, tagged, manifest.task) | {"viterbi_span_f1": viterbi}
        manifest = replace(manifest, scores=scores)
    save_manifest(manifest, job.out)
    shutil.rmtree(job.work)
    return manifest


def _sentences(reviews: Sequence[Review]) -> list[list[str]]:
    return [tokenize(review.text) for review in reviews]


def viterbi_f1(
    network: Network, gold: Sequence[Review], task: str, context: Context
) -> dict[str, float]:
    """Span F1 of the single best tag sequence, which is how the paper decodes."""
    paths: dict[int, list[int]] = {}
    for indices, batch, emissions in score_batches(network, _sentences(gold), context):
        with torch.no_grad():
            paths.update(zip(indices, network.crf.decode(emissions, ~batch.padding), strict=True))
    found = [to_labels(one.text, paths.get(i, []), network.labels) for i, one in enumerate(gold)]
    table = metrics.score(gold, found, task)["span"][task]
    return {mean: table[mean]["f1"] for mean in ("micro", "macro")}
