"""Wakes a Celery worker. Without Redis there is nothing to do: the embedded worker polls."""

import logging
from functools import partial

from django.conf import settings
from django.db import transaction

logger = logging.getLogger(__name__)


def wake(task_name: str) -> None:
    """Run one of settings.QUEUE_TASKS soon after the current transaction commits."""
    if settings.REDIS_URL:
        transaction.on_commit(partial(_send, task_name))


def _send(task_name: str) -> None:
    from kombu.exceptions import OperationalError

    from reviews.config.celery import app

    try:
        with app.connection_for_write() as connection:
            # Celery would retry for seconds, while a shopper waits for the page.
            connection.ensure_connection(max_retries=0)
            app.send_task(task_name, connection=connection, retry=False, expires=60)
    except OperationalError as error:
        logger.warning("Redis is out of reach (%s); the next sweep will find the work.", error)
