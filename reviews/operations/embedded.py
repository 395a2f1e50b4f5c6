"""The worker that stands in for Celery and its scheduler when there is no Redis."""

import logging
import time
from threading import Thread

from django.conf import settings
from django.db import close_old_connections
from django.utils.module_loading import import_string

from reviews.config.celery import PERIODIC_SECONDS, SWEEP_SECONDS

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.3


def run() -> None:
    """Run every task for ever, each on its own thread, so that an import delays no tagging."""
    plan = [(name, POLL_SECONDS) for name in settings.QUEUE_TASKS]
    plan += [(name, PERIODIC_SECONDS) for name in settings.PERIODIC_TASKS]
    threads = [Thread(target=_repeat, args=task, name=task[0], daemon=True) for task in plan]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def _repeat(name: str, pause: float) -> None:
    while True:
        try:
            import_string(name)()
        except Exception:
            logger.exception("%s failed, and will run again.", name)
            close_old_connections()
            time.sleep(SWEEP_SECONDS)
        time.sleep(pause)
