"""The Celery app. Its messages only wake workers, so a lost or doubled one changes nothing."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviews.config.settings")

SWEEP_SECONDS = 10
PERIODIC_SECONDS = 15 * 60

_intervals = dict.fromkeys(settings.QUEUE_TASKS, SWEEP_SECONDS) | dict.fromkeys(
    settings.PERIODIC_TASKS, PERIODIC_SECONDS
)

app = Celery("khenche")
app.conf.update(
    broker_url=settings.REDIS_URL,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5},
    imports=[name.rpartition(".")[0] for name in _intervals],
    task_ignore_result=True,
    # Threads share one loaded model, and CUDA does not survive a fork.
    worker_pool="threads",
    worker_concurrency=len(_intervals) + 2,
    worker_prefetch_multiplier=1,
    # Every task finds its own work, so the schedule needs no file.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        name: {"task": name, "schedule": seconds, "options": {"expires": seconds}}
        for name, seconds in _intervals.items()
    },
)
