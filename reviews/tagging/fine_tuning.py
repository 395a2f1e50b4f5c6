"""Runs fine-tuning jobs. The new model is registered, and waits for an admin to activate it."""

import logging
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import Error as DatabaseFault
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from nlp import Tagger, TaggerError, files
from nlp.devices import require_torch
from reviews.catalog import ledger
from reviews.catalog.background import wake
from reviews.catalog.models import Category, Review
from reviews.catalog.queue import CLAIM_LIFETIME
from reviews.tagging import corrections, lessons, loading, registry
from reviews.tagging.models import FineTuning, State

logger = logging.getLogger(__name__)

FINE_TUNE_TASK = "reviews.tagging.tasks.fine_tune"
OPEN = (State.WAITING, State.RUNNING)
FEWEST_TAUGHT, FEWEST_HELD_OUT = 20, 5
MOST_ATTEMPTS = 3
MOST_OTHERS = 20_000
RENEW_SECONDS = 2
# Tagging with a slow model renews no claim, so it is given longer.
SLOW_STEP = 15 * CLAIM_LIFETIME


class Superseded(Exception):
    """The job was cancelled, or another worker has it now."""


def start(category: Category, *, by: str = "") -> FineTuning:
    """Returns the category's open job if it has one."""
    if category.bundle is None:
        raise ValidationError(_("This category has no model to start from."))
    _check_enough(_corrections(category, set(category.aspect_names())))
    with ledger.locked(category.shop):
        job = FineTuning.objects.filter(category=category, state__in=OPEN).first()
        job = job or FineTuning.objects.create(
            category=category, base=category.bundle, started_by=by
        )
        wake(FINE_TUNE_TASK)
    return job


def cancel(job: FineTuning) -> None:
    open_job = FineTuning.objects.filter(pk=job.pk, state__in=OPEN)
    open_job.update(state=State.CANCELLED, ended_at=timezone.now(), message="")


def run_next() -> None:
    due = FineTuning.objects.filter(state__in=OPEN, claimed_until__lte=timezone.now())
    if (job := due.order_by("pk").first()) is None:
        return
    try:
        require_torch("Fine-tuning")
    except TaggerError as error:  # another worker may have it
        message = f"A worker passed this job by. {error}"
        due.exclude(message=message).update(message=message)
        return
    run(job)


def run(job: FineTuning, report: Callable[[str], None] = lambda line: None) -> None:
    """Take the job, even from another worker, and do it. Its row tells how it went."""
    claim = {"state": State.RUNNING, "claimed_until": timezone.now() + SLOW_STEP, "message": ""}
    if not _held(job).update(attempt=job.attempt + 1, **claim):
        return
    job.attempt += 1
    try:
        if job.attempt > MOST_ATTEMPTS:
            raise TaggerError("It was interrupted three times. The worker may be out of memory.")
        with TemporaryDirectory(prefix="fine-tuning-", dir=settings.KHENCHE_HOME) as folder:
            _fine_tune(job, Path(folder), report)
    except Superseded:
        pass
    except DatabaseFault:
        raise  # the claim expires, and the job runs again
    except Exception as error:
        if not isinstance(error, TaggerError | ValidationError):
            logger.exception("Fine-tuning job %s failed.", job)
        message = getattr(error, "message", str(error))
        _held(job).update(state=State.FAILED, ended_at=timezone.now(), message=message)


def _held(job: FineTuning) -> QuerySet[FineTuning]:
    return FineTuning.objects.filter(pk=job.pk, state__in=OPEN, attempt=job.attempt)


def _update(job: FineTuning, **values: object) -> None:
    if not _held(job).update(**values):
        raise Superseded


def _corrections(category: Category, aspects: set[str]) -> list[files.Review]:
    """Those made under a model with other aspects are of no use to this one."""
    return [
        review
        for review in corrections.labelled(corrections.made_in(category.shop, category))
        if all(label.partition("#")[0] in aspects for *_place, label in review.labels)
    ]


def _check_enough(marked: list[files.Review]) -> None:
    taught, held_out = lessons.split(marked)
    if len(taught) < FEWEST_TAUGHT or len(held_out) < FEWEST_HELD_OUT:
        message = _("Fine-tuning needs more corrected reviews: about 40. There are %(count)s.")
        raise ValidationError(message % {"count": len(marked)})


def _fine_tune(job: FineTuning, folder: Path, report: Callable[[str], None]) -> None:
    category, old = job.category, loading.tagger_for(job.base)
    marked = _corrections(category, set(job.base.aspect_names()))
    _check_enough(marked)
    others = Review.objects.filter(shop=category.shop, product__category=category, correction=None)
    newest = others.exclude(text="").order_by("-recency").values_list("text", flat=True)
    lesson = lessons.plan(marked, list(newest[:MOST_OTHERS]), old)
    lines = map(corrections.training_line, lesson.examples())
    (folder / "examples.jsonl").write_text("".join(lines), encoding="utf-8")

    _train(job, folder, lesson.epochs(), report)

    _update(job, claimed_until=timezone.now() + SLOW_STEP)
    device, threads = settings.KHENCHE_DEVICE, settings.KHENCHE_THREADS
    new = Tagger.load(folder / "model", device=device, threads=threads)
    comparison = lessons.compare(lesson, old, new)
    with transaction.atomic():
        bundle = registry.add_folder(
            folder / "model", origin=f"fine-tuned from {job.base}", by=job.started_by
        )
        done = {"state": State.FINISHED, "ended_at": timezone.now(), "message": ""}
        _update(job, result=bundle, comparison=comparison, **done)


def _train(job: FineTuning, folder: Path, epochs: int, report: Callable[[str], None]) -> None:
    """In a process of its own, so that tagging goes on and torch's memory is given back."""
    shop = job.category.shop.slug
    options = {
        "from-bundle": loading.folder_of(job.base),
        "epochs": epochs,
        "out": folder / "model",
        "name": f"{shop}-{job.category.slug}".lstrip("-")[:100],
        "terms": f"Fine-tuned on reviews of the shop {shop}.",
        "device": settings.KHENCHE_DEVICE,
        "threads": settings.KHENCHE_THREADS,
    }
    command = [sys.executable, "-m", "nlp", "train", str(folder / "examples.jsonl")]
    command += [f"--{name}={value}" for name, value in options.items()]
    log, said = folder / "log", ""
    with log.open("wb") as output:
        trainer = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=output)
    try:
        while trainer.returncode is None:
            _update(job, claimed_until=timezone.now() + CLAIM_LIFETIME, message=said)
            with suppress(subprocess.TimeoutExpired):
                trainer.wait(RENEW_SECONDS)
            line = log.read_text(errors="replace").strip().rpartition("\n")[2]
            if line != said:
                report(said := line)
    finally:
        trainer.kill()
        trainer.wait()
    if trainer.returncode:
        raise TaggerError(f"Training stopped with status {trainer.returncode}: {said}")
