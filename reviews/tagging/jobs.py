"""Starts, steers and runs re-tagging jobs.

A job is a cursor over review ids. Whoever moves the cursor records a claim on the reviews that it
passed, and deletes the claim when they are stored, so a crash at any point loses nothing.
"""

import time
from collections.abc import Callable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from nlp import TaggerError
from reviews.catalog.background import wake
from reviews.catalog.queue import CLAIM_LIFETIME
from reviews.tagging import batches, scopes
from reviews.tagging.models import Claim, RetagJob, State

RETAG_TASK = "reviews.tagging.tasks.retag"
OPEN = (State.RUNNING, State.PAUSED)


def history() -> QuerySet[RetagJob]:
    return RetagJob.objects.select_related(*scopes.RELATED).order_by("-pk")


def unfinished() -> QuerySet[RetagJob]:
    return history().filter(state__in=OPEN)


def start(scope: RetagJob, *, by: str = "") -> RetagJob:
    """Save the scope as a job. It costs the same for a million reviews as for one."""
    scope.started_by, scope.model_names = by, _model_names(scope)
    scope.last_id = scopes.last_review_id()
    scope.save()
    wake(RETAG_TASK)
    return scope


def start_or_resume(scope: RetagJob, *, by: str = "") -> RetagJob:
    """Go on with the same person's unfinished job on the same scope, if there is one."""
    same = {name: scope.serializable_value(name) for name in scopes.FIELDS}
    with transaction.atomic():
        for job in unfinished().filter(started_by=by, **same):
            if job.review_ids != scope.review_ids:
                continue
            if job.model_names == _model_names(scope):
                resume(job)
                return job
            cancel(job)  # what it has done was done with other models
        return start(scope, by=by)


def _model_names(scope: RetagJob) -> str:
    serving = {str(category.bundle) for category in scopes.categories(scope) if category.bundle}
    return ", ".join(sorted(serving))


def count(job: RetagJob) -> int:
    """How many reviews the job has. Whoever works on it first counts them."""
    if job.total is None:
        job.total = scopes.reviews(job).filter(pk__lte=job.last_id).count()
        RetagJob.objects.filter(pk=job.pk, total=None).update(total=job.total)
    return job.total


def pause(job: RetagJob) -> None:
    _move(job, (State.RUNNING,), state=State.PAUSED)


def resume(job: RetagJob) -> None:
    _move(job, OPEN, state=State.RUNNING, progressed_at=timezone.now())
    wake(RETAG_TASK)


def cancel(job: RetagJob) -> None:
    with transaction.atomic():
        _move(job, OPEN, state=State.CANCELLED, ended_at=timezone.now())
        job.claims.all().delete()


CONTROLS = {"pause": pause, "resume": resume, "cancel": cancel}


def _move(job: RetagJob, states: tuple[State, ...], **values: object) -> None:
    RetagJob.objects.filter(pk=job.pk, state__in=states).update(**values)
    job.refresh_from_db(fields=["state", "progressed_at", "ended_at"])


class Runner:
    """Works on jobs, in batches sized so that even a slow model ends one within its claim."""

    BATCH_SECONDS = 4
    SMALLEST, FIRST, LARGEST = 10, 200, 2000

    def __init__(self) -> None:
        self._sizes: dict[int, int] = {}

    def run_all(self) -> None:
        """Give each running job a batch in turn, until none has any to give."""
        running = RetagJob.objects.filter(state=State.RUNNING).order_by("pk")
        while sum(self.step(job) for job in running.all()):
            pass

    def finish(self, job: RetagJob, report: Callable[[RetagJob], None] = lambda job: None) -> None:
        """Return once the job has stopped running, working beside any workers."""
        while job.state == State.RUNNING:
            if not self.step(job):
                self._take_over(job)
            job.refresh_from_db()
            report(job)

    def step(self, job: RetagJob) -> bool:
        """Do one batch, after any new reviews. False if there is nothing to do for now."""
        while batches.tag_next_batch():
            pass
        count(job)
        if job.cursor < job.last_id:
            if claim := _claim_next(job, self._sizes.get(job.pk, self.FIRST)):
                self._work(claim)
            return True
        if claim := _claim_expired(job):
            return not self._work(claim).left
        _close_if_done(job)
        return False

    def _take_over(self, job: RetagJob) -> None:
        """Do what others have claimed, without waiting to learn whether they are dead."""
        error = ""
        for pk in list(job.claims.values_list("pk", flat=True)):
            if claim := job.claims.filter(pk=pk, job__state=State.RUNNING).first():
                error = self._work(claim).error or error
        if error:
            raise TaggerError(error)
        _close_if_done(job)

    def _work(self, claim: Claim) -> batches.Outcome:
        began, size = time.monotonic(), len(claim.review_ids)
        outcome = batches.tag_reviews(claim.review_ids)
        fitting = min(int(size * self.BATCH_SECONDS / (time.monotonic() - began)), 10 * size)
        self._sizes[claim.job_id] = min(max(fitting, self.SMALLEST), self.LARGEST)
        _settle(claim, outcome)
        return outcome


def _claim_next(job: RetagJob, size: int) -> Claim | None:
    """None if another worker was quicker, or if the job has just stopped."""
    ids = scopes.ids_between(job, job.cursor, job.last_id, size)
    unmoved = RetagJob.objects.filter(pk=job.pk, state=State.RUNNING, cursor=job.cursor)
    with transaction.atomic():
        if not unmoved.update(cursor=ids[-1] if len(ids) == size else job.last_id) or not ids:
            return None
        return job.claims.create(review_ids=ids, expires_at=timezone.now() + CLAIM_LIFETIME)


def _claim_expired(job: RetagJob) -> Claim | None:
    now = timezone.now()
    expired = job.claims.filter(expires_at__lt=now)
    claim = expired.order_by("expires_at").first()
    if claim and expired.filter(pk=claim.pk).update(expires_at=now + CLAIM_LIFETIME):
        return claim
    return None


def _settle(claim: Claim, outcome: batches.Outcome) -> None:
    """Count a batch once, however many workers did it. What is left of it stays claimed."""
    with transaction.atomic():
        job = RetagJob.objects.select_for_update(no_key=True).filter(pk=claim.job_id).first()
        stored = Claim.objects.filter(pk=claim.pk).first()
        if job is None or stored is None:
            return
        left = sorted(set(stored.review_ids).intersection(outcome.left))
        if done := len(stored.review_ids) - len(left):
            now = timezone.now()
            job.seconds += min(now - job.progressed_at, CLAIM_LIFETIME).total_seconds()
            job.done, job.failed = job.done + done, job.failed + outcome.failed
            job.progressed_at = now
        job.error = outcome.error or job.error
        job.save(update_fields=["seconds", "done", "failed", "progressed_at", "error"])
        if left:
            Claim.objects.filter(pk=claim.pk).update(review_ids=left)
        else:
            stored.delete()


def _close_if_done(job: RetagJob) -> None:
    # The cursor was read first, so no claim can be on its way.
    if job.cursor >= job.last_id and not job.claims.exists():
        RetagJob.objects.filter(pk=job.pk, state=State.RUNNING).update(
            state=State.FINISHED, ended_at=timezone.now(), error=""
        )
