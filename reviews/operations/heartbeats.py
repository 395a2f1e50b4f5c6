"""Lets the database know which workers and schedulers are alive."""

import logging
import os
import socket
import time
from datetime import timedelta
from threading import Thread

from django.db import Error, close_old_connections
from django.db.models import QuerySet
from django.db.models.functions import Now

from reviews.catalog import throughput
from reviews.operations.models import Duty, Heartbeat

logger = logging.getLogger(__name__)

BEAT_SECONDS = 10
SILENCE = timedelta(seconds=35)


def start(duty: Duty) -> None:
    Thread(target=_keep_beating, args=[duty], name="heartbeat", daemon=True).start()


def alive() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=Now() - SILENCE).order_by("duty", "host", "pid")


def beat(duty: Duty) -> None:
    # The database's clock, since the machines' own may differ.
    Heartbeat.objects.update_or_create(
        {"seen_at": Now()}, duty=duty, host=socket.gethostname(), pid=os.getpid()
    )
    Heartbeat.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
    throughput.forget_old()


def _keep_beating(duty: Duty) -> None:
    while True:
        try:
            beat(duty)
        except Error as error:
            logger.warning("The database is out of reach: %s", error)
            close_old_connections()
        time.sleep(BEAT_SECONDS)
