from celery import shared_task

from reviews.catalog import queue
from reviews.catalog.background import wake
from reviews.tagging import batches, fine_tuning, jobs


@shared_task
def tag_waiting() -> None:
    if batches.tag_next_batch() == batches.BATCH_SIZE:
        wake(queue.TAG_TASK)  # there is enough for another worker too
    while batches.tag_next_batch():
        pass


@shared_task
def retag() -> None:
    jobs.Runner().run_all()


@shared_task
def fine_tune() -> None:
    fine_tuning.run_next()
