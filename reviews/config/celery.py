"""The Celery app. Its messages only wake workers, so a lost or doubled one changes nothing."""

import os
from threading import Event, Lock

from celery import Celery, Task
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviews.config.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would import every page into the worker

SWEEP_SECONDS = 5
PERIODIC_SECONDS = 15 * 60

_intervals = dict.fromkeys(settings.QUEUE_TASKS, SWEEP_SECONDS) | dict.fromkeys(
    settings.PERIODIC_TASKS, PERIODIC_SECONDS
)


class Sweep(Task):
    """Runs once at a time in a process, so that no task can take all the worker's threads."""

    def __init__(self) -> None:
        self._running, self._wanted = Lock(), Event()

    def __call__(self) -> None:
        # A call that finds the task running leaves word for it to go round once more.
        self._wanted.set()
        while self._wanted.is_set() and self._running.acquire(blocking=False):
            try:
                self._wanted.clear()
                self.run()
            finally:
                self._running.release()


app = Celery("khenche", task_cls=Sweep)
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
    # Every task finds its own work, so the schedule needs no file.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        name: {"task": name, "schedule": seconds, "options": {"expires": seconds}}
        for name, seconds in _intervals.items()
    },
)
