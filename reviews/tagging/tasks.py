from threading import Lock

from celery import shared_task

from reviews.catalog import queue
from reviews.catalog.background import wake
from reviews.tagging import batches

_tagging = Lock()


@shared_task
def tag_waiting() -> None:
    # One loop a process is enough. The wait covers a loop that is just about to end.
    if not _tagging.acquire(timeout=1):
        return
    try:
        if batches.tag_next_batch() == batches.BATCH_SIZE:
            wake(queue.TAG_TASK)  # there is enough for another worker too
        while batches.tag_next_batch():
            pass
    finally:
        _tagging.release()
