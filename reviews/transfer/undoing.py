"""Takes an import back: its new reviews go, and what it overwrote returns."""

from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet

from reviews.catalog import ledger, products, writing
from reviews.catalog.background import wake
from reviews.catalog.models import Review
from reviews.transfer import claims
from reviews.transfer.models import Import, Overwrite, State
from reviews.transfer.storing import to_json
from reviews.transfer.uploads import IMPORT_TASK


def request_undo(job: Import) -> None:
    """Stop the import if it is running, and have a worker undo it."""
    started = (State.QUEUED, State.RUNNING, State.DONE, State.FAILED)
    Import.objects.filter(pk=job.pk, state__in=started).update(
        state=State.UNDOING, turn=F("turn") + 1, claimed_until=None, crashes=0, error=""
    )
    wake(IMPORT_TASK)


def added_reviews(job: Import) -> QuerySet[Review]:
    return job.shop.reviews.filter(origin=job.pk)


def undo(job: Import) -> None:
    """Undo a claimed import. After a crash, running it again finishes the job."""
    shop = job.shop
    for ids in ledger.in_batches(added_reviews(job)):
        with ledger.locked(shop):
            writing.delete_reviews(shop, ids)
            claims.save(job, crashes=0)
    while ids := list(job.overwrites.values_list("pk", flat=True)[: ledger.BATCH_SIZE]):
        with ledger.locked(shop):
            batch = Overwrite.objects.filter(pk__in=ids)
            changes = {one.review_id: _restorable(one) for one in batch.select_related("review")}
            writing.edit_reviews(shop, changes)
            batch.delete()
            claims.save(job, crashes=0)
    for slug in job.new_products:
        with ledger.locked(shop):
            product = shop.products.filter(slug=slug).first()
            if product and not product.reviews.exists():
                products.delete(product)
            claims.renew(job)
    claims.save(job, state=State.UNDONE, claimed_until=None)


def _restorable(overwrite: Overwrite) -> dict[str, Any]:
    """The old values of the fields that no person or later import has changed since."""
    review = overwrite.review
    values = {
        name: value
        for name, value in overwrite.before.items()
        if to_json(getattr(review, name)) == overwrite.after[name]
        and not getattr(review, f"{name}_set_by_staff", False)
    }
    if values.get("posted_at"):
        values["posted_at"] = datetime.fromisoformat(values["posted_at"])
    if not values.get("text", review.text) and not values.get("rating", review.rating):
        return {}  # later edits took away the other half, and a review needs one
    return values
