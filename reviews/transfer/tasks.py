import logging
from contextlib import suppress

from celery import shared_task
from django.db import InterfaceError, OperationalError
from django.utils import translation
from django.utils.translation import gettext as _

from reviews.transfer import claims, importing, undoing, uploads
from reviews.transfer.errors import NeedsAnswer, TransferError
from reviews.transfer.models import Import, State
from reviews.transfer.planning import Choices, Plan

logger = logging.getLogger(__name__)

MOST_CRASHES = 3


@shared_task
def run_waiting() -> None:
    while job := claims.claim_next():
        with translation.override(job.language), suppress(claims.LostClaim):
            _run(job)


@shared_task
def tidy() -> None:
    uploads.drop_stale_drafts()


def _run(job: Import) -> None:
    try:
        if job.crashes > MOST_CRASHES:
            raise TransferError(_("The worker keeps stopping on this file. Try it in parts."))
        if job.state == State.UNDOING:
            undoing.undo(job)
        else:
            _import(job)
    except NeedsAnswer as question:  # about rows beyond the preview
        claims.save(job, state=State.DRAFT, error=str(question), claimed_until=None)
        return
    except TransferError as error:
        claims.save(job, state=State.FAILED, error=str(error), claimed_until=None)
    except (claims.LostClaim, OperationalError, InterfaceError):
        raise  # once the claim lapses, a worker carries on from the last batch
    except Exception:
        logger.exception("Import %s failed.", job.pk)
        message = _("Something went wrong. What was stored is safe; import the file again.")
        claims.save(job, state=State.FAILED, error=message, claimed_until=None)
    # The file may hold buyers' addresses and phone numbers, and is of no more use.
    uploads.forget_file(job)


def _import(job: Import) -> None:
    with importing.Reading() as reading, uploads.open_upload(job) as file:
        reading.read(file, lambda rows: claims.renew(job))
        plan = Plan.make(reading.survey, Choices.from_json(job.choices))
        plan.check()
        importing.store(job, reading, plan)
