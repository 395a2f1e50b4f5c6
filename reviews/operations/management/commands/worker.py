from typing import Any

from django.conf import settings

from reviews.catalog.background import wake
from reviews.catalog.management.base import StoreCommand
from reviews.config.celery import app
from reviews.operations import embedded, heartbeats
from reviews.operations.models import Duty


class Command(StoreCommand):
    help = "Tag reviews and run background jobs: a Celery worker when REDIS_URL is set."

    def handle(self, **options: Any) -> None:
        heartbeats.start(Duty.WORKER)
        if not settings.REDIS_URL:
            embedded.run()
            return
        for task in settings.QUEUE_TASKS:
            wake(task)
        app.worker_main(["worker", "--without-mingle", "--without-gossip", "--without-heartbeat"])
