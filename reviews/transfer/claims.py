"""Lets one worker at a time hold an import, and takes it back from one that has died."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from reviews.transfer.models import ACTIVE, Import, State

LIFETIME = timedelta(seconds=30)


class LostClaim(Exception):
    """The import was undone, or passed to another worker."""


def claim_next() -> Import | None:
    now = timezone.now()
    waiting = Import.objects.filter(
        Q(is_upload=True) | Q(state=State.UNDOING),
        Q(claimed_until=None) | Q(claimed_until__lt=now),
        state__in=ACTIVE,
    )
    for job in waiting.order_by("pk")[:10]:
        try:
            save(
                job,
                turn=job.turn + 1,
                state=State.RUNNING if job.state == State.QUEUED else job.state,
                crashes=job.crashes + (job.claimed_until is not None),
            )
        except LostClaim:
            continue
        return job
    return None


def save(job: Import, **values: Any) -> None:
    """Write to an import and renew the claim on it. Losing it rolls the transaction back."""
    # Longer after each lapse, in case the worker was only slow.
    patience = LIFETIME * 2 ** values.get("crashes", job.crashes)
    values.setdefault("claimed_until", timezone.now() + patience)
    if not Import.objects.filter(pk=job.pk, turn=job.turn).update(**values):
        raise LostClaim
    for name, value in values.items():
        setattr(job, name, value)


def renew(job: Import) -> None:
    if job.claimed_until is None or job.claimed_until - timezone.now() < LIFETIME * 2 / 3:
        save(job)
